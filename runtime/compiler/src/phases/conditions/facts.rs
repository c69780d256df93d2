//! What is known at one point of a walk down the dominator tree.
//!
//! # Why it is sound
//!
//! A fact is about a node's latest value. It comes from a test that dominates this point, and the
//! node dominates the test, so the node cannot have run again unless the test did too. A fact says
//! nothing of a value that the node had in an earlier round, and a phi's inputs are such values:
//! so a question goes down through pure nodes only, and stops at a phi.
//!
//! - A pure node is a function of its inputs, so `infer` on their facts holds of it.
//! - A test's outcome rules out only the values that could not have given it. The tests of this
//!   file try that for each comparison at the edges of ranges.
//! - Whatever holds for two reasons has both stamps. If that leaves no value, no run gets here.

use rustc_hash::FxHashMap;
use seaglass_heap::Kinds;
use smallvec::SmallVec;

use super::Tracking;
use crate::ir::{Arithmetic, Comparison, Graph, NodeId, Op, Range, Stamp};
use crate::ir::{infer, simplify};

/// How far below a floating node facts are looked for. It bounds the cost of a question.
const DEPTH: u32 = 4;

pub(super) struct Facts {
    tracking: Tracking,
    /// The stamps that the phis are taken to have, while those are being worked out.
    pub(super) guesses: FxHashMap<NodeId, Stamp>,
    /// Stamps that hold here, but not everywhere.
    proved: FxHashMap<NodeId, Stamp>,
    /// What `proved` held before each change, so that leaving a scope can undo it.
    undo: Vec<(NodeId, Option<Stamp>)>,
    /// For each open scope, the length that `undo` had at its start.
    scopes: Vec<usize>,
}

impl Facts {
    pub(super) fn new(tracking: Tracking) -> Self {
        Self {
            tracking,
            guesses: FxHashMap::default(),
            proved: FxHashMap::default(),
            undo: Vec::new(),
            scopes: Vec::new(),
        }
    }

    pub(super) fn tracks(&self, stamp: Stamp) -> bool {
        self.tracking == Tracking::KindsAndRanges || !matches!(stamp, Stamp::Integer(_))
    }

    /// Leaves all but the outer `depth` scopes, and opens a new one.
    pub(super) fn open_scope_at(&mut self, depth: usize) {
        let kept = self.scopes.get(depth).copied().unwrap_or(self.undo.len());
        for (node, before) in self.undo.drain(kept..).rev() {
            match before {
                Some(stamp) => self.proved.insert(node, stamp),
                None => self.proved.remove(&node),
            };
        }
        self.scopes.truncate(depth);
        self.scopes.push(kept);
    }

    /// The narrowest stamp that the node is known to have here.
    pub(super) fn stamp(&self, graph: &Graph, node: NodeId) -> Stamp {
        self.stamp_within(graph, node, DEPTH)
    }

    fn stamp_within(&self, graph: &Graph, node: NodeId, depth: u32) -> Stamp {
        let mut stamp = *self.guesses.get(&node).unwrap_or(&graph[node].stamp);
        if let Some(&proved) = self.proved.get(&node) {
            stamp = stamp.intersection(proved);
        }
        let op = &graph[node].op;
        if depth == 0 || !op.is_pure() || !self.tracks(stamp) {
            return stamp;
        }
        let inputs = graph.inputs(node);
        let known: SmallVec<[Stamp; 3]> =
            inputs.iter().map(|&input| self.stamp_within(graph, input, depth - 1)).collect();
        stamp = stamp.intersection(infer::stamp(op, &known));
        match self.remainder(graph, node, depth - 1) {
            Some(range) => stamp.intersection(Stamp::Integer(range)),
            None => stamp,
        }
    }

    /// `a - a / b * b` has the sign of `a`, and is smaller than `b`. The ranges of its parts alone
    /// do not show that. The division dominates this point, so it was of these very `a` and `b`.
    /// It rounds toward zero, so the product is no further from zero than `a`, and nothing wraps.
    fn remainder(&self, graph: &Graph, node: NodeId, depth: u32) -> Option<Range> {
        if graph[node].op != Op::Arithmetic(Arithmetic::Subtract) {
            return None;
        }
        let dividend = graph.input(node, 0);
        let product = graph.input(node, 1);
        if graph[product].op != Op::Arithmetic(Arithmetic::MultiplyExact) {
            return None;
        }
        let x = graph.input(product, 0);
        let y = graph.input(product, 1);
        let (_, divisor) =
            simplify::rounded_quotient(graph, x, y).filter(|&(a, _)| a == dividend)?;
        let [a, b] =
            [dividend, divisor].map(|operand| self.stamp_within(graph, operand, depth).range());
        if a.is_empty() || b.is_empty() {
            return Some(Range::EMPTY);
        }
        let most = b.high.max(b.low.saturating_neg()) - 1;
        Some(Range::new(a.low.max(-most).min(0), a.high.min(most).max(0)))
    }

    /// Works out the stamp of a division from what is known of its operands here.
    pub(super) fn learn_quotient(&mut self, graph: &Graph, divide: NodeId) -> Stamp {
        let known = [0, 1].map(|index| self.stamp(graph, graph.input(divide, index)));
        let stamp = graph[divide].stamp.intersection(infer::stamp(&graph[divide].op, &known));
        self.narrow(graph, divide, stamp);
        stamp
    }

    fn narrow(&mut self, graph: &Graph, node: NodeId, stamp: Stamp) {
        if self.tracks(stamp) && !graph[node].op.is_constant() {
            let before = self.proved.get(&node).copied();
            self.proved.insert(node, before.map_or(stamp, |before| before.intersection(stamp)));
            self.undo.push((node, before));
        }
    }

    /// Takes a condition to have this outcome, from here to the end of the scope.
    pub(super) fn assume(&mut self, graph: &Graph, condition: NodeId, outcome: bool) {
        let inputs = graph.inputs(condition);
        let known: SmallVec<[Stamp; 2]> =
            inputs.iter().map(|&input| self.stamp(graph, input)).collect();
        let implied: &[Stamp] = match (&graph[condition].op, outcome) {
            (Op::IsKind(kinds), true) => &[Stamp::Value(*kinds)],
            (Op::IsKind(kinds), false) => &[Stamp::Value(!*kinds)],
            (Op::HasShape { shape, .. }, true) => &[Stamp::Shaped(*shape)],
            (Op::IsFamily { .. } | Op::HasShapeAmong { .. }, true) => {
                &[Stamp::Value(Kinds::OBJECT)]
            }
            (Op::BothSmall, true) => &[Stamp::Value(Kinds::SMALL); 2],
            (Op::Identical, true) => &[known[1], known[0]],
            (Op::InRange(range), true) => &[Stamp::Integer(*range)],
            (Op::Compare(comparison), _) => {
                &compared(*comparison, outcome, known[0].range(), known[1].range())
                    .map(Stamp::Integer)
            }
            _ => &[],
        };
        for (&input, &stamp) in inputs.iter().zip(implied) {
            self.narrow(graph, input, stamp);
        }
        self.narrow(graph, condition, Stamp::Condition(Some(outcome)));
    }
}

/// The ranges that `x` and `y` are left with once a comparison has had this outcome.
fn compared(comparison: Comparison, outcome: bool, x: Range, y: Range) -> [Range; 2] {
    let up_to = |range: Range, most: i64| range.intersection(Range::new(i64::MIN, most));
    let from = |range: Range, least: i64| range.intersection(Range::new(least, i64::MAX));
    let without = |range: Range, other: Range| match other.constant() {
        _ if other.is_empty() => Range::EMPTY,
        Some(end) if end == range.low => from(range, end.saturating_add(1)),
        Some(end) if end == range.high => up_to(range, end.saturating_sub(1)),
        _ => range,
    };
    let less = |x: Range| [up_to(x, y.high.saturating_sub(1)), from(y, x.low.saturating_add(1))];
    match (comparison, outcome) {
        (Comparison::Equal, true) => [x.intersection(y); 2],
        (Comparison::Equal, false) => [without(x, y), without(y, x)],
        (Comparison::Less, true) => less(x),
        (Comparison::Less, false) => [from(x, y.low), up_to(y, x.high)],
        (Comparison::Below, true) if y.low >= 0 => less(from(x, 0)),
        (Comparison::Below, _) => [x, y],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::infer::tests::{holds, pairs_of_ranges_and_members};

    #[test]
    fn an_outcome_never_rules_out_the_values_that_gave_it() {
        for [(xs, x), (ys, y)] in pairs_of_ranges_and_members() {
            let outcomes = [
                (Comparison::Equal, x == y),
                (Comparison::Less, x < y),
                (Comparison::Below, (x as u64) < y as u64),
            ];
            for (comparison, outcome) in outcomes {
                let [xs, ys] = compared(comparison, outcome, xs, ys);
                assert!(holds(xs, x) && holds(ys, y), "{comparison:?} of {x} and {y}");
            }
        }
    }
}
