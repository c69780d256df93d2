//! The nodes that differ between two graphs.

use seaglass_analysis::diff::{Change, GraphDiff, Status};
use seaglass_analysis::glossary;
use seaglass_formats::NodeId;

pub(super) struct NodeChange {
    pub(super) status: Status,
    pub(super) id: NodeId,
    pub(super) name: String,
    pub(super) plain_name: String,
    pub(super) changes: Vec<String>,
}

pub(super) fn node_changes(diff: &GraphDiff) -> Vec<NodeChange> {
    let removed = diff.removed().map(|node| (Status::Removed, node));
    let others = [Status::Added, Status::Changed]
        .into_iter()
        .flat_map(|status| diff.new_nodes(status).map(move |node| (status, node)));
    (removed.chain(others))
        .map(|(status, node)| {
            let changes =
                if status == Status::Changed { diff.changes_of(node.id()) } else { Vec::new() };
            let changes = changes.iter().map(Change::to_string).collect();
            let (name, plain_name) = (node.name().into(), glossary::name_of(node).into());
            NodeChange { status, id: node.id(), name, plain_name, changes }
        })
        .collect()
}
