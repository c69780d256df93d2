//! What each operation of a [`Machine`] adds to the graph.

use std::panic::Location;

use seaglass_compiler::{Arithmetic, Comparison, Division, NodeId, Op, Range, Reason};
use seaglass_heap::{Field, Kinds, Shape, ShapeId, Value};

use super::control::{Case, Test};
use super::{Evaluator, Reached, Speculation, Unreachable};
use crate::interpret::Called;
use crate::machine::sealed::Sealed;
use crate::{
    BranchProfile, CallSite, Child, Engine, Exit, GuestError, InlineCache, Loop, Machine,
    RangeProfile, RuntimeFunction, SlowPath, native,
};

impl Evaluator<'_> {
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

    /// A fixed node that replay must not repeat.
    #[track_caller]
    fn effect(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.path.sealed = true;
        self.fixed(op, inputs)
    }
}

impl Sealed for Evaluator<'_> {}

impl Machine for Evaluator<'_> {
    type Value = NodeId;
    type Integer = NodeId;
    type Condition = Test;
    type Elements = NodeId;
    type Abrupt = Unreachable;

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

    fn branch(
        &mut self,
        condition: Test,
        profile: &BranchProfile,
        then: impl FnOnce(&mut Self) -> Reached,
        otherwise: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        self.here();
        self.two_ways(condition, profile.counts(), Reason::UnreachedCode, then, otherwise)
    }

    fn specialize(
        &mut self,
        applies: Test,
        profile: &BranchProfile,
        special: impl FnOnce(&mut Self) -> Reached,
        general: impl FnOnce(&mut Self) -> Reached,
    ) -> Reached {
        self.here();
        self.two_ways(applies, profile.counts(), Reason::SpecializationMiss, special, general)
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
        let if_true = |this: &mut Self| {
            this.path.refine_last(boolean, yes);
            if_true(this)
        };
        let if_false = |this: &mut Self| {
            this.path.refine_last(boolean, no);
            if_false(this)
        };
        self.branch(test, profile, if_true, if_false)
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
        let path = self.fork();
        self.leaving.push((exit, path, value));
        Err(Unreachable)
    }

    fn catch(&mut self, exit: Exit, body: impl FnOnce(&mut Self) -> Reached) -> Reached {
        let (mark, earlier) = (self.path.mark(), self.leaving.len());
        let finished = body(self).map(|value| (self.fork(), value));
        let mut ends = self.take_leaving(earlier, exit);
        for (path, _) in &mut ends {
            path.rewind(mark);
            path.sealed = true;
        }
        ends.extend(finished);
        self.here();
        self.join(ends)
    }

    fn repeat(&mut self, rounds: &Loop) -> Reached {
        self.here();
        Err(self.run_loop(rounds, Some(Location::caller())))
    }

    fn call(&mut self, site: &CallSite, callee: NodeId, arguments: &[Child]) -> Reached {
        self.call_guest(site, callee, arguments, Location::caller())
    }

    fn call_runtime<const N: usize>(
        &mut self,
        function: &'static RuntimeFunction<N>,
        arguments: [NodeId; N],
    ) -> Reached {
        self.here();
        let called = Called::Runtime(std::ptr::from_ref(function).addr());
        self.append_call(native::runtime_callee(function), called, &arguments)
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

    fn read_local(&mut self, slot: usize) -> NodeId {
        self.read_variable(slot)
    }

    fn write_local(&mut self, slot: usize, value: NodeId) {
        self.write_variable(slot, value);
        self.path.sealed = true;
    }

    fn constant(&mut self, value: Value) -> NodeId {
        self.graph.constant(value)
    }

    fn is_kind(&mut self, value: NodeId, kinds: Kinds) -> Test {
        self.condition(Op::IsKind(kinds), &[value])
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

    fn less(&mut self, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::Compare(Comparison::Less), &[x, y])
    }

    fn equal(&mut self, x: NodeId, y: NodeId) -> Test {
        self.condition(Op::Compare(Comparison::Equal), &[x, y])
    }

    fn new_object(&mut self) -> NodeId {
        self.effect(Op::NewInstance(Shape::empty()), &[])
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
        let known: Vec<_> = cache.entries().collect();
        let cases = known.iter().map(|entry| {
            let cached = self.graph.pure(Op::Shape(self.engine.heap().shape(entry.key)), &[]);
            Case {
                test: self.test(Op::Compare(Comparison::Equal), &[shape, cached]),
                count: entry.hits.get(),
            }
        });
        let (cases, mut miss): (Vec<Case>, _) = (cases.collect(), Some(miss));
        self.dispatch(&cases, cache.misses(), Reason::InlineCacheMiss, |this, way| {
            match known.get(way) {
                Some(entry) => hit(this, &entry.content),
                None => miss.take().ok_or(Unreachable)?(this),
            }
        })
    }

    fn load_field(&mut self, object: NodeId, field: &Field) -> NodeId {
        self.fixed(Op::LoadField(field.clone()), &[object])
    }

    fn store_field(&mut self, object: NodeId, field: &Field, value: NodeId) {
        self.effect(Op::StoreField(field.clone()), &[object, value]);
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
        self.fixed(Op::LoadIndexed, &[elements, index])
    }

    fn store_element(&mut self, elements: NodeId, index: NodeId, value: NodeId) {
        self.effect(Op::StoreIndexed, &[elements, index, value]);
    }

    fn ensure_virtualized(&mut self, object: NodeId) {
        self.fixed(Op::EnsureVirtualized, &[object]);
    }
}
