//! The edits of blocks, which keep their edges and phis in step.
//!
//! Each successor of an `If` or a `Switch` has no other predecessor, so code can always be put on an edge.

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, EntitySet};
use smallvec::SmallVec;

use super::{Block, BlockId, Graph, NodeId, Op, Probability, Stamp};

/// The end of a block that has been cut off, so that more can be built before it.
#[must_use = "the block's successors still wait for it"]
pub struct OpenBlock {
    block: BlockId,
    end: Option<NodeId>,
    successors: SmallVec<[BlockId; 2]>,
}

impl Index<BlockId> for Graph {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

impl IndexMut<BlockId> for Graph {
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block]
    }
}

impl Graph {
    /// The block where the function starts.
    pub fn entry(&self) -> BlockId {
        BlockId::new(0)
    }

    /// An empty block that nothing leads to yet.
    pub fn new_block(&mut self) -> BlockId {
        let begin = self.add(Op::Begin, &[]);
        self.blocks.push(Block {
            begin,
            phis: Vec::new(),
            body: Vec::new(),
            predecessors: Vec::new(),
            successors: SmallVec::new(),
            end: None,
            edge_hint: 0,
        })
    }

    /// Whether the block is the header of a loop.
    pub(crate) fn is_loop_header(&self, block: BlockId) -> bool {
        self[self[block].begin].op == Op::LoopBegin
    }

    /// Whether the edge goes back to the header of a loop.
    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.is_loop_header(to) && self[to].predecessors[0] != from
    }

    /// Adds a fixed node to the end of a block's body.
    pub fn append(&mut self, block: BlockId, op: Op, inputs: &[NodeId]) -> NodeId {
        let node = self.add(op, inputs);
        self[block].body.push(node);
        node
    }

    /// Ends a block with a node that has no successors, or none yet.
    pub fn finish(&mut self, block: BlockId, op: Op, inputs: &[NodeId]) -> NodeId {
        let end = self.add(op, inputs);
        self[block].end = Some(end);
        end
    }

    pub(crate) fn add_edge(&mut self, from: BlockId, to: BlockId) {
        self[from].successors.push(to);
        self[from].edge_hint = self[to].predecessors.len();
        self[to].predecessors.push(from);
    }

    /// Ends `from` with a jump. The caller gives each phi of `to` its input.
    pub fn jump(&mut self, from: BlockId, to: BlockId) {
        self.finish(from, Op::Jump, &[]);
        self.add_edge(from, to);
    }

    /// Ends a block with an `If`, and returns the new blocks for true and for false.
    pub fn branch(&mut self, from: BlockId, condition: NodeId, taken: Probability) -> [BlockId; 2] {
        self.finish(from, Op::If(taken), &[condition]);
        [(); 2].map(|()| {
            let arm = self.new_block();
            self.add_edge(from, arm);
            arm
        })
    }

    /// Adds a phi with the given stamp. It may get more inputs later.
    pub fn add_phi(&mut self, block: BlockId, inputs: &[NodeId], stamp: Stamp) -> NodeId {
        let phi = self.add(Op::Phi, inputs);
        self[phi].stamp = stamp;
        self[block].phis.push(phi);
        phi
    }

    /// The value in `block` that is `inputs[i]` when entered from predecessor `i`.
    pub fn merge_values(&mut self, block: BlockId, inputs: &[NodeId]) -> NodeId {
        if inputs.iter().all(|&input| input == inputs[0]) {
            return inputs[0];
        }
        let phi = self.add(Op::Phi, inputs);
        self[block].phis.push(phi);
        phi
    }

    /// Which input of the phis of `to` belongs to the edge from `from`.
    pub(crate) fn edge_index(&self, from: BlockId, to: BlockId) -> usize {
        let (entering, hint) = (&self[to].predecessors, self[from].edge_hint);
        if entering.get(hint) == Some(&from) {
            return hint;
        }
        entering.iter().position(|&block| block == from).expect("the edge exists")
    }

    /// The phis that a block passes values to, each with the index of its input.
    pub(crate) fn outgoing_phis(&self, block: BlockId) -> Vec<(NodeId, usize)> {
        let [successor] = self[block].successors[..] else { return Vec::new() };
        let index = self.edge_index(block, successor);
        self[successor].phis.iter().map(|&phi| (phi, index)).collect()
    }

    pub(crate) fn remove_edge(&mut self, from: BlockId, to: BlockId) {
        let index = self.edge_index(from, to);
        self[to].predecessors.remove(index);
        self[from].successors.retain(|block| *block != to);
        for phi in self[to].phis.clone() {
            self.inputs_mut(phi).remove(index);
        }
    }

    /// Removes every edge that leaves a block.
    pub(crate) fn detach(&mut self, block: BlockId) {
        for successor in self[block].successors.clone() {
            self.remove_edge(block, successor);
        }
    }

    /// Turns the `If` at the end of a block into a jump to the side that it always takes.
    pub(crate) fn fold_branch(&mut self, block: BlockId, outcome: bool) {
        self.remove_edge(block, self[block].successors[usize::from(outcome)]);
        self.position = self[self[block].end()].position;
        self.finish(block, Op::Jump, &[]);
    }

    /// Cuts off the end of a block, which can then be built on as if it were new.
    pub fn open(&mut self, block: BlockId) -> OpenBlock {
        let end = self[block].end.take();
        let successors = std::mem::take(&mut self[block].successors);
        OpenBlock { block, end, successors }
    }

    /// Puts an end that was cut off on the unfinished block `last`.
    pub fn close(&mut self, last: BlockId, open: OpenBlock) {
        for &successor in &open.successors {
            let index = self.edge_index(open.block, successor);
            self[successor].predecessors[index] = last;
            self[last].edge_hint = index;
        }
        self[last].end = open.end;
        self[last].successors = open.successors;
    }

    pub(crate) fn reachable(&self) -> EntitySet<BlockId> {
        let mut reachable = EntitySet::new();
        reachable.extend(self.reverse_postorder());
        reachable
    }

    /// Removes the edges from blocks that cannot be reached, and says whether there were any.
    pub fn prune_unreachable(&mut self) -> bool {
        let reachable = self.reachable();
        let mut pruned = false;
        for block in reachable.iter() {
            for (index, from) in self[block].predecessors.clone().into_iter().enumerate().rev() {
                self[from].edge_hint = index;
                if !reachable.contains(from) {
                    self.remove_edge(from, block);
                    pruned = true;
                }
            }
        }
        pruned
    }

    /// The reachable blocks. Each comes after its predecessors, back edges aside.
    pub fn reverse_postorder(&self) -> Vec<BlockId> {
        let mut seen = EntitySet::with_capacity(self.blocks.len());
        let mut order = Vec::new();
        let mut path = vec![(self.entry(), 0)];
        while let Some((block, visited)) = path.last_mut() {
            match self[*block].successors.iter().rev().nth(*visited) {
                Some(&successor) => {
                    *visited += 1;
                    if seen.insert(successor) {
                        path.push((successor, 0));
                    }
                }
                None => order.extend(path.pop().map(|(block, _)| block)),
            }
        }
        order.reverse();
        order
    }
}
