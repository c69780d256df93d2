//! Lets the layout crate's painter, which also draws the exports, draw on egui.
//!
//! Shapes are moved to the screen before they are tessellated, so they are crisp at every zoom.

use egui::{Color32, Pos2, Rect, Shape, StrokeKind, pos2};
use seaglass_layout::Point;
use seaglass_layout::paint::{Canvas, Colour, Stroke};

use super::lettering::Lettering;
use super::projection::Projection;
use crate::theme::colour;

/// A thinner line would fade away.
const THINNEST_LINE: f32 = 0.7;
/// Below this zoom dashes would blur into a line anyway, at many times its cost.
const LEAST_ZOOM_FOR_DASHES: f32 = 0.5;
const LEAST_ZOOM_FOR_SMOOTH_LINES: f32 = 0.25;
/// Far out, a slanted segment this small on the screen is only part of a corner.
const ROUNDED_CORNER: f32 = 1.5;
const LEAST_ROUNDED_TO_PIXELS: f32 = 4.0;

pub(super) fn position(point: Point) -> Pos2 {
    pos2(point.x, point.y)
}

pub(super) fn point(position: Pos2) -> Point {
    Point::new(position.x, position.y)
}

pub(super) fn rect(rect: seaglass_layout::Rect) -> Rect {
    Rect::from_min_max(position(rect.min), position(rect.max))
}

pub(super) fn world_rect(rect: Rect) -> seaglass_layout::Rect {
    seaglass_layout::Rect { min: point(rect.min), max: point(rect.max) }
}

/// Gathers shapes, and hands them to the painter when it is dropped.
pub(super) struct Surface<'a> {
    painter: &'a egui::Painter,
    screen_from_world: Projection,
    lettering: &'a mut Lettering,
    clip: Rect,
    shapes: Vec<Shape>,
}

impl<'a> Surface<'a> {
    pub(super) fn new(
        painter: &'a egui::Painter,
        screen_from_world: Projection,
        lettering: &'a mut Lettering,
    ) -> Self {
        lettering.begin_frame(painter, screen_from_world.scale.y);
        Self {
            painter,
            screen_from_world,
            lettering,
            clip: painter.clip_rect(),
            shapes: Vec::new(),
        }
    }

    fn zoom(&self) -> f32 {
        self.screen_from_world.scale.y
    }

    fn on_screen(&self, point: Point) -> Pos2 {
        self.screen_from_world * position(point)
    }

    fn stroke(&self, stroke: Stroke) -> egui::Stroke {
        egui::Stroke::new((stroke.width * self.zoom()).max(THINNEST_LINE), colour(stroke.colour))
    }

    /// Far out there are thousands of these, so they go straight into one mesh.
    fn plain_rect(&mut self, rect: Rect, fill: Color32) {
        if !self.clip.intersects(rect) {
            return;
        }
        if !matches!(self.shapes.last(), Some(Shape::Mesh(_))) {
            self.shapes.push(Shape::mesh(egui::Mesh::default()));
        }
        if let Some(Shape::Mesh(mesh)) = self.shapes.last_mut() {
            std::sync::Arc::make_mut(mesh).add_colored_rect(rect, fill);
        }
    }

    /// Draws upright segments as bars a pixel wide. Smoothing them would take most of the frame.
    fn hairline(&mut self, points: &[Point], ink: Color32) {
        for pair in points.windows(2) {
            let ends = [self.on_screen(pair[0]), self.on_screen(pair[1])];
            let span = Rect::from_two_pos(ends[0], ends[1]);
            if span.size().min_elem() <= ROUNDED_CORNER {
                self.plain_rect(span.expand(0.5), ink);
            } else {
                self.shapes.push(Shape::line_segment(ends, (1.0, ink)));
            }
        }
    }

    /// Dashes only the part in view: one edge can be thousands of screens long.
    fn dashed_segment(&mut self, from: Pos2, to: Pos2, stroke: egui::Stroke) {
        let [dash, gap] = Stroke::DASH.map(|length| length * self.zoom());
        let (clip, period) = (self.clip, dash + gap);
        let direction = (to - from).normalized();
        let middle = (clip.center() - from).dot(direction);
        let reach = clip.size().length() / 2.0;
        let start = ((middle - reach).max(0.0) / period).floor() * period;
        let end = (middle + reach).min(from.distance(to));
        if start < end && clip.intersects(Rect::from_two_pos(from, to)) {
            let ends = [from + start * direction, from + end * direction];
            Shape::dashed_line_many(&ends, stroke, dash, gap, &mut self.shapes);
        }
    }
}

impl Canvas for Surface<'_> {
    fn rect(
        &mut self,
        world: seaglass_layout::Rect,
        radius: f32,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    ) {
        let on_screen = self.screen_from_world * rect(world);
        if let (0.0, Some(fill), None) = (radius, fill, stroke) {
            return self.plain_rect(on_screen, colour(fill));
        }
        let shape = egui::epaint::RectShape::new(
            on_screen,
            radius * self.zoom(),
            fill.map_or(Color32::TRANSPARENT, colour),
            stroke.map_or(egui::Stroke::NONE, |stroke| self.stroke(stroke)),
            StrokeKind::Middle,
        );
        // Rounding would make a box that is under a pixel tall blink in and out.
        let is_large = shape.rect.size().min_elem() > LEAST_ROUNDED_TO_PIXELS;
        self.shapes.push(shape.with_round_to_pixels(is_large).into());
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        if self.zoom() < LEAST_ZOOM_FOR_SMOOTH_LINES {
            return self.hairline(points, colour(stroke.colour));
        }
        let points: Vec<Pos2> = points.iter().map(|point| self.on_screen(*point)).collect();
        let pen = self.stroke(stroke);
        if stroke.dashed && self.zoom() >= LEAST_ZOOM_FOR_DASHES {
            for pair in points.windows(2) {
                self.dashed_segment(pair[0], pair[1], pen);
            }
        } else {
            self.shapes.push(Shape::line(points, pen));
        }
    }

    fn triangle(&mut self, corners: [Point; 3], fill: Colour) {
        let corners = corners.map(|corner| self.on_screen(corner)).to_vec();
        self.shapes.push(Shape::convex_polygon(corners, colour(fill), egui::Stroke::NONE));
    }

    fn text(&mut self, left_centre: Point, text: &str, size: f32, ink: Colour) {
        let (at, size) = (self.on_screen(left_centre), size * self.zoom());
        self.shapes.push(self.lettering.shape(self.painter, at, text, size, colour(ink)));
    }
}

impl Drop for Surface<'_> {
    fn drop(&mut self) {
        self.painter.extend(self.shapes.drain(..));
        if !self.lettering.is_crisp() {
            self.painter.ctx().request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use seaglass_analysis::flow::Flow;
    use seaglass_analysis::simplify::View;
    use seaglass_formats::{Graph, Node, NodeClass};
    use seaglass_layout::Picture;
    use seaglass_layout::paint::{Colouring, Fills, Painter, Theme};

    use super::*;

    #[test]
    fn a_long_name_stays_inside_its_box_at_every_zoom() {
        let name = "Invoke#".to_owned() + &"WideClassName$".repeat(7);
        let graph = Graph::new("", vec![Node::new(0, &NodeClass::new("Call", &*name).shared())]);
        let flow = Flow::new(&graph);
        let picture = Picture::new(&graph, &flow, &View::default());
        let fills = Fills::new(&graph, &flow, Colouring::Auto, Theme::Light);
        let (context, mut lettering) = (egui::Context::default(), Lettering::default());
        // The first frame at a zoom has scaled text, and the last has crisp text.
        for zoom in (40..=400).step_by(7).flat_map(|percent| [percent as f32 / 100.0; 3]) {
            let projection =
                Projection { scale: egui::Vec2::splat(zoom), offset: egui::Vec2::ZERO };
            let mut output = context.run_ui(egui::RawInput::default(), |ui| {
                let mut surface = Surface::new(ui.painter(), projection, &mut lettering);
                Painter::new(&picture, &fills).zoom(zoom).paint(picture.bounds(), &mut surface);
            });
            output.textures_delta.clear();
            let mut written = String::new();
            for clipped in &output.shapes {
                if let Shape::Text(text) = &clipped.shape {
                    let outline = projection * rect(picture.nodes()[0].rect);
                    assert!(outline.contains_rect(text.visual_bounding_rect()), "at {zoom}");
                    written += text.galley.text();
                }
            }
            assert!(written.starts_with(&name), "at {zoom}: {written}");
        }
        assert!(lettering.is_crisp());
    }
}
