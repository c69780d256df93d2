//! Bounds a loop's sums by its number of rounds.
//!
//! A variable that moves by at least one in each round, and stays in a known range, limits the
//! rounds. Another that changes by a bounded step can then get no further from where it started
//! than that many steps.
//!
//! # Why it is sound
//!
//! Take a run of a loop with one back edge, as it goes round for the *n*th time, and suppose that
//! all facts have held so far (see the parent module).
//!
//! - **Steps.** A variable's next value is its present one plus terms, perhaps by way of merges.
//!   The terms' ranges are asked for at the end of the round, where a fact is about a node's
//!   *latest* value. That is the value that was added: a node that has a fact there dominates the
//!   merges between its use and the back edge, so it cannot run again unless they do too.
//!   This fails for a phi of an inner loop's header, which hands on a sum from the round *before*
//!   the latest: after `while (j != 0)` the fact is that `j` is 0, but it was not when it was
//!   added. So no such phi is followed.
//! - **Rounds.** A counter's first value, its steps and each next value are small, so adding a step
//!   has never wrapped. Each of the *n* steps went the same way by at least one, so *n* is at most
//!   the distance from the first value to the next one. How the loop ends plays no part.
//! - **Sums.** After at most so many steps, the exact sum lies between the first value plus as many
//!   of the least step, and the same with the greatest. If both ends fit in a word, the machine's
//!   sum is the exact one, even if a part of it wrapped.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::facts::Facts;
use crate::Cfg;
use crate::ir::{Arithmetic, BlockId, Graph, NodeId, Op, Range};

/// How many additions and merges are followed from a variable's next value back to the variable.
const MOST_LINKS: u32 = 5;

/// A loop with one back edge, seen from the end of a round.
pub(super) struct Induction<'a> {
    pub(super) graph: &'a Graph,
    pub(super) facts: &'a Facts,
    pub(super) variables: &'a LoopVariables,
    pub(super) header: BlockId,
    /// What each phi is when the loop is entered.
    pub(super) entries: &'a FxHashMap<NodeId, Range>,
}

impl Induction<'_> {
    /// A range that holds `phi` in every round.
    pub(super) fn bound(&self, phi: NodeId) -> Option<Range> {
        let entry = *self.entries.get(&phi)?;
        let step = self.step(phi)?;
        let rounds = self.graph[self.header]
            .phis
            .iter()
            .filter_map(|&counter| self.rounds(counter))
            .min()?;
        let reach = |start: i64, step: i64| i128::from(start) + rounds * i128::from(step);
        Range::around([reach(entry.low, step.low.min(0)), reach(entry.high, step.high.max(0))])
    }

    /// How often the loop can go round, if `counter` shows that.
    fn rounds(&self, counter: NodeId) -> Option<i128> {
        let entry = *self.entries.get(&counter)?;
        let step = self.step(counter)?;
        let last = self.facts.stamp(self.graph, self.graph.input(counter, 1)).range();
        let distance = match step {
            _ if !Range::SMALL.contains(entry.union(step).union(last)) => return None,
            Range { low: 1.., .. } => i128::from(last.high) - i128::from(entry.low),
            Range { high: ..0, .. } => i128::from(entry.high) - i128::from(last.low),
            _ => return None,
        };
        Some(distance.max(0))
    }

    fn step(&self, phi: NodeId) -> Option<Range> {
        let range = |node: NodeId| self.facts.stamp(self.graph, node).range();
        self.variables.step(self.graph, phi, &range)
    }
}

/// The phis of all loops' headers.
pub(crate) struct LoopVariables(EntitySet<NodeId>);

impl LoopVariables {
    pub(crate) fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let mut phis = EntitySet::new();
        phis.extend(cfg.loops.iter().flat_map(|each| graph[each.header].phis.iter().copied()));
        Self(phis)
    }

    /// Whether one of them only ever has something added or taken away.
    pub(crate) fn is_sum(&self, graph: &Graph, phi: NodeId) -> bool {
        self.step(graph, phi, &|_| Range::exactly(0)).is_some()
    }

    /// How much one of them changes in a round, given the ranges of the terms.
    fn step(&self, graph: &Graph, phi: NodeId, range: &dyn Fn(NodeId) -> Range) -> Option<Range> {
        self.difference(graph, graph.input(phi, 1), phi, range, MOST_LINKS)
    }

    /// The range of `value - base`, if `value` is `base` with terms added and taken away.
    fn difference(
        &self,
        graph: &Graph,
        value: NodeId,
        base: NodeId,
        range: &dyn Fn(NodeId) -> Range,
        links: u32,
    ) -> Option<Range> {
        if value == base {
            return Some(Range::exactly(0));
        }
        let links = links.checked_sub(1)?;
        let from = |input: NodeId| self.difference(graph, input, base, range, links);
        let plus = |so_far: Range, term: NodeId, sign: i128| {
            let ends = |range: Range| [range.low, range.high].map(i128::from);
            let term = Some(range(term)).filter(|term| !term.is_empty())?;
            Range::around(ends(so_far).into_iter().flat_map(|x| ends(term).map(|y| x + sign * y)))
        };
        match (&graph[value].op, &graph.inputs(value)[..]) {
            (Op::Arithmetic(Arithmetic::Add), &[x, y]) => {
                from(x).and_then(|so_far| plus(so_far, y, 1)).or_else(|| plus(from(y)?, x, 1))
            }
            (Op::Arithmetic(Arithmetic::Subtract), &[x, y]) => plus(from(x)?, y, -1),
            (Op::Phi, &[x, y]) if !self.0.contains(value) => Some(from(x)?.union(from(y)?)),
            _ => None,
        }
    }
}
