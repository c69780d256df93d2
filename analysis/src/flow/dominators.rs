//! The dominator tree of the blocks, with quick tests for ancestry and common ancestors.

use std::ops::Range;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Block;

/// One entry past the blocks is a root above every block that has no way in.
#[derive(Clone, Debug)]
pub(super) struct Dominators {
    parents: Vec<usize>,
    depths: Vec<usize>,
    /// Farther ancestors, spaced so that any climb takes a logarithmic number of steps.
    jumps: Vec<usize>,
    /// The pre-order numbers of each subtree.
    subtrees: Vec<Range<usize>>,
}

impl Dominators {
    pub(super) fn new(blocks: &[Block]) -> Self {
        let root = blocks.len();
        let parents = immediate_dominators(blocks);
        let mut sizes = vec![1; root + 1];
        // In reverse post-order a dominator comes before the blocks that it dominates.
        for block in (0..root).rev() {
            sizes[parents[block]] += sizes[block];
        }
        let mut depths = vec![0; root + 1];
        let mut jumps = vec![root; root + 1];
        let mut subtrees = vec![0..root + 1; root + 1];
        let mut next_numbers = vec![1; root + 1];
        for (block, &parent) in parents[..root].iter().enumerate() {
            depths[block] = depths[parent] + 1;
            let (near, far) = (jumps[parent], jumps[jumps[parent]]);
            let evenly_spaced = depths[parent] - depths[near] == depths[near] - depths[far];
            jumps[block] = if evenly_spaced { far } else { parent };

            let first = next_numbers[parent];
            subtrees[block] = first..first + sizes[block];
            next_numbers[parent] += sizes[block];
            next_numbers[block] = first + 1;
        }
        Dominators { parents, depths, jumps, subtrees }
    }

    pub(super) fn parent(&self, block: usize) -> Option<usize> {
        self.real(self.parents[block])
    }

    pub(super) fn depth(&self, block: usize) -> usize {
        self.depths[block]
    }

    pub(super) fn dominates(&self, above: usize, below: usize) -> bool {
        self.subtrees[above].contains(&self.subtrees[below].start)
    }

    /// The last block that dominates both.
    pub(super) fn common(&self, mut block: usize, other: usize) -> Option<usize> {
        while !self.dominates(block, other) {
            let jump = self.jumps[block];
            block = if self.dominates(jump, other) { self.parents[block] } else { jump };
        }
        self.real(block)
    }

    fn real(&self, block: usize) -> Option<usize> {
        (block + 1 < self.parents.len()).then_some(block)
    }
}

fn immediate_dominators(blocks: &[Block]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(blocks.len() + 1, 2 * blocks.len());
    for _ in blocks {
        graph.add_node(());
    }
    let root = graph.add_node(());
    for (index, block) in blocks.iter().enumerate() {
        if block.predecessors.iter().all(|&predecessor| predecessor >= index) {
            graph.add_edge(root, NodeIndex::new(index), ());
        }
        for &successor in &block.successors {
            graph.add_edge(NodeIndex::new(index), NodeIndex::new(successor), ());
        }
    }
    let dominators = simple_fast(&graph, root);
    graph
        .node_indices()
        .map(|block| dominators.immediate_dominator(block).unwrap_or(root).index())
        .collect()
}
