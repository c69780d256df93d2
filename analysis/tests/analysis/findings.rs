//! What the optimiser left.

use seaglass_analysis::Analysis;
use seaglass_analysis::diff::GraphDiff;
use seaglass_analysis::findings::{CallTree, Report};
use seaglass_formats::{Dump, EdgeKind, Graph, Node, NodeClass};

use crate::constructed::{Ir, write_compilation};
use crate::support::{compilations_in, real_dump};

#[test]
fn a_recursive_call_leads_to_its_row_and_depth_and_back() {
    let mut ir = Ir::starting_at(0);
    let call = ir.at(7, "CallNode").call("OptimizedCallTarget.callBoundary", &[]);
    let class =
        NodeClass::new("CallNode", "{p#directCallTarget}").with_successor_list("children").shared();
    let row = |depth: i32, state: &str| {
        (Node::new(depth, &class).with_edges("children", [depth + 1]))
            .with_property("directCallTarget", "fib")
            .with_property("state", state)
            .with_property("Recursion Depth", depth)
    };
    let states = ["Inlined", "Inlined", "Expanded", "Cutoff"];
    let tree = Graph::new(
        "After Inline",
        (0..).zip(states).map(|(depth, state)| row(depth, state)).collect(),
    );
    let folder = tempfile::tempdir().unwrap();
    let path =
        write_compilation(folder.path(), "fib", Some(&tree), &[ir.graph("After TruffleTier")]);

    let compilation = &compilations_in(&path)[0];
    let report = Report::load(compilation, compilation.landing()).unwrap();
    let row = &report.findings()[0].decision().unwrap().row;
    assert_eq!((row.state.as_str(), row.recursion_depth), ("Expanded", Some(2)));
    assert_eq!(report.calls_of(row.id).map(|found| found.node).collect::<Vec<_>>(), [call]);
    assert_eq!(CallTree::load(compilation).unwrap().unwrap().inlined().count(), 1);
}

#[test]
fn the_compiler_s_new_package_name_changes_no_answer() {
    let old = Dump::open(real_dump()).unwrap().graph(3).unwrap();
    let renamed = old.nodes().iter().map(|node| {
        let name = node.class().name().replace("org.graalvm.compiler", "jdk.graal.compiler");
        let class =
            node.ports().fold(NodeClass::new(name, node.class().template()), |class, (port, _)| {
                match port.kind() {
                    EdgeKind::Successor => class.with_successor_list(port.name()),
                    kind => class.with_input_list(port.name(), kind),
                }
            });
        let copy = Node::new(node.id(), &class.shared()).with_properties(node.properties().clone());
        node.ports().fold(copy, |copy, (port, ids)| copy.with_edges(port.name(), ids.to_vec()))
    });
    let new = Graph::new("renamed", renamed.collect())
        .with_blocks(old.blocks().to_vec())
        .with_properties(old.properties().clone());
    assert!(new.nodes()[0].class().name().starts_with("jdk.graal"));
    let [old, new] = [old, new].map(Analysis::new);
    let answers = |analysis| {
        let report = Report::new(analysis, None);
        let findings = report.findings().iter();
        findings
            .map(|found| (found.node, found.loop_depth, found.explanation()))
            .collect::<Vec<_>>()
    };
    assert_eq!(answers(&old), answers(&new));
    assert!(GraphDiff::by_content(&old, &new).counts().is_zero());
}
