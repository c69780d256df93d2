//! A stretch of control flow with no split or merge in it.

use smallvec::SmallVec;

use super::{BlockId, NodeId};

/// Fixed nodes that run one after the other.
#[derive(Clone)]
#[non_exhaustive]
pub struct Block {
    /// The `Begin` or `LoopBegin`.
    pub begin: NodeId,
    /// Each has an input per predecessor, in their order.
    pub phis: Vec<NodeId>,
    /// The nodes between the begin and the end.
    pub body: Vec<NodeId>,
    /// The blocks that lead here.
    pub predecessors: Vec<BlockId>,
    /// The blocks that the end leads to.
    pub successors: SmallVec<[BlockId; 2]>,
    pub(super) end: Option<NodeId>,
    /// Where the block last stood among its successor's predecessors, which can be thousands.
    pub(super) edge_hint: usize,
}

impl Block {
    /// The node that leaves the block. Panics while the block is being built.
    pub fn end(&self) -> NodeId {
        self.end.expect("the block is finished")
    }

    /// The body, then the end.
    pub fn steps(&self) -> impl Iterator<Item = NodeId> {
        self.body.iter().copied().chain(self.end)
    }

    /// The begin, the phis, the body and the end.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        [self.begin].into_iter().chain(self.phis.iter().copied()).chain(self.steps())
    }
}
