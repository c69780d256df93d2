//! Which values that might be objects are still needed at the start of each block.
//!
//! Without this, an object that is finished with would get in the way at every later merge.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use seaglass_heap::Kinds;

use crate::Cfg;
use crate::ir::{BlockId, Graph, NodeId, Op, Stamp};

pub(super) struct Liveness {
    live_in: SecondaryMap<BlockId, Vec<NodeId>>,
}

impl Liveness {
    pub(super) fn new(graph: &Graph) -> Self {
        let cfg = Cfg::new(graph);
        let homes = cfg.homes(graph);
        let mut live_in = SecondaryMap::<BlockId, Vec<NodeId>>::new();
        let mut known = FxHashSet::default();
        for &user in &cfg.order {
            for value in used_in(graph, user) {
                // A value is live on every path from its definition to a use.
                let mut pending = vec![user];
                while let Some(block) = pending.pop() {
                    if homes[value] != Some(block) && known.insert((block, value)) {
                        live_in[block].push(value);
                        pending.extend(&graph[block].predecessors);
                    }
                }
            }
        }
        Self { live_in }
    }

    /// The block's own phis are not among them.
    pub(super) fn live_in(&self, block: BlockId) -> &[NodeId] {
        &self.live_in[block]
    }
}

/// The nodes that could become virtual objects, and that a block uses or passes to a phi.
fn used_in(graph: &Graph, block: BlockId) -> Vec<NodeId> {
    let passed = graph.outgoing_phis(block).into_iter().map(|(phi, edge)| graph.input(phi, edge));
    let mut pending: Vec<NodeId> =
        graph[block].steps().flat_map(|node| graph.operands(node)).chain(passed).collect();
    let (mut seen, mut used) = (FxHashSet::default(), Vec::new());
    while let Some(id) = pending.pop() {
        let node = &graph[id];
        if !seen.insert(id) || matches!(node.stamp, Stamp::Integer(_) | Stamp::Float) {
            continue;
        }
        match node.op {
            Op::NewInstance(_)
            | Op::Phi
            | Op::LoadField(_)
            | Op::LoadMember(_)
            | Op::LoadIndexed
                if node.stamp.kinds().contains(Kinds::OBJECT) =>
            {
                used.push(id)
            }
            ref op if op.is_floating() => pending.extend(graph.operands(id)),
            _ => {}
        }
    }
    used
}
