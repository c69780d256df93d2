//! What each operation of a [`Machine`] adds to the graph.

use std::cell::Cell;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::{Arithmetic, Comparison, Division, NodeId, Op, Range, Reason, Stamp};
use seaglass_heap::{Family, Field, Kinds, Member, Mutability, Shape, ShapeId, Value};

use super::control::Test;
use super::{Evaluator, Reached, Speculation};
use crate::engine::{Called, Step};
use crate::machine::sealed::Sealed;
use crate::machine::{MOST_VIRTUAL_ITEMS, fill_vector};
use crate::unwinding::Unwinding;
use crate::{
    Bitwise, BranchProfile, CallSite, Child, Class, Engine, Exit, FloatArithmetic, FloatComparison,
    FloatFunction, GuestError, InlineCache, KindProfile, Loop, Machine, RangeProfile,
    RuntimeFunction, ShapeCache, Shortcut, SlowPath, Switch, native,
};

impl Evaluator {
    #[track_caller]
    fn floating(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.here();
        self.graph.pure(op, inputs)
    }

    #[track_caller]
    fn condition(&mut self, op: Op, inputs: &[NodeId]) -> Test {
        self.here();
        self.test(op, inputs)
    }

    #[track_caller]
    fn fixed(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.here();
        self.graph.append(self.path.block, op, inputs)
    }

    /// A load of what may never change.
    #[track_caller]
    fn load(&mut self, op: Op, holder: NodeId) -> NodeId {
        match self.known_content(&op, holder) {
            Some(content) => content,
            None => self.fixed(op, &[holder]),
        }
    }

    /// A fixed node whose value replay takes from the log, since it might get another.
    #[track_caller]
    fn once(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let node = self.fixed(op, inputs);
        self.finished(node)
    }

    /// A fixed node that replay must not repeat.
    #[track_caller]
    fn effect(&mut self, op: Op, inputs: &[NodeId]) {
        self.fixed(op, inputs);
        self.path.log_skipped();
    }
}

impl Sealed for Evaluator {}

impl Machine for Evaluator {
    type Value = NodeId;
    type Integer = NodeId;
    type Float = NodeId;
    type Condition = Test;
    type Elements = NodeId;
    type Abrupt = super::Unreachable;

    fn execute(&mut self, child: &Child) -> Reached {
        self.run_for_value(child, Location::caller())
    }

    fn perform(&mut self, child: &Child) -> Reached<()> {
        self.run_child(child, Some(Location::caller()))?;
        self.path.log_skipped();
        Ok(())
    }

    fn inline<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.scope_of(std::any::type_name_of_val(&body), Some(Location::caller()));
        let outer = std::mem::replace(&mut self.scope, inner);
        let result = body(self);
        self.scope = outer;
        result
    }

    fn step(&mut self, body: impl FnOnce(&mut Self) -> Reached) -> Reached {
        self.as_one(|this| this.way(0, body))
    }

    fn with_row<T>(
        &mut self,
        length: usize,
        body: impl FnOnce(&mut Self, &[Cell<NodeId>]) -> Reached<T>,
    ) -> Reached<T> {
        let row = vec![Cell::new(self.graph.constant(Value::ABSENT)); length];
        body(self, &row)
    }

    fn branch(
        &mut self,
        condition: Test,
        profile: &BranchProfile,
        then: impl FnOnce(&mut Self) -> Reached,
        otherwise: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        self.here();
        self.either(condition, profile, Reason::UnreachedCode, then, otherwise)
    }

    fn specialize(
        &mut self,
        applies: Test,
        profile: &BranchProfile,
        special: impl FnOnce(&mut Self) -> Reached,
        general: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        self.here();
        self.either(applies, profile, Reason::SpecializationMiss, special, general)
    }

    /// Each side knows the boolean, so a frame state there holds a constant instead.
    fn choose(
        &mut self,
        boolean: NodeId,
        profile: &BranchProfile,
        if_true: impl FnOnce(&mut Self) -> Reached,
        if_false: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        let [yes, no] = [Value::TRUE, Value::FALSE].map(|value| self.graph.constant(value));
        let test = match self.graph.inputs(boolean)[..] {
            [condition, a, _] if self.graph[boolean].op == Op::Conditional => {
                Test { condition, holds_if: a == yes }
            }
            _ => self.condition(Op::Identical, &[boolean, yes]),
        };
        self.here();
        let last = self.path.last_value();
        let if_true = |this: &mut Self| {
            this.path.refine_last(boolean, yes);
            this.way(0, if_true)
        };
        let if_false = |this: &mut Self| {
            this.path.refine_last(boolean, no);
            this.way(1, if_false)
        };
        let value =
            self.two_ways(test, profile.counts(), Reason::UnreachedCode, if_true, if_false)?;
        // What one side knew does not hold where both have met.
        self.path.restore_last(last);
        Ok(self.finished(value))
    }

    fn switch<T>(
        &mut self,
        value: NodeId,
        cache: &Switch<T>,
        look_up: impl FnOnce(&Engine, Class) -> Option<T>,
        hit: impl Fn(&mut Self, &T) -> Reached,
        miss: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        self.here();
        self.switch_on_class(value, cache, look_up, hit, miss)
    }

    fn fail<const N: usize>(
        &mut self,
        _: [NodeId; N],
        _: impl FnOnce(&Engine, [Value; N]) -> GuestError,
    ) -> Reached {
        self.here();
        Err(self.deoptimize(Reason::GuestError))
    }

    fn catch_error<const N: usize>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Reached,
        _: [NodeId; N],
        _: impl FnOnce(&Engine, GuestError, [Value; N]) -> Result<Value, GuestError>,
        _: impl FnOnce(&mut Self, NodeId) -> Reached,
    ) -> Reached {
        self.as_one(|this| this.under_way(Step::Catching, body))
    }

    fn require<const N: usize>(
        &mut self,
        condition: Test,
        _: [NodeId; N],
        _: impl FnOnce(&Engine, [Value; N]) -> GuestError,
    ) -> Reached<()> {
        self.here();
        self.guard(condition, Reason::GuestError)
    }

    fn leave(&mut self, exit: Exit, value: NodeId) -> Reached {
        Err(self.leave_by(Unwinding::by(exit), value))
    }

    fn catch(&mut self, exit: Exit, body: impl FnOnce(&mut Self) -> Reached) -> Reached {
        let (earlier, from) = (self.leaving.len(), Location::caller());
        self.as_one(|this| {
            let finished =
                this.under_way(Step::AwaitingExit, body).map(|value| (this.fork(), value));
            let mut ends = this.take_leaving(earlier, Unwinding::by(exit));
            ends.extend(finished);
            this.at(from);
            this.join(ends)
        })
    }

    fn repeat(&mut self, rounds: &Loop) -> Reached {
        self.here();
        Err(self.run_loop(rounds, Some(Location::caller())))
    }

    fn call(&mut self, site: &CallSite, callee: NodeId, arguments: &[Child]) -> Reached {
        let from = Location::caller();
        let arguments = arguments.iter().map(|argument| self.run_for_value(argument, from));
        let arguments: Vec<NodeId> = arguments.collect::<Reached<_>>()?;
        self.call_with(site, callee, arguments)
    }

    fn call_with(
        &mut self,
        site: &CallSite,
        callee: NodeId,
        arguments: impl IntoIterator<Item = NodeId>,
    ) -> Reached {
        self.here();
        let arguments: Vec<NodeId> = arguments.into_iter().collect();
        self.as_one(|this| this.call_guest(site, callee, &arguments))
    }

    fn call_runtime<const N: usize>(
        &mut self,
        function: &'static RuntimeFunction<N>,
        arguments: [NodeId; N],
    ) -> Reached {
        self.here();
        let called = Called::Runtime(function.address());
        let direct = function.own_entry.filter(|_| self.engine.options.direct_runtime_calls);
        let callee = native::runtime_callee(function, direct);
        self.direct_entries.extend(direct.map(|_| callee.address));
        self.as_one(|this| this.append_call(callee, called, &arguments))
    }

    fn call_slow_path<const N: usize>(
        &mut self,
        why: SlowPath,
        function: &'static RuntimeFunction<N>,
        arguments: [NodeId; N],
    ) -> Reached {
        let call = self.call_runtime(function, arguments)?;
        if let Op::Call(callee) = &self.graph[call].op {
            self.slow_paths.push((callee.clone(), why));
        }
        Ok(call)
    }

    fn call_with_shortcut<const N: usize>(
        &mut self,
        why: SlowPath,
        shortcut: Shortcut,
        applies: &BranchProfile,
        function: &'static RuntimeFunction<N>,
        arguments: [NodeId; N],
    ) -> Reached {
        let call = self.call_slow_path(why, function, arguments)?;
        let [hits, misses] = applies.counts();
        if let Op::Call(callee) = self.graph[call].op.clone()
            && hits > misses
            && self.engine.options.shortcuts
        {
            let key_cache = self.engine.heap().key_cache();
            self.graph[call].op = Op::ShortcutCall { shortcut, key_cache, callee };
        }
        Ok(call)
    }

    fn call_cached<const N: usize>(
        &mut self,
        why: SlowPath,
        cache: &ShapeCache,
        function: &'static RuntimeFunction<N>,
        arguments: [NodeId; N],
    ) -> Reached {
        if !self.engine.options.megamorphic_tables {
            return self.call_slow_path(why, function, arguments);
        }
        self.here();
        let callee = Arc::new(native::cached_callee(function, cache));
        self.slow_paths.push((Arc::clone(&callee), why));
        self.dependencies.caches.push(Rc::clone(cache.rows_for(function.address())));
        let called = Called::Runtime(function.address());
        self.as_one(|this| this.append_call_as(Op::CachedCall(callee), called, &arguments))
    }

    fn read_local(&mut self, slot: usize) -> NodeId {
        let value = self.read_variable(slot);
        self.finished(value)
    }

    fn write_local(&mut self, slot: usize, value: NodeId) {
        if self.graph.as_constant(value) == Some(Value::ABSENT) {
            self.has_learnt |= !self.target.definition.clears_variables.replace(true);
        }
        self.write_variable(slot, value);
        self.path.log_skipped();
    }

    fn constant(&mut self, value: Value) -> NodeId {
        self.constant_node(value)
    }

    fn is_kind(&mut self, value: NodeId, kinds: Kinds) -> Test {
        self.condition(Op::IsKind(kinds), &[value])
    }

    fn has_shape(&mut self, value: NodeId, shape: &Shape) -> Test {
        self.here();
        self.is_of_shape(value, shape.id())
    }

    fn is_family(&mut self, value: NodeId, family: Family) -> Test {
        self.here();
        match family {
            Family::FLOAT => self.is_of_shape(value, ShapeId::FLOAT),
            _ => self.is_of_family(value, family),
        }
    }

    fn both_small(&mut self, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::BothSmall, &[x, y])
    }

    fn identical(&mut self, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::Identical, &[x, y])
    }

    fn not(&mut self, condition: Test) -> Test {
        condition.opposite()
    }

    fn boolean(&mut self, test: Test) -> NodeId {
        let [if_set, if_clear] =
            [test.holds_if, !test.holds_if].map(|truth| self.graph.constant(Value::boolean(truth)));
        self.floating(Op::Conditional, &[test.condition, if_set, if_clear])
    }

    fn integer(&mut self, integer: i64) -> NodeId {
        self.graph.integer(integer)
    }

    fn untag(&mut self, value: NodeId) -> NodeId {
        self.floating(Op::Untag, &[value])
    }

    fn tag(&mut self, integer: NodeId) -> NodeId {
        self.floating(Op::Tag, &[integer])
    }

    fn fits_small(&mut self, integer: NodeId) -> Test {
        self.condition(Op::InRange(Range::SMALL), &[integer])
    }

    fn product_fits(&mut self, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::ProductFits, &[x, y])
    }

    fn may_fuse(&mut self) -> Test {
        let is_watched = self.target.definition.same_instruments.has_ever_changed();
        self.test(Op::Truth(self.engine.options.fusion && !is_watched), &[])
    }

    fn profile_kind(&mut self, value: NodeId, profile: &KindProfile) -> Reached<()> {
        let guesses = self.engine.options.kind_profiles && self.speculation != Speculation::None;
        let Some(kind) = profile.only_kind().filter(|_| guesses) else { return Ok(()) };
        let is_as_before = self.condition(Op::IsKind(kind), &[value]);
        self.guard(is_as_before, Reason::SpecializationMiss)
    }

    fn profile_range(&mut self, integer: NodeId, profile: &RangeProfile) -> Reached<()> {
        let Some(range) = profile.range().filter(|_| self.speculation != Speculation::None) else {
            return Ok(());
        };
        let is_narrow = self.condition(Op::InRange(range), &[integer]);
        self.guard(is_narrow, Reason::RangeProfileMiss)
    }

    fn add(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.floating(Op::Arithmetic(Arithmetic::Add), &[x, y])
    }

    fn subtract(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.floating(Op::Arithmetic(Arithmetic::Subtract), &[x, y])
    }

    fn multiply(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.floating(Op::Arithmetic(Arithmetic::MultiplyExact), &[x, y])
    }

    fn divide(&mut self, x: NodeId, y: NodeId) -> NodeId {
        self.fixed(Op::Divide(Division::Signed), &[x, y])
    }

    fn bitwise(&mut self, operation: Bitwise, x: NodeId, y: NodeId) -> NodeId {
        let operation = match operation {
            Bitwise::And => Arithmetic::And,
            Bitwise::Or => Arithmetic::Or,
            Bitwise::Xor => Arithmetic::Xor,
        };
        self.floating(Op::Arithmetic(operation), &[x, y])
    }

    fn shift_right(&mut self, x: NodeId, count: NodeId) -> NodeId {
        self.floating(Op::Arithmetic(Arithmetic::ShiftRight), &[x, count])
    }

    fn below(&mut self, x: NodeId, limit: NodeId) -> Test {
        self.condition(Op::Compare(Comparison::Below), &[x, limit])
    }

    fn less(&mut self, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::Compare(Comparison::Less), &[x, y])
    }

    fn equal(&mut self, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::Compare(Comparison::Equal), &[x, y])
    }

    fn float(&mut self, float: f64) -> NodeId {
        self.graph.float(float)
    }

    fn unbox_float(&mut self, value: NodeId) -> NodeId {
        self.load(Op::UnboxFloat, value)
    }

    fn box_float(&mut self, float: NodeId) -> NodeId {
        self.fixed(Op::NewInstance(Shape::float()), &[float])
    }

    fn to_float(&mut self, x: NodeId) -> NodeId {
        self.floating(Op::ToFloat, &[x])
    }

    fn to_integer(&mut self, x: NodeId) -> NodeId {
        self.floating(Op::ToInteger, &[x])
    }

    fn float_arithmetic(&mut self, operation: FloatArithmetic, x: NodeId, y: NodeId) -> NodeId {
        self.floating(Op::FloatArithmetic(operation), &[x, y])
    }

    fn float_function(&mut self, function: FloatFunction, x: NodeId) -> NodeId {
        self.floating(Op::FloatFunction(function), &[x])
    }

    fn float_compare(&mut self, comparison: FloatComparison, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::FloatCompare(comparison), &[x, y])
    }

    fn new_record(&mut self, shape: &Shape, members: impl IntoIterator<Item = NodeId>) -> NodeId {
        let mut members: Vec<NodeId> = members.into_iter().collect();
        members.resize(shape.members().len(), self.graph.constant(Value::NULL));
        self.once(Op::NewInstance(shape.clone()), &members)
    }

    fn load_member(&mut self, record: NodeId, member: &Member) -> NodeId {
        let value = self.load(Op::LoadMember(member.clone()), record);
        if member.mutability() == Mutability::Final { value } else { self.finished(value) }
    }

    fn store_member(&mut self, record: NodeId, member: &Member, value: NodeId) {
        assert!(member.mutability() != Mutability::Final, "a final member cannot be written");
        self.effect(Op::StoreMember(member.clone()), &[record, value]);
    }

    fn new_vector(&mut self, shape: &Shape, length: NodeId) -> Reached {
        let (length, kept) = (self.tag(length), Rc::new(shape.clone()));
        let callee = native::vector_callee(&kept);
        self.dependencies.shapes.push(kept);
        let vector = self.as_one(|this| this.append_call(callee, Called::NewVector, &[length]))?;
        self.graph[vector].stamp = Stamp::Shaped(shape.id());
        Ok(vector)
    }

    fn vector_of(&mut self, shape: &Shape, items: impl IntoIterator<Item = NodeId>) -> Reached {
        let items: Vec<NodeId> = items.into_iter().collect();
        if items.len() > MOST_VIRTUAL_ITEMS {
            return fill_vector(self, shape, items.into_iter());
        }
        Ok(self.once(Op::NewInstance(shape.clone()), &items))
    }

    fn vector_length(&mut self, vector: NodeId) -> NodeId {
        self.load(Op::ArrayLength, vector)
    }

    fn load_item(&mut self, vector: NodeId, index: NodeId) -> NodeId {
        self.once(Op::LoadIndexed, &[vector, index])
    }

    fn store_item(&mut self, vector: NodeId, index: NodeId, value: NodeId) {
        self.effect(Op::StoreIndexed, &[vector, index, value]);
    }

    fn new_object(&mut self) -> NodeId {
        self.once(Op::NewInstance(Shape::empty()), &[])
    }

    fn by_shape<T>(
        &mut self,
        object: NodeId,
        cache: &InlineCache<ShapeId, T>,
        _: impl FnOnce(&Engine, ShapeId) -> Option<T>,
        hit: impl Fn(&mut Self, &T) -> Reached,
        miss: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        let shape = self.fixed(Op::LoadShape, &[object]);
        self.switch_on_shape(shape, cache, hit, miss)
    }

    fn load_field(&mut self, object: NodeId, field: &Field) -> NodeId {
        self.once(Op::LoadField(field.clone()), &[object])
    }

    fn store_field(&mut self, object: NodeId, field: &Field, value: NodeId) {
        self.effect(Op::StoreField(field.clone()), &[object, value]);
    }

    fn load_field_at(&mut self, object: NodeId, name: &str, slot: NodeId) -> NodeId {
        self.once(Op::LoadFieldAt(name.into()), &[object, slot])
    }

    fn store_field_at(&mut self, object: NodeId, name: &str, slot: NodeId, value: NodeId) {
        self.effect(Op::StoreFieldAt(name.into()), &[object, slot, value]);
    }

    fn add_field(&mut self, object: NodeId, grown: &Shape, value: NodeId) {
        self.effect(Op::AddField(grown.clone()), &[object, value]);
    }

    fn elements(&mut self, object: NodeId) -> NodeId {
        self.fixed(Op::LoadElements, &[object])
    }

    fn within(&mut self, elements: NodeId, index: NodeId) -> Test {
        let length = self.fixed(Op::ArrayLength, &[elements]);
        self.condition(Op::Compare(Comparison::Below), &[index, length])
    }

    fn load_element(&mut self, elements: NodeId, index: NodeId) -> NodeId {
        self.once(Op::LoadIndexed, &[elements, index])
    }

    fn store_element(&mut self, elements: NodeId, index: NodeId, value: NodeId) {
        self.effect(Op::StoreIndexed, &[elements, index, value]);
    }

    fn ensure_virtualized(&mut self, object: NodeId) {
        self.fixed(Op::EnsureVirtualized, &[object]);
    }
}
