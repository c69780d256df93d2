//! The history of the focused node: where it appeared, changed and went.

use egui::Ui;
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::diff::{Event, EventKind, History};
use seaglass_formats::NodeId;

use crate::jobs::Derived;
use crate::state::{Action, CompilationKey, Place, Scene, Selection, Workspace};
use crate::{theme, widgets};

#[derive(Default)]
pub(super) struct HistoryList {
    history: Derived<(CompilationKey, NodeId), Result<History, String>>,
}

impl HistoryList {
    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, scene: &Scene, id: NodeId) {
        let library = &workspace.library;
        let place = &scene.subject.place;
        let is_phase = |compilation: &&Compilation| {
            place.subgraphs.is_empty() && compilation.phases().contains(&place.graph)
        };
        let Some(compilation) = library.compilation_of(place).filter(is_phase).cloned() else {
            return widgets::hint(ui, "Only the nodes of compiler phases have a history.");
        };
        let key = (library.key_of(&compilation), id);
        let history = self.history.get(&workspace.jobs, key, move |_, progress| {
            History::of(&compilation, id, progress).map_err(|error| error.to_string())
        });
        match history {
            None => widgets::awaiting(ui, "Reading phases…", &mut self.history),
            Some(Err(error)) => widgets::warning(ui, error),
            Some(Ok(history)) if history.events().is_empty() => {
                widgets::hint(ui, "No phase has this node.")
            }
            Some(Ok(history)) => {
                egui::ScrollArea::vertical().id_salt("history").auto_shrink(false).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for event in history.events() {
                        event_ui(ui, workspace, place, event);
                    }
                });
            }
        }
    }
}

fn event_ui(ui: &mut Ui, workspace: &mut Workspace, open: &Place, event: &Event) {
    let colours = theme::colours(ui);
    let place = Place::from(&event.graph);
    let (verb, ink) = match event.kind {
        EventKind::Appeared => ("appeared", colours.added),
        EventKind::Removed(_) => ("removed", colours.removed),
        _ => ("changed", colours.warning),
    };
    let (response, mut line) =
        widgets::row(ui, &format!("{verb} in {}", place.title()), place == *open);
    line.left_column(74.0).badge(verb, ink);
    line.left(&place.title(), theme::BODY, colours.text);
    if response.on_hover_text(widgets::one_line(&event.to_string())).clicked() {
        workspace.ask(Action::Show(place.clone(), None));
    }
    match &event.kind {
        EventKind::Changed(changes) => {
            for change in changes {
                detail_row(ui, &change.to_string(), colours.weak);
            }
        }
        EventKind::Removed(replacements) => {
            for replacement in replacements {
                let text = format!("probably became {} {}", replacement.id, replacement.name);
                let response = detail_row(ui, &text, colours.accent);
                if response
                    .on_hover_text("Inferred: a dump does not say what replaced a node.")
                    .clicked()
                {
                    workspace
                        .ask(Action::Show(place.clone(), Some(Selection::one(replacement.id))));
                }
            }
        }
        _ => {}
    }
}

fn detail_row(ui: &mut Ui, text: &str, ink: egui::Color32) -> egui::Response {
    let (response, mut line) = widgets::row(ui, text, false);
    line.indent(16.0);
    line.left(text, theme::SMALL_CODE, ink);
    response.on_hover_text(widgets::one_line(text))
}
