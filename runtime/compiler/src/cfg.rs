//! Dominators and loops.
//!
//! Partial evaluation only makes structured loops, so every cycle passes through the one header
//! that dominates it, and one pass in reverse postorder finds all dominators.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::{BlockId, Graph, NodeId};

/// A loop, with the loops inside it.
pub(crate) struct Loop {
    pub(crate) header: BlockId,
    /// In reverse postorder, so the header is first.
    pub(crate) blocks: Vec<BlockId>,
    pub(crate) members: EntitySet<BlockId>,
}

/// The shape of a graph's control flow. It is out of date once an edge changes.
pub struct Cfg {
    /// The reachable blocks, in reverse postorder.
    pub(crate) order: Vec<BlockId>,
    /// Inner loops come before the loops around them.
    pub(crate) loops: Vec<Loop>,
    dominator: SecondaryMap<BlockId, Option<BlockId>>,
    depth: SecondaryMap<BlockId, u32>,
}

impl Cfg {
    /// Analyses a finished graph.
    pub fn new(graph: &Graph) -> Self {
        let order = graph.reverse_postorder();
        let mut cfg = Self {
            order: order.clone(),
            loops: Vec::new(),
            dominator: SecondaryMap::new(),
            depth: SecondaryMap::new(),
        };
        for &block in &order[1..] {
            let entering = graph[block].predecessors.iter().copied();
            let dominator = entering
                .filter(|&from| !graph.is_back_edge(from, block))
                .reduce(|a, b| cfg.common_dominator(a, b));
            cfg.dominator[block] = dominator;
            cfg.depth[block] = dominator.map_or(0, |dominator| cfg.depth[dominator] + 1);
        }
        for (start, &header) in order.iter().enumerate().rev() {
            if graph.is_loop_header(header) {
                cfg.loops.push(natural_loop(graph, &order[start..]));
            }
        }
        cfg
    }

    /// The reachable blocks, in reverse postorder.
    pub fn blocks(&self) -> &[BlockId] {
        &self.order
    }

    /// The headers of the loops that the edge leaves, innermost first.
    pub fn loops_left(&self, from: BlockId, to: BlockId) -> impl Iterator<Item = BlockId> {
        let left = move |l: &&Loop| l.members.contains(from) && !l.members.contains(to);
        self.loops.iter().filter(left).map(|left| left.header)
    }

    /// The last block that every path to `block` passes. The entry has none.
    pub(crate) fn dominator(&self, block: BlockId) -> Option<BlockId> {
        self.dominator[block]
    }

    /// `block`, its dominator, and so on up to the entry.
    pub(crate) fn dominators(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.dominator[block])
    }

    pub(crate) fn depth(&self, block: BlockId) -> u32 {
        self.depth[block]
    }

    pub(crate) fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        self.dominators(lower).find(|&block| self.depth[block] <= self.depth[upper]) == Some(upper)
    }

    pub(crate) fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            let deeper = if self.depth[a] > self.depth[b] { &mut a } else { &mut b };
            *deeper = self.dominator[*deeper].expect("the entry dominates every block");
        }
        a
    }

    /// The block of each phi and fixed node.
    pub(crate) fn homes(&self, graph: &Graph) -> SecondaryMap<NodeId, Option<BlockId>> {
        let mut homes = SecondaryMap::with_capacity(graph.nodes_made());
        for &block in &self.order {
            graph[block].nodes().for_each(|node| homes[node] = Some(block));
        }
        homes
    }
}

/// The loop whose header starts `order`: every block that reaches a back edge without passing it.
fn natural_loop(graph: &Graph, order: &[BlockId]) -> Loop {
    let header = order[0];
    let mut members = EntitySet::new();
    members.insert(header);
    let mut pending = graph[header].predecessors[1..].to_vec();
    let mut count = 1;
    while let Some(block) = pending.pop() {
        if members.insert(block) {
            count += 1;
            pending.extend(&graph[block].predecessors);
        }
    }
    let blocks = order.iter().copied().filter(|&block| members.contains(block)).take(count);
    Loop { header, blocks: blocks.collect(), members }
}
