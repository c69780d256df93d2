//! One leading function: its problems, and its source, listing and picture side by side.

use std::sync::Arc;

use maud::{Markup, html};
use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::listing::{Context, Listing};
use seaglass_analysis::markdown::view_command;
use seaglass_analysis::numbers::percent;
use seaglass_analysis::report::{Problem, Row};
use seaglass_analysis::stack::{Frame, WHOLE_FUNCTION_CAVEAT};
use seaglass_formats::NodeId;

use super::code::Code;
use super::picture::Drawing;
use super::source::{Content, Excerpts};
use super::{Material, listing, sentence, text};

#[derive(Default)]
pub(super) struct Section {
    /// The position of its row.
    pub(super) row: usize,
    pub(super) markup: Markup,
    /// The source files that it has lines of, and where each was found.
    pub(super) quoted: Vec<(Content, String)>,
    pub(super) left_out: Vec<String>,
    /// Whether its graph could not be read.
    has_trouble: bool,
    /// The phases in which a node has the id that it has in the picture.
    lineage: Vec<GraphRef>,
    /// Each node that the picture shows, with the id of its box.
    boxes: std::collections::HashMap<NodeId, NodeId>,
}

impl Section {
    pub(super) fn new(material: &Material<'_>, position: usize, row: &Row) -> Self {
        let (function, mut section) = (&row.function, Self { row: position, ..Self::default() });
        let graph = graph_of(row);
        let code = graph.map(|graph| section.load(material, row, graph)).transpose();
        let trouble = code.as_ref().err().map(ToString::to_string);
        section.has_trouble = trouble.is_some();
        let (code, drawing) = code.ok().flatten().unzip();
        let excerpts = Excerpts::new(material, function, graph.zip(code.as_ref()));
        let mut left_out = excerpts.left_out.clone();
        let panes = code.as_ref().zip(drawing).map(|(code, drawing)| {
            left_out.extend(drawing.left_out.clone());
            (
                listing::rows(code, &drawing, &excerpts, &mut left_out),
                drawing.figure(code, &excerpts),
            )
        });
        let places =
            code.iter().flat_map(|code| code.listing.lines()).filter_map(|it| it.place.as_ref());
        let is_coarse = places.into_iter().any(Frame::is_whole_function);
        let compilation = graph.and_then(|graph| material.run.find(graph));
        let first_node =
            row.problems.iter().find_map(|it| section.node_of(it.graph.as_ref(), it.node));

        section.markup = html! {
            section.detail id={ "f" (position) } data-start=[first_node] {
                h2 {
                    (text(function.label())) " "
                    span.weak {
                        (text(&function.place().map(Frame::file_and_line).unwrap_or_default()))
                        @if let Some(share) = row.share() { " · " (percent(share)) " of the time" }
                    }
                }
                @for problem in &row.problems {
                    .problem { (link(problem, &section)) (evidence(problem)) }
                }
                .panes.source-only[panes.is_none()] {
                    .pane.source {
                        h3 { "Source" @if is_coarse { " " span.weak { (sentence(WHOLE_FUNCTION_CAVEAT)) } } }
                        .scroll tabindex="0" { (excerpts.markup()) }
                    }
                    @if let Some(((rows, figure), (graph, compilation))) = panes.zip(compilation) {
                        .pane.listing {
                            h3 { "Code " span.weak { (text(&compilation.title())) ", " (text(&graph.plain_phase())) } }
                            .scroll tabindex="0" { (rows) }
                        }
                        (figure)
                    }
                }
                @match (graph, trouble) {
                    (_, Some(trouble)) => p.caveat { (sentence(&trouble)) },
                    (Some(graph), None) => p.weak.code { (view_command(&[&graph.to_string()])) },
                    (None, None) => p.weak { "No code of this function was dumped." },
                }
            }
        };
        section.left_out =
            left_out.iter().map(|what| format!("in {}, {what}", function.label())).collect();
        Self { quoted: excerpts.quoted(), ..section }
    }

    fn load(
        &mut self,
        material: &Material<'_>,
        row: &Row,
        graph: &GraphRef,
    ) -> Result<(Code, Drawing), seaglass_formats::Error> {
        let analysis = graph.load()?;
        let sources = material.sources.as_ref().map(Arc::clone).unwrap_or_default();
        let listing = Listing::new(&analysis, &Context::new(material.run, graph, sources)?);
        let phases = material.run.find(graph).map_or(&[][..], |(_, it)| it.phases());
        self.lineage = if phases.contains(graph) { phases.to_vec() } else { vec![graph.clone()] };
        let problems = row
            .problems
            .iter()
            .filter(|it| it.graph.as_ref().is_some_and(|it| self.lineage.contains(it)));
        let suspects: Vec<NodeId> =
            problems.flat_map(|it| it.node.iter().chain(&it.nodes)).copied().collect();
        let drawing = Drawing::new(&analysis, &listing, &suspects);
        let ids = analysis.graph().nodes().iter().map(|node| node.id());
        self.boxes = ids.filter_map(|id| Some((id, drawing.box_of(id)?))).collect();
        Ok((Code { analysis, listing }, drawing))
    }

    /// Whether it has neither code nor source, as a language's built-in function may.
    pub(super) fn is_bare(&self) -> bool {
        self.lineage.is_empty() && self.quoted.is_empty() && !self.has_trouble
    }

    /// The box that shows a node, if that is of this function's picture.
    pub(super) fn node_of(&self, graph: Option<&GraphRef>, node: Option<NodeId>) -> Option<NodeId> {
        self.boxes
            .get(&node.filter(|_| graph.is_some_and(|it| self.lineage.contains(it)))?)
            .copied()
    }
}

/// The graph of its worst problem that has a node, or else its last code.
fn graph_of(row: &Row) -> Option<&GraphRef> {
    let with_node = row.problems.iter().find_map(|it| it.node.and(it.graph.as_ref()));
    let with_ir = row.function.compilations().iter().rfind(|it| !it.phases().is_empty());
    with_node.or(row.function.current().first().or(with_ir).map(|it| it.landing()))
}

/// Leads to its function, and there to its node.
pub(super) fn link(problem: &Problem, section: &Section) -> Markup {
    html! {
        a href={ "#f" (section.row) } data-show=[section.node_of(problem.graph.as_ref(), problem.node)] { (text(&problem.text)) }
    }
}

pub(super) fn evidence(problem: &Problem) -> Markup {
    html! {
        p.advice { (sentence(&problem.advice)) }
        p.weak {
            @for detail in &problem.details { (sentence(detail)) " " }
            @if let Some(cost) = problem.cost { "Its cost is estimated at " (percent(cost)) " of the run." }
        }
    }
}
