//! The two machines that run nodes on real values: the interpreter and replay.
//!
//! They are one type, [`Runner`], and differ only in their [`Mode`]: what happens when a node asks
//! for a child or makes a call.

mod calls;
mod errors;
mod loops;
mod operations;
mod probes;
mod replay;
mod warm_up;

use seaglass_heap::Value;

pub(crate) use self::calls::{call_function, call_target, finish_tail_calls, run_expression};
pub(crate) use self::replay::{Log, resume};
use crate::engine::{Attachments, Called, Frame};
use crate::error::Outcome;
use crate::unwinding::{Ending, Unwinding};
use crate::{Child, Engine};

type Interpreter<'a> = Runner<'a, Afresh>;

pub(crate) struct Runner<'a, M> {
    frame: &'a Frame<'a>,
    mode: M,
}

/// How far compiled code had got with an operation.
pub(crate) enum Past {
    NotBegun,
    /// It had gone the way with this index.
    UnderWay(usize),
    Finished(Value),
}

/// The difference between interpreting and replaying. The defaults are for having no past.
pub(crate) trait Mode: Sized {
    /// Runs a child's own code, without its instruments.
    fn run_node(runner: &mut Runner<'_, Self>, child: &Child) -> Ending;

    /// Runs a child that has instruments.
    fn run_probed(
        runner: &mut Runner<'_, Self>,
        child: &Child,
        attachments: &Attachments,
    ) -> Ending {
        runner.run_probed(child, attachments)
    }

    /// The instruments that are to hear of this child.
    #[inline(always)]
    fn instruments(&mut self, child: &Child) -> Option<Attachments> {
        child.probe.attachments()
    }

    /// What compiled code had made of the next operation that has a value.
    #[inline(always)]
    fn past(&mut self) -> Past {
        Past::NotBegun
    }

    /// Whether compiled code had already made the next store, or told the next instrument.
    #[inline(always)]
    fn already_done(&mut self) -> bool {
        false
    }

    /// Finishes the call that compiled code was in, if this is that call.
    #[inline(always)]
    fn finish_call(&mut self, _: &Engine, _: Called) -> Option<Outcome> {
        None
    }

    /// Whether there is nothing left to replay.
    #[inline(always)]
    fn is_caught_up(&self) -> bool {
        true
    }
}

/// The interpreter's mode.
pub(crate) struct Afresh;

impl Mode for Afresh {
    #[inline(always)]
    fn run_node(runner: &mut Interpreter<'_>, child: &Child) -> Ending {
        child.node.interpret(runner.frame)
    }

    /// On a copy, so that the node's own runner needs no address and can stay in a register.
    #[inline(always)]
    fn run_probed(
        runner: &mut Interpreter<'_>,
        child: &Child,
        attachments: &Attachments,
    ) -> Ending {
        runner.interpreter().run_probed(child, attachments)
    }
}

impl<'a, M: Mode> Runner<'a, M> {
    #[inline]
    pub(crate) fn new(frame: &'a Frame<'a>, mode: M) -> Self {
        Self { frame, mode }
    }

    #[inline]
    fn interpreter(&self) -> Interpreter<'a> {
        Runner::new(self.frame, Afresh)
    }

    #[inline(always)]
    fn run_child(&mut self, child: &Child) -> Ending {
        match self.mode.instruments(child) {
            None => self.run_unprobed(child),
            Some(attachments) => M::run_probed(self, child, &attachments),
        }
    }

    #[inline(always)]
    fn run_unprobed(&mut self, child: &Child) -> Ending {
        let ending = M::run_node(self, child);
        if ending == Err(Unwinding::ERROR) {
            self.frame.locate_error(child);
        }
        ending
    }

    /// Runs a function's tree. The result may be a pending call.
    #[inline]
    fn run_root(&mut self, root: &Child) -> Outcome {
        self.run_child(root).or_else(|unwinding| match unwinding {
            Unwinding::TAIL_CALL => Ok(self.frame.carried.get()),
            _ => Err(self.frame.take_error()),
        })
    }

    /// Runs a tool's expression.
    #[inline]
    fn run_to_end(&mut self, root: &Child) -> Outcome {
        self.run_child(root).map_err(|_| self.frame.take_error())
    }
}
