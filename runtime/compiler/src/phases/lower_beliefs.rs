//! The part of lowering that spells out the checks of beliefs.
//!
//! Their tests are made with `Graph::add`, which neither simplifies nor shares, and no phase follows.

use std::sync::Arc;

use seaglass_heap::ShapeId;

use super::lower::Lowering;
use crate::ir::{
    Belief, Claim, Comparison, Division, FloatComparison, NodeId, Op, Probability, Stamp,
};

impl Lowering<'_> {
    pub(super) fn lower_check(&mut self, node: NodeId, belief: Arc<Belief>, only_if: Option<bool>) {
        let inputs = self.graph.inputs(node);
        let (Some(outcome), [inputs @ .., premise]) = (only_if, &inputs[..]) else {
            return self.check(belief, &inputs);
        };
        let sides = self.graph.branch(self.block, *premise, Probability::new(0.5));
        self.block = sides[usize::from(!outcome)];
        self.check(belief, inputs);
        let merge = self.graph.new_block();
        self.graph.jump(self.block, merge);
        self.graph.jump(sides[usize::from(outcome)], merge);
        self.block = merge;
    }

    fn check(&mut self, belief: Arc<Belief>, inputs: &[NodeId]) {
        let mut evidence = inputs.to_vec();
        let (condition, outcome) = match belief.claim.clone() {
            // It is believed that no value gets here at all.
            Claim::Stamp(Stamp::Integer(range)) if range.is_empty() => (Op::Truth(false), true),
            Claim::Stamp(Stamp::Integer(range)) => (Op::InRange(range), true),
            Claim::Stamp(Stamp::Shaped(shape)) => (Op::HasShape { shape, name: "".into() }, true),
            Claim::Stamp(stamp) => (Op::IsKind(stamp.kinds()), true),
            Claim::Outcome(condition, outcome) => (condition, outcome),
            Claim::Found(_) => (sameness(self.graph[inputs[1]].stamp), true),
            Claim::Result(operation) => {
                let (&believed, operands) = inputs.split_last().expect("the result is an input");
                evidence = vec![self.compute(operation, operands), believed];
                (sameness(self.graph[believed].stamp), true)
            }
        };
        let operands = if condition.is_constant() { &[] } else { &evidence[..] };
        let test = self.graph.add(condition, operands);
        let compares_values = matches!(belief.claim, Claim::Found(_) | Claim::Result(_))
            && self.graph[test].op == Op::Identical;
        if compares_values {
            return self.check_same_value(test, belief, &evidence);
        }
        self.refute_unless(test, outcome, &belief, &evidence);
    }

    fn refute_unless(
        &mut self,
        test: NodeId,
        outcome: bool,
        belief: &Arc<Belief>,
        evidence: &[NodeId],
    ) {
        let exit = self.leave_if(test, !outcome);
        self.graph.finish(exit, Op::Refuted(Arc::clone(belief)), evidence);
    }

    /// Floats have no identity, so two boxes with the same bits will do.
    fn check_same_value(&mut self, identical: NodeId, belief: Arc<Belief>, values: &[NodeId]) {
        let differing = self.leave_if(identical, false);
        let same = std::mem::replace(&mut self.block, differing);
        let floats = [values[0], values[1]].map(|value| {
            let is_float = self
                .graph
                .add(Op::HasShape { shape: ShapeId::FLOAT, name: "Float".into() }, &[value]);
            self.refute_unless(is_float, true, &belief, values);
            self.compute(Op::UnboxFloat, &[value])
        });
        let same_bits = self.graph.add(sameness(Stamp::Float), &floats);
        self.refute_unless(same_bits, true, &belief, values);
        let merge = self.graph.new_block();
        [same, self.block].into_iter().for_each(|from| self.graph.jump(from, merge));
        self.block = merge;
    }

    fn compute(&mut self, operation: Op, operands: &[NodeId]) -> NodeId {
        if let Op::Divide(_) = operation {
            return self.graph.append(self.block, Op::Divide(Division::Signed), operands);
        }
        let node = self.graph.add(operation, operands);
        if !self.graph[node].op.is_floating() {
            self.lower_memory_access(node);
        }
        self.graph.resolve(node)
    }
}

/// The condition that two values of this sort are the same.
fn sameness(stamp: Stamp) -> Op {
    match stamp {
        Stamp::Float => Op::FloatCompare(FloatComparison::SameBits),
        _ if stamp.is_value() => Op::Identical,
        _ => Op::Compare(Comparison::Equal),
    }
}
