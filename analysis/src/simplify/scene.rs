//! The boxes and edges that are left to draw.

use std::fmt;

use rustc_hash::FxHashMap;
use seaglass_formats::{EdgeKind, NodeId};

use super::Fold;
use crate::flow::Kind;

/// A graph as a [`View`](super::View) shows it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The boxes, in the order of their nodes in the dump.
    pub nodes: Vec<SceneNode>,
    /// The edges between them.
    pub edges: Vec<SceneEdge>,
    /// The box that each node shows in, even if only as a part. For a chip, the first such box.
    pub boxes: FxHashMap<NodeId, usize>,
    /// How much of the graph shows.
    pub counts: Counts,
}

/// A box.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneNode {
    /// The node that selecting it selects.
    pub id: NodeId,
    /// What it does.
    pub kind: Kind,
    /// Its name.
    pub title: String,
    /// Inputs that are folded into it, and remarks.
    pub chips: Vec<Chip>,
    /// The nodes that it lists, if it is a block.
    pub rows: Vec<Row>,
    /// Whether it only shows as the neighbour of an extract.
    pub faint: bool,
    /// The loop or call that it stands for.
    pub fold: Option<Fold>,
    /// How it is tied to control flow.
    pub tie: Tie,
    /// The block that it runs in.
    pub block: Option<usize>,
}

/// How a box is tied to control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// Control passes through it. The number orders such boxes as [`position`](crate::flow::Flow::position) does.
    Control(usize),
    /// It belongs to this box, as a phi to its merge.
    Pinned(usize),
    /// It floats.
    Floating,
}

/// A few words inside a box.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chip {
    /// The folded input, or `None` for a remark.
    pub id: Option<NodeId>,
    /// Which operand it is.
    pub name: String,
    /// The input's name, or the remark.
    pub text: String,
}

impl Chip {
    pub(super) fn remark(text: String) -> Chip {
        Chip { id: None, name: String::new(), text }
    }
}

/// A node in the listing of a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// Its id.
    pub id: NodeId,
    /// What it does.
    pub kind: Kind,
    /// Its name.
    pub title: String,
    /// The ids of its inputs, or the names of those that are folded.
    pub operands: Vec<String>,
}

/// An edge between two of [`Scene::nodes`], pointing the way that control or data flows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneEdge {
    /// The predecessor or input.
    pub from: usize,
    /// The successor or user.
    pub to: usize,
    /// [`EdgeKind::Successor`] for all control flow, however the dump stores it.
    pub kind: EdgeKind,
    /// The port that holds it in the dump.
    pub name: String,
    /// What to write beside it. It is empty where that would add nothing.
    pub label: String,
}

/// How many of a graph's nodes show. `Display` says so in words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All nodes of the graph: the sum of the other three.
    pub total: usize,
    /// Those with a box or a row of their own.
    pub shown: usize,
    /// Those that are part of another's box.
    pub folded: usize,
    /// The rest.
    pub hidden: usize,
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} of {} nodes shown", self.shown, self.total)?;
        for (count, state) in [(self.folded, "folded"), (self.hidden, "hidden")] {
            if count > 0 {
                write!(formatter, ", {count} {state}")?;
            }
        }
        Ok(())
    }
}
