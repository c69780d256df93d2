//! The graph and its nodes.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use seaglass_heap::Value;
use smallvec::SmallVec;

use super::{Block, BlockId, NodeId, Op, PositionId, Stamp, infer};

/// The inputs of a node.
pub type Inputs = SmallVec<[NodeId; 4]>;

/// A node. Its inputs are read through the [`Graph`], which follows replacements.
#[derive(Clone)]
pub struct Node {
    /// What it does.
    pub op: Op,
    /// What is known of its value, wherever it is used.
    pub stamp: Stamp,
    /// Where it came from.
    pub position: Option<PositionId>,
    inputs: Inputs,
    state: Option<NodeId>,
}

/// The graph of one compilation.
#[derive(Clone)]
pub struct Graph {
    nodes: PrimaryMap<NodeId, Node>,
    /// Apart from the nodes, so that following them stays in the processor's cache in a large graph.
    replacements: SecondaryMap<NodeId, PackedOption<NodeId>>,
    replacements_made: usize,
    pub(super) blocks: PrimaryMap<BlockId, Block>,
    /// The pure nodes, by what makes them equal.
    pub(super) numbered: FxHashMap<(Op, Inputs), NodeId>,
    parameters: u32,
    pub(crate) reserved_words: u32,
    pub(super) believer: Option<Believer>,
    /// The position that new nodes get.
    pub position: Option<PositionId>,
}

/// The part of a graph that only exists while its beliefs are checked.
#[derive(Clone)]
pub(super) struct Believer {
    pub(super) phase: Arc<str>,
    /// The stamp that each node's latest check is for.
    pub(super) checked: SecondaryMap<NodeId, Option<Stamp>>,
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }
}

impl Graph {
    /// A graph with an unfinished entry block, for a function of this many parameters.
    pub fn new(parameters: u32) -> Self {
        let mut graph = Self {
            nodes: PrimaryMap::new(),
            replacements: SecondaryMap::new(),
            replacements_made: 0,
            blocks: PrimaryMap::new(),
            numbered: FxHashMap::default(),
            parameters,
            reserved_words: 0,
            believer: None,
            position: None,
        };
        graph.new_block();
        graph
    }

    /// How many parameters the function has.
    pub fn parameters(&self) -> u32 {
        self.parameters
    }

    /// Sets words of the native frame aside for variables, and returns the first one's number.
    /// They are the first values of every record, so a [`Source::Word`](crate::Source) reads them.
    pub fn reserve_words(&mut self, count: u32) -> u32 {
        self.reserved_words += count;
        self.reserved_words - count
    }

    /// How many nodes have ever been made.
    pub fn nodes_made(&self) -> usize {
        self.nodes.len()
    }

    /// Grows whenever a node is made or replaced.
    pub(crate) fn edits(&self) -> usize {
        self.nodes.len() + self.replacements_made
    }

    /// Makes a node, with no simplification. A fixed one must then be put in a block.
    pub fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let inputs = self.resolved(inputs);
        let stamp = infer::stamp(&op, &self.stamps(&inputs));
        let position = self.position.filter(|_| !op.is_constant());
        self.nodes.push(Node { op, stamp, position, inputs, state: None })
    }

    /// The guest value of a node, if it is a constant.
    pub fn as_constant(&self, node: NodeId) -> Option<Value> {
        if let Op::Constant(value) = self[node].op { Some(value) } else { None }
    }

    /// Makes every user of `old` use `new`. A fixed `old` must also be taken out of its block.
    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        let new = self.resolve(new);
        if old != new {
            self.replacements[old] = new.into();
            self.replacements_made += 1;
        }
    }

    /// The node that stands for `node` now.
    #[inline]
    pub fn resolve(&self, mut node: NodeId) -> NodeId {
        while let Some(replacement) = self.replacement(node) {
            node = replacement;
        }
        node
    }

    /// The node that took the place of `node`, though it may have been replaced in its turn.
    pub(crate) fn replacement(&self, node: NodeId) -> Option<NodeId> {
        self.replacements[node].expand()
    }

    /// The inputs that a node was given, whatever has replaced them since.
    pub(crate) fn original_inputs(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node].inputs
    }

    /// One input of a node.
    pub fn input(&self, node: NodeId, index: usize) -> NodeId {
        self.resolve(self.nodes[node].inputs[index])
    }

    /// The inputs of a node.
    pub fn inputs(&self, node: NodeId) -> Inputs {
        self.resolved(&self.nodes[node].inputs)
    }

    /// Copying and then mending takes half the time of collecting.
    #[inline]
    pub(super) fn resolved(&self, nodes: &[NodeId]) -> Inputs {
        let mut resolved = Inputs::from_slice(nodes);
        resolved.iter_mut().for_each(|node| *node = self.resolve(*node));
        resolved
    }

    /// The inputs of a node, to change. Not for pure nodes, which may be shared.
    pub fn inputs_mut(&mut self, node: NodeId) -> &mut Inputs {
        &mut self.nodes[node].inputs
    }

    /// The frame state of a fixed node, or the caller's state of a frame state.
    pub fn state(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node].state.map(|state| self.resolve(state))
    }

    /// Sets what [`Graph::state`] returns.
    pub fn set_state(&mut self, node: NodeId, state: Option<NodeId>) {
        self.nodes[node].state = state;
    }

    /// The inputs of a node, and its state.
    pub(crate) fn operands(&self, node: NodeId) -> Inputs {
        let mut operands = self.inputs(node);
        operands.extend(self.state(node));
        operands
    }

    pub(crate) fn stamps(&self, nodes: &[NodeId]) -> SmallVec<[Stamp; 4]> {
        nodes.iter().map(|&node| self[node].stamp).collect()
    }

    /// Everything that `roots` depend on, and themselves.
    pub(crate) fn reached_from(&self, mut roots: Vec<NodeId>) -> EntitySet<NodeId> {
        let mut reached = EntitySet::with_capacity(self.nodes.len());
        while let Some(node) = roots.pop() {
            if reached.insert(node) {
                let Node { inputs, state, .. } = &self.nodes[node];
                let operands = inputs.iter().chain(state).map(|&operand| self.resolve(operand));
                roots.extend(operands.filter(|&operand| !reached.contains(operand)));
            }
        }
        reached
    }

    /// The nodes that are part of the graph now, by id.
    pub fn live_nodes(&self) -> Vec<NodeId> {
        let fixed = self.reverse_postorder().into_iter().flat_map(|block| self[block].nodes());
        self.reached_from(fixed.collect()).iter().collect()
    }
}
