//! What a dump holds, apart from how it is stored. Everything here is `Send + Sync`, and what a
//! dump shares through its pool is shared here through an `Arc`.

mod graph;
mod group;
mod java;
mod node_class;
mod position;
pub(crate) mod text;

pub use graph::{Block, Edge, Graph, Node, NodeId, Properties, Title, Value};
pub(crate) use graph::{Keys, Links};
pub use group::Group;
pub use java::{Class, EnumValue, Field, Method, Signature};
pub use node_class::{EdgeKind, NodeClass, Port};
pub use position::{Location, SourcePosition};
pub use text::Length;
