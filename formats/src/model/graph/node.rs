//! A node and the edges that it holds.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Graph, NodeId, Properties, Value};
use crate::{EdgeKind, NodeClass, Port, SourcePosition};

/// The ids at each port in turn, those of a list after their count. A negative id is no edge.
pub(crate) type Links = SmallVec<[i32; 6]>;

/// An edge, in the direction in which it is drawn: from an input to its user, or from a node to
/// its successor. Either end may be missing from the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge<'a> {
    /// The input, or the predecessor.
    pub from: NodeId,
    /// The user, or the successor.
    pub to: NodeId,
    /// The port that holds it: `to`'s for an input, `from`'s for a successor.
    pub port: &'a Port,
    /// Its place in a list port, counting empty places. It is 0 at other ports.
    pub index: usize,
}

impl<'a> Edge<'a> {
    /// What it means.
    pub fn kind(&self) -> EdgeKind {
        self.port.kind()
    }

    /// The port's name, with the index if it is a list: `values[2]`.
    pub fn label(&self) -> Cow<'a, str> {
        if self.port.is_list() {
            format!("{}[{}]", self.port.name(), self.index).into()
        } else {
            self.port.name().into()
        }
    }
}

/// A node of a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub(crate) id: NodeId,
    pub(crate) class: Arc<NodeClass>,
    pub(crate) has_predecessor: bool,
    pub(crate) properties: Properties,
    pub(crate) links: Links,
}

impl Node {
    /// The id that leaves a port, or a place in a list, empty.
    pub const NONE: NodeId = -1;

    /// The key of the property that holds a node's inlining stack.
    pub const POSITION_KEY: &'static str = "nodeSourcePosition";

    /// A node with no properties and no edges.
    pub fn new(id: NodeId, class: &Arc<NodeClass>) -> Self {
        let links = class.ports.iter().map(|port| if port.is_list { 0 } else { Self::NONE });
        Self {
            id,
            class: Arc::clone(class),
            has_predecessor: false,
            properties: Properties::new(),
            links: links.collect(),
        }
    }

    /// Sets a property.
    #[must_use]
    pub fn with_property(mut self, key: impl Into<Arc<str>>, value: impl Into<Value>) -> Self {
        self.properties.insert(key, value);
        self
    }

    /// Replaces all properties.
    #[must_use]
    pub fn with_properties(self, properties: Properties) -> Self {
        Self { properties, ..self }
    }

    /// Says whether the node is another's successor.
    #[must_use]
    pub fn with_predecessor(self, has_predecessor: bool) -> Self {
        Self { has_predecessor, ..self }
    }

    /// Connects an input or successor port to the given nodes.
    ///
    /// # Panics
    /// If the class has no such port, or if several ids are given for a port that is not a list.
    #[must_use]
    #[track_caller]
    pub fn with_edges(mut self, port: &str, ids: impl IntoIterator<Item = NodeId>) -> Self {
        let found = self.port_ranges().find(|(known, _)| known.name() == port);
        let Some((is_list, range)) = found.map(|(port, range)| (port.is_list, range)) else {
            panic!("{} has no port named {port}", self.class.name());
        };
        let ids: Links = ids.into_iter().collect();
        if is_list {
            self.links[range.start - 1] = ids.len() as i32;
            self.links.drain(range.clone());
            self.links.insert_from_slice(range.start, &ids);
        } else {
            assert!(ids.len() <= 1, "the port {port} of {} is not a list", self.class.name());
            self.links[range.start] = ids.first().copied().unwrap_or(Self::NONE);
        }
        self
    }

    /// Its id.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Its kind.
    pub fn class(&self) -> &Arc<NodeClass> {
        &self.class
    }

    /// Whether the dump says that it is another node's successor.
    pub fn has_predecessor(&self) -> bool {
        self.has_predecessor
    }

    /// Its properties as the dump has them, without the `id`, `name` and `class` that IGV adds.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// The value of one property.
    pub fn property(&self, key: &str) -> Option<&Value> {
        self.properties.get(key)
    }

    /// Its inlining stack, if the dump has it in structured form.
    pub fn position(&self) -> Option<&Arc<SourcePosition>> {
        self.property(Self::POSITION_KEY)?.as_position()
    }

    /// The graphs that its properties hold, with their keys.
    pub fn subgraphs(&self) -> impl Iterator<Item = (&str, &Arc<Graph>)> {
        self.properties.iter().filter_map(|(key, value)| Some((key, value.as_graph()?)))
    }

    /// Each input port and then each successor port, with its ids. A negative id is no edge.
    pub fn ports(&self) -> impl Iterator<Item = (&Port, &[NodeId])> + Clone {
        self.port_ranges().map(|(port, range)| (port, &self.links[range]))
    }

    /// The ids at the named port, with a negative one in each empty place. A port that the class
    /// lacks has none.
    pub fn ids_at(&self, port: &str) -> &[NodeId] {
        self.ports().find(|(known, _)| known.name() == port).map_or(&[], |(_, ids)| ids)
    }

    /// The first node at the named input or successor port.
    pub fn linked(&self, port: &str) -> Option<NodeId> {
        self.ids_at(port).iter().copied().find(|&id| id >= 0)
    }

    /// The edges from its inputs.
    pub fn inputs(&self) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.edges_at(self.ports().take(self.class.input_count))
    }

    /// The edges to its successors.
    pub fn successors(&self) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.edges_at(self.ports().skip(self.class.input_count))
    }

    /// The edges that it holds: those from its inputs, then those to its successors.
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.edges_at(self.ports())
    }

    fn edges_at<'a>(
        &'a self,
        ports: impl Iterator<Item = (&'a Port, &'a [NodeId])> + Clone,
    ) -> impl Iterator<Item = Edge<'a>> + Clone {
        ports.flat_map(move |(port, ids)| {
            let present = ids.iter().enumerate().filter(|&(_, &other)| other >= 0);
            present.map(move |(index, &other)| self.edge(port, index, other))
        })
    }

    pub(super) fn edge<'a>(&self, port: &'a Port, index: usize, other: NodeId) -> Edge<'a> {
        match port.kind() {
            EdgeKind::Successor => Edge { from: self.id, to: other, port, index },
            _ => Edge { from: other, to: self.id, port, index },
        }
    }

    fn port_ranges(&self) -> impl Iterator<Item = (&Port, Range<usize>)> + Clone {
        self.class.ports.iter().scan(0, |next, port| {
            let start = *next + usize::from(port.is_list);
            *next = start + if port.is_list { self.links[*next] as usize } else { 1 };
            Some((port, start..*next))
        })
    }
}
