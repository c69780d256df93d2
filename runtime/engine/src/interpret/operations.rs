//! What each operation of a [`Machine`] does to real values.

use std::cell::Cell;

use seaglass_heap::{
    Array, Family, Field, Kinds, Member, Mutability, Object, Record, Root, Shape, ShapeId, Value,
    Vector,
};

use super::{Mode, Past, Runner};
use crate::engine::{Called, splitting};
use crate::error::Outcome;
use crate::machine::sealed::Sealed;
use crate::machine::{MOST_VIRTUAL_ITEMS, fill_vector};
use crate::profile::Variety;
use crate::unwinding::{Ending, Unwinding};
use crate::{
    Bitwise, BranchProfile, CallSite, Child, Class, Engine, Exit, FloatArithmetic, FloatComparison,
    FloatFunction, GuestError, InlineCache, KindProfile, Loop, Machine, RangeProfile,
    RuntimeFunction, ShapeCache, Shortcut, SlowPath, Switch,
};

#[inline]
fn as_object(value: Value) -> Object {
    value.as_object().expect("the node has checked that this is an object")
}

#[inline]
fn as_vector(value: Value) -> Vector {
    value.as_vector().expect("the node has checked that this is a vector")
}

impl<M: Mode> Runner<'_, M> {
    /// The value of an operation that must not be done twice, or might then give another.
    #[inline(always)]
    fn once(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Past::Finished(value) = self.mode.past() { value } else { work(self) }
    }

    #[inline(always)]
    fn store_once(&mut self, store: impl FnOnce(&mut Self)) {
        if !self.mode.already_done() {
            store(self);
        }
    }

    /// The outcome of a call to Rust, which compiled code may have made or have been in.
    #[inline(always)]
    fn call_once(&mut self, called: Called, call: impl FnOnce(&Engine) -> Outcome) -> Ending {
        if let Past::Finished(value) = self.mode.past() {
            return Ok(value);
        }
        let logged = self.mode.finish_call(self.frame.engine, called);
        logged.unwrap_or_else(|| call(self.frame.engine)).map_err(|error| self.frame.throw(error))
    }

    /// `record` is for a choice that compiled code has not made already.
    #[inline(always)]
    fn two_ways(
        &mut self,
        condition: bool,
        record: impl FnOnce(&Self),
        first: impl FnOnce(&mut Self) -> Ending,
        second: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        let goes_first = match self.mode.past() {
            Past::Finished(value) => return Ok(value),
            Past::UnderWay(way) => way == 0,
            Past::NotBegun => {
                record(self);
                condition
            }
        };
        if goes_first { first(self) } else { second(self) }
    }

    #[inline(always)]
    fn record_with(&self, value: Value, member: &Member) -> Record {
        let record = value.as_record().expect("the node has checked that this is a record");
        debug_assert_eq!(
            self.frame.engine.heap().shape(record.shape()).member(member.slot()).mutability(),
            member.mutability(),
            "the record has another kind of member in the slot of {member:?}"
        );
        record
    }
}

impl<M> Sealed for Runner<'_, M> {}

impl<M: Mode> Machine for Runner<'_, M> {
    type Value = Value;
    type Integer = i64;
    type Float = f64;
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
    fn step(&mut self, body: impl FnOnce(&mut Self) -> Ending) -> Ending {
        if let Past::Finished(value) = self.mode.past() { Ok(value) } else { body(self) }
    }

    #[inline(always)]
    fn with_row<T>(
        &mut self,
        length: usize,
        body: impl FnOnce(&mut Self, &[Cell<Value>]) -> Result<T, Unwinding>,
    ) -> Result<T, Unwinding> {
        let row =
            self.frame.engine.heap().slots(length).map_err(|full| self.frame.throw(full.into()))?;
        body(self, &row)
    }

    #[inline(always)]
    fn branch(
        &mut self,
        condition: bool,
        profile: &BranchProfile,
        then: impl FnOnce(&mut Self) -> Ending,
        otherwise: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        self.two_ways(condition, |_| _ = profile.record(condition), then, otherwise)
    }

    #[inline(always)]
    fn specialize(
        &mut self,
        applies: bool,
        profile: &BranchProfile,
        special: impl FnOnce(&mut Self) -> Ending,
        general: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        let record = |this: &Self| {
            if profile.record(applies) {
                splitting::report(this.frame.target, Variety::Polymorphic);
            }
        };
        self.two_ways(applies, record, special, general)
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
    fn switch<T>(
        &mut self,
        value: Value,
        cache: &Switch<T>,
        look_up: impl FnOnce(&Engine, Class) -> Option<T>,
        hit: impl Fn(&mut Self, &T) -> Ending,
        miss: impl FnOnce(&mut Self) -> Ending,
    ) -> Ending {
        let (engine, target, class) = (self.frame.engine, self.frame.target, Class::of(value));
        let cached = match self.mode.past() {
            Past::Finished(value) => return Ok(value),
            Past::UnderWay(way) => way.checked_sub(1).map(|owner| cache.content(owner)),
            Past::NotBegun => cache.get(
                class,
                || look_up(engine, class),
                |variety| splitting::report(target, variety),
            ),
        };
        match cached {
            Some(cached) => hit(self, cached),
            None => miss(self),
        }
    }

    #[inline]
    fn fail<const N: usize>(
        &mut self,
        culprits: [Value; N],
        error: impl FnOnce(&Engine, [Value; N]) -> GuestError,
    ) -> Ending {
        Err(self.frame.throw(error(self.frame.engine, culprits)))
    }

    #[inline]
    fn catch_error<const N: usize>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Ending,
        culprits: [Value; N],
        select: impl FnOnce(&Engine, GuestError, [Value; N]) -> Result<Value, GuestError>,
        handler: impl FnOnce(&mut Self, Value) -> Ending,
    ) -> Ending {
        let ending = self.step(body);
        if ending != Err(Unwinding::ERROR) {
            return ending;
        }
        let error = self.frame.take_error();
        let selected = if error.exit_status().is_some() {
            Err(error)
        } else {
            select(self.frame.engine, error, culprits)
        };
        let caught = selected.map_err(|error| self.frame.throw(error))?;
        handler(self, caught)
    }

    #[inline(always)]
    fn require<const N: usize>(
        &mut self,
        condition: bool,
        culprits: [Value; N],
        error: impl FnOnce(&Engine, [Value; N]) -> GuestError,
    ) -> Result<(), Unwinding> {
        if condition { Ok(()) } else { Err(self.frame.throw(error(self.frame.engine, culprits))) }
    }

    #[inline(always)]
    fn leave(&mut self, exit: Exit, value: Value) -> Ending {
        self.frame.carried.set(value);
        Err(Unwinding::by(exit))
    }

    #[inline(always)]
    fn catch(&mut self, exit: Exit, body: impl FnOnce(&mut Self) -> Ending) -> Ending {
        match self.step(body) {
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
    fn call_with(
        &mut self,
        site: &CallSite,
        callee: Value,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Ending {
        self.call_with_values(site, callee, arguments.into_iter())
    }

    #[inline]
    fn call_runtime<const N: usize>(
        &mut self,
        function: &'static RuntimeFunction<N>,
        arguments: [Value; N],
    ) -> Ending {
        self.call_once(Called::Runtime(function.address()), |engine| {
            (function.run)(engine, arguments)
        })
    }

    #[inline]
    fn call_with_shortcut<const N: usize>(
        &mut self,
        _: SlowPath,
        shortcut: Shortcut,
        applies: &BranchProfile,
        function: &'static RuntimeFunction<N>,
        arguments: [Value; N],
    ) -> Ending {
        let heap = self.frame.engine.heap();
        applies.record(match shortcut {
            Shortcut::EqualTexts => heap.is_short_text(arguments[0]),
            _ => heap.is_key_cached(arguments[0], arguments[1], shortcut == Shortcut::WriteByKey),
        });
        self.call_runtime(function, arguments)
    }

    #[inline]
    fn call_cached<const N: usize>(
        &mut self,
        _: SlowPath,
        cache: &ShapeCache,
        function: &'static RuntimeFunction<N>,
        arguments: [Value; N],
    ) -> Ending {
        self.call_once(Called::Runtime(function.address()), |engine| {
            cache
                .rows_for(function.address())
                .get_or_try(arguments[0], || (function.run)(engine, arguments))
        })
    }

    #[inline(always)]
    fn read_local(&mut self, slot: usize) -> Value {
        self.once(|this| this.frame.slots[slot].get())
    }

    #[inline(always)]
    fn write_local(&mut self, slot: usize, value: Value) {
        self.store_once(|this| this.frame.slots[slot].set(value));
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
    fn has_shape(&mut self, value: Value, shape: &Shape) -> bool {
        value.shape() == Some(shape.id())
    }

    #[inline(always)]
    fn is_family(&mut self, value: Value, family: Family) -> bool {
        value.is_family(family)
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
    fn may_fuse(&mut self) -> bool {
        self.frame.engine.options.fusion
            && !self.frame.target.definition.same_instruments.has_ever_changed()
    }

    #[inline(always)]
    fn profile_kind(&mut self, value: Value, profile: &KindProfile) -> Result<(), Unwinding> {
        profile.record(value);
        Ok(())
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
    fn bitwise(&mut self, operation: Bitwise, x: i64, y: i64) -> i64 {
        match operation {
            Bitwise::And => x & y,
            Bitwise::Or => x | y,
            Bitwise::Xor => x ^ y,
        }
    }

    #[inline(always)]
    fn shift_right(&mut self, x: i64, count: i64) -> i64 {
        x.wrapping_shr(count as u32)
    }

    #[inline(always)]
    fn below(&mut self, x: i64, limit: i64) -> bool {
        (x as u64) < limit as u64
    }

    #[inline(always)]
    fn less(&mut self, x: i64, y: i64) -> bool {
        x < y
    }

    #[inline(always)]
    fn equal(&mut self, x: i64, y: i64) -> bool {
        x == y
    }

    #[inline(always)]
    fn float(&mut self, float: f64) -> f64 {
        float
    }

    #[inline(always)]
    fn unbox_float(&mut self, value: Value) -> f64 {
        value.as_float().expect("the node has checked that this is a float")
    }

    #[inline(always)]
    fn box_float(&mut self, float: f64) -> Value {
        self.frame.engine.heap().new_float(float)
    }

    #[inline(always)]
    fn to_float(&mut self, x: i64) -> f64 {
        x as f64
    }

    #[inline(always)]
    fn to_integer(&mut self, x: f64) -> i64 {
        x as i64
    }

    #[inline(always)]
    fn float_arithmetic(&mut self, operation: FloatArithmetic, x: f64, y: f64) -> f64 {
        operation.apply(x, y)
    }

    #[inline(always)]
    fn float_function(&mut self, function: FloatFunction, x: f64) -> f64 {
        function.apply(x)
    }

    #[inline(always)]
    fn float_compare(&mut self, comparison: FloatComparison, x: f64, y: f64) -> bool {
        comparison.apply(x, y)
    }

    #[inline(always)]
    fn new_record(&mut self, shape: &Shape, members: impl IntoIterator<Item = Value>) -> Value {
        self.once(|this| this.frame.engine.heap().new_record(shape, members).value())
    }

    #[inline(always)]
    fn load_member(&mut self, record: Value, member: &Member) -> Value {
        let load = |this: &mut Self| this.record_with(record, member).get(member.slot());
        if member.mutability() == Mutability::Final { load(self) } else { self.once(load) }
    }

    #[inline(always)]
    fn store_member(&mut self, record: Value, member: &Member, value: Value) {
        assert!(member.mutability() != Mutability::Final, "a final member cannot be written");
        self.store_once(|this| this.record_with(record, member).set(member.slot(), value));
    }

    #[inline(always)]
    fn new_vector(&mut self, shape: &Shape, length: i64) -> Ending {
        self.call_once(Called::NewVector, |engine| {
            Ok(engine.heap().new_vector(shape, length as usize)?.value())
        })
    }

    #[inline(always)]
    fn vector_of(&mut self, shape: &Shape, items: impl IntoIterator<Item = Value>) -> Ending {
        let heap = self.frame.engine.heap();
        let items: Vec<Root> = items.into_iter().map(|item| heap.root(item)).collect();
        if items.len() > MOST_VIRTUAL_ITEMS {
            return fill_vector(self, shape, items.iter().map(Root::get));
        }
        Ok(self.once(|_| {
            let vector = heap.new_vector(shape, items.len());
            let vector = vector.expect("small cells are never refused");
            items.iter().enumerate().for_each(|(index, item)| vector.set(index, item.get()));
            vector.value()
        }))
    }

    #[inline(always)]
    fn vector_length(&mut self, vector: Value) -> i64 {
        as_vector(vector).length() as i64
    }

    #[inline(always)]
    fn load_item(&mut self, vector: Value, index: i64) -> Value {
        self.once(|_| as_vector(vector).get(index as usize))
    }

    #[inline(always)]
    fn store_item(&mut self, vector: Value, index: i64, value: Value) {
        self.store_once(|_| as_vector(vector).set(index as usize, value));
    }

    #[inline]
    fn new_object(&mut self) -> Value {
        self.once(|this| this.frame.engine.heap().new_empty_object().value())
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
        let engine = self.frame.engine;
        let target = self.frame.target;
        let cached = match self.mode.past() {
            Past::Finished(value) => return Ok(value),
            Past::UnderWay(way) => way
                .checked_sub(1)
                .and_then(|index| cache.entries().nth(index))
                .map(|entry| &entry.content),
            Past::NotBegun => cache.get(
                shape,
                || look_up(engine, shape),
                |variety| splitting::report(target, variety),
            ),
        };
        match cached {
            Some(cached) => hit(self, cached),
            None => miss(self),
        }
    }

    #[inline(always)]
    fn load_field(&mut self, object: Value, field: &Field) -> Value {
        self.once(|_| as_object(object).field(field.slot))
    }

    #[inline(always)]
    fn store_field(&mut self, object: Value, field: &Field, value: Value) {
        self.store_once(|_| as_object(object).set_field(field.slot, value));
    }

    #[inline(always)]
    fn load_field_at(&mut self, object: Value, _: &str, slot: i64) -> Value {
        self.once(|_| as_object(object).field(slot as usize))
    }

    #[inline(always)]
    fn store_field_at(&mut self, object: Value, _: &str, slot: i64, value: Value) {
        self.store_once(|_| as_object(object).set_field(slot as usize, value));
    }

    #[inline]
    fn add_field(&mut self, object: Value, grown: &Shape, value: Value) {
        self.store_once(|this| {
            as_object(object).add_field(this.frame.engine.heap(), grown.id(), value)
        });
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
        self.once(|_| elements.get(index as usize))
    }

    #[inline(always)]
    fn store_element(&mut self, elements: Array, index: i64, value: Value) {
        self.store_once(|_| elements.set(index as usize, value));
    }

    fn ensure_virtualized(&mut self, _: Value) {}
}
