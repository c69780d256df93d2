//! Reads, indexes and writes BGV, the graph dump format of the Graal compiler.

mod model;
mod text;

pub use model::{
    Block, Class, Edge, EdgeKind, EnumValue, Field, Graph, Group, Location, Method, Node,
    NodeClass, NodeId, Port, Properties, Signature, SourcePosition, Title, Value,
};
pub use text::Length;
