//! Dominators and loops.
//!
//! Partial evaluation only makes structured loops, so every cycle passes through the one header
//! that dominates it, and one pass in reverse postorder finds all dominators.
//!
//! The dominator tree of a long function is as deep as the function is long. So each block also
//! has a *shortcut* to an ancestor. Their lengths are those of the digits of a skew binary number,
//! which lets a search up the tree take a logarithmic number of steps.

use cranelift_entity::SecondaryMap;

use crate::ir::{BlockId, Graph, NodeId};

/// A loop, with the loops inside it.
pub(crate) struct Loop {
    pub(crate) header: BlockId,
    /// In reverse postorder, so the header is first.
    pub(crate) blocks: Vec<BlockId>,
    /// The block that enters it.
    before: BlockId,
}

/// The shape of a graph's control flow. It is out of date once an edge changes.
pub struct Cfg {
    /// The reachable blocks, in reverse postorder.
    pub(crate) order: Vec<BlockId>,
    /// Inner loops come before the loops around them.
    pub(crate) loops: Vec<Loop>,
    /// The innermost loop that each block is in, by its index.
    innermost: SecondaryMap<BlockId, Option<usize>>,
    dominator: SecondaryMap<BlockId, Option<BlockId>>,
    shortcut: SecondaryMap<BlockId, BlockId>,
    depth: SecondaryMap<BlockId, u32>,
}

impl Cfg {
    /// Analyses a finished graph.
    pub fn new(graph: &Graph) -> Self {
        let order = graph.reverse_postorder();
        let mut cfg = Self {
            order: order.clone(),
            loops: Vec::new(),
            innermost: SecondaryMap::new(),
            dominator: SecondaryMap::new(),
            shortcut: SecondaryMap::with_default(graph.entry()),
            depth: SecondaryMap::new(),
        };
        for &block in &order[1..] {
            let entering = graph[block].predecessors.iter().copied();
            let forward = entering.filter(|&from| !graph.is_back_edge(from, block));
            if let Some(dominator) = forward.reduce(|a, b| cfg.common_dominator(a, b)) {
                cfg.hang_under(dominator, block);
            }
        }
        for &header in order.iter().rev().filter(|&&block| graph.is_loop_header(block)) {
            cfg.add_loop(graph, header);
        }
        for block in order {
            let mut around = cfg.innermost[block];
            while let Some(index) = around {
                cfg.loops[index].blocks.push(block);
                around = cfg.innermost[cfg.loops[index].before];
            }
        }
        cfg
    }

    /// Claims each block that reaches a back edge without passing the header, unless a loop inside
    /// has done so already.
    fn add_loop(&mut self, graph: &Graph, header: BlockId) {
        let (this, entering) = (self.loops.len(), &graph[header].predecessors);
        self.loops.push(Loop { header, blocks: Vec::new(), before: entering[0] });
        self.innermost[header] = Some(this);
        let mut pending = entering[1..].to_vec();
        while let Some(block) = pending.pop() {
            match self.innermost[block] {
                None => {
                    self.innermost[block] = Some(this);
                    pending.extend(&graph[block].predecessors);
                }
                Some(inner) if inner != this => pending.push(self.loops[inner].before),
                Some(_) => {}
            }
        }
    }

    fn hang_under(&mut self, dominator: BlockId, block: BlockId) {
        let once = self.shortcut[dominator];
        let twice = self.shortcut[once];
        let are_equal =
            self.depth[dominator] - self.depth[once] == self.depth[once] - self.depth[twice];
        self.shortcut[block] = if are_equal { twice } else { dominator };
        self.dominator[block] = Some(dominator);
        self.depth[block] = self.depth[dominator] + 1;
    }

    /// The reachable blocks, in reverse postorder.
    pub fn blocks(&self) -> &[BlockId] {
        &self.order
    }

    /// The headers of the loops that the edge leaves, innermost first.
    pub fn loops_left(&self, from: BlockId, to: BlockId) -> impl Iterator<Item = BlockId> {
        let left = self.loops_around(from).take_while(move |each| !self.is_inside(to, each));
        left.map(|left| left.header)
    }

    /// The loops that a block is in, innermost first.
    pub(crate) fn loops_around(&self, block: BlockId) -> impl Iterator<Item = &Loop> {
        let innermost = |block: BlockId| Some(&self.loops[self.innermost[block]?]);
        std::iter::successors(innermost(block), move |inner| innermost(inner.before))
    }

    pub(crate) fn is_inside(&self, block: BlockId, outer: &Loop) -> bool {
        self.loops_around(block).any(|around| around.header == outer.header)
    }

    /// The loop of which this block is the header.
    pub(crate) fn loop_at(&self, header: BlockId) -> Option<&Loop> {
        self.loops_around(header).next().filter(|found| found.header == header)
    }

    /// The last block that every path to `block` passes. The entry has none.
    pub(crate) fn dominator(&self, block: BlockId) -> Option<BlockId> {
        self.dominator[block]
    }

    /// Goes up the dominator tree for as long as `may_enter` allows, which must not allow a block
    /// above one that it refuses.
    pub(crate) fn climb(&self, mut block: BlockId, may_enter: impl Fn(BlockId) -> bool) -> BlockId {
        while let Some(dominator) = self.dominator[block].filter(|&above| may_enter(above)) {
            block = Some(self.shortcut[block]).filter(|&far| may_enter(far)).unwrap_or(dominator);
        }
        block
    }

    fn climb_to_depth_of(&self, block: BlockId, other: BlockId) -> BlockId {
        self.climb(block, |above| self.depth[above] >= self.depth[other])
    }

    pub(crate) fn depth(&self, block: BlockId) -> u32 {
        self.depth[block]
    }

    pub(crate) fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        self.climb_to_depth_of(lower, upper) == upper
    }

    pub(crate) fn common_dominator(&self, a: BlockId, b: BlockId) -> BlockId {
        let mut pair = [self.climb_to_depth_of(a, b), self.climb_to_depth_of(b, a)];
        // Blocks of one depth have shortcuts of one length.
        while pair[0] != pair[1] {
            pair = match pair.map(|block| self.shortcut[block]) {
                [far, other] if far != other => [far, other],
                _ => pair.map(|block| self.dominator[block].expect("the entry dominates all")),
            };
        }
        pair[0]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Op, Probability};

    #[test]
    fn shortcuts_find_what_a_walk_up_the_tree_finds() {
        let mut graph = Graph::new(0);
        let condition = graph.pure(Op::Truth(true), &[]);
        let mut leaves = vec![graph.entry()];
        for step in 0..70 {
            // Mostly the newest, so that the tree has long branches side by side.
            let split = leaves.remove(if step % 23 == 22 { 1 } else { leaves.len() - 1 });
            leaves.extend(graph.branch(split, condition, Probability::RARE));
        }
        let cfg = Cfg::new(&graph);
        let above = |block| std::iter::successors(Some(block), |&block| cfg.dominator(block));
        for (&a, &b) in cfg.order.iter().flat_map(|a| cfg.order.iter().map(move |b| (a, b))) {
            let common = above(a).find(|&block| above(b).any(|other| other == block));
            assert_eq!(Some(cfg.common_dominator(a, b)), common);
            assert_eq!(cfg.dominates(a, b), common == Some(a));
        }
    }
}
