//! PNG, drawn by tiny-skia.

use std::io;

use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, StrokeDash, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::font;
use super::page::{Page, Piece, rounded_outline};
use crate::geometry::{Point, Rect};
use crate::paint::{Canvas, Colour, Stroke};
use crate::text::{ADVANCE, BASELINE};

const BEST_SCALE: f32 = 2.0;
/// Some programs refuse an image with a longer side than the first, and most than the second.
const COMFORTABLE_SIDE: f32 = 16_000.0;
const MOST_SIDE: f32 = 32_000.0;
const MOST_PIXELS: f32 = 48e6;

struct Raster {
    pixmap: Pixmap,
    origin: Point,
    scale: f32,
    face: Face<'static>,
}

pub(super) fn scale(page: &Page) -> f32 {
    let (width, height) = (page.rect.width(), page.rect.height());
    let side = width.max(height);
    let wanted = (COMFORTABLE_SIDE / side).clamp(1.0, BEST_SCALE);
    wanted.min(MOST_SIDE / side).min((MOST_PIXELS / (width * height)).sqrt())
}

pub(super) fn encode(page: &Page) -> io::Result<Vec<u8>> {
    let scale = scale(page);
    let [width, height] =
        [page.rect.width(), page.rect.height()].map(|side| ((side * scale) as u32).max(1));
    let pixmap =
        Pixmap::new(width, height).ok_or_else(|| io::Error::other("the image is too large"))?;
    let mut raster = Raster { pixmap, origin: page.rect.min, scale, face: font::face()? };
    page.paint(scale, &mut raster);
    raster.pixmap.encode_png().map_err(io::Error::other)
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(colour.r, colour.g, colour.b, colour.a);
    paint
}

impl Raster {
    fn pixel(&self, point: Point) -> Point {
        (point - self.origin) * self.scale
    }

    fn path(&self, pieces: impl Iterator<Item = Piece>) -> PathBuilder {
        let mut path = PathBuilder::new();
        for piece in pieces {
            match piece {
                Piece::Move(to) => path.move_to(self.pixel(to).x, self.pixel(to).y),
                Piece::Line(to) => path.line_to(self.pixel(to).x, self.pixel(to).y),
                Piece::Curve(points) => {
                    let [first, second, to] = points.map(|point| self.pixel(point));
                    path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
                }
            }
        }
        path
    }

    fn draw(&mut self, path: Option<Path>, fill: Option<Colour>, stroke: Option<Stroke>) {
        let Some(path) = path else { return };
        if let Some(fill) = fill {
            self.pixmap.fill_path(
                &path,
                &paint(fill),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
        if let Some(stroke) = stroke {
            let dashes = || StrokeDash::new(Stroke::DASH.map(|it| it * self.scale).to_vec(), 0.0);
            let pen = tiny_skia::Stroke {
                width: (stroke.width * self.scale).max(0.5),
                line_join: LineJoin::Round,
                dash: stroke.dashed.then(dashes).flatten(),
                ..tiny_skia::Stroke::default()
            };
            self.pixmap.stroke_path(
                &path,
                &paint(stroke.colour),
                &pen,
                Transform::identity(),
                None,
            );
        }
    }
}

impl Canvas for Raster {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Colour>, stroke: Option<Stroke>) {
        let mut path = self.path(rounded_outline(rect, radius));
        path.close();
        self.draw(path.finish(), fill, stroke);
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.draw(self.path(Piece::through(points)).finish(), None, Some(stroke));
    }

    fn triangle(&mut self, corners: [Point; 3], fill: Colour) {
        self.draw(self.path(Piece::through(&corners)).finish(), Some(fill), None);
    }

    fn text(&mut self, at: Point, text: &str, size: f32, ink: Colour) {
        let unit = size * self.scale / f32::from(self.face.units_per_em());
        let mut pen = GlyphPen { path: PathBuilder::new(), origin: at, unit };
        for (_, glyph, column) in font::glyphs(&self.face, text) {
            pen.origin = self.pixel(at + Point::new(column as f32 * ADVANCE, BASELINE) * size);
            pen.origin.y = pen.origin.y.round();
            self.face.outline_glyph(glyph, &mut pen);
        }
        self.draw(pen.path.finish(), Some(ink), None);
    }
}

/// Copies glyph outlines, whose y points up, into a path of pixels.
struct GlyphPen {
    path: PathBuilder,
    origin: Point,
    unit: f32,
}

impl GlyphPen {
    fn at(&self, x: f32, y: f32) -> Point {
        self.origin + Point::new(x, -y) * self.unit
    }
}

impl OutlineBuilder for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.at(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(control.x, control.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
