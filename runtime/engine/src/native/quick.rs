//! Runtime functions that compiled code enters with no step between.

use std::ptr;

use seaglass_compiler::{Effects, Entry};
use seaglass_heap::{Kinds, Value};

use super::{current, hold};
use crate::error::Outcome;
use crate::runtime_function::RunFn;
use crate::{Engine, GuestError, RuntimeFunction};

impl<const ARGUMENTS: usize> RuntimeFunction<ARGUMENTS> {
    /// Like [`RuntimeFunction::new`], for a function that takes only nanoseconds and never reenters.
    /// Compiled code calls it with no step between, at the price of a copy of it in the binary.
    pub const fn quick<Run>(name: &'static str, effects: Effects, result: Kinds, run: Run) -> Self
    where
        Run: Fn(&Engine, [Value; ARGUMENTS]) -> Result<Value, GuestError> + Copy + Sync + 'static,
    {
        assert!(!matches!(effects, Effects::Reenters));
        let (run, own_entry) = specialized(run);
        Self { own_entry: Some(own_entry), ..Self::new(name, effects, result, run) }
    }
}

/// A function that captures nothing: as a pointer, and as an entry that has it inlined.
const fn specialized<const N: usize, Run>(_: Run) -> (RunFn<N>, Entry)
where
    Run: Fn(&Engine, [Value; N]) -> Outcome + Copy + Sync + 'static,
{
    #[inline(always)]
    fn run<const N: usize, Run>(engine: &Engine, arguments: [Value; N]) -> Outcome
    where
        Run: Fn(&Engine, [Value; N]) -> Outcome,
    {
        const { assert!(size_of::<Run>() == 0, "a quick function captures nothing") };
        // SAFETY: the type has no bytes, and `specialized` was given a value of it that any thread may copy.
        (unsafe { ptr::dangling::<Run>().read() })(engine, arguments)
    }

    unsafe extern "C" fn entry<const N: usize, Run: Fn(&Engine, [Value; N]) -> Outcome>(
        _: *const u64,
        _: usize,
        a: Value,
        b: Value,
        c: Value,
        d: Value,
    ) -> Value {
        run::<N, Run>(current(), std::array::from_fn(|index| [a, b, c, d][index]))
            .unwrap_or_else(|error| hold(current(), Err(error)))
    }
    (run::<N, Run>, entry::<N, Run>)
}
