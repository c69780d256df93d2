//! The geometry of a graph as a view shows it.

mod build;
pub(crate) mod content;
mod curved;
mod find;
mod index;
mod overview;
mod transition;

use rustc_hash::FxHashMap;
use seaglass_analysis::flow::{Flow, Kind, Lists};
use seaglass_analysis::simplify::{Counts, Fold, View};
use seaglass_formats::{Graph, NodeId, Progress};

use self::build::Plan;
use self::content::{Content, LINE_HEIGHT};
pub use self::curved::TooLargeToCurve;
pub use self::find::{Hit, Step};
use self::index::Index;
use self::overview::Overview;
pub use self::transition::Transition;
use crate::geometry::{Point, Rect};

/// A graph, laid out. The same graph and view always give the same picture.
#[derive(Clone, Debug)]
pub struct Picture {
    nodes: Vec<NodeBox>,
    edges: Vec<Edge>,
    pub(crate) stubs: Vec<Stub>,
    /// Outer loops come first.
    pub(crate) regions: Vec<Region>,
    pub(crate) node_index: Index,
    pub(crate) edge_index: Index,
    pub(crate) stub_index: Index,
    pub(crate) overview: Overview,
    boxes: FxHashMap<NodeId, usize>,
    /// For each node that a block lists, its place in that list.
    rows: FxHashMap<NodeId, usize>,
    edges_by_box: Lists,
    counts: Counts,
    bounds: Rect,
}

/// A node, a block, or a folded loop or call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeBox {
    /// The node that selecting it selects.
    pub id: NodeId,
    /// Where it is.
    pub rect: Rect,
    /// What it does.
    pub kind: Kind,
    /// Whether it only shows as the neighbour of an extract.
    pub faint: bool,
    /// The loop or call that it stands for.
    pub fold: Option<Fold>,
    /// Whether it is off the control flow.
    pub(crate) floats: bool,
    pub(crate) content: Content,
}

impl NodeBox {
    /// The name on it.
    pub fn title(&self) -> &str {
        &self.content.title
    }

    /// Where the content's positions count from. Ports may have made the box wider than its text.
    pub(crate) fn content_origin(&self) -> Point {
        let spare = if self.content.rows.is_empty() {
            self.rect.width() - self.content.width as f32
        } else {
            0.0
        };
        self.rect.min + Point::new((spare / 2.0).floor(), 0.0)
    }

    pub(crate) fn row_rect(&self, row: usize) -> Rect {
        let y = self.rect.min.y + (self.content.rows_top() + row as i32 * LINE_HEIGHT) as f32;
        Rect::new(self.rect.min.x, y, self.rect.width(), LINE_HEIGHT as f32)
    }

    fn rows(&self) -> impl Iterator<Item = (NodeId, Rect)> {
        self.content.rows.iter().enumerate().map(|(place, row)| (row.id, self.row_rect(place)))
    }

    /// Those that stand for a node.
    fn chips(&self) -> impl Iterator<Item = (NodeId, Rect)> {
        let chips = self.content.chips.iter();
        chips.filter_map(|chip| Some((chip.id?, chip.rect.moved(self.content_origin()))))
    }
}

/// How an edge is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EdgeClass {
    /// A guard, an anchor, a phi's merge or other structure.
    Dependence,
    /// To or from a frame state.
    State,
    /// The last write to the memory that is used.
    Memory,
    /// An operand.
    Value,
    /// The test of a branch or guard.
    Condition,
    /// From a parent to its child in an AST or call tree.
    Child,
    /// Control, on the way to a deoptimisation or after an exception.
    Aside,
    /// Control that is seldom taken.
    Cold,
    /// Control, back to the start of a loop.
    Back,
    /// Control.
    Control,
}

impl EdgeClass {
    /// Its name in a legend and in the geometry JSON, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            EdgeClass::Dependence => "dependence",
            EdgeClass::State => "state",
            EdgeClass::Memory => "memory",
            EdgeClass::Value => "value",
            EdgeClass::Condition => "condition",
            EdgeClass::Child => "child",
            EdgeClass::Aside => "side exit",
            EdgeClass::Cold => "cold path",
            EdgeClass::Back => "back edge",
            EdgeClass::Control => "control",
        }
    }

    /// Whether it joins a node to a successor.
    pub fn is_control(self) -> bool {
        self >= EdgeClass::Child
    }
}

/// An edge, pointing the way that control or data flows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edge {
    /// Where its source is in [`Picture::nodes`].
    pub from: usize,
    /// Where its target is in [`Picture::nodes`].
    pub to: usize,
    /// How it is drawn.
    pub kind: EdgeClass,
    /// The port that holds it in the dump.
    pub name: String,
    /// One line from source to target or, if it is cut, a stub at each.
    pub paths: Vec<Vec<Point>>,
    /// What is written beside it, or in its stub.
    pub(crate) label: String,
    pub(crate) label_at: Option<Point>,
}

/// The tag at the loose end of one or more cut edges.
#[derive(Clone, Debug)]
pub(crate) struct Stub {
    pub rect: Rect,
    pub text: String,
    pub node: usize,
    pub edges: Vec<usize>,
}

/// The ground that a loop stands on.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub rect: Rect,
    pub header: NodeId,
    pub depth: usize,
}

impl Picture {
    /// Lays a graph out. `flow` must be that graph's.
    pub fn new(graph: &Graph, flow: &Flow, view: &View) -> Picture {
        let picture = Picture::cancellable(graph, flow, view, &Progress::default());
        picture.unwrap_or_else(|| unreachable!("nobody else has the progress to cancel"))
    }

    /// As [`new`](Self::new), but gives up soon after `progress` is cancelled.
    pub fn cancellable(
        graph: &Graph,
        flow: &Flow,
        view: &View,
        progress: &Progress,
    ) -> Option<Picture> {
        let plan = Plan::new(graph, flow, view);
        let arrangement = plan.arrange(progress)?;
        Some(plan.into_picture(arrangement))
    }

    /// The boxes, in the order of their nodes in the dump.
    pub fn nodes(&self) -> &[NodeBox] {
        &self.nodes
    }

    /// The edges.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The places in [`edges`](Self::edges) of those that start or end at a box.
    fn edges_of(&self, node: usize) -> &[usize] {
        &self.edges_by_box[node]
    }

    /// Each loop's first node and the area that the loop takes up, outer loops first.
    pub fn loops(&self) -> impl Iterator<Item = (NodeId, Rect)> {
        self.regions.iter().map(|region| (region.header, region.rect))
    }

    /// The rectangle round everything.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How many of the graph's nodes show.
    pub fn counts(&self) -> Counts {
        self.counts
    }
}
