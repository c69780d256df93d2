//! Dead code elimination: drops the phis, loads, divisions and allocations that no effect, guard
//! or result depends on. Floating nodes need no removing, since nothing reaches them any more.

use crate::ir::{Claim, Graph, NodeId, Op};

pub(crate) fn run(graph: &mut Graph) {
    let order = graph.reverse_postorder();
    let steps = order.iter().flat_map(|&block| graph[block].steps());
    let (checks, steps): (Vec<_>, Vec<_>) = steps.partition(|&node| goes_with_operand(graph, node));
    let roots = steps.into_iter().filter(|&node| !graph[node].op.is_removable());
    let mut needed = graph.reached_from(roots.collect());
    for check in checks {
        if needed.contains(graph.input(check, 0)) {
            needed.insert(check);
        }
    }
    for block in order {
        graph[block].phis.retain(|&phi| needed.contains(phi));
        graph[block].body.retain(|&node| needed.contains(node));
    }
}

/// Whether the node checks the stamp of a load or a division, which matters only if that is used.
fn goes_with_operand(graph: &Graph, node: NodeId) -> bool {
    matches!(&graph[node].op, Op::Check { belief, only_if: None } if matches!(belief.claim, Claim::Stamp(_)))
        && graph[graph.input(node, 0)].op.is_removable()
}
