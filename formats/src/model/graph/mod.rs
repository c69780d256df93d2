//! A graph: its title, nodes and blocks, with look-up tables that are built when first needed.
//! Its nodes have properties, and the value of one may be a graph again.

mod node;
mod properties;
mod value;

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub(crate) use self::node::Links;
pub use self::node::{Edge, Node};
pub(crate) use self::properties::Keys;
pub use self::properties::Properties;
pub use self::value::Value;
use super::EdgeKind;

/// A node's number. Ids are sparse, and a node keeps its id from phase to phase.
pub type NodeId = i32;

/// What a graph is called, before formatting. `Display` gives IGV's text, such as
/// `3: After phase Canonicalizer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Title {
    /// The number shown in front, or -1 for none. It is neither unique nor a position in the file.
    pub id: i32,
    /// The text itself if there are no arguments, and otherwise a Java format string.
    pub format: String,
    /// The arguments of the format.
    pub arguments: Vec<Value>,
}

impl Title {
    /// A numbered title with no arguments.
    pub fn new(id: i32, text: impl Into<String>) -> Self {
        Self { id, format: text.into(), arguments: Vec::new() }
    }
}

impl From<&str> for Title {
    /// A title with no number.
    fn from(text: &str) -> Self {
        Self::new(-1, text)
    }
}

/// A basic block. Before the last schedule, Graal's blocks are stale: they list nodes that are
/// gone and leave out new ones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Its number.
    pub id: i32,
    /// Its nodes, in order.
    pub nodes: Vec<NodeId>,
    /// The ids of the blocks that control can go on to.
    pub successors: Vec<i32>,
}

/// An edge as its far end finds it: by the node that holds it.
#[derive(Clone, Copy)]
struct Mention {
    mentioned: NodeId,
    holder: u32,
    port: u32,
    index: u32,
}

/// One graph of a dump: an AST, a call tree, or the IR after some phase.
#[derive(Clone)]
pub struct Graph {
    title: Title,
    properties: Properties,
    nodes: Vec<Node>,
    blocks: Vec<Block>,
    node_indices: OnceLock<FxHashMap<NodeId, u32>>,
    block_indices: OnceLock<FxHashMap<NodeId, u32>>,
    /// Sorted by the node that is mentioned.
    mentions: OnceLock<Vec<Mention>>,
}

impl Graph {
    /// A graph with no properties and no blocks.
    pub fn new(title: impl Into<Title>, nodes: Vec<Node>) -> Self {
        Self {
            title: title.into(),
            properties: Properties::new(),
            nodes,
            blocks: Vec::new(),
            node_indices: OnceLock::new(),
            block_indices: OnceLock::new(),
            mentions: OnceLock::new(),
        }
    }

    /// Replaces its properties.
    #[must_use]
    pub fn with_properties(self, properties: Properties) -> Self {
        Self { properties, ..self }
    }

    /// Replaces its blocks.
    #[must_use]
    pub fn with_blocks(self, blocks: Vec<Block>) -> Self {
        Self { blocks, block_indices: OnceLock::new(), ..self }
    }

    /// Its title. A subgraph that was read from a node's property has `<node id>: <key>`.
    pub fn title(&self) -> &Title {
        &self.title
    }

    /// Its own properties.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// Its nodes, in the order of the file.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Its blocks. A graph that was never scheduled has none.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.index_of(id).map(|index| &self.nodes[index])
    }

    /// Where the node with this id is in [`nodes`](Self::nodes). Of two with one id, the first.
    pub fn index_of(&self, id: NodeId) -> Option<usize> {
        let indices = self.node_indices.get_or_init(|| {
            let indexed = self.nodes.iter().enumerate().rev();
            indexed.map(|(index, node)| (node.id, index as u32)).collect()
        });
        indices.get(&id).map(|&index| index as usize)
    }

    /// The first block that lists the node.
    pub fn block_of(&self, id: NodeId) -> Option<&Block> {
        let indices = self.block_indices.get_or_init(|| {
            let indexed = self.blocks.iter().enumerate().rev();
            indexed
                .flat_map(|(index, block)| block.nodes.iter().map(move |&id| (id, index as u32)))
                .collect()
        });
        indices.get(&id).map(|&index| &self.blocks[index as usize])
    }

    /// Every edge, node by node, those to missing nodes included.
    pub fn edges(&self) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.nodes.iter().flat_map(Node::edges)
    }

    /// The edges from a node to those that have it as an input.
    pub fn users(&self, id: NodeId) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.edges_mentioning(id).filter(|edge| edge.kind() != EdgeKind::Successor)
    }

    /// The edges to a node from those that have it as a successor.
    pub fn predecessors(&self, id: NodeId) -> impl Iterator<Item = Edge<'_>> + Clone {
        self.edges_mentioning(id).filter(|edge| edge.kind() == EdgeKind::Successor)
    }

    fn edges_mentioning(&self, id: NodeId) -> impl Iterator<Item = Edge<'_>> + Clone {
        let mentions = self.mentions.get_or_init(|| self.collect_mentions());
        let first = mentions.partition_point(|mention| mention.mentioned < id);
        mentions[first..].iter().take_while(move |mention| mention.mentioned == id).map(
            move |mention| {
                let holder = &self.nodes[mention.holder as usize];
                holder.edge(&holder.class.ports[mention.port as usize], mention.index as usize, id)
            },
        )
    }

    fn collect_mentions(&self) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for (holder, node) in (0..).zip(&self.nodes) {
            for (port, (_, ids)) in (0..).zip(node.ports()) {
                for (index, &mentioned) in (0..).zip(ids).filter(|&(_, &id)| id >= 0) {
                    mentions.push(Mention { mentioned, holder, port, index });
                }
            }
        }
        mentions.sort_by_key(|mention| mention.mentioned);
        mentions
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.title == other.title
            && self.properties == other.properties
            && self.nodes == other.nodes
            && self.blocks == other.blocks
    }
}

impl Eq for Graph {}

impl fmt::Debug for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Graph")
            .field("title", &self.title)
            .field("properties", &self.properties)
            .field("nodes", &self.nodes)
            .field("blocks", &self.blocks)
            .finish()
    }
}
