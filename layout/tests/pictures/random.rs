//! Any graph, however malformed, gets a sound picture in any view, and always the same one.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use seaglass_analysis::flow::Flow;
use seaglass_analysis::simplify::{Fold, Style, Switch, View};
use seaglass_formats::{Graph, NodeId};
use seaglass_layout::Picture;

use crate::graphs::{LOOP_NEST, graph, picture};

const IDS: NodeId = 34;
/// Each `?` becomes an id.
const NODES: &[&str] = &[
    "Start next=?",
    "Begin next=?",
    "End",
    "Merge ends=?,? stateAfter=? next=?",
    "LoopBegin ends=? next=?",
    "LoopEnd loopBegin=?",
    "LoopExit loopBegin=? next=?",
    "If condition=? trueSuccessor=? falseSuccessor=?",
    "IntegerSwitch successors=?,?,?",
    "InvokeWithException callTarget=? next=? exceptionEdge=?",
    "MethodCallTarget arguments=?,?",
    "java.LoadIndexed array=? index=? next=?",
    "Deoptimize stateBefore=?",
    "Return result=?",
    "ValuePhi merge=? values=?,?",
    "ValueProxy loopExit=? value=?",
    "Pi object=? guard=?",
    "Pi object=? next=?",
    "Constant rawvalue:1",
    "Parameter",
    "calc.Sub x=? y=?",
    "FrameState values=?,?,?,?",
    "CommitAllocation virtualObjects=?,? values=?,? next=?",
    "VirtualArray length:1",
    "AllocatedObject virtualObject=? commit=?",
];

/// A sound graph with anything from none to all of its nodes replaced at random.
fn any_graph() -> impl Strategy<Value = Graph> {
    vec((0..IDS, select(NODES), vec(0..IDS, 5)), 0..80).prop_map(|replacements| {
        let mut lines: Vec<String> = LOOP_NEST.trim().lines().map(str::to_owned).collect();
        for (id, node, others) in replacements {
            let line = others.iter().fold(format!("{id} {node}"), |line, other| {
                line.replacen('?', &other.to_string(), 1)
            });
            lines.resize(lines.len().max(id as usize + 1), String::new());
            lines[id as usize] = line;
        }
        let truffle = seaglass_formats::Properties::new().with("scope", "Truffle");
        graph(&lines.join("\n")).with_properties(truffle)
    })
}

fn any_view() -> impl Strategy<Value = View> {
    let actions = vec((0..5, 0..IDS, select(Switch::ALL)), 0..6);
    (select(Style::ALL), actions).prop_map(|(style, actions)| {
        let mut view = View::new(style);
        for (action, id, switch) in actions {
            match action {
                0 => view.set(switch, !view.is_on(switch)),
                1 => view.toggle(id),
                2 => view.hide([id]),
                3 => view.reveal(id),
                _ => view.toggle_fold(Fold::of_loop([5, 16, id][id as usize % 3])),
            }
        }
        view
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_picture_is_sound_and_repeatable(graph in any_graph(), view in any_view()) {
        let first = picture(&graph, &view);
        let second = picture(&graph, &view);
        prop_assert_eq!((first.nodes(), first.edges()), (second.nodes(), second.edges()));
    }

    #[test]
    fn every_small_extract_can_be_curved(graph in any_graph(), mut view in any_view(), id in 0..IDS - 1) {
        view.extract([id]);
        view.reveal(id);
        let curved = Picture::curved(&graph, &Flow::new(&graph), &view).unwrap();
        prop_assert!(curved.edges().iter().all(|edge| edge.paths[0].len() > 1));
        prop_assert!(curved.bounds().width().is_finite());
    }
}
