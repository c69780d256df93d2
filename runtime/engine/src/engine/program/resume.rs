//! Where compiled code has got to, in the terms that replay needs to take over.

use std::rc::Rc;

use seaglass_heap::{Root, Value};

use super::{Attachments, CallTarget};
use crate::Span;
use crate::unwinding::Unwinding;

/// What a call is to: it tells the calls of one node apart in a log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Called {
    Guest,
    NewVector,
    /// The runtime function or the instrument at this address.
    Runtime(usize),
}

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
