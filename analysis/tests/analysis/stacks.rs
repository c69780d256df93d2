//! Inlining stacks, and the line index and flame graph that are made of them.

use std::collections::BTreeSet;

use seaglass_analysis::Analysis;
use seaglass_analysis::query::Query;
use seaglass_analysis::source::Sources;
use seaglass_analysis::stack::{Flame, FlameLevels, Frame, LineIndex, Stack, StackRow};
use seaglass_formats::{Dump, Graph, Location, Node, NodeClass, Value};

use crate::constructed::{PROGRAM, java_frame};
use crate::support::real_dump;

fn real_graph() -> Analysis {
    Analysis::new(Dump::open(real_dump()).unwrap().graph(3).unwrap())
}

fn node_from(position: impl Into<Value>) -> Node {
    Node::new(1, &NodeClass::new("SomeNode", "").shared())
        .with_property(Node::POSITION_KEY, position)
}

fn labels(stack: &Stack) -> Vec<String> {
    stack.rows().iter().map(|row| format!("{} x{}", row.frame, row.repeats)).collect()
}

#[test]
fn recursion_on_one_line_is_kept_and_an_interpreter_s_repeats_are_counted() {
    let span = |start, end| Location { start, end, ..Location::new("toy", PROGRAM, 1) };
    let (body, call) = (span(0, 30), span(20, 26));
    let mut position = None;
    let mut guests = Vec::new();
    for (class, entered) in [("Body", &body), ("Call", &call), ("Body", &body), ("Body", &body)] {
        guests.insert(0, entered.clone());
        position = Some(java_frame(class, 5, &guests, position));
    }
    assert_eq!(
        labels(&Stack::of(&node_from(position))),
        [
            "main.toy:1 x1",
            "Body.execute:5 x2",
            "main.toy:1 x1",
            "Call.execute:5 x1",
            "Body.execute:5 x1"
        ]
    );
}

#[test]
fn a_program_given_as_a_string_keeps_its_lines_and_a_builtin_does_not_take_them() {
    let mut position = None;
    let mut guests = Vec::new();
    for (source, line) in [("app.js", 11), ("app.js", 13), ("%3Cbuiltin%3E", 1)] {
        guests.insert(0, Location::new("js", format!("truffle:5eed/{source}"), line));
        position = Some(java_frame("Node", 5, &guests, position));
    }
    let analysis = Analysis::new(Graph::new("", vec![node_from(position)]));
    assert_eq!(analysis.stacks().guest_frame(0).unwrap().to_string(), "app.js:13");
}

#[test]
fn a_position_in_plain_text_is_read_too() {
    let java = "at a.b.Fib.fib(Fib.java:12) [bci: 3]\nat a.b.Fib.main(Fib.java:4) [bci: 0]";
    assert_eq!(labels(&Stack::of(&node_from(java))), ["Fib.fib:12 x1", "Fib.main:4 x1"]);
    let ast = "at a.Target.root(Object[]) [bci: -1] source=file:///srv/fib.js 4:3";
    let stack = Stack::of(&node_from(ast));
    assert_eq!((labels(&stack), stack.languages()), (vec!["fib.js:4 x1".to_owned()], vec!["js"]));
}

#[test]
fn a_stack_ten_thousand_deep_needs_no_recursion() {
    let depth = 10_000;
    let position = (1..=depth).fold(None, |caller, line| {
        Some(java_frame("Deep", line, &[Location::new("toy", PROGRAM, line)], caller))
    });
    let node = node_from(position);
    assert_eq!(Stack::of(&node).rows().len(), 2 * depth as usize);
    let flame = Flame::new(&Analysis::new(Graph::new("", vec![node])), FlameLevels::Guest);
    assert_eq!(flame.bars().last().unwrap().depth, depth as usize);
}

#[test]
fn a_line_and_an_expression_lead_back_to_their_nodes() {
    let analysis = real_graph();
    let frame = Stack::of(analysis.graph().node(1623).unwrap()).rows()[0].frame.clone();
    let file = Sources::default()
        .find_for(&real_dump(), &frame, analysis.stacks().distinct_frames())
        .unwrap();
    let index = LineIndex::new(&analysis, frame.source());
    assert_eq!(index.misfit(&file), None);

    // Line 41 calls naturalNext, whose line 4 was inlined.
    let (call, callee) = (index.line(41).unwrap(), index.line(4).unwrap());
    assert!(call.own.contains(&414) && !callee.own.is_empty());
    assert!(callee.own.iter().all(|id| call.inlined.ids().contains(id) && !call.own.contains(id)));

    let text = file.text().as_str();
    let at = |part: &str| {
        index.expression_at(&file, text.find("self.count == 0").unwrap() + part.len()).unwrap()
    };
    let ((read, reading), (comparison, comparing)) = (at("self.c"), at("self.count ="));
    assert_eq!((&text[read], &text[comparison]), ("self.count", "self.count == 0"));
    assert!(reading.own.contains(&1623) && comparing.inlined.ids().contains(&1623));
}

#[test]
fn the_index_of_any_file_has_each_line_s_nodes_once() {
    let analysis = real_graph();
    let stacks: Vec<_> = analysis.graph().nodes().iter().map(Stack::of).collect();
    let frames = analysis.stacks().distinct_frames();
    for source in frames.iter().map(Frame::source).collect::<BTreeSet<_>>() {
        for (line, nodes) in LineIndex::new(&analysis, source).lines() {
            let is_here =
                |row: &StackRow| row.frame.line() == Some(line) && row.frame.source() == source;
            let all = analysis.graph().nodes().iter().zip(&stacks);
            let expected = all.filter(|(_, stack)| stack.rows().iter().any(is_here));
            let mut found: Vec<_> = nodes.all().collect();
            found.sort_unstable();
            assert_eq!(
                found,
                expected.map(|(node, _)| node.id()).collect::<Vec<_>>(),
                "{source}:{line}"
            );
            assert_eq!(nodes.own.len() + nodes.inlined.len(), found.len());
        }
    }
}

#[test]
fn a_flame_bar_holds_the_nodes_from_its_line() {
    let analysis = real_graph();
    for &levels in FlameLevels::ALL {
        let flame = Flame::new(&analysis, levels);
        assert_eq!(flame.bars().iter().map(|bar| bar.own).sum::<usize>(), 700);
    }
    let flame = Flame::new(&analysis, FlameLevels::Guest);
    let bar = flame.bars().iter().find(|bar| bar.label == "sieve.sl:42").unwrap();
    let mut nodes = flame.nodes_of(bar).to_vec();
    nodes.sort_unstable();
    let query = Query::parse("line:42-46 not is:allocation").unwrap();
    nodes.retain(|id| {
        analysis.graph().node(*id).unwrap().class().short_name() != "BoxNode$AllocatingBox"
    });
    assert_eq!(nodes, query.matches(&analysis));
}
