//! What a layout looks like.

use seaglass_analysis::flow::Flow;
use seaglass_analysis::simplify::{Style, View};
use seaglass_formats::Progress;
use seaglass_layout::{EdgeClass, Hit, Picture};

use crate::graphs::{IRREDUCIBLE, LOOP_NEST, graph, picture, rect};

/// A value that is made at the start of a long run of steps, and used at its end.
pub(crate) fn long_function(steps: usize) -> String {
    let middle: String = (1..steps).map(|id| format!("{id} Step next={}\n", id + 1)).collect();
    format!("0 Start next=1\n{middle}{steps} Return values=1,2,3,4")
}

#[test]
fn loops_are_indented_with_their_exits_below_and_deopts_aside() {
    let picture = picture(&graph(LOOP_NEST), &View::default());
    let x = |id| rect(&picture, id).centre().x;
    assert!(x(0) < x(5) && x(5) < x(16));
    assert_eq!([x(27), x(28)], [x(0); 2]);
    assert_eq!([x(8), x(11), x(24), x(25)], [x(5); 4]);
    assert_eq!([x(19), x(21), x(22)], [x(16); 3]);
    assert!(rect(&picture, 13).min.x > x(11));

    let loops: Vec<_> = picture.loops().collect();
    let inside =
        |id| loops.iter().filter(|(_, area)| area.contains(rect(&picture, id).centre())).count();
    assert_eq!([0, 29, 6, 13, 23, 21, 24, 27].map(inside), [0, 0, 1, 1, 2, 2, 1, 0]);
    assert!(
        rect(&picture, 24).min.y > loops[1].1.max.y && rect(&picture, 27).min.y > loops[0].1.max.y
    );
}

#[test]
fn what_each_round_computes_stays_in_its_loop_though_it_is_used_after_it() {
    let chain: String = (10..20).map(|id| format!("{id} calc.Add x={} y=1\n", id - 1)).collect();
    let text = format!(
        "0 Start next=2\n 1 Parameter\n 2 End\n 3 LoopBegin ends=2 next=4
         4 If condition=1 trueSuccessor=5 falseSuccessor=6\n 5 LoopEnd loopBegin=3
         6 LoopExit loopBegin=3 next=7\n 7 Step next=8\n 8 Return result=19
         9 ValuePhi merge=3 values=1,19\n{chain}"
    );
    let picture = picture(&graph(&text), &View::default());
    let (_, area) = picture.loops().next().unwrap();
    assert!((10..20).all(|id| area.contains(rect(&picture, id).centre())));
}

#[test]
fn the_likelier_branch_goes_straight_down() {
    for (probability, hot, cold) in [(0.9, 2, 3), (0.1, 3, 2)] {
        let text = format!(
            "0 Start next=1\n 1 If trueSuccessor=2 falseSuccessor=3 trueSuccessorProbability:{probability}
             2 Return\n 3 Return"
        );
        let picture = picture(&graph(&text), &View::default());
        assert_eq!(rect(&picture, hot).centre().x, rect(&picture, 0).centre().x);
        assert!(rect(&picture, cold).min.x > rect(&picture, hot).max.x);
    }
}

#[test]
fn a_value_hangs_just_above_its_first_use() {
    let text =
        long_function(12).replace("9 Step", "9 Step x=20").replace("11 Step", "11 Step x=20");
    let picture = picture(&graph(&(text + "\n20 calc.Negate")), &View::default());
    assert_eq!(rect(&picture, 20).min.y, rect(&picture, 8).min.y);
}

#[test]
fn a_very_long_edge_becomes_two_stubs_that_lead_to_each_other() {
    let picture = picture(&graph(&long_function(60)), &View::default());
    let edge = picture.edges().iter().position(|edge| edge.paths.len() == 2).unwrap();
    let cut = &picture.edges()[edge];
    let beyond = |far: seaglass_layout::Point, near| picture.hit(far + (far - near) * 0.5, 0.0);
    assert_eq!(beyond(cut.paths[0][1], cut.paths[0][0]), Some(Hit::Stub { edge, other_end: 60 }));
    assert_eq!(beyond(cut.paths[1][0], cut.paths[1][1]), Some(Hit::Stub { edge, other_end: 1 }));
}

#[test]
fn self_edges_and_irreducible_loops_keep_all_their_edges() {
    let self_edges = "0 Start next=1\n 1 Spin next=1\n 2 ValuePhi merge=1 values=2,2";
    for (text, back_edges) in
        [(self_edges, 1), (IRREDUCIBLE, 1), ("0 A x=1\n 1 B x=2\n 2 C x=0", 0)]
    {
        let graph = graph(text);
        let picture = picture(&graph, &View::new(Style::Raw));
        assert_eq!(
            picture.edges().iter().filter(|it| it.paths.len() == 1).count(),
            graph.edges().count()
        );
        assert_eq!(
            picture.edges().iter().filter(|it| it.kind == EdgeClass::Back).count(),
            back_edges
        );
    }
}

#[test]
fn a_narrow_tree_is_centred_and_a_wide_one_is_an_outline() {
    let tree = |leaves: usize| {
        let ids: Vec<String> = (1..=leaves).map(|id| id.to_string()).collect();
        let text = format!("0 Root children={}\n{} Leaf", ids.join(","), ids.join(" Leaf\n"));
        picture(&graph(&text), &View::default())
    };
    let narrow = tree(3);
    assert_eq!(rect(&narrow, 0).centre().x, rect(&narrow, 2).centre().x);
    let wide = tree(100);
    assert_eq!(rect(&wide, 1).min.x, rect(&wide, 100).min.x);
    assert!(
        rect(&wide, 1).min.x > rect(&wide, 0).min.x && rect(&wide, 1).max.y < rect(&wide, 2).min.y
    );
}

#[test]
fn depth_and_fan_out_do_not_exhaust_the_stack() {
    const SIZE: usize = 10_000;
    let chain: String = (0..SIZE).map(|id| format!("{id} calc.Negate x={}\n", id + 1)).collect();
    let star: String = (0..SIZE).map(|id| format!("{id} calc.Negate x=0\n")).collect();
    let nest = (1..SIZE / 20).map(|id| format!("{id} Step successors={},{}\n", id + 1, id - 1));
    for text in [chain, star, format!("0 Start next=1\n{}", nest.collect::<String>())] {
        let graph = graph(&text);
        let picture = Picture::new(&graph, &Flow::new(&graph), &View::default());
        assert_eq!(picture.nodes().len(), graph.nodes().len());
    }
}

#[test]
fn a_cancelled_layout_gives_up() {
    let graph = graph(LOOP_NEST);
    let progress = Progress::default();
    progress.cancel();
    assert!(
        Picture::cancellable(&graph, &Flow::new(&graph), &View::default(), &progress).is_none()
    );
}

#[test]
fn curves_join_their_boxes_and_are_refused_for_a_large_graph() {
    let small = graph(LOOP_NEST);
    let picture = Picture::curved(&small, &Flow::new(&small), &View::default()).unwrap();
    for edge in picture.edges() {
        let near = |node: usize, point: seaglass_layout::Point| {
            picture.nodes()[node].rect.intersects(seaglass_layout::Rect::new(
                point.x - 1.0,
                point.y - 1.0,
                2.0,
                2.0,
            ))
        };
        assert!(
            near(edge.from, edge.paths[0][0]) && near(edge.to, *edge.paths[0].last().unwrap()),
            "{edge:?}"
        );
    }
    let large = graph(&long_function(500));
    let refusal = Picture::curved(&large, &Flow::new(&large), &View::default()).unwrap_err();
    assert!(refusal.to_string().contains("has 501"), "{refusal}");
}

#[test]
fn a_loop_of_one_block_keeps_its_back_edge_in_every_style() {
    let graph = graph(
        "0 Start next=1\n 1 End\n 2 LoopBegin ends=1 next=3\n 3 Store value=5 next=4
         4 LoopEnd loopBegin=2\n 5 ValuePhi merge=2 values=6,5\n 6 Parameter",
    );
    for &style in Style::ALL {
        let picture = picture(&graph, &View::new(style));
        assert!(picture.edges().iter().any(|edge| edge.kind == EdgeClass::Back), "{style:?}");
        let phi_or_block = picture.box_of(5).unwrap();
        let mut ends = picture.edges().iter().map(|edge| [edge.from, edge.to]);
        assert!(ends.any(|ends| ends == [phi_or_block; 2]), "{style:?}");
    }
}

#[test]
fn stale_blocks_do_not_change_the_picture() {
    let stale = seaglass_formats::Block { id: 0, nodes: (-40..33).collect(), successors: vec![7] };
    for &style in Style::ALL {
        let [plain, misled] = [graph(LOOP_NEST), graph(LOOP_NEST).with_blocks(vec![stale.clone()])]
            .map(|graph| picture(&graph, &View::new(style)));
        assert_eq!((misled.nodes(), misled.loops().count()), (plain.nodes(), 2));
    }
}
