//! If-conversion: a branch that goes both ways often, and only chooses between cheap values,
//! becomes a conditional move, which cannot be mispredicted.
//!
//! ```text
//! if c { guard g; x } else { y }   =>   if not g { if c { deoptimise } }   c ? x : y
//! ```
//!
//! Both sides are now computed every time, so a guard of one side may not hold when the other is
//! meant. It then only deoptimises if its own side was meant after all.

use rustc_hash::FxHashSet;

use crate::ir::{BlockId, Graph, NodeId, Op, Probability};

/// A branch whose rarer side is taken less often than this is predicted well enough.
const LEAST_SHARE: f64 = 0.15;
const MOST_GUARDS: usize = 3;
/// The most floating nodes that the chosen values may be made of.
const MOST_NODES: usize = 12;

pub(crate) fn run(graph: &mut Graph) {
    for block in graph.reverse_postorder() {
        if let Some(merge) = convertible(graph, block) {
            convert(graph, block, merge);
        }
    }
}

/// The merge of the branch that ends `block`, if that is worth converting.
fn convertible(graph: &Graph, block: BlockId) -> Option<BlockId> {
    let (Op::If(taken), &[first, second]) =
        (&graph[graph[block].end()].op, &graph[block].successors[..])
    else {
        return None;
    };
    let [merge] = graph[first].successors[..] else { return None };
    let is_diamond =
        graph[second].successors[..] == [merge] && graph[merge].predecessors.len() == 2;
    let bodies = || graph.work(first).chain(graph.work(second));
    let only_guards = bodies().all(|node| matches!(graph[node].op, Op::Guard { .. }));
    let is_open = (LEAST_SHARE..=1.0 - LEAST_SHARE).contains(&taken.fraction());
    let suits = is_diamond && only_guards && is_open && bodies().count() <= MOST_GUARDS;
    (suits && !graph.is_loop_header(merge) && is_cheap(graph, &graph[merge].phis)).then_some(merge)
}

fn is_cheap(graph: &Graph, phis: &[NodeId]) -> bool {
    let mut pending: Vec<NodeId> = phis.iter().flat_map(|&phi| graph.inputs(phi)).collect();
    let mut computed: FxHashSet<NodeId> = phis.iter().copied().collect();
    while let Some(node) = pending.pop().filter(|_| computed.len() <= MOST_NODES) {
        if graph[node].op.is_pure() && !graph[node].op.is_constant() && computed.insert(node) {
            pending.extend(graph.inputs(node));
        }
    }
    computed.len() <= MOST_NODES
}

fn convert(graph: &mut Graph, block: BlockId, merge: BlockId) {
    let test = graph[block].end();
    let sides = graph[block].successors.clone();
    let condition = graph.input(test, 0);
    for phi in std::mem::take(&mut graph[merge].phis) {
        let [if_true, if_false] =
            [0, 1].map(|side| graph.input(phi, graph.edge_index(sides[side], merge)));
        graph.position = graph[test].position;
        let chosen = graph.pure(Op::Conditional, &[condition, if_true, if_false]);
        graph.replace(phi, chosen);
    }
    graph.detach(block);
    let mut last = block;
    for (side, is_true_side) in sides.into_iter().zip([true, false]) {
        graph.detach(side);
        for guard in std::mem::take(&mut graph[side].body) {
            if let Op::Check { only_if, .. } = &mut graph[guard].op {
                *only_if = Some(is_true_side);
                graph.inputs_mut(guard).push(condition);
                graph[last].body.push(guard);
            }
            let Op::Guard { expected, reason } = graph[guard].op else { continue };
            graph.position = graph[guard].position;
            let holds = if expected { Probability::RARE.complement() } else { Probability::RARE };
            let arms = graph.branch(last, graph.input(guard, 0), holds);
            // A branch rather than a guard, because its state is only right if its side was meant, and
            // a guard's state must be right whatever the outcome.
            let checks =
                graph.branch(arms[usize::from(expected)], condition, Probability::new(0.5));
            let meant = checks[usize::from(!is_true_side)];
            let not_meant = checks[usize::from(is_true_side)];
            let exit = graph.finish(meant, Op::Deoptimize { reason, guard: Some(guard) }, &[]);
            graph.set_state(exit, graph.state(guard));
            last = graph.new_block();
            graph.jump(arms[usize::from(!expected)], last);
            graph.jump(not_meant, last);
        }
    }
    graph.jump(last, merge);
}
