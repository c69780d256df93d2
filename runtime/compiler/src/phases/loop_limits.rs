//! Before a loop that counts up to a constant, guesses that its sums start far from overflowing.
//!
//! Range analysis can then bound them by the number of rounds (see `conditions::induction`), and
//! one guard before the loop takes the place of an overflow check in every round. If the guess
//! fails, the engine compiles again without this phase.
//!
//! # Why it is sound
//!
//! The phase removes nothing and narrows no stamp. It only adds a guard, from which range analysis
//! learns as from any other. So a wrong choice of loop or of variable can only cost time, and all
//! that has to be right is where the guard resumes. It stands last before the loop, and nothing
//! comes before the header's safepoint. Its state is that safepoint's with each phi at its first
//! value, which is the state in which the first round would begin.

use super::conditions::LoopVariables;
use crate::Cfg;
use crate::ir::{BlockId, Comparison, Graph, NodeId, Op, Range, Reason, Stamp};

/// Half of the small integers, which leaves the other half as room to grow.
const FAR_FROM_OVERFLOW: Range = Range::new(Range::SMALL.low / 2, Range::SMALL.high / 2);

pub(crate) fn run(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    let variables = LoopVariables::new(graph, &cfg);
    for header in cfg.loops.iter().map(|each| each.header) {
        let block = graph[header].clone();
        let Some(entrance) = Entrance::of(graph, header) else { continue };
        if block.predecessors.len() != 2 || !counts_to_constant(graph, header) {
            continue;
        }
        let mut state = None;
        for &phi in &block.phis {
            let first = graph.input(phi, 0);
            let Stamp::Integer(start) = graph[first].stamp else { continue };
            if variables.is_sum(graph, phi) && !FAR_FROM_OVERFLOW.contains(start) {
                let state = *state.get_or_insert_with(|| entrance.state(graph));
                graph.position = graph[entrance.safepoint].position;
                let is_far = graph.pure(Op::InRange(FAR_FROM_OVERFLOW), &[first]);
                let guard = graph.append(
                    entrance.before,
                    Op::Guard { expected: true, reason: Reason::LoopLimit },
                    &[is_far],
                );
                graph.set_state(guard, Some(state));
            }
        }
    }
}

/// Where a guard can stand before a loop: at the end of the block `before`.
#[derive(Clone, Copy)]
pub(super) struct Entrance {
    pub(super) before: BlockId,
    header: BlockId,
    safepoint: NodeId,
}

impl Entrance {
    pub(super) fn of(graph: &Graph, header: BlockId) -> Option<Self> {
        let safepoint = graph.work(header).next().filter(|&it| graph[it].op == Op::Safepoint)?;
        Some(Self { before: graph[header].predecessors[0], header, safepoint })
    }

    /// The state in which the first round would begin.
    pub(super) fn state(self, graph: &mut Graph) -> NodeId {
        let phis = graph[self.header].phis.iter();
        let mut on_entry = phis.map(|&phi| (phi, graph.input(phi, 0))).collect();
        graph.substitute(
            graph.state(self.safepoint).expect("a safepoint has a state"),
            &mut on_entry,
        )
    }
}

/// Whether the header ends by comparing a constant with a variable that starts as one.
fn counts_to_constant(graph: &Graph, header: BlockId) -> bool {
    let Some(&test) = graph.inputs(graph[header].end()).first() else { return false };
    let starts_constant = |node: NodeId| {
        let first = if graph[header].phis.contains(&node) { graph.input(node, 0) } else { node };
        graph[first].op.is_constant()
    };
    graph[test].op == Op::Compare(Comparison::Less)
        && graph.inputs(test).into_iter().all(starts_constant)
}
