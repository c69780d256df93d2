//! What a call goes to, and which row of the call tree it is left from.

use seaglass_analysis::Analysis;
use seaglass_analysis::findings::{Finding, Report};
use seaglass_analysis::stack::WHOLE_FUNCTION_CAVEAT;
use seaglass_formats::{EdgeKind, Graph, Node, NodeClass, NodeId};

use crate::constructed::{Ir, java_frame, write_compilation};
use crate::support::{compilations_in, fixture};

const BOUNDARY: &str = "OptimizedCallTarget.callBoundary";

/// The calls of a graph, by id, in a compilation whose root left these callees as calls.
fn calls(ir: &Ir, callees: &[&str]) -> Vec<Finding> {
    let class =
        NodeClass::new("CallNode", "{p#directCallTarget}").with_successor_list("children").shared();
    let row = |id, name: &str, state: &str| {
        Node::new(id, &class).with_property("directCallTarget", name).with_property("state", state)
    };
    let root = row(0, "f", "Inlined").with_edges("children", 1..=callees.len() as NodeId);
    let left = (1..).zip(callees).map(|(id, name)| row(id, name, "Cutoff"));
    let tree = Graph::new("After Inline", [root].into_iter().chain(left).collect());
    let folder = tempfile::tempdir().unwrap();
    let path = write_compilation(folder.path(), "f", Some(&tree), &[ir.graph("Before lowering")]);
    let compilation = &compilations_in(&path)[0];
    let mut found = Report::load(compilation, compilation.landing()).unwrap().findings().to_vec();
    found.sort_by_key(|finding| finding.node);
    found
}

fn names(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.what.as_str()).collect()
}

/// A call by address, as a native image makes one from within this method.
fn call_by_address(ir: &mut Ir, within: &str) {
    let state = ir.value("FrameState", &[]);
    ir.set(state, "code", within);
    ir.set(state, "bci", 35);
    let target = ir.value("IndirectCallTargetNode", &[]);
    let call = ir.value("InvokeNode", &[("callTarget", &[target]), ("stateAfter", &[state])]);
    ir.set(call, "targetMethod", "[unknown]");
}

#[test]
fn a_native_image_s_call_by_address_is_a_guest_call() {
    let compilation = &compilations_in(&fixture("guest-call"))[0];
    let report = Report::load(compilation, compilation.landing()).unwrap();
    let call = &report.findings()[0];
    assert_eq!((&*call.what, &*call.decision().unwrap().row.state), ("Cart#each", "Cutoff"));
}

#[test]
fn a_native_image_without_positions_has_indirect_calls_on_no_line_and_says_why() {
    let compilation = &compilations_in(&fixture("native"))[0];
    let report = Report::load(compilation, compilation.landing()).unwrap();
    let call = report.findings().iter().find(|finding| finding.node == 511).unwrap();
    assert_eq!(call.explanation(), "a guest call whose callee is not known when compiling");
    assert!(report.findings().iter().all(|finding| finding.place().is_none()));
    let analysis = compilation.landing().load().unwrap();
    let advice = analysis.producer().advice(analysis.lack_of_positions().unwrap());
    assert!(advice.contains("-H:+IncludeNodeSourcePositions"), "{advice}");
}

#[test]
fn both_ways_into_one_callee_lead_to_its_row_and_other_addresses_to_none() {
    let mut ir = Ir::starting_at(0);
    for _ in 0..2 {
        call_by_address(&mut ir, "SubstrateOptimizedCallTargetInstalledCode.doInvoke");
        ir.call(BOUNDARY, &[]);
    }
    call_by_address(&mut ir, "Stubs.call");
    let found = calls(&ir, &["one", "two"]);
    assert_eq!(names(&found), ["one", "one", "two", "two", "[unknown]"]);
    assert!(found[4].explanation().contains("an address"));
}

#[test]
fn a_call_that_could_be_of_either_row_is_given_neither() {
    let mut ir = Ir::starting_at(0);
    for _ in 0..3 {
        ir.at(1, "Loop").call(BOUNDARY, &[]);
    }
    assert_eq!(names(&calls(&ir, &["one", "two"])), [BOUNDARY; 3]);
    assert_eq!(names(&calls(&ir, &["one", "one"])), ["one"; 3]);
}

#[test]
fn only_the_engine_s_own_methods_enter_a_guest_function() {
    let mut ir = Ir::starting_at(0);
    ir.call("Dispatcher.doInvoke", &[]);
    ir.call("OptimizedCallTarget.lastTierCompile", &[]);
    let found = calls(&ir, &["one"]);
    assert!(found[0].decision().is_none());
    assert!(found[1].explanation().contains("next tier"));
}

#[test]
fn a_peeled_copy_of_our_own_runtime_s_call_leads_to_the_same_row() {
    let compilation = &compilations_in(&fixture("release/not-inlined.bgv.gz"))[0];
    let report = Report::load(compilation, compilation.landing()).unwrap();
    let copy = report.findings().iter().find(|finding| finding.node == 71).unwrap();
    assert_eq!((&*copy.what, copy.decision().unwrap().is_inferred), ("wrap", true));
}

#[test]
fn a_macro_node_counts_as_what_it_becomes_and_a_cached_box_as_nothing() {
    let classes = [
        ("hotspot.replacements.ObjectCloneNode", "a! int[]"),
        ("replacements.nodes.MethodHandleWithExceptionNode", "i32"),
        ("vector.replacements.vectorapi.nodes.VectorAPILoadNode", "a T"),
        ("nodes.extended.BytecodeExceptionNode", "a T"),
        ("nodes.extended.BoxNode$AllocatingBoxNode", "a!# java.lang.Byte"),
        ("nodes.extended.BoxNode$PureBoxNode", "a!# java.lang.Boolean"),
    ];
    let nodes = (0..).zip(classes).map(|(id, (class, stamp))| {
        let class = NodeClass::new(format!("jdk.graal.compiler.{class}"), "");
        let class = class.with_input_list("arguments", EdgeKind::Value).with_successor("next");
        let node = Node::new(id, &class.shared()).with_property("stamp", stamp);
        let node = node.with_property("targetMethod", format!("Method.m{id}"));
        if stamp.ends_with("Byte") { node.with_property("boxingKind", "Byte") } else { node }
    });
    let report = Report::new(&Analysis::new(Graph::new("", nodes.collect())), None);
    let found: Vec<_> = report.findings().iter().map(|it| (it.kind.name(), &*it.what)).collect();
    assert_eq!(found, [("allocation", "int[]"), ("call", "Method.m1"), ("call", "Method.m2")]);
    assert!(!report.findings().iter().any(|it| it.explanation().contains("TruffleBoundary")));
}

#[test]
fn a_call_under_a_bytecode_interpreter_has_its_index_and_a_caveat() {
    let compilation = &compilations_in(&fixture("cold-loop"))[0];
    let report = Report::load(compilation, compilation.landing()).unwrap();
    let call = report.findings().iter().find(|finding| finding.node == 8097).unwrap();
    assert_eq!(call.place_text(), "orders.py:31, bytecode 18 (inferred)");
    assert!(report.notes().contains(&WHOLE_FUNCTION_CAVEAT));
}

#[test]
fn a_java_finding_is_placed_on_the_program_s_line_and_not_the_jdk_s() {
    let own = java_frame("shop.Work", 8, &[], None);
    let position = java_frame("jdk.internal.misc.Unsafe", 1403, &[], Some(own));
    let call = Node::new(0, &NodeClass::new("InvokeNode", "").shared());
    let graph = Graph::new("", vec![call.with_property(Node::POSITION_KEY, position)]);
    assert_eq!(Report::new(&Analysis::new(graph), None).findings()[0].place_text(), "Work.java:8");
}
