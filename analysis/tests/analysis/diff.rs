//! Differences between two graphs.

use std::collections::HashSet;

use seaglass_analysis::Analysis;
use seaglass_analysis::diff::{GraphDiff, Status};
use seaglass_formats::NodeId;

use crate::support::{compilations_in, sample};

#[test]
fn the_merged_graph_has_every_node_once_and_no_loose_edge() {
    let tiers = compilations_in(&sample("graalvm-runs/first"));
    let [old, new] = [0, 1].map(|tier| tiers[tier].landing().load().unwrap());
    let diff = GraphDiff::by_content(&old, &new);
    let (merged, statuses) = diff.merged();
    let ids: HashSet<NodeId> = merged.nodes().iter().map(|node| node.id()).collect();
    let count = |wanted| statuses.values().filter(|&&status| status == wanted).count();
    assert!(count(Status::Removed) > 0 && count(Status::Same) > 0);
    assert_eq!(ids.len(), new.graph().nodes().len() + count(Status::Removed));
    assert_eq!(ids.len(), old.graph().nodes().len() + count(Status::Added));
    assert!(merged.edges().all(|edge| ids.contains(&edge.from) && ids.contains(&edge.to)));
}

#[test]
fn removed_code_stays_where_it_was_in_the_merged_graph() {
    let compilation = &compilations_in(&sample("graalvm"))[0];
    let [old, new] = [0, 1].map(|phase| compilation.phases()[phase].load().unwrap());
    let merged = Analysis::new(GraphDiff::by_id(&old, &new).merged().0);
    let entries = merged.flow().blocks().iter().filter(|block| block.predecessors.is_empty());
    assert_eq!(entries.count(), 1);
    assert_eq!(merged.flow().loops().len(), new.flow().loops().len());
}
