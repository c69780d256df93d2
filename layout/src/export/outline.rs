//! Shapes as lines and curves, for the formats that have no rounded boxes or no text.

use ttf_parser::{Face, OutlineBuilder};

use crate::geometry::{Point, Rect};

/// A piece of an outline.
pub(super) enum Piece {
    Move(Point),
    Line(Point),
    /// Two control points and an end.
    Curve([Point; 3]),
}

pub(super) fn through(points: &[Point]) -> impl Iterator<Item = Piece> {
    let piece = |(turn, &point)| if turn == 0 { Piece::Move(point) } else { Piece::Line(point) };
    points.iter().enumerate().map(piece)
}

pub(super) fn rounded(rect: Rect, radius: f32) -> impl Iterator<Item = Piece> {
    // How far from the corner a cubic's control points are, for a quarter circle of radius 1.
    const CONTROL: f32 = 0.448;
    let Rect { min, max } = rect;
    let radius = radius.min(rect.width() / 2.0).min(rect.height() / 2.0);
    let corners = [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)];
    (0..4).flat_map(move |turn| {
        let corner = corners[turn];
        let before = corners[(turn + 3) % 4];
        let after = corners[(turn + 1) % 4];
        let start = corner.towards(before, radius);
        let controls = [before, after].map(|neighbour| corner.towards(neighbour, radius * CONTROL));
        let curve = Piece::Curve([controls[0], controls[1], corner.towards(after, radius)]);
        let side = if turn == 0 { Piece::Move(start) } else { Piece::Line(start) };
        [side].into_iter().chain((radius > 0.0).then_some(curve))
    })
}

/// A letter, `size` units to the em, with the middle of its baseline at `foot`. One that the face
/// lacks is a box.
pub(super) fn letter(face: &Face, letter: char, foot: Point, size: f32) -> Vec<Piece> {
    let glyph = face.glyph_index(letter).unwrap_or_default();
    let unit = size / f32::from(face.units_per_em());
    let width = f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)) * unit;
    let origin = foot - Point::new(width / 2.0, 0.0);
    let mut pen = GlyphPen { pieces: Vec::new(), origin, unit, last: origin };
    face.outline_glyph(glyph, &mut pen);
    pen.pieces
}

/// Copies a glyph's outline, whose y points up.
struct GlyphPen {
    pieces: Vec<Piece>,
    origin: Point,
    unit: f32,
    last: Point,
}

impl GlyphPen {
    fn at(&self, x: f32, y: f32) -> Point {
        self.origin + Point::new(x, -y) * self.unit
    }

    fn add(&mut self, piece: Piece) {
        let (Piece::Move(end) | Piece::Line(end) | Piece::Curve([_, _, end])) = piece;
        self.last = end;
        self.pieces.push(piece);
    }
}

impl OutlineBuilder for GlyphPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add(Piece::Move(self.at(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(Piece::Line(self.at(x, y)));
    }

    /// PDF has only cubic curves.
    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, end) = (self.at(x1, y1), self.at(x, y));
        let [first, second] = [self.last, end].map(|from| from + (control - from) * (2.0 / 3.0));
        self.add(Piece::Curve([first, second, end]));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add(Piece::Curve([self.at(x1, y1), self.at(x2, y2), self.at(x, y)]));
    }

    /// Filling closes an outline anyway.
    fn close(&mut self) {}
}
