//! Pointing, walking, stepping between phases, and painting.

use seaglass_analysis::flow::{Flow, Kind};
use seaglass_analysis::simplify::{Direction, Style, View};
use seaglass_layout::paint::{Canvas, Colour, Colouring, Fills, Legend, Painter, Stroke, Theme};
use seaglass_layout::{Hit, Point, Rect, Step, Transition};

use crate::graphs::{LOOP_NEST, graph, picture, rect};
use crate::layout::long_function;

#[derive(Default)]
struct Recorder {
    rects: Vec<Rect>,
    texts: Vec<String>,
}

impl Canvas for Recorder {
    fn rect(&mut self, rect: Rect, _: f32, _: Option<Colour>, _: Option<Stroke>) {
        self.rects.push(rect);
    }

    fn line(&mut self, _: &[Point], _: Stroke) {}

    fn triangle(&mut self, _: [Point; 3], _: Colour) {}

    fn text(&mut self, _: Point, text: &str, _: f32, _: Colour) {
        self.texts.push(text.to_owned());
    }
}

#[test]
fn boxes_chips_rows_edges_and_loops_can_be_pointed_at() {
    let simple = picture(&graph(LOOP_NEST), &View::default());
    let constant = 3;
    assert_eq!(simple.hit(rect(&simple, constant).centre(), 2.0), Some(Hit::Node(constant)));
    let below_the_call =
        Point::new(rect(&simple, 21).centre().x + 1.0, rect(&simple, 21).max.y + 4.0);
    let Some(Hit::Edge(edge)) = simple.hit(below_the_call, 2.0) else { panic!("no edge") };
    assert_eq!(simple.nodes()[simple.edges()[edge].to].id, 22);
    let (header, area) = simple.loops().last().unwrap();
    assert_eq!(simple.hit(area.max, 0.0), Some(Hit::Loop(header)));

    let blocks = picture(&graph(LOOP_NEST), &View::new(Style::Blocks));
    assert_eq!(blocks.hit(rect(&blocks, 7).centre(), 2.0), Some(Hit::Node(7)));
}

#[test]
fn the_keyboard_follows_the_spine_and_reaches_what_is_beside_it() {
    let simple = picture(&graph(LOOP_NEST), &View::default());
    let downwards = std::iter::successors(Some(0), |&id| simple.step(id, Step::Down));
    assert_eq!(downwards.take(7).collect::<Vec<_>>(), [0, 5, 8, 11, 16, 19, 21]);
    assert_eq!(simple.step(16, Step::Up), Some(11));
    let beside = simple.step(16, Step::Right).unwrap();
    assert!(rect(&simple, beside).centre().x > rect(&simple, 16).centre().x);
    assert_eq!(simple.neighbours([21], Direction::Inputs), [17, 19, 29]);

    let blocks = picture(&graph(LOOP_NEST), &View::new(Style::Blocks));
    assert_eq!([blocks.step(7, Step::Down), blocks.step(9, Step::Up)], [Some(8); 2]);
}

#[test]
fn a_change_in_one_place_leaves_the_rest_where_it_was() {
    let edited = LOOP_NEST.replace("0 Start next=4", "0 Start next=40\n 40 Step next=4");
    let [before, after] = [LOOP_NEST, &edited].map(|text| picture(&graph(text), &View::default()));
    let transition = Transition::new(&before, &after, Some(21));
    assert_eq!(rect(&before, 21).min + transition.shift(), rect(&after, 21).min);
    let origin = |id| transition.origin(after.box_of(id).unwrap());
    assert_eq!([5, 6, 13, 17, 23, 25].map(origin), [Some(Point::default()); 6]);
    assert_eq!(origin(40), None);
    assert_eq!(Transition::new(&before, &after, None).shift(), transition.shift());
}

#[test]
fn painting_skips_what_is_out_of_view_or_too_small() {
    let graph = graph(&long_function(2000));
    let picture = picture(&graph, &View::default());
    let fills = Fills::new(&graph, &Flow::new(&graph), Colouring::Auto, Theme::Dark);
    let paint = |zoom, area| {
        let mut recorder = Recorder::default();
        Painter::new(&picture, &fills).zoom(zoom).paint(area, &mut recorder);
        recorder
    };
    assert_eq!(paint(1.0, rect(&picture, 1000)).texts, ["Step", "1000"]);
    let overview = paint(0.005, picture.bounds());
    assert!(overview.texts.is_empty() && (50..500).contains(&overview.rects.len()));
}

#[test]
fn each_colouring_tells_its_own_things_apart() {
    let graph = graph(
        "0 A stamp:i32 state:Inlined cost:MONOMORPHIC relativeFrequency:1.0
         1 A stamp:a!# state:Cutoff cost:NodeCost.MEGAMORPHIC relativeFrequency:500.0",
    );
    for (colouring, legend) in [
        (Colouring::Stamp, ["integer", "exact non-null object"]),
        (Colouring::CallState, ["Inlined", "Cutoff"]),
        (Colouring::AstCost, ["monomorphic", "megamorphic"]),
    ] {
        let fills = Fills::new(&graph, &Flow::new(&graph), colouring, Theme::Light);
        assert_eq!(fills.legend(), [0, 1].map(|id| (legend[id].to_owned(), fills.of(id as i32))));
    }
    let mut fills = Fills::new(&graph, &Flow::new(&graph), Colouring::Frequency, Theme::Light);
    assert_eq!(fills.legend().last().unwrap(), &("×500".to_owned(), fills.of(1)));
    assert_ne!(fills.of(0), fills.of(1));
    fills.set(0, Colour::hex(0x123456));
    assert_eq!(fills.of(0).to_string(), "#123456");
}

#[test]
fn text_has_enough_contrast_on_every_fill() {
    const WCAG_AA: f32 = 4.5;
    let luminance = |Colour { r, g, b }| {
        let [r, g, b] = [r, g, b].map(|it| ((f32::from(it) / 255.0 + 0.055) / 1.055).powf(2.4));
        0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
    };
    for (theme, &kind) in
        Theme::ALL.iter().flat_map(|it| Kind::ALL.iter().map(move |kind| (it, kind)))
    {
        let fill = theme.palette().kind(kind);
        let ratio = luminance(fill) / luminance(fill.ink());
        assert!(ratio.max(1.0 / ratio) >= WCAG_AA, "{kind:?} in {theme:?}: {ratio}");
    }
}

#[test]
fn a_legend_has_the_kinds_that_show_but_all_of_a_scale() {
    let graph = graph(LOOP_NEST);
    let picture = picture(&graph, &View::default());
    let names = |colouring| {
        let fills = Fills::new(&graph, &Flow::new(&graph), colouring, Theme::Light);
        Vec::from_iter(Legend::new(&picture, &fills).fills.into_iter().map(|(name, _)| name))
    };
    assert_eq!(
        names(Colouring::Kind),
        ["control", "branch", "loop", "call", "deopt", "arithmetic", "phi"]
    );
    assert_eq!(names(Colouring::Frequency).len(), 5);
}
