//! The calls that the compiler adds by itself: to deoptimise, and to allocate.

use std::sync::Arc;

use seaglass_compiler::{Effects, Linkage};
use seaglass_heap::{Kinds, Value};

use super::callees::runtime;
use super::current;
use super::deoptimize::take_over;
use crate::Engine;
use crate::engine::Link;

/// Knuth's, for a linear congruential generator.
const MULTIPLIER: u64 = 6_364_136_223_846_793_005;

/// What the compilation with this number needs of the engine.
pub(crate) fn linkage(engine: &Engine, number: u32) -> Linkage {
    let one_in = engine.options.force_guard_failures as usize;
    let any = Some(Kinds::PRESENT);
    Linkage {
        record_tag: Link::record_tag(number),
        stack_limit: engine.safepoints.limit_address(),
        allocator: engine.heap().allocator(),
        deoptimize: Arc::new(runtime("deoptimize", deoptimize, 0, Effects::Reenters, any)),
        allocate: Arc::new(runtime("allocate", allocate, 0, Effects::Pure, None)),
        reserve_field: Arc::new(runtime("reserveField", reserve_field, 0, Effects::Writes, any)),
        force_failure: Arc::new(runtime("forceFailure", force_failure, one_in, Effects::Pure, any)),
    }
}

/// Defines a function with the signature of an `Entry`, of which it names only what it needs.
macro_rules! entry {
    ($name:ident($record:pat, $data:pat, $argument:pat) $body:block) => {
        unsafe extern "C" fn $name(
            $record: *const u64, $data: usize, $argument: Value, _: Value, _: Value, _: Value,
        ) -> Value $body
    };
}

entry!(deoptimize(record, _, _) {
    take_over(current(), record.cast())
});

entry!(allocate(_, bytes, _) {
    let cell = current().heap().allocate_record_cell(bytes);
    // A cell's address is even, so its word passes for the integer of half that size.
    Value::wrapping_small((cell >> 1) as i64)
});

entry!(reserve_field(_, _, object) {
    if let Some(object) = object.as_object() {
        object.reserve_field(current().heap());
    }
    Value::NULL
});

entry!(force_failure(_, one_in, _) {
    // The same guards fail in every run. Only the high bits of such a generator are random.
    let chance = &current().stack.chance;
    chance.update(|state| state.wrapping_mul(MULTIPLIER).wrapping_add(1));
    if (chance.get() >> 33).is_multiple_of(one_in as u64) { Value::TRUE } else { Value::NULL }
});
