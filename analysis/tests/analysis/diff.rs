//! Differences between two graphs.

use std::collections::HashSet;

use seaglass_analysis::Analysis;
use seaglass_analysis::diff::{GraphDiff, RunDiff, Status};
use seaglass_formats::{EdgeKind, Graph, Node, NodeClass, NodeId, Progress};

use crate::constructed::write_compilation;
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

/// A loop with even odds of going on, as Graal guesses for a bytecode interpreter. Its body then
/// seems to run once, like the code in front of it.
fn with_call(is_in_loop: bool) -> Graph {
    let node = |id, name: &str, inputs: &[(&str, NodeId)], successors: &[(&str, NodeId)]| {
        let class = NodeClass::new(format!("jdk.graal.compiler.nodes.{name}Node"), "");
        let class = (inputs.iter())
            .fold(class, |class, (port, _)| class.with_input_list(*port, EdgeKind::Association));
        let class = successors.iter().fold(class, |class, (port, _)| class.with_successor(*port));
        let edges = inputs.iter().chain(successors);
        edges.fold(Node::new(id, &class.shared()), |node, &(port, to)| node.with_edges(port, [to]))
    };
    let [before, inside] = if is_in_loop { ["Begin", "Invoke"] } else { ["Invoke", "Begin"] };
    let nodes = [
        node(0, "Start", &[], &[("next", 1)]),
        node(1, before, &[], &[("next", 2)]),
        node(2, "End", &[], &[]),
        node(3, "LoopBegin", &[("ends", 2)], &[("next", 4)]),
        node(4, "If", &[], &[("trueSuccessor", 5), ("falseSuccessor", 7)]),
        node(5, inside, &[], &[("next", 6)]),
        node(6, "LoopEnd", &[("loopBegin", 3)], &[]),
        node(7, "LoopExit", &[("loopBegin", 3)], &[("next", 8)]),
        node(8, "Return", &[], &[]),
    ];
    Graph::new("Before lowering", nodes.map(|it| it.with_property("relativeFrequency", 1.0)).into())
}

#[test]
fn a_call_that_moved_into_a_loop_is_a_change_though_its_frequency_is_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = [("old", false), ("new", true)].map(|(run, is_in_loop)| {
        let graph = with_call(is_in_loop);
        compilations_in(&write_compilation(&folder.path().join(run), "f", None, &[graph]))
    });
    let diff = RunDiff::new(&old, &new, &Progress::default()).unwrap();
    let calls = diff.changes().iter().filter(|change| change.kind.name() == "call");
    let calls: Vec<_> =
        calls.map(|it| (it.growth(), it.is_in_loop, it.frequency.round())).collect();
    assert_eq!(calls, [(1, true, 1.0), (-1, false, 1.0)]);
}
