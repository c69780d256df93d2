//! SVG.

use super::page::Page;
use crate::geometry::{Point, Rect};
use crate::paint::{Canvas, Colour, Stroke};
use crate::text::BASELINE;

/// Hack descends from the next two, which have the same widths.
const FONTS: &str = "Hack, 'DejaVu Sans Mono', Menlo, 'Liberation Mono', Consolas, monospace";

struct Svg(String);

pub(super) fn encode(page: &Page) -> String {
    let (Point { x, y }, width, height) = (page.rect.min, page.rect.width(), page.rect.height());
    let mut svg = Svg(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"{x} {y} {width} {height}\" font-family=\"{FONTS}\" fill=\"none\" \
         stroke-linejoin=\"round\" xml:space=\"preserve\">\n"
    ));
    page.paint(1.0, &mut svg);
    svg.0 + "</svg>\n"
}

/// Two decimals are finer than anyone can see.
fn short(number: f32) -> f64 {
    (f64::from(number) * 100.0).round() / 100.0
}

fn point_list(points: &[Point]) -> String {
    let pairs: Vec<String> =
        points.iter().map(|it| format!("{},{}", short(it.x), short(it.y))).collect();
    pairs.join(" ")
}

fn pen(stroke: Stroke) -> String {
    let [dash, gap] = Stroke::DASH;
    let dashes =
        if stroke.dashed { format!(" stroke-dasharray=\"{dash} {gap}\"") } else { String::new() };
    format!(" stroke=\"{}\" stroke-width=\"{}\"{dashes}", stroke.colour, stroke.width)
}

impl Canvas for Svg {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Colour>, stroke: Option<Stroke>) {
        let [x, y, width, height] =
            [rect.min.x, rect.min.y, rect.width(), rect.height()].map(short);
        let fill = fill.map(|fill| format!(" fill=\"{fill}\"")).unwrap_or_default();
        let pen = stroke.map(pen).unwrap_or_default();
        self.0 += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\"{fill}{pen}/>\n"
        );
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.0 += &format!("<polyline points=\"{}\"{}/>\n", point_list(points), pen(stroke));
    }

    fn triangle(&mut self, corners: [Point; 3], fill: Colour) {
        self.0 += &format!("<polygon points=\"{}\" fill=\"{fill}\"/>\n", point_list(&corners));
    }

    fn text(&mut self, at: Point, text: &str, size: f32, ink: Colour) {
        let (x, y) = (short(at.x), short(at.y + BASELINE * size));
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.0 += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{ink}\">{text}</text>\n"
        );
    }
}
