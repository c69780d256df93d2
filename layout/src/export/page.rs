//! A picture with its margins and legend: what SVG, PNG and PDF all show.

use crate::Picture;
use crate::geometry::{Point, Rect};
use crate::paint::{Canvas, Colour, Fills, Legend, Painter, Stroke};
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
        let mut legend = Vec::new();
        let mut y = bounds.max.y + MARGIN / 2.0;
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
    let Legend { fills, edges, .. } = Legend::new(picture, fills);
    let colours = fills.into_iter();
    let lines = edges.into_iter().map(|(name, stroke)| (Sample::Line(stroke), name.to_owned()));
    let counts = Some(picture.counts()).filter(|counts| counts.shown < counts.total);
    [
        colours
            .map(|(words, fill)| (Sample::Fill(fill), text::fitted(words, ENTRY_COLUMNS)))
            .collect(),
        lines.collect(),
        counts.map(|counts| (Sample::Nothing, counts.to_string())).into_iter().collect(),
    ]
}
