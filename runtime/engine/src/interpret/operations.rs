//! What each operation of a [`Machine`] does to real values.

use seaglass_heap::{Array, Field, Kinds, Object, Shape, ShapeId, Value};

use super::{Called, Ending, Mode, Runner, Unwinding};
use crate::machine::sealed::Sealed;
use crate::{
    BranchProfile, CallSite, Child, Engine, Exit, GuestError, InlineCache, Loop, Machine,
    RangeProfile, RuntimeFunction, splitting,
};

#[inline]
fn as_object(value: Value) -> Object {
    value.as_object().expect("the node has checked that this is an object")
}

impl<M> Sealed for Runner<'_, M> {}

impl<M: Mode> Machine for Runner<'_, M> {
    type Value = Value;
    type Integer = i64;
    type Condition = bool;
    type Elements = Array;
    type Abrupt = Unwinding;

    #[inline(always)]
    fn execute(&mut self, child: &Child) -> Ending {
        self.run_child(child)
    }

    #[inline(always)]
    fn perform(&mut self, child: &Child) -> Result<(), Unwinding> {
        self.run_child(child).map(drop)
    }

    #[inline(always)]
    fn inline<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        body(self)
    }

    #[inline(always)]
    fn branch(
        &mut self,
        condition: bool,
        profile: &BranchProfile,
        then: impl FnOnce(&mut Self) -> Ending,
        otherwise: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        profile.record(condition);
        if condition { then(self) } else { otherwise(self) }
    }

    #[inline(always)]
    fn specialize(
        &mut self,
        applies: bool,
        profile: &BranchProfile,
        special: impl FnOnce(&mut Self) -> Ending,
        general: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        if profile.record(applies) {
            splitting::report_polymorphism(self.frame.target);
        }
        if applies { special(self) } else { general(self) }
    }

    #[inline(always)]
    fn choose(
        &mut self,
        boolean: Value,
        profile: &BranchProfile,
        if_true: impl FnOnce(&mut Self) -> Ending,
        if_false: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        self.branch(boolean == Value::TRUE, profile, if_true, if_false)
    }

    #[inline(always)]
    fn require<const N: usize>(
        &mut self,
        condition: bool,
        culprits: [Value; N],
        error: impl FnOnce(&Engine, [Value; N]) -> GuestError,
    ) -> Result<(), Unwinding> {
        if condition { Ok(()) } else { Err(self.throw(error(self.engine, culprits))) }
    }

    #[inline(always)]
    fn leave(&mut self, exit: Exit, value: Value) -> Ending {
        self.frame.carried.set(value);
        Err(Unwinding::by(exit))
    }

    #[inline(always)]
    fn catch(&mut self, exit: Exit, body: impl FnOnce(&mut Self) -> Ending) -> Ending {
        match body(self) {
            Err(unwinding) if unwinding == Unwinding::by(exit) => Ok(self.frame.carried.get()),
            ending => ending,
        }
    }

    fn repeat(&mut self, rounds: &Loop) -> Ending {
        self.run_loop(rounds)
    }

    #[inline]
    fn call(&mut self, site: &CallSite, callee: Value, arguments: &[Child]) -> Ending {
        self.call_guest(site, callee, arguments)
    }

    #[inline]
    fn call_runtime<const N: usize>(
        &mut self,
        function: &'static RuntimeFunction<N>,
        arguments: [Value; N],
    ) -> Ending {
        let logged = self
            .mode
            .finish_call(self.engine, Called::Runtime(std::ptr::from_ref(function).addr()));
        logged
            .unwrap_or_else(|| (function.run)(self.engine, arguments))
            .map_err(|error| self.throw(error))
    }

    #[inline(always)]
    fn read_local(&mut self, slot: usize) -> Value {
        self.slots[slot].get()
    }

    #[inline(always)]
    fn write_local(&mut self, slot: usize, value: Value) {
        self.slots[slot].set(value);
    }

    #[inline(always)]
    fn constant(&mut self, value: Value) -> Value {
        value
    }

    #[inline(always)]
    fn is_kind(&mut self, value: Value, kinds: Kinds) -> bool {
        value.is(kinds)
    }

    #[inline(always)]
    fn both_small(&mut self, x: Value, y: Value) -> bool {
        x.is_small() & y.is_small()
    }

    #[inline(always)]
    fn identical(&mut self, x: Value, y: Value) -> bool {
        x == y
    }

    #[inline(always)]
    fn not(&mut self, condition: bool) -> bool {
        !condition
    }

    #[inline(always)]
    fn boolean(&mut self, condition: bool) -> Value {
        Value::boolean(condition)
    }

    #[inline(always)]
    fn integer(&mut self, integer: i64) -> i64 {
        integer
    }

    #[inline(always)]
    fn untag(&mut self, value: Value) -> i64 {
        value.untagged()
    }

    #[inline(always)]
    fn tag(&mut self, integer: i64) -> Value {
        Value::wrapping_small(integer)
    }

    #[inline(always)]
    fn fits_small(&mut self, integer: i64) -> bool {
        Value::small(integer).is_some()
    }

    #[inline(always)]
    fn product_fits(&mut self, x: i64, y: i64) -> bool {
        x.checked_mul(y).and_then(Value::small).is_some()
    }

    #[inline(always)]
    fn profile_range(&mut self, integer: i64, profile: &RangeProfile) -> Result<(), Unwinding> {
        profile.record(integer);
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, x: i64, y: i64) -> i64 {
        x.wrapping_add(y)
    }

    #[inline(always)]
    fn subtract(&mut self, x: i64, y: i64) -> i64 {
        x.wrapping_sub(y)
    }

    #[inline(always)]
    fn multiply(&mut self, x: i64, y: i64) -> i64 {
        x.wrapping_mul(y)
    }

    #[inline(always)]
    fn divide(&mut self, x: i64, y: i64) -> i64 {
        x.wrapping_div(y)
    }

    #[inline(always)]
    fn less(&mut self, x: i64, y: i64) -> bool {
        x < y
    }

    #[inline(always)]
    fn equal(&mut self, x: i64, y: i64) -> bool {
        x == y
    }

    #[inline]
    fn new_object(&mut self) -> Value {
        self.engine.heap().new_empty_object().value()
    }

    #[inline(always)]
    fn by_shape<T>(
        &mut self,
        object: Value,
        cache: &InlineCache<ShapeId, T>,
        look_up: impl FnOnce(&Engine, ShapeId) -> Option<T>,
        hit: impl Fn(&mut Self, &T) -> Ending,
        miss: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        let shape = as_object(object).shape();
        let engine = self.engine;
        let target = self.frame.target;
        match cache.get(shape, || look_up(engine, shape), || splitting::report_polymorphism(target))
        {
            Some(cached) => hit(self, cached),
            None => miss(self),
        }
    }

    #[inline(always)]
    fn load_field(&mut self, object: Value, field: &Field) -> Value {
        as_object(object).field(field.slot)
    }

    #[inline(always)]
    fn store_field(&mut self, object: Value, field: &Field, value: Value) {
        as_object(object).set_field(field.slot, value);
    }

    #[inline]
    fn add_field(&mut self, object: Value, grown: &Shape, value: Value) {
        as_object(object).add_field(self.engine.heap(), grown.id(), value);
    }

    #[inline(always)]
    fn elements(&mut self, object: Value) -> Array {
        as_object(object).elements()
    }

    #[inline(always)]
    fn within(&mut self, elements: Array, index: i64) -> bool {
        (index as usize) < elements.length()
    }

    #[inline(always)]
    fn load_element(&mut self, elements: Array, index: i64) -> Value {
        elements.get(index as usize)
    }

    #[inline(always)]
    fn store_element(&mut self, elements: Array, index: i64, value: Value) {
        elements.set(index as usize, value);
    }

    fn ensure_virtualized(&mut self, _: Value) {}
}
