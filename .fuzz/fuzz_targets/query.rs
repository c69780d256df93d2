//! Any text is refused at a place inside it, or is a query that finds nodes of a graph. Each way
//! of running it finds the same ones, and its negation finds the others.

#![no_main]

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::query::{Query, Search};
use seaglass_formats::{
    Class, Dump, EdgeKind, Graph, Group, Location, Method, Node, NodeClass, NodeId, Progress,
    SourcePosition, Writer,
};

static COMPILATION: LazyLock<Compilation> = LazyLock::new(|| {
    let write = || {
        let mut writer = Writer::new(Vec::new())?;
        writer.begin_group(&Group::new("TruffleIR.Tier2.f()"))?;
        writer.write_graph(&Graph::new("Before lowering", loop_nodes()))?;
        writer.finish()
    };
    let dump = Dump::from_bytes("fuzz", write().expect("memory takes any bytes"));
    Compilation::find_all(&[Arc::new(dump.expect("it is BGV"))]).remove(0)
});

static GRAPH: LazyLock<Analysis> =
    LazyLock::new(|| COMPILATION.landing().load().expect("it was just written"));

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Query::parse(text) {
        Ok(query) => check(text, &query),
        Err(error) => assert!(text.get(error.span()).is_some() && !error.message().is_empty()),
    }
});

fn check(text: &str, query: &Query) {
    let found = query.matches(&GRAPH);
    let mut ranked: Vec<NodeId> = query.search(&GRAPH).iter().map(|hit| hit.id).collect();
    ranked.sort_unstable();
    assert_eq!(ranked, found);

    let search = Search::new(query, [&*COMPILATION]);
    if query.chooses_graphs() {
        search.run(&Progress::default(), |hits| {
            assert!(hits.is_ok_and(|found| !found.hits.is_empty()));
            ControlFlow::Continue(())
        });
    } else {
        assert!(search.graph_count() == 1 || found.is_empty(), "a graph with hits was ruled out");
    }

    // A bracket or an escape could pair with those that are added, and a key may have spaces only
    // in a query that is nothing else.
    let stands_alone =
        text.contains(['(', '\\']) || text.contains(' ') && text.contains(['=', '<', '>']);
    if !stands_alone && let Ok(negation) = Query::parse(&format!("not ( {text} )")) {
        let others = GRAPH.graph().nodes().iter().map(Node::id).filter(|id| !found.contains(id));
        assert_eq!(negation.matches(&GRAPH), others.collect::<Vec<_>>());
    }
}

/// An endless loop that boxes a phi, with a property of each kind that a query treats apart.
fn loop_nodes() -> Vec<Node> {
    let class = |name, template| NodeClass::new(format!("a.nodes.{name}Node"), template);
    let node = |id, class: NodeClass| Node::new(id, &class.shared());
    let guest = Location { start: 2, end: 9, ..Location::new("sl", "file:///é/a.sl", 3) };
    let locations = [Location::new("Java", "Add.java", 7), guest];
    let position = SourcePosition::new(Method::new(Class::new("a.Add"), "run"), 0, locations, None);
    let head = class("LoopBegin", "").with_input_list("ends", EdgeKind::Association);
    let phi = class("ValuePhi", "Phi({i#values})").with_input("merge", EdgeKind::Association);
    vec![
        node(0, class("Start", "").with_successor("next")).with_edges("next", [1]),
        node(1, class("End", "")).with_property(Node::POSITION_KEY, "at a.B.c(B.java:1)"),
        node(2, head.with_successor("next")).with_edges("ends", [1]).with_edges("next", [3]),
        node(
            3,
            class("Box", "Box#{p#k}").with_input("value", EdgeKind::Value).with_successor("next"),
        )
        .with_edges("value", [5])
        .with_edges("next", [4])
        .with_property("k", "İß\n🦀")
        .with_property(Node::POSITION_KEY, position),
        node(4, class("LoopEnd", "").with_input("loopBegin", EdgeKind::Association))
            .with_edges("loopBegin", [2])
            .with_property("a b", f64::NAN),
        node(5, phi.with_input_list("values", EdgeKind::Value))
            .with_edges("merge", [2])
            .with_edges("values", [6, 5, 99]),
        node(6, class("Constant", "C({p#v})"))
            .with_property("v", "1")
            .with_property("n", vec![1, 2]),
    ]
}
