//! What a dump holds, apart from how it is stored. Everything here is `Send + Sync`, and what a
//! dump shares through its pool is shared here through an `Arc`.

mod graph;
mod group;
mod java;
mod node;
mod node_class;
mod position;
mod properties;
pub(crate) mod text;
mod value;

pub use graph::{Block, Graph, Title};
pub use group::Group;
pub use java::{Class, EnumValue, Field, Method, Signature};
pub(crate) use node::Links;
pub use node::{Edge, Node, NodeId};
pub use node_class::{EdgeKind, NodeClass, Port};
pub use position::{Location, SourcePosition};
pub(crate) use properties::Keys;
pub use properties::Properties;
pub use text::Length;
pub use value::Value;
