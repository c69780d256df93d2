//! Draws one result of a search, or what is wrong with the query.

use egui::{RichText, Ui};
use seaglass_analysis::query::QueryError;

use super::find::{Found, Scope};
use crate::panes::node_row::ID_WIDTH;
use crate::state::{Scene, Workspace};
use crate::{theme, widgets};

const GRAPH_WIDTH: f32 = 230.0;

/// The query with its faulty part marked, and the reason under it.
pub(crate) fn query_error_ui(ui: &mut Ui, text: &str, error: &QueryError) {
    let (colours, span) = (theme::colours(ui), error.span());
    let plain = egui::TextFormat::simple(theme::CODE, colours.weak);
    let marked = egui::TextFormat {
        color: colours.error,
        underline: (1.5, colours.error).into(),
        ..plain.clone()
    };
    let part = |part: Option<&str>| widgets::one_line(part.unwrap_or_default());
    let mut job = egui::text::LayoutJob::default();
    job.append(&part(text.get(..span.start)), 0.0, plain.clone());
    job.append(
        &part(text.get(span.clone()).filter(|fault| !fault.is_empty()).or(Some("…"))),
        0.0,
        marked,
    );
    job.append(&part(text.get(span.end..)), 0.0, plain);
    ui.label(job);
    ui.label(RichText::new(widgets::sentence(error.message())).color(colours.error));
}

pub(super) fn result_ui(
    ui: &mut Ui,
    workspace: &Workspace,
    scene: Option<&Scene>,
    found: &Found,
    scope: Scope,
    is_highlighted: bool,
) -> egui::Response {
    let colours = theme::colours(ui);
    let (place, id, name, note) = match found {
        Found::Node { place, id, name, note } => (place, *id, name, note),
        Found::Trouble(message) | Found::Caveat(message) => {
            let (response, mut line) = widgets::row(ui, message, false);
            line.left(&widgets::sentence(message), theme::SMALL, colours.warning);
            return response.on_hover_text(widgets::paragraph(message));
        }
    };
    let (response, mut line) = widgets::row(ui, &format!("Result {id} {name}"), is_highlighted);
    match scene.filter(|scene| scope == Scope::Graph && scene.subject.place == *place) {
        Some(scene) => line.swatch(scene.fill_of(id)),
        None => {
            let graph = if scope == Scope::Folder {
                workspace.library.title_of(place)
            } else {
                place.title()
            };
            line.right_column(GRAPH_WIDTH).left(&graph, theme::SMALL, colours.weak);
        }
    }
    line.left_column(ID_WIDTH).right(&id.to_string(), theme::SMALL_CODE, colours.faint);
    line.right(note, theme::SMALL, colours.faint);
    line.left(name, theme::CODE, colours.text);
    response
}
