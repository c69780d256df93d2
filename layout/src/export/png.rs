//! PNG, drawn by tiny-skia.

use std::io;

use tiny_skia::{FillRule, LineJoin, Paint, PathBuilder, Pixmap, StrokeDash, Transform};
use ttf_parser::Face;

use super::font;
use super::outline::{self, Piece};
use super::page::Page;
use crate::geometry::{Point, Rect};
use crate::paint::{Canvas, Colour, Stroke};
use crate::text::BASELINE;

const BEST_SCALE: f32 = 2.0;
const LEAST_READABLE_SCALE: f32 = 0.6;
/// Some programs refuse an image with a longer side than the first, and most than the second.
const COMFORTABLE_SIDE: f32 = 16_000.0;
const MOST_SIDE: f32 = 32_000.0;
const MOST_PIXELS: f32 = 48e6;
/// In pixels.
const THINNEST_LINE: f32 = 0.5;

struct Raster {
    pixmap: Pixmap,
    origin: Point,
    scale: f32,
    hack: Face<'static>,
}

pub(super) fn shortcoming(page: &Page) -> Option<String> {
    (scale(page) < LEAST_READABLE_SCALE)
        .then(|| "this picture is too large to read as a PNG".into())
}

/// In pixels to a unit.
fn scale(page: &Page) -> f32 {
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
    let mut raster = Raster { pixmap, origin: page.rect.min, scale, hack: font::hack()? };
    page.paint(scale, &mut raster);
    raster.pixmap.encode_png().map_err(io::Error::other)
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(colour.r, colour.g, colour.b, u8::MAX);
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

    fn draw(&mut self, path: PathBuilder, fill: Option<Colour>, stroke: Option<Stroke>) {
        let (Some(path), as_is) = (path.finish(), Transform::identity()) else { return };
        if let Some(fill) = fill {
            self.pixmap.fill_path(&path, &paint(fill), FillRule::Winding, as_is, None);
        }
        if let Some(stroke) = stroke {
            let dashes = || StrokeDash::new(Stroke::DASH.map(|it| it * self.scale).to_vec(), 0.0);
            let pen = tiny_skia::Stroke {
                width: (stroke.width * self.scale).max(THINNEST_LINE),
                line_join: LineJoin::Round,
                dash: stroke.dashed.then(dashes).flatten(),
                ..tiny_skia::Stroke::default()
            };
            self.pixmap.stroke_path(&path, &paint(stroke.colour), &pen, as_is, None);
        }
    }
}

impl Canvas for Raster {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Colour>, stroke: Option<Stroke>) {
        let mut path = self.path(outline::rounded(rect, radius));
        path.close();
        self.draw(path, fill, stroke);
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.draw(self.path(outline::through(points)), None, Some(stroke));
    }

    fn triangle(&mut self, corners: [Point; 3], fill: Colour) {
        self.draw(self.path(outline::through(&corners)), Some(fill), None);
    }

    fn text(&mut self, at: Point, text: &str, size: f32, ink: Colour) {
        // A baseline between two rows of pixels would blur every letter.
        let row = self.pixel(at + Point::new(0.0, BASELINE * size)).y.round();
        let start = Point::new(at.x, self.origin.y + row / self.scale);
        let pieces = font::set(text, start, size)
            .flat_map(|(letter, foot)| font::outline(&self.hack, letter, foot, size));
        self.draw(self.path(pieces), Some(ink), None);
    }
}
