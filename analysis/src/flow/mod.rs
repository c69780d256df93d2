//! The control flow of a graph: blocks, dominators, loops, and where and how often each node runs.
//!
//! All of it is derived from the edges, because a dump's own blocks are often stale or absent.
//! Nodes are named by their position in [`Graph::nodes`].

mod blocks;
mod dominators;
mod frequency;
mod heat;
mod lists;
mod loops;
mod schedule;
mod wires;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::Graph;

use self::dominators::Dominators;
use self::heat::BlockHeat;
pub(crate) use self::heat::Heat;
pub use self::lists::Lists;
pub(crate) use self::wires::Wire;
pub use crate::dialect::Kind;
pub(crate) use crate::dialect::Op;
use crate::dialect::{self, Rounds};

/// A run of control nodes with one way in and no branch before its last.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Block {
    /// Its control nodes, in order. There is at least one.
    pub nodes: Vec<usize>,
    /// The blocks that control comes from.
    pub predecessors: Vec<usize>,
    /// The blocks that control goes on to.
    pub successors: Vec<usize>,
    /// Where the innermost loop round it is in [`Flow::loops`].
    pub innermost_loop: Option<usize>,
    /// How often it runs for each entry into the graph.
    pub frequency: f64,
    /// Whether it only serves a deoptimisation or an exception.
    pub aside: bool,
}

impl Block {
    /// The node that begins it.
    pub fn first(&self) -> usize {
        self.nodes[0]
    }

    /// The node that ends it.
    pub fn last(&self) -> usize {
        self.nodes[self.nodes.len() - 1]
    }
}

/// A natural loop.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loop {
    /// The block that every iteration starts with.
    pub header: usize,
    /// The loop round it, which comes earlier in [`Flow::loops`].
    pub parent: Option<usize>,
    /// 1 for an outermost loop.
    pub depth: usize,
}

/// What is known about control in one graph.
#[derive(Clone, Debug)]
pub struct Flow {
    kinds: Vec<Kind>,
    ops: Vec<Op>,
    blocks: Vec<Block>,
    block_of: Vec<Option<usize>>,
    dominators: Dominators,
    loops: Vec<Loop>,
    /// For each loop, the dump's figure or that of its branches.
    rounds: Vec<Option<Rounds>>,
    heat: Vec<BlockHeat>,
    positions: Vec<Option<usize>>,
    dumped_frequencies: Vec<Option<f64>>,
    /// Each node's place in its block, if the dump has a complete schedule.
    dumped_places: Option<Vec<Option<usize>>>,
    is_tree: bool,
}

impl Flow {
    /// Analyses a graph, in time close to linear.
    pub fn new(graph: &Graph) -> Self {
        let dialect = dialect::of(graph);
        let mut known = FxHashMap::default();
        let (kinds, ops): (Vec<Kind>, Vec<Op>) = graph
            .nodes()
            .iter()
            .map(|node| node.class())
            .map(|class| {
                *known.entry(Arc::as_ptr(class)).or_insert_with(|| dialect.classify(class))
            })
            .unzip();
        let wires = wires::wires(graph, &ops);
        let (blocks, block_of) = blocks::find(&ops, &wires);
        // An interpreter may give one node to several parents, as GraalJS does.
        let is_ast = || graph.nodes().first().is_some_and(|root| dialect.ast_cost(root).is_some());
        let is_tree = !ops.contains(&Op::Start)
            && wires.iter().all(|wire| wire.control)
            && blocks.iter().enumerate().all(|(index, block)| {
                (block.predecessors.len() < 2 || is_ast())
                    && block.predecessors.iter().all(|&parent| parent < index)
            });
        let mut flow = Flow {
            dominators: Dominators::new(&blocks),
            loops: Vec::new(),
            rounds: Vec::new(),
            heat: Vec::new(),
            positions: vec![None; ops.len()],
            dumped_frequencies: graph.nodes().iter().map(|node| dialect.frequency(node)).collect(),
            dumped_places: None,
            kinds,
            ops,
            blocks,
            block_of,
            is_tree,
        };
        flow.find_loops(graph);
        let order = flow.blocks_by_loop();
        let control_nodes = order.iter().flat_map(|&block| &flow.blocks[block].nodes);
        for (position, &node) in control_nodes.enumerate() {
            flow.positions[node] = Some(position);
        }
        flow.mark_ways_aside(graph);
        flow.estimate_frequencies(graph, &order);
        flow.estimate_heat(graph, &order);
        flow.place_floating_nodes(graph, &wires);
        flow
    }

    /// What a node does.
    pub fn kind(&self, node: usize) -> Kind {
        self.kinds[node]
    }

    /// The block that a node runs in, floating or not. `None` in a graph with no control flow.
    pub fn block(&self, node: usize) -> Option<usize> {
        self.block_of[node]
    }

    /// A control node's place in the program, with each loop in one run. `None` if it floats.
    pub fn position(&self, node: usize) -> Option<usize> {
        self.positions[node]
    }

    /// Where the innermost loop round a node is in [`loops`](Self::loops).
    pub fn innermost_loop(&self, node: usize) -> Option<usize> {
        self.blocks[self.block_of[node]?].innermost_loop
    }

    /// How many loops a node is in.
    pub fn loop_depth(&self, node: usize) -> usize {
        self.innermost_loop(node).map_or(0, |index| self.loops[index].depth)
    }

    /// How often a node runs for each entry into the graph: the dump's figure, or else an estimate.
    pub fn frequency(&self, node: usize) -> f64 {
        let of_block = || self.block_of[node].map_or(1.0, |block| self.blocks[block].frequency);
        self.dumped_frequencies[node].unwrap_or_else(of_block)
    }

    /// Whether [`frequency`](Self::frequency) is the dump's own figure.
    pub fn frequency_is_dumped(&self, node: usize) -> bool {
        self.dumped_frequencies[node].is_some()
    }

    /// The blocks, in reverse post-order.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The loops, outer ones before those inside them.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// Whether every path to the block `below` passes through the block `above`.
    pub fn dominates(&self, above: usize, below: usize) -> bool {
        self.dominators.dominates(above, below)
    }

    /// Whether the graph is one or more trees of successor edges, as ASTs and call trees are.
    /// A node of an AST may have several parents.
    pub fn is_tree(&self) -> bool {
        self.is_tree
    }

    /// The loops round a block, from the inside out.
    pub(crate) fn loops_round(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.blocks[block].innermost_loop, |&inner| self.loops[inner].parent)
    }

    /// The last block that every way into a loop passes through.
    fn before_loop(&self, index: usize) -> Option<usize> {
        self.dominators.parent(self.loops[index].header)
    }

    pub(crate) fn loop_holds(&self, outer: usize, block: usize) -> bool {
        self.loops_round(block).find(|&index| index <= outer) == Some(outer)
    }

    /// The nearest block that every way to this one passes through.
    pub(crate) fn dominator(&self, block: usize) -> Option<usize> {
        self.dominators.parent(block)
    }

    /// The last block that every way to either of two passes through.
    pub(crate) fn common_dominator(&self, one: usize, other: usize) -> Option<usize> {
        self.dominators.common(one, other)
    }

    pub(crate) fn op(&self, node: usize) -> Op {
        self.ops[node]
    }

    pub(crate) fn wires<'a>(&self, graph: &'a Graph) -> Vec<Wire<'a>> {
        wires::wires(graph, &self.ops)
    }

    pub(crate) fn dumped_place(&self, node: usize) -> Option<usize> {
        self.dumped_places.as_ref()?[node]
    }
}
