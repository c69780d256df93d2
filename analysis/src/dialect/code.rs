//! Questions about how a node reads as a piece of a program.

use seaglass_formats::{Graph, Node, NodeId};

pub(crate) trait CodeWords {
    /// How a node reads, if there is more to say than its [`Form`](super::Form).
    fn code(&self, graph: &Graph, node: &Node) -> Option<Code>;

    /// Whether a node that has its place in the control flow gives a value and changes nothing.
    fn only_reads(&self, node: &Node) -> bool;

    /// For each way out of a switch, its keys. The way for all other keys has none.
    fn case_keys(&self, graph: &Graph, switch: &Node) -> Option<Vec<Vec<String>>>;

    /// The guest's variables that a frame state names, with their values. An argument only has its parameter's name.
    fn variables<'a>(&self, graph: &Graph, state: &'a Node) -> Vec<(&'a str, NodeId)>;

    /// What the dump leaves open about how a node reads.
    fn doubt(&self, _: &Node) -> Option<&'static str> {
        None
    }

    /// A word for a value, from its type or its origin.
    fn name_for(&self, graph: &Graph, node: &Node) -> Option<String>;
}

pub(crate) enum Code {
    /// It only holds other nodes in place.
    Silent,
    /// Its value is that node's.
    Same(NodeId),
    /// The exception that a call has thrown.
    Caught,
    /// It loads the field of this name, which belongs to no object.
    StaticField(String),
    /// It stores its last operand in the field of this name of its first, or in a static one.
    StoreField(String),
    /// It stores its last operand in an element of its first.
    StoreElement,
    /// It reads or writes memory.
    Access {
        place: Place,
        stored: Option<NodeId>,
    },
    Address(Address),
    /// The first of two values if a condition holds, and else the second.
    Choice,
    /// This sign before its operand.
    Prefix(&'static str),
    /// This sign between its two operands.
    Infix(&'static str),
    /// A function of this name of its operands.
    Function(String),
    /// A new object of a type, with its operands in these fields if it has as many.
    New {
        class: String,
        fields: Vec<String>,
    },
    /// A new array of this element, as long as its operand says.
    NewArray(String),
}

pub(crate) enum Place {
    Field {
        object: NodeId,
        name: String,
        address: NodeId,
    },
    /// Somewhere in the memory of this name.
    At {
        address: NodeId,
        memory: String,
    },
}

/// `base + index * scale + displacement`
pub(crate) struct Address {
    pub(crate) base: Option<NodeId>,
    pub(crate) index: Option<NodeId>,
    pub(crate) scale: i64,
    pub(crate) displacement: i64,
}
