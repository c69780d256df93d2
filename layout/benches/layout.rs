//! Times the layout and the painting of graphs, and measures how far nodes move between phases.
//!
//!     cargo bench -p seaglass-layout -- [STYLE] FILE[:GRAPH]...
//!
//! Paths are relative to this crate's folder. The style is `igv` unless one is named.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use seaglass_analysis::flow::Flow;
use seaglass_analysis::simplify::{Style, View};
use seaglass_formats::{Address, Dump, Graph};
use seaglass_layout::paint::{Canvas, Colour, Colouring, Fills, Painter, Stroke, Theme};
use seaglass_layout::{Picture, Point, Rect, Transition};

const SAMPLE: &str = "../samples/graalvm";
const TIME_FOR_EACH: Duration = Duration::from_millis(500);
const SCREEN: Point = Point::new(1920.0, 1080.0);

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments: Vec<String> =
        std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let style = arguments.first().and_then(|name| name.parse::<Style>().ok());
    arguments.drain(..usize::from(style.is_some()));
    if arguments.is_empty() {
        arguments.push(SAMPLE.to_owned());
    }
    let view = View::new(style.unwrap_or(Style::Igv));
    println!("  boxes    cut  layout ms  frame ms  shapes  moved px  graph");
    for argument in arguments {
        let address = Address::parse(argument)?;
        for file in seaglass_formats::dump_files(&address.path) {
            let dump = Dump::open(&file)?;
            let mut previous = None;
            for index in dump.select(address.graph.as_ref()) {
                let graph = dump.graph(index)?;
                let (picture, layout) = time_layout(&graph, &view);
                let (frame, shapes) = slowest_frame(&graph, &picture);
                let group = dump.graphs()[index].group;
                let before = previous.take().filter(|&(_, earlier)| earlier == group);
                let moved = before.map(|(before, _)| median_move(&before, &picture));
                println!(
                    "{:7} {:6} {:10.2} {:9.2} {shapes:7} {:>9}  {}:{index}",
                    picture.nodes().len(),
                    picture.edges().iter().filter(|edge| edge.paths.len() > 1).count(),
                    layout.as_secs_f64() * 1e3,
                    frame.as_secs_f64() * 1e3,
                    moved.map_or("-".to_owned(), |moved| format!("{moved:.0}")),
                    file.file_name().unwrap_or_default().display(),
                );
                previous = Some((picture, group));
            }
        }
    }
    Ok(())
}

/// The best of several runs, from a graph in memory to a picture that is ready to paint.
fn time_layout(graph: &Graph, view: &View) -> (Picture, Duration) {
    let (started, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let picture = black_box(Picture::new(graph, &Flow::new(graph), view));
        best = best.min(start.elapsed());
        if started.elapsed() > TIME_FOR_EACH.max(3 * best) {
            return (picture, best);
        }
    }
}

/// The longest time and the most shapes for one screen, over every zoom and many places.
fn slowest_frame(graph: &Graph, picture: &Picture) -> (Duration, usize) {
    const PLACES: usize = 16;
    const TRIES: usize = 3;
    const ZOOM_STEP: f32 = 0.8;
    let fills = Fills::new(graph, &Flow::new(graph), Colouring::Auto, Theme::Light);
    let whole = SCREEN.y / picture.bounds().height().max(SCREEN.y);
    let zooms =
        std::iter::successors(Some(1.0), |&zoom| (zoom > whole).then_some(zoom * ZOOM_STEP));
    let (mut slowest, mut most) = (Duration::ZERO, 0);
    for zoom in zooms {
        for node in picture.nodes().iter().step_by(picture.nodes().len() / PLACES + 1) {
            let centre = node.rect.centre();
            let half = SCREEN * (0.5 / zoom);
            let visible = Rect { min: centre - half, max: centre + half };
            let paint = |_| {
                let (start, mut shapes) = (Instant::now(), Counter(0));
                Painter::new(picture, &fills).zoom(zoom).paint(visible, &mut shapes);
                (start.elapsed(), shapes.0)
            };
            let (time, shapes) = (0..TRIES).map(paint).min().unwrap_or_default();
            (slowest, most) = (slowest.max(time), most.max(shapes));
        }
    }
    (slowest, most)
}

/// How far the surviving boxes on a screen move when the one in its middle is held still: the
/// median over those boxes, and then over every choice of the middle.
fn median_move(before: &Picture, after: &Picture) -> f32 {
    let median = |mut all: Vec<f32>| {
        all.sort_by(f32::total_cmp);
        all.get(all.len() / 2).copied()
    };
    let transition = Transition::new(before, after, None);
    let around = |anchor: usize| {
        let centre = after.nodes()[anchor].rect.centre();
        let held = transition.origin(anchor)?;
        let screen = Rect { min: centre - SCREEN * 0.5, max: centre + SCREEN * 0.5 };
        let origins =
            after.ids_in(screen).into_iter().filter_map(|id| transition.origin(after.box_of(id)?));
        median(origins.map(|origin| (origin.x - held.x).hypot(origin.y - held.y)).collect())
    };
    median((0..after.nodes().len()).filter_map(around).collect()).unwrap_or(0.0)
}

struct Counter(usize);

impl Canvas for Counter {
    fn rect(&mut self, rect: Rect, _: f32, fill: Option<Colour>, stroke: Option<Stroke>) {
        black_box((rect, fill, stroke));
        self.0 += 1;
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        black_box((points, stroke));
        self.0 += 1;
    }

    fn triangle(&mut self, corners: [Point; 3], fill: Colour) {
        black_box((corners, fill));
        self.0 += 1;
    }

    fn text(&mut self, at: Point, text: &str, _: f32, ink: Colour) {
        black_box((at, text, ink));
        self.0 += 1;
    }
}
