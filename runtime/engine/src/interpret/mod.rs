//! The two machines that run nodes on real values: the interpreter and replay.
//!
//! They are one type, [`Runner`], and differ only in their [`Mode`]: what happens when a node asks
//! for a child or makes a call.

mod calls;
mod loops;
mod operations;
mod probes;
mod replay;

use std::cell::Cell;
use std::rc::Rc;

use seaglass_heap::Value;

pub(crate) use self::calls::{
    MOST_CALLS, MOST_COMPILED_CALLS, MOST_INLINED_FRAMES, call_target, finish_tail_calls,
    run_expression, target_of,
};
pub(crate) use self::replay::{InMemory, Log, ResumePoint, SavedFrame, Step, resume};
use crate::function::CallTarget;
use crate::instrument::Attachments;
use crate::native::Link;
use crate::{Child, Engine, Exit, GuestError, Span};

pub(crate) type Interpreter<'a> = Runner<'a, Afresh>;
pub(crate) type Replay<'a> = Runner<'a, Log>;
/// How a call ends.
pub(crate) type Outcome = Result<Value, GuestError>;
type Ending = Result<Value, Unwinding>;

/// One active call in the interpreter.
#[repr(C)]
pub(crate) struct Frame<'a> {
    /// First, so that a walk of the stack gets from the link to the frame.
    pub(crate) link: Link,
    pub(crate) target: &'a Rc<CallTarget>,
    pub(crate) slots: &'a [Cell<Value>],
    /// The last call or probed node that it was at.
    pub(crate) place: Cell<Span>,
    /// What the exit or the error that is unwinding carries.
    carried: Cell<Value>,
    error: Cell<Option<GuestError>>,
}

/// Which exit is unwinding, or that an error or a tail call is. It is a word, so that a node's result comes back
/// in two registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unwinding(u64);

impl Unwinding {
    const ERROR: Self = Self(u64::MAX);

    /// The function ends with the pending call that is carried.
    pub(crate) const TAIL_CALL: Self = Self(u64::MAX - 1);

    pub(crate) fn by(exit: Exit) -> Self {
        Self(exit.0.into())
    }
}

pub(crate) struct Runner<'a, M> {
    engine: &'a Engine,
    frame: &'a Frame<'a>,
    slots: &'a [Cell<Value>],
    mode: M,
}

/// What a call is to: it tells the calls of one node apart in a log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Called {
    Guest,
    NewVector,
    /// The runtime function or the instrument at this address.
    Runtime(usize),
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
        child.node.interpret(runner)
    }
}

impl<'a, M: Mode> Runner<'a, M> {
    #[inline]
    fn new(engine: &'a Engine, frame: &'a Frame<'a>, mode: M) -> Self {
        Self { engine, frame, slots: frame.slots, mode }
    }

    #[inline]
    fn interpreter(&self) -> Interpreter<'a> {
        Runner::new(self.engine, self.frame, Afresh)
    }

    #[inline(always)]
    fn run_child(&mut self, child: &Child) -> Ending {
        match self.mode.instruments(child) {
            None => self.run_unprobed(child),
            Some(attachments) => self.run_probed(child, &attachments),
        }
    }

    #[inline(always)]
    fn run_unprobed(&mut self, child: &Child) -> Ending {
        let ending = M::run_node(self, child);
        if ending == Err(Unwinding::ERROR) {
            self.locate_error(child);
        }
        ending
    }

    #[cold]
    fn locate_error(&self, child: &Child) {
        let mut error = self.take_error();
        let trap = self.engine.hooks.trap_for(&error);
        error.pass_node(child.probe.section());
        if let (Some(trap), Some(section)) = (trap, child.probe.section()) {
            self.frame.place.set(section.span);
            error = trap(self.engine, error);
        }
        self.throw(error);
    }

    #[cold]
    fn throw(&self, error: GuestError) -> Unwinding {
        self.frame.error.set(Some(error));
        Unwinding::ERROR
    }

    fn take_error(&self) -> GuestError {
        self.frame
            .error
            .take()
            .unwrap_or_else(|| GuestError::new("An exit was not caught in its function"))
    }

    /// Runs a function's tree. The result may be a pending call.
    #[inline]
    fn run_root(&mut self, root: &Child) -> Outcome {
        self.run_child(root).or_else(|unwinding| match unwinding {
            Unwinding::TAIL_CALL => Ok(self.frame.carried.get()),
            _ => Err(self.take_error()),
        })
    }

    /// Runs a tool's expression.
    #[inline]
    fn run_to_end(&mut self, root: &Child) -> Outcome {
        self.run_child(root).map_err(|_| self.take_error())
    }
}
