//! One `graph` element as it is written: changes to the graph before it, or to an empty one.

use rustc_hash::FxHashMap;

use super::markup::{Element, Markup, lacks};
use crate::bgv::{Parsed, malformed};
use crate::{NodeId, Properties, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// Enough to count the nodes, edges and blocks.
    Counts,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Link {
    pub(super) to: NodeId,
    pub(super) to_index: i64,
    pub(super) from: NodeId,
    from_index: i64,
}

enum Edit {
    Node(NodeId, Option<Properties>),
    RemoveNode(NodeId),
    Edge(Link),
    RemoveEdge(Link),
}

#[derive(Default)]
pub(super) struct WrittenBlock {
    pub(super) name: String,
    pub(super) nodes: Vec<NodeId>,
    pub(super) successors: Vec<String>,
}

#[derive(Default)]
pub(super) struct Written {
    pub(super) properties: Properties,
    pub(super) blocks: Vec<WrittenBlock>,
    edits: Vec<Edit>,
}

/// The nodes and edges that some edits leave.
#[derive(Clone, Default)]
pub(super) struct Contents {
    /// Each with its turn in the file.
    pub(super) nodes: FxHashMap<NodeId, (usize, Option<Properties>)>,
    /// Each with its number of copies.
    pub(super) links: FxHashMap<Link, usize>,
    pub(super) edge_count: usize,
    turns: usize,
}

impl Written {
    /// Reads the `graph` that was just entered.
    pub(super) fn read(markup: &mut Markup<'_>, detail: Detail) -> Parsed<Self> {
        let mut graph = Self::default();
        while let Some(child) = markup.child()? {
            match child {
                Element::Properties => graph.properties = markup.properties(&graph.properties)?,
                Element::Nodes => graph.read_nodes(markup, detail)?,
                Element::Edges => graph.read_edges(markup)?,
                Element::ControlFlow => markup.each(Element::Block, |markup| {
                    graph.blocks.push(block(markup, detail)?);
                    Ok(())
                })?,
                _ => markup.skip()?,
            }
        }
        Ok(graph)
    }

    fn read_nodes(&mut self, markup: &mut Markup<'_>, detail: Detail) -> Parsed<()> {
        while let Some(child) = markup.child()? {
            if !matches!(child, Element::Node | Element::RemoveNode) {
                markup.skip()?;
                continue;
            }
            let (id, mut properties) = (id_of(&markup.required("id")?), None);
            match detail {
                Detail::Counts => markup.skip()?,
                Detail::All => markup.each(Element::Properties, |markup| {
                    properties = Some(markup.properties(&properties.take().unwrap_or_default())?);
                    Ok(())
                })?,
            }
            let is_there = child == Element::Node;
            self.add(if is_there { Edit::Node(id, properties) } else { Edit::RemoveNode(id) })?;
        }
        Ok(())
    }

    fn read_edges(&mut self, markup: &mut Markup<'_>) -> Parsed<()> {
        while let Some(child) = markup.child()? {
            match child {
                Element::Edge => self.add(Edit::Edge(link(markup)?))?,
                Element::RemoveEdge => self.add(Edit::RemoveEdge(link(markup)?))?,
                _ => {}
            }
            markup.skip()?;
        }
        Ok(())
    }

    fn add(&mut self, edit: Edit) -> Parsed<()> {
        if self.edits.len() == limits::NODES {
            return malformed(format!("a graph has over {} nodes and edges", limits::NODES));
        }
        self.edits.push(edit);
        Ok(())
    }
}

impl Contents {
    pub(super) fn apply(&mut self, written: &mut Written) {
        for edit in written.edits.drain(..) {
            match edit {
                Edit::Node(id, properties) => {
                    self.turns += 1;
                    self.nodes.entry(id).or_insert((self.turns, None)).1 = properties;
                }
                Edit::RemoveNode(id) => _ = self.nodes.remove(&id),
                Edit::Edge(link) => {
                    *self.links.entry(link).or_default() += 1;
                    self.edge_count += 1;
                }
                Edit::RemoveEdge(link) => {
                    if let Some(copies) = self.links.get_mut(&link).filter(|it| **it > 0) {
                        *copies -= 1;
                        self.edge_count -= 1;
                    }
                }
            }
        }
    }
}

/// An id that is no number, such as JRuby's `null`, gets a large one that is the same in every graph.
fn id_of(text: &str) -> NodeId {
    const LARGE: NodeId = 1 << 30;
    let number = text.parse().ok().filter(|&id| id >= 0);
    number.unwrap_or_else(|| LARGE | (crc32fast::hash(text.as_bytes()) >> 2) as NodeId)
}

fn link(markup: &Markup<'_>) -> Parsed<Link> {
    let [from, to, from_index, to_index, index] =
        markup.attributes(["from", "to", "fromIndex", "toIndex", "index"]);
    let (Some(from), Some(to)) = (from.as_deref(), to.as_deref()) else {
        return lacks(if from.is_none() { "from" } else { "to" });
    };
    let number = |text: Option<&str>| match text.map_or(Ok(0), str::parse) {
        Ok(number) => Ok(number),
        Err(_) => malformed("an edge's index is no number"),
    };
    let (from_index, to_index) =
        (number(from_index.as_deref())?, number(to_index.or(index).as_deref())?);
    Ok(Link { from: id_of(from), to: id_of(to), from_index, to_index })
}

fn block(markup: &mut Markup<'_>, detail: Detail) -> Parsed<WrittenBlock> {
    let mut block =
        WrittenBlock { name: markup.required("name")?.into(), ..WrittenBlock::default() };
    while let Some(child) = markup.child()? {
        match (child, detail) {
            (Element::Successors, Detail::All) => markup.each(Element::Successor, |markup| {
                block.successors.push(markup.required("name")?.into());
                markup.skip()
            })?,
            (Element::Nodes, Detail::All) => markup.each(Element::Node, |markup| {
                block.nodes.push(id_of(&markup.required("id")?));
                markup.skip()
            })?,
            _ => markup.skip()?,
        }
    }
    Ok(block)
}
