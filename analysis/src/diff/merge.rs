//! Joins the two graphs of a diff into one that can be drawn.
//!
//! A node that survives no longer names its removed neighbours. It gets those edges back here, so
//! that removed code shows as a side branch at the place where it used to be.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{EdgeKind, Graph, Node, NodeClass, NodeId};

use super::{GraphDiff, Status};

impl GraphDiff {
    /// One graph to draw: the new one, and the removed nodes joined to it, with each node's status.
    /// Across compilations, removed nodes get ids above all of the new graph's.
    pub fn merged(&self) -> (Graph, FxHashMap<NodeId, Status>) {
        let removed_id = self.removed_ids();
        let merged_id = |id| self.new_id(id).or_else(|| removed_id(id)).unwrap_or(Node::NONE);

        let kept = self.new.nodes().iter().zip(&self.statuses).map(|(node, &(status, partner))| {
            let old = partner.map(|old| &self.old.nodes()[old]);
            (old.map_or_else(|| node.clone(), |old| with_lost_edges(node, old, removed_id)), status)
        });
        let removed =
            self.removed().map(|node| (copied(node, node.class(), merged_id), Status::Removed));
        let (nodes, statuses): (Vec<Node>, Vec<Status>) = kept.chain(removed).unzip();
        let statuses = nodes.iter().map(Node::id).zip(statuses).collect();
        let title = format!("{} -> {}", self.old.title().text(), self.new.title().text());
        (Graph::new(&*title, nodes).with_properties(self.new.properties().clone()), statuses)
    }

    /// Gives the id that a node of the old graph has in the merged one, if it was removed.
    pub(super) fn removed_ids(&self) -> impl Fn(NodeId) -> Option<NodeId> + Copy {
        let highest = self.new.nodes().iter().map(Node::id).max().unwrap_or(0);
        let offset = if self.has_same_ids { 0 } else { highest.saturating_add(1) };
        move |id| {
            let is_removed = self.old.node(id).is_some() && self.new_id(id).is_none();
            is_removed.then(|| id.saturating_add(offset))
        }
    }
}

/// The lost edges of a list, such as a merge's `ends`, go at its end. The others need a new port.
fn with_lost_edges(new: &Node, old: &Node, removed_id: impl Fn(NodeId) -> Option<NodeId>) -> Node {
    let mut node = new.clone();
    for (port, ids) in old.ports() {
        let lost: Vec<NodeId> = ids.iter().copied().filter_map(&removed_id).collect();
        if lost.is_empty() {
            continue;
        }
        let is_list = |node: &Node, name: &str| {
            node.ports().find(|(own, _)| own.name() == name).map(|(own, _)| own.is_list())
        };
        let mut name = port.name().to_owned();
        if is_list(&node, &name) != Some(true) {
            name = format!("old {name}");
            if is_list(&node, &name).is_some() {
                continue;
            }
            let class = match (NodeClass::clone(node.class()), port.kind()) {
                (class, EdgeKind::Successor) => class.with_successor_list(&*name),
                (class, kind) => class.with_input_list(&*name, kind),
            };
            node = copied(&node, &class.shared(), |id| id);
        }
        let ids = [node.ids_at(&name), &lost].concat();
        node = node.with_edges(&name, ids);
    }
    node
}

/// The node with other ids, as one of a class that has all its ports.
fn copied(node: &Node, class: &Arc<NodeClass>, new_id: impl Fn(NodeId) -> NodeId) -> Node {
    let copy = Node::new(new_id(node.id()), class)
        .with_properties(node.properties().clone())
        .with_predecessor(node.has_predecessor());
    // Only the first of two ports with one name can be set.
    let mut seen = FxHashSet::default();
    (node.ports().filter(|(port, _)| seen.insert(port.name()))).fold(copy, |copy, (port, ids)| {
        copy.with_edges(port.name(), ids.iter().map(|&id| new_id(id)))
    })
}
