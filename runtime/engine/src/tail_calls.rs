//! Tail calls. A function that makes one ends, with a *pending call* as its result: a record of the
//! callee and the arguments. The nearest inner call below makes it, and then any that comes of that.
//!
//! No node ever holds a pending call, since it travels to the function's root as an exit does.
//! Compiled code seldom makes one: see `evaluate::tail_calls`.

use seaglass_heap::{Family, Record, Value};

/// The member that says what to call: a function, or the number of a call target.
pub(crate) const CALLEE: usize = 0;
pub(crate) const FIRST_ARGUMENT: usize = 1;

/// What a call does about tail calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CallKind {
    /// It makes every tail call that comes out of its callee, and so gets a value.
    #[default]
    Inner,
    /// It is its function's last act. It takes stack like any other, but a tail call that comes out
    /// of its callee leaves this function too.
    Last,
    /// It leaves its function first, and is made by the nearest inner call below. That takes no stack.
    Tail,
}

/// The pending call that a function has ended with, if it has.
#[inline]
pub(crate) fn pending(result: Value) -> Option<Record> {
    if result.is_family(Family::TAIL_CALL) { result.as_record() } else { None }
}
