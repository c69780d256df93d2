//! For testing: checks of the beliefs that belong to no one phase (see `ir::belief`).
//!
//! All that is known of a floating node follows from the stamps of the parameters, phis and fixed
//! nodes under it. So those stamps are checked whenever a phase has changed them, and a floating
//! node is checked where it has been folded to a constant.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

use crate::ir::{BlockId, Claim, Graph, NodeId, Op};

/// Checks each stamp that is new since the last time.
pub(crate) fn of_stamps(graph: &mut Graph) {
    if !graph.checks_beliefs() {
        return;
    }
    let order = graph.reverse_postorder();
    for &block in &order {
        let body = std::mem::take(&mut graph[block].body);
        if block == graph.entry() {
            for index in 0..graph.parameters() {
                let parameter = graph.pure(Op::Parameter(index), &[]);
                of_node(graph, block, parameter);
            }
        }
        for node in body {
            graph[block].body.push(node);
            // Nothing but an object can come of an allocation, and a check would make it escape.
            if !matches!(graph[node].op, Op::NewInstance(_)) {
                of_node(graph, block, node);
            }
        }
    }
    for block in order {
        graph[block].phis.clone().into_iter().for_each(|phi| of_phi(graph, block, phi));
    }
}

fn of_node(graph: &mut Graph, block: BlockId, node: NodeId) {
    if let Some(stamp) = graph.unchecked_stamp(node) {
        graph.believe(block, node, Claim::Stamp(stamp), &[node]);
    }
}

/// What goes into a phi is checked, since the phi itself may be replaced on the strength of its stamp.
fn of_phi(graph: &mut Graph, block: BlockId, phi: NodeId) {
    let Some(stamp) = graph.unchecked_stamp(phi) else { return };
    for (from, input) in graph[block].predecessors.clone().into_iter().zip(graph.inputs(phi)) {
        // The stamp of arithmetic is itself a conclusion. Any other is plain, or has its own check.
        if matches!(graph[input].op, Op::Arithmetic(_)) || !stamp.allows(graph[input].stamp) {
            graph.believe(from, phi, Claim::Stamp(stamp), &[input]);
        }
    }
}

/// Checks, in one block, the floating nodes that a sweep of the canonicaliser has folded.
///
/// A floating node is shared, so a fold that is right for one user may be wrong for another. Each
/// block that uses it gets a check.
pub(super) struct Folds {
    block: BlockId,
    seen: FxHashSet<NodeId>,
}

impl Folds {
    pub(super) fn in_block(block: BlockId) -> Self {
        Self { block, seen: FxHashSet::default() }
    }

    /// Looks under some of the inputs of `user`, as they were before the sweep. `swept` are the
    /// nodes that it has visited or replaced. What replaced them may have been made elsewhere.
    pub(super) fn check(
        &mut self,
        graph: &mut Graph,
        user: NodeId,
        inputs: impl std::ops::RangeBounds<usize>,
        swept: &EntitySet<NodeId>,
    ) {
        if !graph.checks_beliefs() || graph[user].op.is_check() {
            return;
        }
        let inputs = (inputs.start_bound().cloned(), inputs.end_bound().cloned());
        let mut pending = graph.original_inputs(user)[inputs].to_vec();
        while let Some(node) = pending.pop() {
            if !self.seen.insert(node) {
                continue;
            }
            let replacement = graph.replacement(node);
            if !swept.contains(node) {
                pending.extend(replacement);
                continue;
            }
            if !graph[node].op.is_pure() {
                continue;
            }
            if graph[node].op == Op::Conditional {
                // The side that is not chosen may be nonsense.
                pending.push(graph.original_inputs(node)[0]);
                continue;
            }
            pending.extend(graph.original_inputs(node));
            if let Some(constant) = replacement.filter(|&new| graph[new].op.is_constant()) {
                graph.believe_result(self.block, node, constant);
            }
        }
    }
}
