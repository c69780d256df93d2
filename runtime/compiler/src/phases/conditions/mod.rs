//! Conditional elimination and range analysis: removes the tests whose outcome follows from the
//! guards and branches above them.
//!
//! A walk down the dominator tree collects what each test proves (see `facts`). Phis need more,
//! because a loop's variables depend on themselves. So the walk first repeats without changing
//! anything: each phi starts out with no values at all and takes in what reaches it, until none
//! grows. A last walk then rewrites the graph.
//!
//! The two phases are the same walk. Range analysis follows integers as well as kinds, which is
//! what removes overflow checks: in `while (i < n) i = i + 1`, `i` is below the greatest integer.
//!
//! # Why it is sound
//!
//! The guesses are only used if a whole walk made no loop's phi grow. Take any run, and the first
//! time in it that a phi gets a value outside its guess. Until then all guesses held, and so did
//! the facts that the last walk drew from them (see `facts`).
//!
//! - On a forward edge, that walk put all that the facts allow into the guess, before it came to any
//!   use of the phi.
//! - On a back edge, the value is one that the facts allow and that lies in the bound from
//!   `induction`. The guess held all of those, or it would have grown.
//!
//! So there is no such time. A guess is also cut to the stamp that its phi had, which held already.
//! Widening and the limits on walks only make guesses larger, or leave them unused. An empty guess
//! says that the phi is never reached.
//!
//! A test is only rewritten by the facts at its own guard or branch, and gets a new condition, since
//! the old may have other users. A division is fixed, so its facts hold whenever it has a value.

mod facts;
mod induction;

use cranelift_entity::SecondaryMap;

use rustc_hash::FxHashMap;

use self::facts::Facts;
use self::induction::Induction;
pub(super) use self::induction::LoopVariables;
use crate::Cfg;
use crate::ir::{BlockId, Claim, Comparison, Division, Graph, NodeId, Op, Range, Stamp};

/// Past this, the phis keep the stamps that they had.
const MOST_WALKS: usize = 40;
/// Past this, sums are no longer bounded by their rounds, since such a bound can creep for long.
const INDUCTIVE_WALKS: usize = 16;
/// A loop variable's bound that has moved jumps to the next of these, so that walks are few.
const LOW_STOPS: [i64; 3] = [0, Range::SMALL.low, i64::MIN];
const HIGH_STOPS: [i64; 3] = [NARROW.high, Range::SMALL.high, i64::MAX];
const NARROW: Range = Range::unsigned(31);

/// What the walk keeps track of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracking {
    Kinds,
    KindsAndRanges,
}

pub(crate) fn run(graph: &mut Graph, tracking: Tracking) {
    let cfg = Cfg::new(graph);
    let (order, variables) = (dominator_preorder(&cfg), LoopVariables::new(graph, &cfg));
    let mut walk = Walk { cfg, order, variables, facts: Facts::new(tracking) };
    let phis = walk.order.iter().flat_map(|&block| &graph[block].phis);
    let tracked: Vec<NodeId> =
        phis.copied().filter(|&phi| walk.facts.tracks(graph[phi].stamp)).collect();

    walk.facts.guesses.extend(tracked.iter().map(|&phi| (phi, graph[phi].stamp.emptied())));
    if (0..MOST_WALKS).any(|count| !walk.grow_phis(graph, count < INDUCTIVE_WALKS)) {
        tracked.iter().for_each(|phi| graph[*phi].stamp = walk.facts.guesses[phi]);
    }
    walk.facts.guesses.clear();
    walk.rewrite(graph);
}

/// Each block comes after its dominator, and after the blocks that jump forward to it.
fn dominator_preorder(cfg: &Cfg) -> Vec<BlockId> {
    let mut children = SecondaryMap::<BlockId, Vec<BlockId>>::new();
    for &block in cfg.order.iter().rev() {
        if let Some(parent) = cfg.dominator(block) {
            children[parent].push(block);
        }
    }
    let mut order = Vec::new();
    let mut pending = vec![cfg.order[0]];
    while let Some(block) = pending.pop() {
        order.push(block);
        pending.extend(&children[block]);
    }
    order
}

struct Walk {
    cfg: Cfg,
    order: Vec<BlockId>,
    variables: LoopVariables,
    facts: Facts,
}

impl Walk {
    /// Drops the facts of the blocks that do not dominate `block`, and adds that of its edge.
    fn enter(&mut self, graph: &Graph, block: BlockId) {
        self.facts.open_scope_at(self.cfg.depth(block) as usize);
        if let [from] = graph[block].predecessors[..]
            && let [if_true, _] = graph[from].successors[..]
        {
            self.facts.assume(graph, graph.input(graph[from].end(), 0), block == if_true);
        }
    }

    /// Says whether a loop's phi grew, so that what depends on it has to be looked at again.
    fn grow_phis(&mut self, graph: &Graph, bounds_sums: bool) -> bool {
        let (mut grew, mut entries) = (false, FxHashMap::default());
        for index in 0..self.order.len() {
            let block = self.order[index];
            self.enter(graph, block);
            for &node in &graph[block].body {
                match graph[node].op {
                    Op::Guard { expected, .. } => {
                        self.facts.assume(graph, graph.input(node, 0), expected)
                    }
                    Op::Divide(_) => drop(self.facts.learn_quotient(graph, node)),
                    _ => {}
                }
            }
            for (phi, edge) in graph.outgoing_phis(block) {
                let Some(&old) = self.facts.guesses.get(&phi) else { continue };
                let incoming = self.facts.stamp(graph, graph.input(phi, edge));
                let header = graph[block].successors[0];
                let mut new = old.union(incoming);
                let goes_back = graph.is_back_edge(block, header);
                if goes_back {
                    let Self { facts, variables, .. } = &*self;
                    let induction =
                        Induction { graph, facts, variables, header, entries: &entries };
                    // A counter must widen freely, or it would hold its own bound back by a round a walk.
                    let bound = Stamp::Integer(
                        induction.bound(phi).map_or(Range::FULL, |sum| sum.union(NARROW)),
                    );
                    new = old.union(widen(old, new).intersection(bound));
                } else if let (Stamp::Integer(entry), [_, _]) =
                    (incoming, &graph[header].predecessors[..])
                    && bounds_sums
                    && !entry.is_empty()
                {
                    entries.insert(phi, entry);
                }
                new = new.intersection(graph[phi].stamp);
                grew |= goes_back && new != old;
                self.facts.guesses.insert(phi, new);
            }
        }
        grew
    }

    fn rewrite(&mut self, graph: &mut Graph) {
        for index in 0..self.order.len() {
            let block = self.order[index];
            self.enter(graph, block);
            for node in std::mem::take(&mut graph[block].body) {
                match graph[node].op {
                    Op::Guard { expected, .. } => {
                        let condition = graph.input(node, 0);
                        self.cheapen(graph, block, node);
                        self.facts.assume(graph, condition, expected);
                    }
                    Op::Divide(known) => {
                        self.believe_operands(graph, block, node);
                        graph[node].op = Op::Divide(known.max(self.division(graph, node)));
                        graph[node].stamp = self.facts.learn_quotient(graph, node);
                    }
                    _ => {}
                }
                graph[block].body.push(node);
            }
            let end = graph[block].end();
            if let Op::If(_) = graph[end].op {
                self.cheapen(graph, block, end);
            }
        }
    }

    /// Gives a guard or a branch the cheapest form of its condition.
    fn cheapen(&self, graph: &mut Graph, block: BlockId, test: NodeId) {
        let condition = graph.input(test, 0);
        let cheapest = self.cheapest_form(graph, condition);
        if cheapest != condition {
            self.believe_operands(graph, block, condition);
            if graph[cheapest].op.is_constant() {
                graph.believe_result(block, condition, cheapest);
            }
            graph.inputs_mut(test)[0] = cheapest;
        }
    }

    /// A range can be wrong and still lead to the right outcome, so each gets a check of its own.
    fn believe_operands(&self, graph: &mut Graph, block: BlockId, node: NodeId) {
        if !graph.checks_beliefs() {
            return;
        }
        for operand in graph.inputs(node) {
            let known = self.facts.stamp(graph, operand);
            if known != graph[operand].stamp {
                graph.believe(block, operand, Claim::Stamp(known), &[operand]);
            }
        }
    }

    /// A condition with the same outcome here: a constant, or the part that is still open.
    fn cheapest_form(&self, graph: &mut Graph, condition: NodeId) -> NodeId {
        graph.position = graph[condition].position;
        if let Some(outcome) = self.facts.stamp(graph, condition).truth() {
            return graph.pure(Op::Truth(outcome), &[]);
        }
        let inputs = graph.inputs(condition);
        let known: Vec<Stamp> =
            inputs.iter().map(|&input| self.facts.stamp(graph, input)).collect();
        let small = seaglass_heap::Kinds::SMALL;
        match graph[condition].op {
            Op::BothSmall if known[0].kinds() == small => {
                graph.pure(Op::IsKind(small), &[inputs[1]])
            }
            Op::BothSmall if known[1].kinds() == small => {
                graph.pure(Op::IsKind(small), &[inputs[0]])
            }
            // A range from 0 takes one unsigned comparison as it is.
            Op::InRange(range) if range.low != 0 && known[0].range().low >= range.low => {
                let bound = graph.integer(range.high + 1);
                graph.pure(Op::Compare(Comparison::Less), &[inputs[0], bound])
            }
            Op::InRange(range) if range.low != 0 && known[0].range().high <= range.high => {
                let bound = graph.integer(range.low - 1);
                graph.pure(Op::Compare(Comparison::Less), &[bound, inputs[0]])
            }
            _ => condition,
        }
    }

    fn division(&self, graph: &Graph, divide: NodeId) -> Division {
        let range = |index: usize| self.facts.stamp(graph, graph.input(divide, index)).range();
        match range(0).union(range(1)) {
            both if NARROW.contains(both) => Division::Narrow,
            both if both.low >= 0 => Division::Unsigned,
            _ => Division::Signed,
        }
    }
}

fn widen(old: Stamp, new: Stamp) -> Stamp {
    let (Stamp::Integer(old), Stamp::Integer(mut new)) = (old, new) else { return new };
    if new.low < old.low {
        new.low = LOW_STOPS.into_iter().find(|&stop| stop <= new.low).unwrap_or(i64::MIN);
    }
    if new.high > old.high {
        new.high = HIGH_STOPS.into_iter().find(|&stop| stop >= new.high).unwrap_or(i64::MAX);
    }
    Stamp::Integer(new)
}
