//! Styles, switches, extracts and folds.

use seaglass_analysis::flow::Flow;
use seaglass_analysis::simplify::{Fold, Scene, Style, Switch, View};
use seaglass_formats::{Class, Graph, Location, Method, Node, NodeId, Properties, SourcePosition};

use crate::graphs::{LOOP_NEST, graph, graph_in};

fn scene(graph: &Graph, view: &View) -> Scene {
    Scene::new(graph, &Flow::new(graph), view)
}

fn ids(scene: &Scene) -> Vec<NodeId> {
    scene.nodes.iter().map(|node| node.id).collect()
}

/// Each edge, as `source title -label-> target title`.
fn arrows(scene: &Scene) -> Vec<String> {
    let title = |node: usize| &scene.nodes[node].title;
    let mut arrows: Vec<String> = scene
        .edges
        .iter()
        .map(|it| format!("{} -{}-> {}", title(it.from), it.label, title(it.to)))
        .collect();
    arrows.sort();
    arrows
}

fn joins(scene: &Scene, from: NodeId, to: NodeId) -> bool {
    scene
        .edges
        .iter()
        .any(|edge| (scene.nodes[edge.from].id, scene.nodes[edge.to].id) == (from, to))
}

#[test]
fn each_style_counts_what_it_leaves_out() {
    let graph = graph(LOOP_NEST);
    let counts = |style| scene(&graph, &View::new(style)).counts.to_string();
    assert_eq!(counts(Style::Raw), "33 of 33 nodes shown");
    assert_eq!(counts(Style::Igv), "30 of 33 nodes shown, 3 folded");
    assert_eq!(counts(Style::Simple), "21 of 33 nodes shown, 4 folded, 8 hidden");
    assert_eq!(scene(&graph, &View::new(Style::Raw)).edges.len(), graph.edges().count());
}

#[test]
fn hidden_nodes_are_bridged() {
    let scene = scene(&graph(LOOP_NEST), &View::default());
    assert!(joins(&scene, 11, 16), "across a Begin and an End");
    assert!(joins(&scene, 6, 28), "across a Pi");
    assert!(joins(&scene, 17, 21), "across a call target");
    assert!(joins(&scene, 22, 16), "a back edge points at its loop");
}

#[test]
fn each_switch_works_by_itself() {
    let graph = graph(LOOP_NEST);
    let gone = |switch| {
        let mut view = View::new(Style::Raw);
        view.set(switch, true);
        let left = ids(&scene(&graph, &view));
        (0..33).filter(|id| !left.contains(id)).collect::<Vec<_>>()
    };
    assert_eq!(gone(Switch::State), [30]);
    assert_eq!(gone(Switch::Pi), [32]);
    assert_eq!(gone(Switch::Constants), [1, 2, 3]);
    assert_eq!(gone(Switch::CallTargets), [31]);
    assert_eq!(gone(Switch::BeginEnd), [4, 9, 12, 14, 15, 20]);
    assert_eq!(gone(Switch::Floating).len(), 14);
}

#[test]
fn a_revealed_node_gets_a_box_and_its_edges() {
    let graph = graph(LOOP_NEST);
    for (hidden, user) in [(30, 13), (32, 28), (9, 11), (3, 23), (31, 21)] {
        let mut view = View::default();
        view.reveal(hidden);
        assert!(joins(&scene(&graph, &view), hidden, user), "{hidden}");
    }
}

#[test]
fn objects_that_refer_to_each_other_are_one_node_each() {
    let graph = graph(
        "0 Start next=1
         1 virtual.CommitAllocation virtualObjects=2,3,4 values=3,8,2,4,7 next=6 object(2):A[3,8] object(3):B[2,4]
         2 virtual.VirtualInstance type:demo.A
         3 virtual.VirtualInstance type:demo.B
         4 virtual.VirtualArray componentType:int length:1
         5 virtual.AllocatedObject virtualObject=2 commit=1
         6 Return result=5
         7 calc.Negate
         8 Constant rawvalue:Object[null]",
    );
    let expected = [
        "Negate -[0]-> New int[1]",
        "New A --> Return",
        "New A --> Return",
        "New A -[0]-> New B",
        "New B --> New A",
        "New B -[0]-> New A",
        "New int[1] --> New B",
        "New int[1] -[1]-> New B",
        "Start --> New int[1]",
    ];
    assert_eq!(arrows(&scene(&graph, &View::default())), expected);
}

#[test]
fn only_a_truffle_graph_has_arguments_to_fold() {
    let java = graph(
        "0 Start next=4\n 1 Parameter\n 2 Pi object=1\n 3 Constant rawvalue:2
         4 java.LoadIndexed array=2 index=3 next=5\n 5 Return result=4",
    );
    assert_eq!(ids(&scene(&java, &View::default())), [0, 4, 5]);
    let truffle = java.with_properties(Properties::new().with("scope", "Truffle.TruffleFinal"));
    let scene = scene(&truffle, &View::default());
    assert_eq!(arrows(&scene), ["Start --> Return"]);
    assert_eq!(scene.nodes[1].chips[0].text, "T(2)");
}

#[test]
fn double_clicks_isolate_grow_shrink_and_restore() {
    let (graph, mut view) = (graph(LOOP_NEST), View::default());
    let mut click = |id| {
        view.toggle(id);
        let nodes = scene(&graph, &view).nodes;
        let ids =
            |faint| nodes.iter().filter(|it| it.faint == faint).map(|it| it.id).collect::<Vec<_>>();
        (ids(false), ids(true))
    };
    assert_eq!(click(7), (vec![7], vec![6, 8]));
    assert_eq!(click(8), (vec![7, 8], vec![5, 6, 11, 27]));
    assert_eq!(click(7), (vec![8], vec![5, 7, 11, 27]));
    assert_eq!(click(8).0.len(), 21);
}

#[test]
fn extracting_only_what_the_style_hides_still_shows_it() {
    let mut view = View::default();
    view.extract([30]);
    assert_eq!(ids(&scene(&graph(LOOP_NEST), &view)), [6, 13, 30]);
}

#[test]
fn a_folded_loop_is_one_node_and_swallows_the_folds_in_it() {
    let (graph, mut view) = (graph(LOOP_NEST), View::default());
    let folds = Vec::from_iter(Fold::loops_around(&graph, &Flow::new(&graph), 21));
    assert_eq!(folds, [Fold::of_loop(16), Fold::of_loop(5)]);
    view.toggle_fold(folds[0].clone());
    let inner = scene(&graph, &view);
    assert!(joins(&inner, 11, 16) && joins(&inner, 16, 24) && !ids(&inner).contains(&21));
    assert_eq!(inner.nodes[inner.boxes[&21]].chips[1].text, "1 call");
    view.toggle_fold(folds[1].clone());
    assert_eq!(ids(&scene(&graph, &view)), [0, 5, 10, 27, 28, 29]);
}

#[test]
fn an_inlined_guest_call_folds_apart_from_another_call_of_the_same_function() {
    let frame = |method: &str, line, caller| {
        let locations =
            [Location::new("Java", "X.java", 1), Location::new("sl", "file:///a.sl", line)];
        Some(SourcePosition::new(Method::new(Class::new("X"), method), 0, locations, caller))
    };
    let inlined_at = |line| {
        let site = frame("call", line, frame("executeRootNode", 1, None));
        frame("execute", 20, frame("executeRootNode", 20, site))
    };
    let plain = graph(
        "0 Start next=1\n 1 Step next=2\n 2 Step next=3\n 3 Step next=4\n 4 Step next=5\n 5 Return",
    );
    let positions = [
        None,
        inlined_at(7),
        None,
        inlined_at(7),
        inlined_at(8),
        frame("executeRootNode", 1, None),
    ];
    let nodes = plain.nodes().iter().zip(positions);
    let graph = Graph::new(
        "",
        nodes.map(|(node, at)| node.clone().with_property(Node::POSITION_KEY, at)).collect(),
    );

    let mut view = View::default();
    view.toggle_fold(Fold::calls_around(&graph, 3).next().unwrap());
    let expected = ["Start --> call at a.sl:7", "Step --> Return", "call at a.sl:7 --> Step"];
    assert_eq!(arrows(&scene(&graph, &view)), expected);
}

#[test]
fn our_own_runtimes_guest_calls_are_told_by_their_locations() {
    let frame = |guest_lines: &[i32], caller| {
        let guests = guest_lines.iter().map(|&line| Location::new("sl", "a.sl", line));
        let locations: Vec<_> =
            [Location::new("Rust", "x.rs", 1)].into_iter().chain(guests).collect();
        Some(SourcePosition::new(Method::new(Class::new("X"), "execute"), 0, locations, caller))
    };
    let position = frame(&[21, 7], frame(&[20, 7], frame(&[7], frame(&[1], frame(&[], None)))));
    let node = graph("0 Step").nodes()[0].clone().with_property(Node::POSITION_KEY, position);
    let graph = Graph::new("", vec![node]);
    let folds = Vec::from_iter(Fold::calls_around(&graph, 0));
    assert_eq!(folds.iter().map(Fold::to_string).collect::<Vec<_>>(), ["call at a.sl:7"]);
}

#[test]
fn a_block_lists_each_node_after_its_inputs() {
    let scene = scene(&graph(LOOP_NEST), &View::new(Style::Blocks));
    let rows = |id| scene.nodes[scene.boxes[&id]].rows.iter().map(|row| row.id).collect::<Vec<_>>();
    assert_eq!(rows(5), [5, 6, 7, 8]);
    assert_eq!(rows(21), [20, 21, 23, 22]);
    assert_eq!((scene.nodes.len(), scene.edges.len()), (9, 10));
}

#[test]
fn our_own_runtimes_tags_are_seen_through() {
    let text = "0 Start next=5\n 1 Load\n 2 Untag value=1\n 3 Negate x=2\n 4 Tag value=3
                5 Return result=4";
    let own = scene(&graph_in("seaglass", text), &View::default());
    assert_eq!(arrows(&own), ["Load --> Negate", "Negate --> Return", "Start --> Return"]);
    assert_eq!(scene(&graph(text), &View::default()).nodes.len(), 6);
}

#[test]
fn a_phi_tells_the_two_sides_of_an_empty_branch_apart() {
    let graph = graph(
        "0 Start next=1\n 1 If trueSuccessor=2 falseSuccessor=3\n 2 Begin next=4\n 3 Begin next=5
         4 End\n 5 End\n 6 Merge ends=4,5 next=7\n 7 Return result=8\n 8 ValuePhi merge=6 values=9,10
         9 calc.Add\n 10 calc.Sub",
    );
    let arrows = arrows(&scene(&graph, &View::default()));
    for expected in ["Add -from 1 T-> Phi", "Sub -from 1 F-> Phi"] {
        assert!(arrows.iter().any(|arrow| arrow == expected), "{arrows:?}");
    }
}

#[test]
fn an_argument_that_is_first_used_far_away_needs_no_edge() {
    let steps: String = (10..200).map(|id| format!("{id} Step next={}\n", id + 1)).collect();
    let graph = graph(&format!(
        "0 Start next=3\n 1 Parameter\n 2 Constant rawvalue:0
         3 java.LoadIndexed array=1 index=2 next=10\n {steps} 200 Return result=3"
    ));
    let truffle = graph.with_properties(Properties::new().with("scope", "Truffle"));
    let scene = scene(&truffle, &View::default());
    assert!(scene.edges.iter().all(|edge| edge.to == edge.from + 1));
    assert_eq!(scene.nodes[scene.boxes[&200]].chips[0].text, "T(0)");
}

#[test]
fn a_huge_name_is_not_kept_whole_for_each_node_that_has_it() {
    let class = seaglass_formats::NodeClass::new("Named", "é".repeat(100_000)).shared();
    let graph = Graph::new("", vec![Node::new(0, &class)]);
    assert_eq!(scene(&graph, &View::default()).nodes[0].title.len(), 1024);
}
