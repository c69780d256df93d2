//! Puts other code in the place of fixed nodes, as inlining does with calls.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{BlockId, Graph, NodeId, OpenBlock};

/// A block, and an index in its body.
type Place = (BlockId, usize);

/// Finds each node that a graph had when this was made, though splicing at the nodes before it keeps
/// moving the rest of its block.
pub struct Splicer {
    original: FxHashMap<NodeId, Place>,
    /// Where the nodes are now that came after an original place.
    moved: BTreeMap<Place, Place>,
}

/// Where a node has been taken out.
#[must_use = "the rest of the block still waits for it"]
pub struct Gap {
    node: NodeId,
    block: BlockId,
    after: Vec<NodeId>,
    end: OpenBlock,
}

impl Gap {
    /// The unfinished block that leads up to it.
    pub fn block(&self) -> BlockId {
        self.block
    }
}

impl Splicer {
    /// For the nodes that are in the bodies of this graph's blocks now.
    pub fn new(graph: &Graph) -> Self {
        let in_block = |block: BlockId| {
            graph[block].body.iter().enumerate().map(move |(index, &node)| (node, (block, index)))
        };
        let original = graph.reverse_postorder().into_iter().flat_map(in_block).collect();
        Self { original, moved: BTreeMap::new() }
    }

    /// Takes a node out, along with the rest of its block.
    pub fn open(&self, graph: &mut Graph, node: NodeId) -> Gap {
        let (block, index) = self.original[&node];
        let (block, index) = match self.moved.range((block, 0)..(block, index)).next_back() {
            Some((&(_, cut), &(new_block, start))) => (new_block, start + index - (cut + 1)),
            None => (block, index),
        };
        let after = graph[block].body.split_off(index).split_off(1);
        Gap { node, block, after, end: graph.open(block) }
    }

    /// Puts the rest back, after the unfinished block that the new code ends in. The value stands
    /// for the node from now on. If the new code never ends, the rest is unreachable.
    pub fn close(&mut self, graph: &mut Graph, gap: Gap, end: Option<(BlockId, NodeId)>) {
        let last = end.map_or_else(|| graph.new_block(), |(last, _)| last);
        end.inspect(|&(_, value)| graph.replace(gap.node, value));
        self.moved.insert(self.original[&gap.node], (last, graph[last].body.len()));
        graph[last].body.extend(gap.after);
        graph.close(last, gap.end);
    }
}
