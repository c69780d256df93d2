//! Finds the natural loops and how they nest.
//!
//! As in Graal, a loop also holds the blocks on the way to its `LoopExit`s, and those that can only
//! deoptimise. A cycle with several ways in has no header, and so is not a loop.

use seaglass_formats::Graph;

use super::{Flow, Lists, Loop};
use crate::dialect::{self, Kind, Op, Role};

impl Flow {
    pub(super) fn find_loops(&mut self, graph: &Graph) {
        let exits = self.blocks_before_exits(graph);
        // For each loop, some loop round it that is known so far, or itself.
        let mut outer: Vec<usize> = Vec::new();
        // Inner headers come later, so going backwards finds inner loops first.
        for header in (0..self.blocks.len()).rev() {
            let inside = |block: &usize| self.dominators.dominates(header, *block);
            let mut pending: Vec<usize> =
                self.blocks[header].predecessors.iter().copied().filter(inside).collect();
            if pending.is_empty() {
                continue;
            }
            pending.extend(exits[header].iter().copied().filter(inside));
            let found = self.loops.len();
            self.loops.push(Loop { header, parent: None, depth: 1 });
            outer.push(found);
            self.blocks[header].innermost_loop = Some(found);
            while let Some(mut block) = pending.pop() {
                match self.blocks[block].innermost_loop.map(|inner| outermost(&mut outer, inner)) {
                    Some(inner) if inner == found => continue,
                    Some(inner) => {
                        self.loops[inner].parent = Some(found);
                        outer[inner] = found;
                        block = self.loops[inner].header;
                    }
                    None => self.blocks[block].innermost_loop = Some(found),
                }
                pending.extend(&self.blocks[block].predecessors);
            }
        }
        self.number_loops_outside_in();
        self.adopt_deoptimising_blocks();
    }

    /// By the header's block, the blocks that come just before its `LoopExit`s.
    fn blocks_before_exits(&self, graph: &Graph) -> Lists {
        let exits = self.blocks.iter().filter(|block| self.ops[block.first()] == Op::LoopExit);
        let pairs = exits.filter_map(|block| {
            let exit = &graph.nodes()[block.first()];
            let header = graph.index_of(dialect::of(graph).linked(exit, Role::LoopHeader)?)?;
            Some((self.block_of[header]?, *block.predecessors.first()?))
        });
        Lists::new(self.blocks.len(), pairs)
    }

    fn number_loops_outside_in(&mut self) {
        let count = self.loops.len();
        let renumber = |old: Option<usize>| old.map(|old| count - 1 - old);
        self.loops.reverse();
        for index in 0..count {
            let parent = renumber(self.loops[index].parent);
            self.loops[index].parent = parent;
            self.loops[index].depth = parent.map_or(1, |parent| self.loops[parent].depth + 1);
        }
        for block in &mut self.blocks {
            block.innermost_loop = renumber(block.innermost_loop);
        }
    }

    fn adopt_deoptimising_blocks(&mut self) {
        let doomed = self.blocks_bound_for(|sink| self.kinds[sink] == Kind::Deopt);
        for index in (0..self.blocks.len()).filter(|&index| doomed[index]) {
            let block = &self.blocks[index];
            let mut loops = block.predecessors.iter().map(|&from| self.blocks[from].innermost_loop);
            if block.innermost_loop.is_none()
                && let Some(Some(first)) = loops.next()
                && loops.all(|other| other == Some(first))
            {
                // An exit that is never taken and only deoptimises is a lowered guard of the loop.
                let has_left = self.ops[block.first()] == Op::LoopExit
                    && self.dumped_frequencies[block.first()] != Some(0.0);
                self.blocks[index].innermost_loop =
                    if has_left { self.loops[first].parent } else { Some(first) };
            }
        }
    }

    /// For each block, whether every way on from it ends at such a node.
    pub(super) fn blocks_bound_for(&self, is_such: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut bound = vec![false; self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate().rev() {
            bound[index] = match block.successors[..] {
                [] => is_such(block.last()),
                _ => block.successors.iter().all(|&successor| bound[successor]),
            };
        }
        bound
    }

    /// The blocks with each loop's in one run, and otherwise in reverse post-order.
    pub(super) fn blocks_by_loop(&self) -> Vec<usize> {
        // A tree in which a header holds the rest of its loop. Listing children last to first
        // makes the reverse of its post-order a pre-order.
        let root = self.blocks.len();
        let children = (0..root).rev().map(|block| {
            let mut round = self.loops_round(block).map(|index| self.loops[index].header);
            (round.find(|&header| header != block).unwrap_or(root), block)
        });
        let mut order = Vec::with_capacity(root + 1);
        Lists::new(root + 1, children).post_order([root], |block| order.push(block));
        order.pop();
        order.reverse();
        order
    }
}

fn outermost(outer: &mut [usize], mut inner: usize) -> usize {
    while outer[inner] != inner {
        outer[inner] = outer[outer[inner]];
        inner = outer[inner];
    }
    inner
}
