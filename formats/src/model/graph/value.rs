//! The value of a property.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Graph, NodeId};
use crate::{Class, EnumValue, Field, Method, NodeClass, Signature, SourcePosition};

/// The value of a property. `Display` gives the text that IGV shows.
///
/// Floating-point values are equal when their bits are, so a NaN equals itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// A truth value.
    Bool(bool),
    /// A 32-bit integer.
    Int(i32),
    /// A 64-bit integer.
    Long(i64),
    /// A 32-bit floating-point number.
    Float(f32),
    /// A 64-bit floating-point number.
    Double(f64),
    /// Text. Graal writes all that has no other form this way, such as stamps.
    String(Arc<str>),
    /// A constant of an enum.
    Enum(EnumValue),
    /// A class.
    Class(Arc<Class>),
    /// A method.
    Method(Arc<Method>),
    /// A field.
    Field(Arc<Field>),
    /// A method's signature.
    Signature(Arc<Signature>),
    /// A kind of node.
    NodeClass(Arc<NodeClass>),
    /// A node, which may belong to another graph.
    Node(NodeId, Arc<NodeClass>),
    /// An inlining stack.
    Position(Arc<SourcePosition>),
    /// An array of integers.
    Ints(Arc<[i32]>),
    /// An array of floating-point numbers.
    Doubles(Arc<[f64]>),
    /// An array of objects. BGV stores a number, truth value, array or graph in it as its text.
    List(Arc<[Value]>),
    /// A whole graph, such as the IR of a callee in a call tree.
    Graph(Arc<Graph>),
}

impl Value {
    /// The text of a string, or the name of an enum constant.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            Self::Enum(constant) => Some(constant.name()),
            _ => None,
        }
    }

    /// A truth value.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// An integer of either width.
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value.into()),
            Self::Long(value) => Some(value),
            _ => None,
        }
    }

    /// Any number, rounded if need be.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Float(value) => Some(value.into()),
            Self::Double(value) => Some(value),
            _ => self.as_i64().map(|value| value as f64),
        }
    }

    /// An inlining stack.
    pub fn as_position(&self) -> Option<&Arc<SourcePosition>> {
        if let Self::Position(position) = self { Some(position) } else { None }
    }

    /// A subgraph.
    pub fn as_graph(&self) -> Option<&Arc<Graph>> {
        if let Self::Graph(graph) = self { Some(graph) } else { None }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Int(left), Self::Int(right)) => left == right,
            (Self::Long(left), Self::Long(right)) => left == right,
            (Self::Float(left), Self::Float(right)) => left.to_bits() == right.to_bits(),
            (Self::Double(left), Self::Double(right)) => left.to_bits() == right.to_bits(),
            (Self::String(left), Self::String(right)) => left == right,
            (Self::Enum(left), Self::Enum(right)) => left == right,
            (Self::Class(left), Self::Class(right)) => left == right,
            (Self::Method(left), Self::Method(right)) => left == right,
            (Self::Field(left), Self::Field(right)) => left == right,
            (Self::Signature(left), Self::Signature(right)) => left == right,
            (Self::NodeClass(left), Self::NodeClass(right)) => left == right,
            (Self::Node(left_id, left), Self::Node(right_id, right)) => {
                left_id == right_id && left == right
            }
            (Self::Position(left), Self::Position(right)) => left == right,
            (Self::Ints(left), Self::Ints(right)) => left == right,
            (Self::Doubles(left), Self::Doubles(right)) => {
                let bits = |number: &f64| number.to_bits();
                left.iter().map(bits).eq(right.iter().map(bits))
            }
            (Self::List(left), Self::List(right)) => left == right,
            (Self::Graph(left), Self::Graph(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        // Names tell things apart well enough, and spare hashing their bulk.
        match self {
            Self::Null => {}
            Self::Bool(value) => value.hash(state),
            Self::Int(value) | Self::Node(value, _) => value.hash(state),
            Self::Long(value) => value.hash(state),
            Self::Float(value) => value.to_bits().hash(state),
            Self::Double(value) => value.to_bits().hash(state),
            Self::String(text) => text.hash(state),
            Self::Enum(constant) => (&constant.class.name, constant.ordinal).hash(state),
            Self::Class(class) => class.name.hash(state),
            Self::Method(method) => (&method.class.name, &method.name).hash(state),
            Self::Field(field) => (&field.class.name, &field.name).hash(state),
            Self::Signature(signature) => signature.hash(state),
            Self::NodeClass(class) => class.name().hash(state),
            Self::Position(position) => position.hash(state),
            Self::Ints(values) => values.hash(state),
            Self::Doubles(values) => values.iter().for_each(|value| value.to_bits().hash(state)),
            Self::List(values) => values.hash(state),
            Self::Graph(graph) => graph.nodes().len().hash(state),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident,)*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from! {
    bool => Bool,
    i32 => Int,
    i64 => Long,
    f32 => Float,
    f64 => Double,
    &str => String,
    String => String,
    Arc<str> => String,
    EnumValue => Enum,
    Arc<Class> => Class,
    Arc<Method> => Method,
    Arc<Field> => Field,
    Arc<Signature> => Signature,
    Arc<NodeClass> => NodeClass,
    Arc<SourcePosition> => Position,
    Vec<i32> => Ints,
    Vec<f64> => Doubles,
    Vec<Value> => List,
    Graph => Graph,
    Arc<Graph> => Graph,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(source: Option<T>) -> Self {
        source.map_or(Self::Null, Into::into)
    }
}
