//! A picture as SVG that is right in both themes, with a target over each box.
//!
//! The window's painter draws it twice, once in each theme. The shapes are the same, so each pair
//! of colours becomes one `light-dark()`.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};
use seaglass_analysis::Analysis;
use seaglass_analysis::listing::Listing;
use seaglass_analysis::simplify::View;
use seaglass_formats::NodeId;
use seaglass_layout::paint::{Canvas, Colour, Colouring, Fills, Legend, Painter, Stroke, Theme};
use seaglass_layout::{Picture, Point, Rect};

use super::code::Code;
use super::source::Excerpts;
use super::text;

/// A browser pans so many smoothly, and they take about 600 kB.
const MOST_BOXES: usize = 1200;
/// How far an extract of a larger graph reaches, in edges. The first that fits is taken.
const DEPTHS: [usize; 5] = [8, 4, 2, 1, 0];
/// How many nodes an extract starts from: those of its problems, and then its hottest lines'.
const MOST_SEEDS: usize = 40;
const MARGIN: f32 = 40.0;

pub(super) struct Drawing {
    /// Nothing if not even an extract is small enough.
    picture: Option<Picture>,
    pub(super) left_out: Option<String>,
}

impl Drawing {
    pub(super) fn new(analysis: &Analysis, listing: &Listing, suspects: &[NodeId]) -> Self {
        let (graph, flow) = (&**analysis.graph(), analysis.flow());
        let draw = |view: &View| {
            Some(Picture::new(graph, flow, view)).filter(|it| it.nodes().len() <= MOST_BOXES)
        };
        if let Some(whole) = draw(&View::default()) {
            return Self { picture: Some(whole), left_out: None };
        }
        let mut lines: Vec<_> = listing.lines().iter().collect();
        lines.sort_by(|left, right| {
            right.frequency.unwrap_or(0.0).total_cmp(&left.frequency.unwrap_or(0.0))
        });
        let seeds = suspects.iter().copied().chain(lines.iter().filter_map(|line| line.node));
        let seeds: Vec<_> = seeds.filter(|&id| graph.node(id).is_some()).take(MOST_SEEDS).collect();
        let picture = DEPTHS.into_iter().find_map(|depth| {
            let mut view = View::default();
            view.extract_around(graph, flow, &seeds, depth);
            draw(&view)
        });
        let left_out = match picture {
            Some(_) => "all of the picture but what lies round its problems and its hottest lines",
            None => "the picture, which is too large",
        };
        Self { picture, left_out: Some(left_out.to_owned()) }
    }

    /// The id of the box that shows a node.
    pub(super) fn box_of(&self, node: NodeId) -> Option<NodeId> {
        let picture = self.picture.as_ref()?;
        Some(picture.nodes()[picture.box_of(node)?].id)
    }

    pub(super) fn figure(&self, code: &Code, excerpts: &Excerpts) -> Markup {
        let Some(picture) = &self.picture else {
            return html! { .pane.picture { h3 { "Picture" } p.weak { "This graph is too large to draw here." } } };
        };
        let (graph, bounds) = (code.analysis.graph(), picture.bounds());
        let fills = [Theme::Light, Theme::Dark]
            .map(|it| Fills::new(graph, code.analysis.flow(), Colouring::default(), it));
        let area = Rect::new(
            bounds.min.x - MARGIN,
            bounds.min.y - MARGIN,
            bounds.width() + 2.0 * MARGIN,
            bounds.height() + 2.0 * MARGIN,
        );
        let [light, dark] = fills.each_ref().map(|fills| {
            let mut shapes = Shapes::default();
            Painter::new(picture, fills).paint(area, &mut shapes);
            shapes.0
        });
        let [light_legend, dark_legend] =
            fills.each_ref().map(|fills| Legend::new(picture, fills).fills);
        let ground = both(fills[0].palette().background, fills[1].palette().background);
        html! {
            .pane.picture {
                h3 {
                    "Picture " span.weak { (picture.counts()) }
                    span.tools {
                        button type="button" data-zoom="1.5" aria-label="Zoom in" { "+" }
                        button type="button" data-zoom="0.667" aria-label="Zoom out" { "−" }
                        button type="button" data-zoom="fit" { "Fit" }
                    }
                }
                svg role="img" aria-label="The graph. Drag to pan, and click a node" style={ "background:" (ground) } {
                    g.world {
                        (painted(&light, &dark))
                        g.targets { @for node in picture.nodes() { (target(node, code, excerpts)) } }
                    }
                }
                p.legend {
                    @for ((name, light), (_, dark)) in light_legend.iter().zip(&dark_legend) {
                        span { i.swatch style={ "background:" (both(*light, *dark)) } {} (text(name)) }
                    }
                }
            }
        }
    }
}

fn target(node: &seaglass_layout::NodeBox, code: &Code, excerpts: &Excerpts) -> Markup {
    let (analysis, rect) = (&code.analysis, node.rect);
    let row = code.listing.line_of(analysis, node.id);
    let own = analysis
        .graph()
        .index_of(analysis.origin_of(node.id))
        .and_then(|it| analysis.stacks().guest_frame(it));
    let place = own.or_else(|| code.listing.lines()[row?].place.as_ref());
    html! {
        rect x=(rect.min.x) y=(rect.min.y) width=(rect.width()) height=(rect.height())
            data-node=(node.id) data-row=[row] data-at=[place.and_then(|it| excerpts.key_of(it))] {
            title { (node.id) " " (text(node.title())) @if let Some(place) = place { ", " (text(&place.file_and_line())) } }
        }
    }
}

fn both(light: Colour, dark: Colour) -> String {
    format!("light-dark({light},{dark})")
}

/// An element, less its colours.
struct Shape {
    tag: &'static str,
    attributes: String,
    content: String,
    fill: Option<Colour>,
    stroke: Option<Stroke>,
}

/// Each style is written once, as a class that is named after it, so that pictures can share them.
fn painted(light: &[Shape], dark: &[Shape]) -> Markup {
    let (mut rules, mut elements) = (std::collections::BTreeMap::new(), String::new());
    for (shape, twin) in light.iter().zip(dark) {
        let mut style = shape
            .fill
            .zip(twin.fill)
            .map(|(light, dark)| format!("fill:{};", both(light, dark)))
            .unwrap_or_default();
        if let Some((stroke, twin)) = shape.stroke.zip(twin.stroke) {
            _ = write!(
                style,
                "stroke:{};stroke-width:{}px;",
                both(stroke.colour, twin.colour),
                stroke.width
            );
            let [dash, gap] = Stroke::DASH;
            style.extend(stroke.dashed.then(|| format!("stroke-dasharray:{dash} {gap}")));
        }
        let class = rules.entry(style).or_insert_with_key(|style| class_of(style));
        let Shape { tag, attributes, content, .. } = shape;
        _ = match content.is_empty() {
            true => write!(elements, r#"<{tag} class="{class}" {attributes}/>"#),
            false => write!(elements, r#"<{tag} class="{class}" {attributes}>{content}</{tag}>"#),
        };
    }
    let rules: String = rules.iter().map(|(style, class)| format!(".{class}{{{style}}}")).collect();
    html! { style { (PreEscaped(rules)) } (PreEscaped(elements)) }
}

fn class_of(style: &str) -> String {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    format!("s{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(style) as u32)
}

#[derive(Default)]
struct Shapes(Vec<Shape>);

impl Shapes {
    fn add(
        &mut self,
        tag: &'static str,
        attributes: String,
        fill: Option<Colour>,
        stroke: Option<Stroke>,
    ) -> &mut Shape {
        self.0.push_mut(Shape { tag, attributes, content: String::new(), fill, stroke })
    }
}

/// A tenth of a pixel is finer than anyone can see.
fn short(number: f32) -> f32 {
    (number * 10.0).round() / 10.0
}

fn path(points: &[Point]) -> String {
    let pairs: Vec<String> =
        points.iter().map(|it| format!("{} {}", short(it.x), short(it.y))).collect();
    format!(r#"d="M{}""#, pairs.join(" "))
}

impl Canvas for Shapes {
    fn rect(&mut self, rect: Rect, radius: f32, fill: Option<Colour>, stroke: Option<Stroke>) {
        let [x, y, width, height] =
            [rect.min.x, rect.min.y, rect.width(), rect.height()].map(short);
        self.add(
            "rect",
            format!(r#"x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}""#),
            fill,
            stroke,
        );
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.add("path", path(points), None, Some(stroke));
    }

    fn triangle(&mut self, corners: [Point; 3], fill: Colour) {
        self.add("path", path(&corners), Some(fill), None);
    }

    fn text(&mut self, at: Point, words: &str, size: f32, ink: Colour) {
        let attributes = format!(r#"x="{}" y="{}" font-size="{size}""#, short(at.x), short(at.y));
        self.add("text", attributes, Some(ink), None).content = html! { (text(words)) }.0;
    }
}
