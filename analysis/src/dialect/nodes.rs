//! Questions about what a node is, and what its edges are for.

use seaglass_formats::{Edge, Graph, Node, NodeClass, NodeId};

pub(crate) trait NodeWords {
    /// What the nodes of a class do.
    fn classify(&self, class: &NodeClass) -> (Kind, Op);

    /// What an edge is for.
    fn role(&self, edge: &Edge<'_>) -> Role;

    /// The nodes at the far ends of a node's edges of one role, with [`Node::NONE`] for a gap.
    fn ids_at<'a>(&self, node: &'a Node, role: Role) -> &'a [NodeId];

    /// The operand whose value a cast, a proxy or a tag passes on.
    fn passed_on(&self, node: &Node) -> Option<NodeId>;

    /// Which of its loop's back edges a loop end is, in the order of the phis' values.
    fn back_edge_number(&self, end: &Node) -> Option<i64>;

    /// Whether the graph's allocations, boxes and guards have been spelt out in smaller nodes.
    fn is_lowered(&self, graph: &Graph) -> bool;

    /// The node at the far end of the one edge of a role.
    fn linked(&self, node: &Node, role: Role) -> Option<NodeId> {
        self.ids_at(node, role).first().copied().filter(|&id| id != Node::NONE)
    }
}

/// What a node does, as far as a reader of the graph cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// Start, return, merge and the other nodes that only pass control on.
    Control,
    /// An `If` or a switch.
    Branch,
    /// The beginning, a back edge or an exit of a loop.
    Loop,
    /// A call that was not inlined, or a call into the runtime.
    Call,
    /// A real allocation. Virtual objects are [`Kind::Virtual`].
    Allocation,
    /// Boxing that may allocate.
    Box,
    /// A check that deoptimises when it fails.
    Guard,
    /// An unconditional deoptimisation.
    Deopt,
    /// A load, a store, a barrier or a lock.
    Memory,
    /// Arithmetic, a comparison or a conversion.
    Arithmetic,
    /// A phi, or a proxy for a value that leaves a loop.
    Phi,
    /// A constant or a parameter.
    Input,
    /// What deoptimisation needs to rebuild the interpreter's frames.
    State,
    /// An object that escape analysis took apart.
    Virtual,
    /// Anything else, and every node of an AST or a call tree.
    Other,
}

impl Kind {
    /// Every kind, in the order of a legend.
    pub const ALL: &[Kind] = &[
        Kind::Control,
        Kind::Branch,
        Kind::Loop,
        Kind::Call,
        Kind::Allocation,
        Kind::Box,
        Kind::Guard,
        Kind::Deopt,
        Kind::Memory,
        Kind::Arithmetic,
        Kind::Phi,
        Kind::Input,
        Kind::State,
        Kind::Virtual,
        Kind::Other,
    ];

    /// The kind of one node. [`Flow::kind`](crate::flow::Flow::kind) is quicker for many.
    pub fn of(node: &Node) -> Kind {
        super::of(node).classify(node.class()).0
    }

    /// Its name in lower case, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Control => "control",
            Kind::Branch => "branch",
            Kind::Loop => "loop",
            Kind::Call => "call",
            Kind::Allocation => "allocation",
            Kind::Box => "box",
            Kind::Guard => "guard",
            Kind::Deopt => "deopt",
            Kind::Memory => "memory",
            Kind::Arithmetic => "arithmetic",
            Kind::Phi => "phi",
            Kind::Input => "input",
            Kind::State => "state",
            Kind::Virtual => "virtual",
            Kind::Other => "other",
        }
    }
}

/// The classes that shape control flow, or that a simplification looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Start,
    Begin,
    End,
    Merge,
    LoopBegin,
    LoopEnd,
    LoopExit,
    Return,
    Unwind,
    Phi,
    Proxy,
    /// Says more about its operand's type.
    Pi,
    /// Any other node whose value is its operand's, such as an anchor or a compressed pointer.
    Cast,
    /// Our own runtime's change between a machine word and a guest value.
    Tag,
    Constant,
    Parameter,
    /// A condition that is known when compiling.
    Truth,
    Unbox,
    LoadIndexed,
    Commit,
    AllocatedObject,
    CallTarget,
    /// A call that the compiler may yet replace with code of its own.
    Macro,
    Fence,
    /// It is only there to give every graph and call one shape, as a frame pointer is.
    Bookkeeping,
    /// A store that has no place in the control flow, and is ordered by its memory edges.
    FloatingWrite,
    Other,
}

impl Op {
    pub(crate) fn of(node: &Node) -> Op {
        super::of(node).classify(node.class()).1
    }

    /// Whether the node's value is its operand's, so that the two read as one.
    pub(crate) fn is_cast(self) -> bool {
        matches!(self, Op::Pi | Op::Cast | Op::Proxy)
    }
}

/// What an edge is for, seen from the node that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Where control goes on to, with no choice made.
    Next,
    WhenTrue,
    WhenFalse,
    /// Where control goes if a call throws.
    Exception,
    /// Where control goes if arithmetic overflows.
    Overflow,
    /// The ways out of a switch.
    Cases,
    /// The calls below one in a call tree.
    Children,
    /// The ways into a merge, and into a loop from outside.
    Ends,
    /// The loop of a back edge or an exit.
    LoopHeader,
    /// The merge of a phi.
    Merge,
    /// The loop exit of a proxy.
    LoopExit,
    Condition,
    CallTarget,
    Arguments,
    /// The state that deoptimisation resumes from, once the node has run.
    StateAfter,
    /// What is loaded from, stored into or checked.
    Object,
    Array,
    Index,
    /// A lone operand, and so what a store writes.
    Value,
    /// A list of operands: a phi's, a state's, or the fields of a commit's objects.
    Values,
    /// The commit that makes an allocated object.
    Commit,
    /// The description of an allocated object.
    VirtualObject,
    /// The descriptions of all that a commit makes.
    VirtualObjects,
    /// An edge that says nothing about what the program computes, such as one to the node itself.
    Bookkeeping,
    Other,
}
