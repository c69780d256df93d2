//! Jump threading, a step of canonicalisation.
//!
//! `a && b`, or an inlined function that returns true or false, merges its outcomes into a phi
//! only for the next branch to take them apart again. Testing at the end of each predecessor
//! instead lets the tests on constants fold away:
//!
//! ```text
//! if phi(false, b)   =>   from the first predecessor: go to the false side
//!                         from the second: if b
//! ```

use cranelift_entity::SecondaryMap;

use crate::ir::{BlockId, Graph, NodeId, Op};

/// Says whether anything changed.
pub(super) fn run(graph: &mut Graph) -> bool {
    let mut merges = graph.reverse_postorder();
    merges.retain(|&block| tested_phi(graph, block).is_some());
    if merges.is_empty() {
        return false;
    }
    let mut uses = SecondaryMap::<NodeId, u32>::new();
    let steps = graph.reverse_postorder().into_iter().flat_map(|block| graph[block].steps());
    for node in graph.reached_from(steps.collect()).iter() {
        graph.operands(node).into_iter().for_each(|operand| uses[operand] += 1);
    }
    merges.retain(|&merge| {
        let tested = tested_phi(graph, merge);
        let condition = graph.input(graph[merge].end(), 0);
        let only_feeds_test = |&phi: &NodeId| uses[phi] == u32::from(Some(phi) == tested);
        uses[condition] == 1 && graph[merge].phis.iter().all(only_feeds_test)
    });
    merges.iter().for_each(|&merge| thread(graph, merge));
    !merges.is_empty()
}

/// The phi, with a constant among its inputs, that an otherwise empty merge branches on.
fn tested_phi(graph: &Graph, merge: BlockId) -> Option<NodeId> {
    let block = &graph[merge];
    if block.successors.len() != 2 || !block.body.is_empty() || graph.is_loop_header(merge) {
        return None;
    }
    let operands = graph.inputs(graph.input(block.end(), 0));
    let (&phi, others) = operands.split_first()?;
    let is_constant = |&node: &NodeId| graph[node].op.is_constant();
    let suits = block.phis.contains(&phi) && others.iter().all(is_constant);
    (suits && graph.inputs(phi).iter().any(is_constant)).then_some(phi)
}

fn thread(graph: &mut Graph, merge: BlockId) {
    let test = graph[merge].end();
    let Op::If(taken) = graph[test].op else { return };
    let condition = graph.input(test, 0);
    let mut operands = graph.inputs(condition);
    let values = graph.inputs(operands[0]);
    let sides = graph[merge].successors.clone();
    graph.detach(merge);
    for (predecessor, value) in graph[merge].predecessors.clone().into_iter().zip(values) {
        operands[0] = value;
        let own_condition = graph.rebuild(condition, &operands, None);
        graph.detach(predecessor);
        graph.position = graph[test].position;
        let arms = graph.branch(predecessor, own_condition, taken);
        arms.into_iter().zip(&sides).for_each(|(arm, &side)| graph.jump(arm, side));
    }
}
