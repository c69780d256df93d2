//! What did this guest line become, and what made the compilation big?

use seaglass_formats::{Graph, Location, Node, NodeClass};

use super::constructed::{PROGRAM, java_frame, write_compilation};
use super::{columns, rows};
use crate::common::{Outcome, address, command, fixture, real_dump, sample, seaglass};

#[test]
fn a_real_stack_interleaves_guest_lines_and_interpreter_frames() {
    let node = address(&real_dump(), "before lowering:1623");
    let frames = rows(&[&"stack", &node]);
    assert_eq!(
        columns(&frames[..2], &["language", "file", "line", "expression"]),
        ["sl file:///srv/sieve/sieve.sl 42 self.count", "Java DynamicObject.java 242 null"]
    );
    assert_eq!(frames[0]["text"], "    if (self.count == 0) {");
    assert_eq!(columns(&frames[1..2], &["path", "text"]), ["null null"]);
    assert_eq!(
        columns(&rows(&[&"stack", &node, &"--language", &"SL"]), &["line"]),
        ["42", "40", "39"]
    );
}

#[test]
fn a_terminal_shows_the_expression_within_its_line() {
    let node = address(&real_dump(), "before lowering:1623");
    let shown = Outcome::of(command().env("CLICOLOR_FORCE", "1").args(["stack", &node])).exits(0);
    let marked = "if (\u{1b}[1m\u{1b}[4mself.count\u{1b}[0m == 0) {\n";
    assert!(shown.stdout.contains(marked), "{shown:?}");
}

#[test]
fn a_node_is_needed_and_one_with_no_position_says_so() {
    seaglass(&[&"stack", &address(&real_dump(), "3")]).fails_with("FILE:GRAPH:NODE");
    let outcome = seaglass(&[&"stack", &address(&real_dump(), "3:0")]).exits(0);
    assert!(outcome.stderr.contains("no source position"), "{outcome:?}");
}

#[test]
fn a_flame_needs_no_graph_where_there_is_one_compilation() {
    let named = rows(&[&"flame", &address(&real_dump(), "before lowering")]);
    assert_eq!(rows(&[&"flame", &real_dump()]), named);
    seaglass(&[&"flame", &sample("graalvm-runs/first")]).fails_with("has 2 compilations");
}

#[test]
fn a_flame_leaves_out_its_small_bars() {
    let printed = rows(&[&"flame", &address(&real_dump(), "3"), &"--least", &"30"]);
    assert_eq!(
        columns(&printed, &["label", "nodes"]),
        ["all nodes 700", "sieve.sl:39 373", "sieve.sl:40 365", "sieve.sl:47 222"]
    );
}

#[test]
fn a_call_is_on_its_own_line_and_not_on_its_callee_s_first() {
    let node = address(&fixture("call-line/relay.bgv.gz"), "1:782");
    let frames = rows(&[&"stack", &node, &"--language", &"sl"]);
    assert_eq!(columns(&frames[..1], &["line", "expression"]), ["4 down(n - 1)"]);
}

/// As in GraalVM 25's JavaScript, where nothing in the method's signature tells of a call.
#[test]
fn the_method_that_makes_a_call_is_not_on_the_callee_s_line_either() {
    let [callee, call] = [1, 9].map(|line| Location::new("toy", PROGRAM, line));
    let guests = [callee.clone(), callee, call];
    let invoke = java_frame("toy.InvokeNode", 1, &guests[2..], None);
    let cache = java_frame("toy.CacheNode", 2, &guests[1..], Some(invoke));
    let position = java_frame("OptimizedDirectCallNode", 3, &guests, Some(cache));
    let class = NodeClass::new("InvokeNode", "").shared();
    let graph =
        Graph::new("A", vec![Node::new(0, &class).with_property(Node::POSITION_KEY, position)]);
    let folder = tempfile::tempdir().unwrap();
    let dump = write_compilation(folder.path(), "f", None, &[graph]);
    let frames = rows(&[&"stack", &address(&dump, "0:0")]);
    assert_eq!(columns(&frames, &["language", "line"]), ["toy 9", "Java 3", "Java 2", "Java 1"]);
}
