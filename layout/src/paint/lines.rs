//! Draws edges: their lines, arrowheads, labels and stubs.

use super::painter::least_zoom;
use super::{Canvas, Painter, Stroke};
use crate::geometry::Point;
use crate::picture::Stub;
use crate::text::{SMALL, TAG_PADDING};
use crate::{Edge, EdgeClass};

const CORNER_RADIUS: f32 = 6.0;
/// An arrowhead's length is this, and the line's width again.
const ARROW_LENGTH: f32 = 4.5;
const EMPHASIS: f32 = 1.3;
/// While boxes move, an edge shows only once its ends are this near to their places.
const SETTLING_DISTANCE: f32 = 24.0;

impl Painter<'_> {
    pub(super) fn is_emphasised(&self, edge: &Edge) -> bool {
        self.selected_boxes.contains(&edge.from) || self.selected_boxes.contains(&edge.to)
    }

    /// An edge's line, and how far it has faded.
    fn stroke_of(&self, edge: &Edge) -> (Stroke, f32) {
        let fade_at = |node: usize| {
            let (offset, fade) = self.moment_of(node);
            fade.max((offset.length() / SETTLING_DISTANCE).min(1.0))
        };
        let mut stroke = self.palette.edge(edge.kind);
        let fade = fade_at(edge.from).max(fade_at(edge.to));
        if self.is_emphasised(edge) {
            stroke.width += if edge.kind.is_control() { EMPHASIS / 2.0 } else { EMPHASIS };
            stroke.colour = self.palette.selection;
        }
        stroke.colour = self.faded(stroke.colour, fade);
        (stroke, fade)
    }

    /// `points` is scratch space.
    pub(super) fn paint_path(
        &self,
        edge: &Edge,
        path: usize,
        points: &mut Vec<Point>,
        canvas: &mut impl Canvas,
    ) {
        let (stroke, fade) = self.stroke_of(edge);
        let is_last = path + 1 == edge.paths.len();
        let path = &edge.paths[path][..];
        let &[.., before, tip] = path else { return };
        if fade >= 1.0 {
            return;
        }
        if self.zoom < least_zoom::TRIMMINGS {
            return canvas.line(path, Stroke { dashed: false, ..stroke });
        }
        points.clear();
        points.push(path[0]);
        for corner in path.windows(3) {
            round_corner(corner[0], corner[1], corner[2], points);
        }
        if !is_last || edge.kind == EdgeClass::Child {
            points.push(tip);
            return canvas.line(points, stroke);
        }
        let length = ARROW_LENGTH + stroke.width;
        let base = tip.towards(before, length);
        points.push(tip.towards(before, (length - 1.0).min((tip - before).length())));
        canvas.line(points, stroke);
        let across = Point::new(base.y - tip.y, tip.x - base.x) * 0.56;
        canvas.triangle([tip, base + across, base - across], stroke.colour);
    }

    pub(super) fn paint_label(&self, edge: &Edge, canvas: &mut impl Canvas) {
        if let Some(at) = edge.label_at
            && let (_, fade @ ..1.0) = self.stroke_of(edge)
        {
            canvas.text(at, &edge.label, SMALL.size, self.faded(self.palette.muted, fade));
        }
    }

    pub(super) fn paint_stub(&self, stub: &Stub, canvas: &mut impl Canvas) {
        let edges = stub.edges.iter().map(|&edge| &self.picture.edges()[edge]);
        let Some(edge) = edges.max_by_key(|edge| (self.is_emphasised(edge), edge.kind)) else {
            return;
        };
        let (stroke, fade @ ..1.0) = self.stroke_of(edge) else { return };
        let is_at_target = stub.rect.max.y <= self.picture.nodes()[stub.node].rect.min.y;
        self.paint_path(edge, usize::from(is_at_target), &mut Vec::new(), canvas);
        let border = Stroke::solid(0.8, stroke.colour);
        canvas.rect(
            stub.rect,
            stub.rect.height() / 2.0,
            Some(self.palette.background),
            Some(border),
        );
        if self.zoom >= least_zoom::SMALL_TEXT {
            let ink = stroke.colour.mix(self.faded(self.palette.text, fade), 0.4);
            canvas.text(
                stub.rect.left_centre() + Point::from_whole(TAG_PADDING, 0),
                &stub.text,
                SMALL.size,
                ink,
            );
        }
    }
}

/// Adds a quadratic curve that cuts the corner.
fn round_corner(before: Point, corner: Point, after: Point, points: &mut Vec<Point>) {
    let (arriving, leaving) = (corner - before, after - corner);
    let is_square = arriving.x * leaving.x + arriving.y * leaving.y == 0.0;
    if !is_square {
        return points.push(corner);
    }
    let radius = CORNER_RADIUS.min(arriving.length() / 2.0).min(leaving.length() / 2.0);
    let start = corner.towards(before, radius);
    let end = corner.towards(after, radius);
    for along in [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0] {
        let point = corner
            + (start - corner) * (1.0_f32 - along).powi(2)
            + (end - corner) * (along * along);
        if points.last() != Some(&point) {
            points.push(point);
        }
    }
}
