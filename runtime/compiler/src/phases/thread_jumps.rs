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
    let order = graph.reverse_postorder();
    let mut merges = order.clone();
    merges.retain(|&block| tested_phi(graph, block).is_some());
    if merges.is_empty() {
        return false;
    }
    let mut uses = SecondaryMap::<NodeId, usize>::new();
    let used = graph.reached_from(order.iter().flat_map(|&block| graph[block].steps()).collect());
    for node in used.iter() {
        graph.operands(node).into_iter().for_each(|operand| uses[operand] += 1);
    }
    merges.retain(|&merge| {
        let tested = tested_phi(graph, merge);
        let condition = graph.input(graph[merge].end(), 0);
        let checked: Vec<NodeId> =
            graph[merge].body.iter().flat_map(|&check| graph.inputs(check)).collect();
        let only_feeds_test = |&phi: &NodeId| {
            uses[phi] == checked.iter().chain(&tested).filter(|&&used| used == phi).count()
        };
        uses[condition] == 1 && graph[merge].phis.iter().all(only_feeds_test)
    });
    if merges.is_empty() {
        return false;
    }
    // An unused phi was not counted, so it may name one that is about to go.
    order.iter().for_each(|&block| graph[block].phis.retain(|&phi| used.contains(phi)));
    merges.iter().for_each(|&merge| thread(graph, merge));
    true
}

/// The phi, with a constant among its inputs, that an otherwise empty merge branches on.
fn tested_phi(graph: &Graph, merge: BlockId) -> Option<NodeId> {
    let block = &graph[merge];
    let has_work = graph.work(merge).next().is_some();
    if block.successors.len() != 2 || has_work || graph.is_loop_header(merge) {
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
    hand_checks_up(graph, merge);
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

/// Copies the checks of beliefs, which are all that the merge's body holds, to each predecessor.
fn hand_checks_up(graph: &mut Graph, merge: BlockId) {
    for check in std::mem::take(&mut graph[merge].body) {
        graph.position = graph[check].position;
        for (edge, predecessor) in graph[merge].predecessors.clone().into_iter().enumerate() {
            let mut inputs = graph.inputs(check);
            for phi in inputs.iter_mut().filter(|input| graph[merge].phis.contains(input)) {
                *phi = graph.input(*phi, edge);
            }
            graph.append(predecessor, graph[check].op.clone(), &inputs);
        }
    }
}
