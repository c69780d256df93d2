//! What a node calls for the work that is not written in a [`Machine`](crate::Machine)'s operations.

use seaglass_compiler::{Effects, Entry};
use seaglass_heap::{Kinds, Value};

use crate::{Engine, GuestError};

pub(crate) type RunFn<const ARGUMENTS: usize> =
    fn(&Engine, [Value; ARGUMENTS]) -> Result<Value, GuestError>;

/// Plain Rust that a node calls and the compiler does not look into. It must be a `static`.
pub struct RuntimeFunction<const ARGUMENTS: usize> {
    pub(crate) name: &'static str,
    pub(crate) effects: Effects,
    pub(crate) result: Kinds,
    pub(crate) run: RunFn<ARGUMENTS>,
    /// An entry for compiled code that has `run` inlined.
    pub(crate) own_entry: Option<Entry>,
}

impl<const ARGUMENTS: usize> RuntimeFunction<ARGUMENTS> {
    /// The compiler trusts that `run` does no more than `effects`, and returns one of `result`.
    pub const fn new(
        name: &'static str,
        effects: Effects,
        result: Kinds,
        run: RunFn<ARGUMENTS>,
    ) -> Self {
        assert!(ARGUMENTS <= seaglass_compiler::ARGUMENT_REGISTERS);
        Self { name, effects, result, run, own_entry: None }
    }

    #[inline]
    pub(crate) fn address(&self) -> usize {
        std::ptr::from_ref(self).expose_provenance()
    }
}
