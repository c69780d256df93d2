//! Two graphs laid over each other, so that their difference can be drawn.

use rustc_hash::FxHashMap;
use seaglass_formats::NodeId;

use crate::Analysis;
use crate::diff::{GraphDiff, Status};

/// A graph, with the nodes that an older one had and it has not.
#[derive(Debug)]
#[non_exhaustive]
pub struct Overlay {
    /// The nodes of both.
    pub merged: Analysis,
    /// How the two differ.
    pub diff: GraphDiff,
    /// What became of each node of `merged`.
    pub statuses: FxHashMap<NodeId, Status>,
}

impl Overlay {
    /// Nodes are paired by id where the graphs share their ids, and else by what they are.
    pub fn new(old: &Analysis, new: &Analysis, shares_ids: bool) -> Self {
        let diff =
            if shares_ids { GraphDiff::by_id(old, new) } else { GraphDiff::by_content(old, new) };
        let (merged, statuses) = diff.merged();
        Self { merged: new.with_graph(merged), diff, statuses }
    }
}
