//! Deoptimisation by replay.
//!
//! The interpreter keeps its place in the Rust call stack, which cannot be built from outside. So
//! the function's nodes run again from the root, following a log of where compiled code had got
//! to. A child or an operation that had finished is not run, but yields its logged value. The one
//! that was under way is entered, and goes the way that it went. Where the log ends, the interpreter carries on.
//!
//! The frame of an inlined function is replayed when its caller's replay reaches the call.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use seaglass_heap::{Root, Value};

use super::calls::{in_function, safepoint};
use super::{Mode, Past, Runner};
use crate::engine::{Attachments, Called, Held, SavedFrame, Step};
use crate::error::Outcome;
use crate::unwinding::Ending;
use crate::{Child, Engine};

/// Replay's mode: what is left to do before the interpreter has caught up.
pub(crate) struct Log {
    steps: VecDeque<Step>,
    values: VecDeque<Root>,
    /// The frames that were inlined into this one, outermost first.
    inlined: VecDeque<SavedFrame>,
    /// How the call ended that the innermost frame was in, if it was in one.
    outcome: Option<Held>,
}

impl Log {
    /// Puts the first frame's variables in `slots`, and returns its log.
    pub(super) fn restore(
        mut frames: VecDeque<SavedFrame>,
        outcome: Option<Held>,
        slots: &[Cell<Value>],
    ) -> Self {
        let frame = frames.pop_front().expect("a site has a frame");
        let mut values = VecDeque::from(frame.values);
        for (slot, value) in slots.iter().zip(values.drain(..slots.len())) {
            slot.set(value.get());
        }
        Self {
            steps: frame.point.steps.iter().cloned().collect(),
            values,
            inlined: frames,
            outcome,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    fn next_value(&mut self) -> Value {
        self.values.pop_front().expect("the log has a value for each such step").get()
    }
}

/// Finishes a call that compiled code began.
pub(crate) fn resume(
    engine: &Engine,
    frames: VecDeque<SavedFrame>,
    outcome: Option<Held>,
) -> Outcome {
    let point = Rc::clone(&frames[0].point);
    let slots = engine.heap().slots(point.target.signature().variables.len())?;
    let mut log = Log::restore(frames, outcome, &slots);
    if point.steps.is_empty() {
        safepoint(engine)?;
    }
    in_function(engine, &point.target, &slots, |frame| {
        frame.place.set(point.place);
        Runner::new(frame, &mut log).run_root(&point.target.root)
    })
}

impl Mode for &mut Log {
    fn run_node(replay: &mut Runner<'_, Self>, child: &Child) -> Ending {
        if replay.mode.already_done() {
            return Ok(Value::NULL);
        }
        match replay.mode.steps.pop_front() {
            None => child.node.interpret(replay.frame),
            Some(Step::Finished) => Ok(replay.mode.next_value()),
            Some(Step::FinishedWith(constant)) => Ok(constant),
            Some(Step::Left(exit)) => {
                replay.frame.carried.set(replay.mode.next_value());
                Err(exit)
            }
            Some(Step::Entered) => child.node.replay(replay.frame, replay.mode),
            Some(_) => unreachable!("a node runs the same children when it is replayed"),
        }
    }

    /// A child that compiled code began keeps the instruments that it had then, so that each
    /// hears of its end exactly if it heard of its start.
    fn instruments(&mut self, child: &Child) -> Option<Attachments> {
        match self.steps.front().cloned() {
            None => child.probe.attachments(),
            Some(Step::Probed(attachments)) => self.steps.pop_front().map(|_| attachments),
            Some(_) => None,
        }
    }

    fn past(&mut self) -> Past {
        match self.steps.pop_front_if(|step| !matches!(step, Step::Calling(_))) {
            None => Past::NotBegun,
            Some(Step::Finished) => Past::Finished(self.next_value()),
            Some(Step::FinishedWith(constant)) => Past::Finished(constant),
            Some(Step::Way(way)) => Past::UnderWay(way as usize),
            Some(Step::Catching | Step::AwaitingExit) => Past::UnderWay(0),
            Some(_) => unreachable!("a node does the same operations when it is replayed"),
        }
    }

    fn already_done(&mut self) -> bool {
        match self.steps.front_mut() {
            Some(Step::Skipped(1)) => drop(self.steps.pop_front()),
            Some(Step::Skipped(count)) => *count -= 1,
            _ => return false,
        }
        true
    }

    fn finish_call(&mut self, engine: &Engine, called: Called) -> Option<Outcome> {
        self.steps
            .pop_front_if(|step| matches!(step, Step::Calling(logged) if *logged == called))?;
        let inlined = std::mem::take(&mut self.inlined);
        let outcome = self.outcome.take();
        Some(if inlined.is_empty() {
            outcome
                .expect("code that leaves from a call has that call's outcome")
                .map(|root| root.get())
        } else {
            resume(engine, inlined, outcome)
        })
    }

    fn is_caught_up(&self) -> bool {
        self.is_empty()
    }
}
