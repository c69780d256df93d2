//! Decides what a picture shows: a [`View`] turns a graph into a [`Scene`] of boxes and edges.
//!
//! The steps, in order, are the style's simplifications, hiding, folding, listing blocks, and
//! extracting. Every box carries the id of a real node, so whatever is drawn can be selected.

mod allocations;
mod draft;
mod extract;
mod finish;
mod fold;
mod folding;
mod instructions;
mod listing;
mod names;
mod passes;
mod saved;
mod scene;
mod stages;
mod switch;
mod view;

pub use self::saved::SavedView;
pub use self::scene::{Chip, Counts, Row, Scene, SceneEdge, SceneNode, Tie};
pub use fold::Fold;
pub use switch::{Style, Switch, UnknownName};
pub use view::View;

pub use crate::numbers::times;

/// A way to follow edges from a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To its inputs and predecessors.
    Inputs,
    /// To its users and successors.
    Users,
}
