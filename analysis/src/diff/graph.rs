//! The difference between two graphs, node by node.

use std::fmt;
use std::sync::Arc;

use seaglass_formats::{Graph, Node, NodeId};

use super::change::{Change, Relation, changes};
use super::matching;
use crate::Analysis;

/// What became of a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Status {
    /// It is in both graphs, and differs at most in its schedule.
    Same,
    /// It is in both, with other properties or inputs.
    Changed,
    /// Only the new graph has it.
    Added,
    /// Only the old graph has it.
    Removed,
}

impl Status {
    /// Its name in lower case, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

/// How many nodes differ. `Display` gives `+12 -40 ~3`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Nodes that only the new graph has.
    pub added: usize,
    /// Nodes that only the old graph has.
    pub removed: usize,
    /// Nodes whose properties or inputs differ.
    pub changed: usize,
}

impl Counts {
    /// Whether nothing differs.
    pub fn is_zero(self) -> bool {
        self == Self::default()
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("+{} -{} ~{}", self.added, self.removed, self.changed))
    }
}

/// Two graphs, with their nodes paired.
#[derive(Debug, Clone)]
pub struct GraphDiff {
    pub(super) old: Arc<Graph>,
    pub(super) new: Arc<Graph>,
    /// For each old node, by index, the index of its partner.
    partners: Vec<Option<usize>>,
    /// The status of each new node, by index, and its partner.
    pub(super) statuses: Vec<(Status, Option<usize>)>,
    pub(super) has_same_ids: bool,
}

impl GraphDiff {
    /// Compares two phases of one compilation, in which a node keeps its id.
    pub fn by_id(old: &Analysis, new: &Analysis) -> Self {
        let partners = old.graph().nodes().iter().map(|node| new.graph().index_of(node.id()));
        Self::new(old, new, partners.collect(), true)
    }

    /// Compares graphs of different compilations, pairing nodes by what they are, where they came
    /// from and how they are connected.
    pub fn by_content(old: &Analysis, new: &Analysis) -> Self {
        Self::new(old, new, matching::partners(old, new), false)
    }

    fn new(
        old: &Analysis,
        new: &Analysis,
        partners: Vec<Option<usize>>,
        has_same_ids: bool,
    ) -> Self {
        let old = Arc::clone(old.graph());
        let new = Arc::clone(new.graph());
        let statuses = vec![(Status::Added, None); new.nodes().len()];
        let mut diff = Self { old, new, partners, statuses, has_same_ids };
        for old in 0..diff.partners.len() {
            let Some(new) = diff.partners[old] else { continue };
            let is_same = diff.changes_between(old, new).is_empty();
            diff.statuses[new] = (if is_same { Status::Same } else { Status::Changed }, Some(old));
        }
        diff
    }

    /// How many nodes differ.
    pub fn counts(&self) -> Counts {
        Counts {
            added: self.new_nodes(Status::Added).count(),
            removed: self.removed().count(),
            changed: self.new_nodes(Status::Changed).count(),
        }
    }

    /// The nodes of the new graph that have a status.
    pub fn new_nodes(&self, status: Status) -> impl Iterator<Item = &Node> {
        let nodes = self.new.nodes().iter().zip(&self.statuses);
        nodes.filter(move |(_, (own, _))| *own == status).map(|(node, _)| node)
    }

    /// The nodes of the old graph that the new one lacks.
    pub fn removed(&self) -> impl Iterator<Item = &Node> {
        let nodes = self.old.nodes().iter().zip(&self.partners);
        nodes.filter(|(_, partner)| partner.is_none()).map(|(node, _)| node)
    }

    /// The id in the new graph of a node of the old one.
    pub fn new_id(&self, old: NodeId) -> Option<NodeId> {
        Some(self.new.nodes()[self.partners[self.old.index_of(old)?]?].id())
    }

    /// How a node of the new graph differs from its partner.
    pub fn changes_of(&self, new: NodeId) -> Vec<Change> {
        let pair = self.new.index_of(new).and_then(|new| Some((self.statuses[new].1?, new)));
        pair.map(|(old, new)| self.changes_between(old, new)).unwrap_or_default()
    }

    fn changes_between(&self, old: usize, new: usize) -> Vec<Change> {
        let new_id = |id| self.new_id(id);
        let relation =
            if self.has_same_ids { Relation::SameIds } else { Relation::Renumbered(&new_id) };
        changes(&self.old.nodes()[old], &self.new.nodes()[new], relation)
    }
}
