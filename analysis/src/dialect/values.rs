//! Questions about a node's value: its type, and how it reads in an expression.

use seaglass_formats::{Graph, Node, NodeId};

pub(crate) trait ValueWords {
    /// A constant's whole value.
    fn constant(&self, node: &Node) -> Option<String>;

    /// A constant's value as it is written for people, in a picture and in a condition alike.
    fn spelling(&self, node: &Node) -> Option<String>;

    /// What sort of value it has.
    fn value_type(&self, node: &Node) -> Option<ValueType>;

    /// What the compiler has proved about its value, in words. `None` if it has no value.
    fn describe_value(&self, node: &Node) -> Option<String>;

    /// How it reads, given its operands.
    fn form(&self, node: &Node) -> Form;

    /// Its operands, if they are not simply its inputs in order.
    fn held_operands(&self, _: &Graph, _: &Node) -> Option<Held> {
        None
    }
}

/// The operands of a node, and the nodes that only hold them for it.
pub(crate) struct Held {
    pub(crate) operands: Vec<NodeId>,
    pub(crate) holders: Vec<NodeId>,
}

/// How a node reads in an expression.
pub(crate) enum Form {
    Literal(String),
    /// A condition on one operand, which then "is" this: `null`, `a Long`.
    Is(String),
    /// A condition on two operands, with the signs for when it holds and when it does not.
    Comparison {
        holds: &'static str,
        fails: &'static str,
        is_unsigned: bool,
    },
    /// A condition on whether the operator of this sign overflows on its two operands.
    Overflow {
        sign: &'static str,
        when_it_holds: bool,
    },
    /// A condition that holds if its two operands have no bit in common.
    Disjoint,
    /// A condition that holds if either of two others has the outcome given for it.
    Either([bool; 2]),
    /// The field of this name of its operand.
    Field(String),
    /// An element of its first operand.
    Element,
    /// Its name, between its operands or in front of them.
    Named,
}

/// What sort of value a node has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueType {
    /// None.
    Void,
    /// An integer or a boolean.
    Integer,
    /// A floating-point number.
    Float,
    /// An object or null.
    Object,
    /// An object of a known class, or null.
    ExactObject,
    /// An object.
    NonNullObject,
    /// An object of a known class.
    ExactNonNullObject,
}

impl ValueType {
    /// That of a node, if the dump says.
    pub fn of(node: &Node) -> Option<Self> {
        super::of(node).value_type(node)
    }
}
