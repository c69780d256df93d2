//! Blocks, loops, dominators, frequencies and kinds. In these graphs a node's id is its position.

use seaglass_analysis::flow::{Flow, Kind};
use seaglass_formats::Block;

use crate::graphs::{IRREDUCIBLE, LOOP_NEST, graph, graph_in};

#[test]
fn floating_nodes_get_the_loop_depth_that_they_need() {
    let flow = Flow::new(&graph(LOOP_NEST));
    let call = 21;
    let inner_step = 23;
    let outer_step = 26;
    let invariant = 29;
    let deopt = 13;
    let exit = 28;
    let depths =
        [call, inner_step, outer_step, invariant, deopt, exit].map(|node| flow.loop_depth(node));
    assert_eq!(depths, [2, 2, 1, 0, 1, 0]);
    assert_eq!(flow.loops().iter().map(|it| it.parent).collect::<Vec<_>>(), [None, Some(0)]);
}

#[test]
fn a_loop_header_dominates_its_body_but_not_the_reverse() {
    let flow = Flow::new(&graph(LOOP_NEST));
    let [header, body, deopt] = [5, 21, 13].map(|node| flow.block(node).unwrap());
    assert!(flow.dominates(header, body) && flow.dominates(header, deopt));
    assert!(!flow.dominates(body, header) && !flow.dominates(deopt, body));
    assert!(flow.blocks()[deopt].aside && !flow.blocks()[body].aside);
}

#[test]
fn estimated_frequencies_rise_in_loops_and_fall_back_after_them() {
    let flow = Flow::new(&graph(LOOP_NEST));
    assert!(flow.frequency(21) > flow.frequency(11) && flow.frequency(11) > 1.0);
    assert!(flow.frequency(13) < 0.01);
    assert!((flow.frequency(28) - 1.0).abs() < 0.01);
    assert!(!flow.frequency_is_dumped(21));
}

#[test]
fn dumped_frequencies_and_profiles_come_before_guesses() {
    let flow = Flow::new(&graph(
        "0 Start next=1
         1 If trueSuccessor=2 falseSuccessor=3 relativeFrequency:8.0 trueSuccessorProbability:0.25
         2 Return
         3 Return relativeFrequency:NaN",
    ));
    assert_eq!([1, 2, 3].map(|node| flow.frequency(node)), [8.0, 2.0, 6.0]);
    assert_eq!([1, 2, 3].map(|node| flow.frequency_is_dumped(node)), [true, false, false]);
}

#[test]
fn a_guard_that_was_lowered_to_a_loop_exit_is_still_in_the_loop() {
    let depth = |frequency| {
        let exit = format!("12 LoopExit loopBegin=5 relativeFrequency:{frequency}");
        Flow::new(&graph(&LOOP_NEST.replace("12 Begin", &exit))).loop_depth(13)
    };
    assert_eq!([depth("0.0"), depth("0.5")], [1, 0]);
}

#[test]
fn stale_blocks_are_ignored() {
    let stale = Block { id: 0, nodes: (-40..33).collect(), successors: vec![7] };
    let flow = Flow::new(&graph(LOOP_NEST).with_blocks(vec![stale]));
    assert_eq!((flow.loop_depth(21), flow.loop_depth(23)), (2, 2));
}

#[test]
fn a_complete_schedule_is_believed() {
    let graph = graph(
        "0 Start next=1\n 1 If trueSuccessor=2 falseSuccessor=3\n 2 Return result=4\n 3 Return\n 4 Constant",
    );
    let late = Flow::new(&graph);
    assert_eq!(late.block(4), late.block(2));
    let blocks = [vec![0, 4, 1], vec![2], vec![3]].into_iter().zip(0..);
    let blocks = blocks.map(|(nodes, id)| Block { id, nodes, successors: vec![] });
    let early = Flow::new(&graph.with_blocks(blocks.collect()));
    assert_eq!(early.block(4), early.block(0));
}

#[test]
fn a_cycle_with_two_entries_is_not_a_loop() {
    let flow = Flow::new(&graph(IRREDUCIBLE));
    assert_eq!((flow.blocks().len(), flow.loops().len()), (4, 0));
}

#[test]
fn kinds_are_the_same_under_both_package_names() {
    let expected = [
        ("InvokeWithException", Kind::Call),
        ("extended.ForeignCall", Kind::Call),
        ("virtual.CommitAllocation", Kind::Allocation),
        ("java.DynamicNewArray", Kind::Allocation),
        ("virtual.VirtualInstance", Kind::Virtual),
        ("extended.BoxNode$AllocatingBox", Kind::Box),
        ("extended.BoxNode$TrustedBoxedValue", Kind::Other),
        ("FixedGuard", Kind::Guard),
        ("extended.GuardedUnsafeLoad", Kind::Memory),
        ("DynamicDeoptimize", Kind::Deopt),
        ("calc.SignedDiv", Kind::Arithmetic),
        ("FrameState", Kind::State),
    ];
    for package in ["org.graalvm.compiler", "jdk.graal.compiler"] {
        for (class, kind) in expected {
            assert_eq!(
                Kind::of(&graph_in(package, &format!("0 {class}")).nodes()[0]),
                kind,
                "{class}"
            );
        }
    }
}
