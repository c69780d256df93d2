//! Dead code elimination: drops the phis, loads, divisions and allocations that no effect, guard
//! or result depends on. Floating nodes need no removing, since nothing reaches them any more.

use crate::ir::Graph;

pub(crate) fn run(graph: &mut Graph) {
    let order = graph.reverse_postorder();
    let steps = order.iter().flat_map(|&block| graph[block].steps());
    let needed = graph.reached_from(steps.filter(|&node| !graph[node].op.is_removable()).collect());
    for block in order {
        graph[block].phis.retain(|&phi| needed.contains(phi));
        graph[block].body.retain(|&node| needed.contains(node));
    }
}
