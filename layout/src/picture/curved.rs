//! Lays a small extract out with layout-rs, whose curved edges suit slides and bug reports.
//!
//! Only its coordinates are taken, so the picture is painted and exported like any other.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point as Spot;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use seaglass_analysis::flow::Flow;
use seaglass_analysis::simplify::View;
use seaglass_formats::Graph;

use super::Picture;
use super::build::Plan;
use crate::arrange::{Arrangement, Route, Sketch};
use crate::geometry::{Point, Rect};

/// layout-rs slows down steeply on larger graphs.
const MOST_BOXES: usize = 80;
const MOST_EDGES: usize = 140;
const PIECES_OF_A_CURVE: u16 = 12;
const LABEL_GAP: f32 = 6.0;

/// Why [`Picture::curved`] refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a curved picture can hold {MOST_BOXES} nodes and {MOST_EDGES} edges, and this one has {boxes} \
     and {edges}; extract fewer nodes"
)]
pub struct TooLargeToCurve {
    boxes: usize,
    edges: usize,
}

impl Picture {
    /// Lays a small graph or extract out with curved edges.
    ///
    /// # Errors
    /// If it is too large for that to be quick.
    pub fn curved(graph: &Graph, flow: &Flow, view: &View) -> Result<Picture, TooLargeToCurve> {
        let plan = Plan::new(graph, flow, view);
        let boxes = plan.sketch.items.len();
        let edges = plan.sketch.links.len();
        if boxes > MOST_BOXES || edges > MOST_EDGES {
            return Err(TooLargeToCurve { boxes, edges });
        }
        let arrangement = if boxes == 0 { Arrangement::default() } else { arrange(&plan.sketch) };
        Ok(plan.into_picture(arrangement))
    }
}

fn arrange(sketch: &Sketch) -> Arrangement {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let handles: Vec<_> = sketch
        .items
        .iter()
        .map(|item| {
            let size = Spot::new(item.width.into(), item.height.into());
            let shape = ShapeKind::new_box("");
            graph.add_node(Element::create(
                shape,
                StyleAttr::simple(),
                Orientation::TopToBottom,
                size,
            ))
        })
        .collect();
    // Its search for cycles takes exponential time. Given no cycle, and each node's edges before
    // those of the nodes below it, the search has nothing to visit.
    graph.dag.set_validate(false);
    for (link, [upper, lower]) in sketch.links_downwards() {
        let arrow = Arrow::simple_with_properties("", link.to_string());
        let arrow = if upper == sketch.links[link].from { arrow } else { arrow.reverse() };
        graph.add_edge(arrow, handles[upper], handles[lower]);
    }
    let mut curves = Curves(vec![Vec::new(); sketch.links.len()]);
    graph.do_it(false, false, false, &mut curves);

    let boxes = handles.iter().map(|&handle| {
        let (min, max) = graph.pos(handle).bbox(false);
        Rect { min: point(min), max: point(max) }
    });
    let routes = curves.0.into_iter().map(|path| Route {
        label_at: path.get(path.len() / 2).map(|&middle| middle + Point::new(LABEL_GAP, 0.0)),
        paths: vec![path],
    });
    Arrangement { boxes: boxes.collect(), routes: routes.collect(), ..Arrangement::default() }
}

fn point(spot: Spot) -> Point {
    Point::new(spot.x as f32, spot.y as f32)
}

/// Keeps the path of each arrow, by the link number in its properties, and draws nothing.
struct Curves(Vec<Vec<Point>>);

impl RenderBackend for Curves {
    /// `path` is a start and its control point, then a control point and an end for each curve.
    fn draw_arrow(
        &mut self,
        path: &[(Spot, Spot)],
        _dashed: bool,
        (is_reversed, _): (bool, bool),
        _look: &StyleAttr,
        link: Option<String>,
        _text: &str,
    ) {
        let line = link.and_then(|link| self.0.get_mut(link.parse::<usize>().ok()?));
        let (Some(line), Some((first, rest))) = (line, path.split_first()) else { return };
        let mut start = point(first.0);
        let mut leaving = point(first.1);
        line.push(start);
        for (arriving, end) in rest.iter().map(|&(arriving, end)| (point(arriving), point(end))) {
            line.extend((1..=PIECES_OF_A_CURVE).map(|piece| {
                let along = f32::from(piece) / f32::from(PIECES_OF_A_CURVE);
                let mix = |from: Point, to: Point| from + (to - from) * along;
                let middle = mix(leaving, arriving);
                mix(mix(mix(start, leaving), middle), mix(middle, mix(arriving, end)))
            }));
            (start, leaving) = (end, end + (end - arriving));
        }
        if is_reversed {
            line.reverse();
        }
    }

    fn draw_rect(
        &mut self,
        _: Spot,
        _: Spot,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Spot, _: Spot, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Spot, _: Spot, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Spot, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Spot, _: Spot, _: usize) -> ClipHandle {
        0
    }
}
