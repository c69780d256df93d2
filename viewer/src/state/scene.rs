//! A subject with its picture and its colours: all that the canvas and the panes draw from.

use std::borrow::Cow;

use egui::Color32;
use seaglass_analysis::diff::Status;
use seaglass_analysis::glossary;
use seaglass_analysis::simplify::Fold;
use seaglass_formats::NodeId;
use seaglass_layout::Picture;
use seaglass_layout::paint::Fills;

use super::{Selection, Subject};
use crate::jobs::Shared;

#[derive(Clone, PartialEq)]
pub(crate) struct Scene {
    pub(crate) subject: Shared<Subject>,
    pub(crate) picture: Shared<Picture>,
    pub(crate) fills: Shared<Fills>,
}

impl Scene {
    pub(crate) fn fill_of(&self, id: NodeId) -> Color32 {
        crate::theme::colour(self.fills.of(id))
    }

    pub(crate) fn name_of(&self, id: NodeId) -> Cow<'_, str> {
        self.subject.graph().node(id).map_or("(not in this graph)".into(), glossary::name_of)
    }

    /// Where the picture starts: the first node of the graph that it shows.
    pub(crate) fn first_node(&self) -> Option<NodeId> {
        let mut ids = self.subject.graph().nodes().iter().map(|node| node.id());
        ids.find(|id| self.picture.locate(*id).is_some())
    }

    /// The two nodes that an edge of the picture joins.
    pub(crate) fn ends_of(&self, edge: usize) -> Option<[NodeId; 2]> {
        let edge = self.picture.edges().get(edge)?;
        Some([edge.from, edge.to].map(|end| self.picture.nodes()[end].id))
    }

    /// The fold that stands in for a node.
    pub(crate) fn fold_at(&self, id: NodeId) -> Option<&Fold> {
        self.picture.nodes().get(self.picture.box_of(id)?)?.fold.as_ref()
    }

    pub(crate) fn loops_around(&self, id: NodeId) -> impl Iterator<Item = Fold> {
        Fold::loops_around(self.subject.graph(), self.subject.analysis.flow(), id)
    }

    pub(crate) fn instruction_around(&self, id: NodeId) -> Option<Fold> {
        Fold::instruction_around(&self.subject.analysis, id)
    }

    pub(crate) fn calls_around(&self, id: NodeId) -> impl Iterator<Item = Fold> {
        Fold::calls_around(self.subject.graph(), id)
    }

    /// Selects what a diff has found added, removed or changed.
    pub(crate) fn select_changes(&self) -> Selection {
        let statuses = self.subject.comparison.as_ref().map(|comparison| &comparison.statuses);
        let differs = |id: &NodeId| {
            statuses
                .and_then(|statuses| statuses.get(id))
                .is_some_and(|status| *status != Status::Same)
        };
        let ids = self.subject.graph().nodes().iter().map(|node| node.id());
        self.select(ids.filter(differs)).with_origin("in the diff".to_owned())
    }

    /// Selects the nodes, those with a box of their own first and the hidden ones last, so that the
    /// focus is on one that is easy to see.
    pub(crate) fn select(&self, nodes: impl IntoIterator<Item = NodeId>) -> Selection {
        let picture = &self.picture;
        let mut nodes = Vec::from_iter(nodes);
        nodes.sort_by_cached_key(|&id| {
            let has_box = picture.box_of(id).is_some_and(|index| picture.nodes()[index].id == id);
            (!has_box, picture.locate(id).is_none())
        });
        Selection::many(nodes)
    }
}
