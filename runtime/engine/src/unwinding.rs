//! How a node ends abruptly.

use seaglass_heap::Value;

/// A way to leave several nodes at once, such as `break`. The language numbers its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(pub u8);

/// How a node ends, when it runs on real values.
pub(crate) type Ending = Result<Value, Unwinding>;

/// Which exit is unwinding, or that an error or a tail call is. It is a word, so that a node's result comes back
/// in two registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unwinding(u64);

impl Unwinding {
    pub(crate) const ERROR: Self = Self(u64::MAX);

    /// The function ends with the pending call that is carried.
    pub(crate) const TAIL_CALL: Self = Self(u64::MAX - 1);

    pub(crate) fn by(exit: Exit) -> Self {
        Self(exit.0.into())
    }
}
