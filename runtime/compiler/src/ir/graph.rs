//! The graph and its nodes.

use std::ops::{Index, IndexMut};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use seaglass_heap::Value;
use smallvec::SmallVec;

use super::belief::Believer;
use super::{Block, BlockId, Op, Stamp};
use crate::{infer, simplify};

/// Names a node for the whole of a compilation.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);
entity_impl!(NodeId, "n");

/// The engine's name for the source lines that a node came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PositionId(pub u32);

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
    pub(super) blocks: PrimaryMap<BlockId, Block>,
    /// The pure nodes, by what makes them equal.
    numbered: FxHashMap<(Op, Inputs), NodeId>,
    parameters: u32,
    pub(crate) reserved_words: u32,
    pub(super) believer: Option<Believer>,
    /// The position that new nodes get.
    pub position: Option<PositionId>,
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

    /// Makes a node, with no simplification. A fixed one must then be put in a block.
    pub fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let inputs: Inputs = inputs.iter().map(|&input| self.resolve(input)).collect();
        let stamp = infer::stamp(&op, &self.stamps(&inputs));
        let position = self.position.filter(|_| !op.is_constant());
        self.nodes.push(Node { op, stamp, position, inputs, state: None })
    }

    /// The simplest node for a pure operation: one that exists already, if possible.
    pub fn pure(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let inputs: Inputs = inputs.iter().map(|&input| self.resolve(input)).collect();
        if let Some(simpler) = simplify::simplify(self, &op, &inputs) {
            return simpler;
        }
        let key = (op, inputs);
        if let Some(equal) = self.share(&key) {
            return equal;
        }
        let node = self.add(key.0.clone(), &key.1);
        self.numbered.insert(key, node);
        node
    }

    /// Simplifies and numbers a pure node again, now that its inputs may have changed.
    pub(crate) fn revisit(&mut self, node: NodeId) -> NodeId {
        let (op, inputs) = (self[node].op.clone(), self.inputs(node));
        self.position = self[node].position;
        let better = simplify::simplify(self, &op, &inputs).unwrap_or_else(|| {
            let key = (op, inputs);
            self.share(&key).unwrap_or_else(|| {
                self.restamp(node);
                self.numbered.insert(key, node);
                node
            })
        });
        self.replace(node, better);
        self.resolve(node)
    }

    /// The node that is in use for a pure operation, ready for one more user.
    ///
    /// A phi or a division has a stamp that holds only where it stands. When it is replaced by a node
    /// that is used elsewhere too, what was concluded from that stamp must not spread to those uses.
    /// So a shared node gets its stamp afresh, and one that has been folded away is not followed.
    fn share(&mut self, key: &(Op, Inputs)) -> Option<NodeId> {
        let node =
            self.numbered.get(key).copied().filter(|&node| self.replacement(node).is_none())?;
        self.restamp(node);
        Some(node)
    }

    /// Gives a pure node the stamp that follows from its inputs alone, even if that says less.
    fn restamp(&mut self, node: NodeId) {
        let inputs = self.inputs(node);
        if !inputs.is_empty() {
            self[node].stamp = infer::stamp(&self[node].op, &self.stamps(&inputs));
        }
    }

    /// A floating node like `node`, with other inputs and state.
    pub(crate) fn rebuild(
        &mut self,
        node: NodeId,
        inputs: &[NodeId],
        state: Option<NodeId>,
    ) -> NodeId {
        if *self.inputs(node) == *inputs && self.state(node) == state {
            return node;
        }
        self.position = self[node].position;
        let op = self[node].op.clone();
        if op.is_pure() {
            return self.pure(op, inputs);
        }
        let copy = self.add(op, inputs);
        self.set_state(copy, state);
        copy
    }

    /// What `node` becomes if the nodes in `known` are replaced. It is added to them.
    pub(crate) fn substitute(
        &mut self,
        node: NodeId,
        known: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        if let Some(&result) = known.get(&node) {
            return result;
        }
        if !self[node].op.is_floating() {
            return node;
        }
        let inputs: Inputs =
            self.inputs(node).into_iter().map(|input| self.substitute(input, known)).collect();
        let state = self.state(node).map(|state| self.substitute(state, known));
        let result = self.rebuild(node, &inputs, state);
        known.insert(node, result);
        result
    }

    /// The node for a guest constant.
    pub fn constant(&mut self, value: Value) -> NodeId {
        self.pure(Op::Constant(value), &[])
    }

    /// The node for a machine integer.
    pub fn integer(&mut self, integer: i64) -> NodeId {
        self.pure(Op::Integer(integer), &[])
    }

    /// The node for a float.
    pub fn float(&mut self, float: f64) -> NodeId {
        self.pure(Op::Float(float.to_bits()), &[])
    }

    /// What `load` would read from `object`, if that is made in this graph and cannot have changed.
    pub fn known_content(&self, load: &Op, object: NodeId) -> Option<NodeId> {
        simplify::known_content(self, load, self.resolve(object))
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
        }
    }

    /// The node that stands for `node` now.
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
        self.nodes[node].inputs.iter().map(|&input| self.resolve(input)).collect()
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
                roots.extend(self.operands(node));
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
