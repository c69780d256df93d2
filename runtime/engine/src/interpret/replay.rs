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
use super::{Called, Ending, Mode, Outcome, Past, Replay, Runner, Unwinding};
use crate::function::CallTarget;
use crate::instrument::Attachments;
use crate::{Child, Engine, Span};

/// One entry of a log.
#[derive(Clone)]
pub(crate) enum Step {
    /// The next child or operation had finished, with the next logged value.
    Finished,
    /// The next child or operation had finished, with this constant.
    FinishedWith(Value),
    /// The next child had left by this exit, with the next logged value.
    Left(Unwinding),
    /// So many children had finished whose values are not wanted, stores had been made, or
    /// instruments had been told.
    Skipped(u32),
    /// The next child was under way.
    Entered,
    /// The next child was under way, with these instruments around it.
    Probed(Attachments),
    /// The next operation was under way, and had gone the way with this index.
    Way(u32),
    /// The next operation was under way, and handles errors.
    Catching,
    /// The next operation was under way, and catches an exit.
    AwaitingExit,
    /// The node was in this call.
    Calling(Called),
}

/// A place in a function where the interpreter can take over.
pub(crate) struct ResumePoint {
    pub(crate) target: Rc<CallTarget>,
    pub(crate) steps: Vec<Step>,
    /// The innermost node that is under way.
    pub(crate) place: Span,
    /// Unless the frame state has all the variables.
    pub(crate) in_memory: Option<InMemory>,
}

impl ResumePoint {
    pub(crate) fn handles_errors(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Catching))
    }
}

/// Where the variables of a function are that has too many for a frame state.
#[derive(Clone)]
pub(crate) struct InMemory {
    /// Each variable has a word of the record, from this one on.
    pub(crate) first_word: usize,
    /// The slots of those that are the frame state's first values instead.
    pub(crate) held: Vec<usize>,
}

/// An interpreter frame, rebuilt from compiled code.
pub(crate) struct SavedFrame {
    pub(crate) point: Rc<ResumePoint>,
    /// The variables, then the logged values.
    pub(crate) values: Vec<Root>,
}

/// Replay's mode: what is left to do before the interpreter has caught up.
pub(crate) struct Log {
    steps: VecDeque<Step>,
    values: VecDeque<Root>,
    /// The frames that were inlined into this one, outermost first.
    inlined: VecDeque<SavedFrame>,
    /// How the call ended that the innermost frame was in, if it was in one.
    outcome: Option<Result<Root, crate::GuestError>>,
}

impl Log {
    /// Puts the first frame's variables in `slots`, and returns its log.
    pub(super) fn restore(
        mut frames: VecDeque<SavedFrame>,
        outcome: Option<Result<Root, crate::GuestError>>,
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

    fn next_value(&mut self) -> Value {
        self.values.pop_front().expect("the log has a value for each such step").get()
    }
}

/// Finishes a call that compiled code began.
pub(crate) fn resume(
    engine: &Engine,
    frames: VecDeque<SavedFrame>,
    outcome: Option<Result<Root, crate::GuestError>>,
) -> Outcome {
    let point = Rc::clone(&frames[0].point);
    let slots = engine.heap().slots(point.target.signature().variables.len())?;
    let log = Log::restore(frames, outcome, &slots);
    if point.steps.is_empty() {
        safepoint(engine)?;
    }
    in_function(engine, &point.target, &slots, |frame| {
        frame.place.set(point.place);
        Runner::new(engine, frame, log).run_root(&point.target.root)
    })
}

impl Mode for Log {
    fn run_node(replay: &mut Replay<'_>, child: &Child) -> Ending {
        if replay.mode.already_done() {
            return Ok(Value::NULL);
        }
        match replay.mode.steps.pop_front() {
            None => child.node.interpret(&mut replay.interpreter()),
            Some(Step::Finished) => Ok(replay.mode.next_value()),
            Some(Step::FinishedWith(constant)) => Ok(constant),
            Some(Step::Left(exit)) => {
                replay.frame.carried.set(replay.mode.next_value());
                Err(exit)
            }
            Some(Step::Entered) => child.node.replay(replay),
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
        self.steps.is_empty()
    }
}
