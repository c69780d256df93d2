//! A picture with its margins and legend: what SVG, PNG and PDF all show.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::Picture;
use crate::geometry::{Point, Rect};
use crate::paint::{Canvas, Colour, Fills, Painter, Stroke};
use crate::text::{self, SMALL};

const MARGIN: f32 = 20.0;
const LEAST_LEGEND_WIDTH: f32 = 320.0;
const LINE_HEIGHT: f32 = 18.0;
const SWATCH: Point = Point::new(18.0, 11.0);
const SWATCH_GAP: f32 = 5.0;
const ENTRY_COLUMNS: usize = 48;
const ENTRY_GAP: f32 = 14.0;

enum Sample {
    Fill(Colour),
    Line(Stroke),
    Nothing,
}

struct Entry {
    left_centre: Point,
    sample: Sample,
    words: String,
}

pub(super) struct Page<'a> {
    pub rect: Rect,
    picture: &'a Picture,
    fills: &'a Fills,
    legend: Vec<Entry>,
}

impl<'a> Page<'a> {
    pub(super) fn new(picture: &'a Picture, fills: &'a Fills) -> Self {
        let bounds = picture.bounds();
        let width = bounds.width().max(LEAST_LEGEND_WIDTH);
        let left = (bounds.centre().x - width / 2.0).floor();
        let (mut legend, mut y) = (Vec::new(), bounds.max.y + MARGIN / 2.0);
        for line in legend_lines(picture, fills) {
            let mut x = f32::INFINITY;
            for (sample, words) in line {
                let length = sample.width() + SMALL.width(&words) as f32;
                if x + length > left + width {
                    (x, y) = (left, y + LINE_HEIGHT);
                }
                legend.push(Entry { left_centre: Point::new(x, y), sample, words });
                x += length + ENTRY_GAP;
            }
        }
        let top = bounds.min.y.floor();
        let rect = Rect::new(left, top, width.ceil(), (y - top).ceil()).grown(MARGIN);
        Page { rect, picture, fills, legend }
    }

    pub(super) fn paint(&self, zoom: f32, canvas: &mut impl Canvas) {
        let palette = self.fills.palette();
        canvas.rect(self.rect.grown(MARGIN), 0.0, Some(palette.background), None);
        Painter::new(self.picture, self.fills).zoom(zoom).paint(self.rect, canvas);
        for Entry { left_centre: at, sample, words } in &self.legend {
            match *sample {
                Sample::Fill(fill) => {
                    let swatch = Rect::new(at.x, at.y - SWATCH.y / 2.0, SWATCH.x, SWATCH.y);
                    let border = Stroke::solid(1.0, fill.mix(palette.text, 0.3));
                    canvas.rect(swatch, 3.0, Some(fill), Some(border));
                }
                Sample::Line(stroke) => {
                    canvas.line(&[*at, *at + Point::new(SWATCH.x, 0.0)], stroke)
                }
                Sample::Nothing => {}
            }
            canvas.text(*at + Point::new(sample.width(), 0.0), words, SMALL.size, palette.muted);
        }
    }
}

impl Sample {
    fn width(&self) -> f32 {
        if matches!(self, Sample::Nothing) { 0.0 } else { SWATCH.x + SWATCH_GAP }
    }
}

/// The colours and the edges that the picture uses, and how much of the graph it leaves out.
fn legend_lines(picture: &Picture, fills: &Fills) -> [Vec<(Sample, String)>; 3] {
    let mut used = FxHashSet::default();
    for node in picture.nodes() {
        used.insert(fills.of_whole_box(node));
        used.extend(node.content.rows.iter().map(|row| fills.of_row(row)));
    }
    let colours =
        fills.legend().iter().filter(|(_, fill)| !fills.is_by_kind() || used.contains(fill));
    let classes: BTreeSet<_> = picture.edges().iter().map(|edge| edge.kind).collect();
    let lines = classes.iter().rev().filter(|_| classes.len() > 1);
    let counts = Some(picture.counts()).filter(|counts| counts.shown < counts.total);
    [
        colours
            .map(|(words, fill)| (Sample::Fill(*fill), text::fitted(words.clone(), ENTRY_COLUMNS)))
            .collect(),
        lines
            .map(|&class| (Sample::Line(fills.palette().edge(class)), class.name().to_owned()))
            .collect(),
        counts.map(|counts| (Sample::Nothing, counts.to_string())).into_iter().collect(),
    ]
}

/// A piece of an outline.
pub(super) enum Piece {
    Move(Point),
    Line(Point),
    Curve([Point; 3]),
}

impl Piece {
    pub(super) fn through(points: &[Point]) -> impl Iterator<Item = Piece> {
        let piece =
            |(turn, &point)| if turn == 0 { Piece::Move(point) } else { Piece::Line(point) };
        points.iter().enumerate().map(piece)
    }
}

/// The outline of a rectangle with rounded corners, for formats that have no such shape.
pub(super) fn rounded_outline(rect: Rect, radius: f32) -> impl Iterator<Item = Piece> {
    // How far from the corner a cubic's control points are, for a quarter circle of radius 1.
    const CONTROL: f32 = 0.448;
    let Rect { min, max } = rect;
    let radius = radius.min(rect.width() / 2.0).min(rect.height() / 2.0);
    let corners = [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)];
    (0..4).flat_map(move |turn| {
        let (corner, before, after) =
            (corners[turn], corners[(turn + 3) % 4], corners[(turn + 1) % 4]);
        let start = corner.towards(before, radius);
        let controls = [before, after].map(|neighbour| corner.towards(neighbour, radius * CONTROL));
        let curve = Piece::Curve([controls[0], controls[1], corner.towards(after, radius)]);
        let side = if turn == 0 { Piece::Move(start) } else { Piece::Line(start) };
        [side].into_iter().chain((radius > 0.0).then_some(curve))
    })
}
