//! Questions about frame states: what the interpreter's frames would hold at a point of the code.

use std::sync::Arc;

use seaglass_formats::{Graph, Method, Node, NodeId};

pub(crate) trait StateWords {
    /// The state of the point at which a node runs.
    fn own_state(&self, node: &Node) -> Option<NodeId>;

    /// The state of some earlier point, to which a node goes back if it deoptimises.
    fn earlier_state(&self, node: &Node) -> Option<NodeId>;

    /// The state of the frame that a state's method was inlined into.
    fn outer_state(&self, state: &Node) -> Option<NodeId>;

    /// What a state holds, if it is one of a bytecode interpreter's dispatch loop.
    fn dispatch_state<'a>(&self, graph: &Graph, state: &'a Node) -> Option<DispatchState<'a>>;

    /// The variable that a dispatch loop reads the guest's bytes at, if the dump has the loop's code.
    fn indexing_variable(&self, state: &DispatchState<'_>) -> Option<usize>;
}

/// A frame of a bytecode interpreter's dispatch loop.
pub(crate) struct DispatchState<'a> {
    pub(crate) method: &'a Arc<Method>,
    /// The interpreter's line, which tells one kind of instruction from another.
    pub(crate) line: Option<u32>,
    /// The constant that stands for the guest function, unless the state has dropped it.
    pub(crate) function: Option<NodeId>,
    pub(crate) function_name: Option<String>,
    /// The local variables that hold a constant array of bytes.
    pub(crate) byte_arrays: Vec<usize>,
    /// For each local variable, its value if that is a constant integer and not negative.
    pub(crate) integers: Vec<Option<u32>>,
}
