//! A function's events as a list, with the chosen one's own words from the trace.

use std::path::{Path, PathBuf};

use egui::{Color32, RichText, Ui};
use seaglass_analysis::findings::Located;
use seaglass_analysis::run::{Event, EventKind, Function};

use super::choice::Choice;
use super::tiers;
use crate::jobs::Derived;
use crate::state::{Action, Selection, Workspace};
use crate::{theme, widgets};

const TIME_WIDTH: f32 = 62.0;
/// A stack can be thousands of frames deep.
const MOST_LINES: usize = 40;

/// What it takes reading to know about an event.
struct Evidence {
    /// Its place among its function's events.
    position: Option<usize>,
    text: Result<String, String>,
    guard: Option<Located>,
}

#[derive(Default)]
pub(super) struct Events {
    evidence: Derived<(String, PathBuf, u64), Evidence>,
    list_height: i32,
}

impl Events {
    /// Returns the event that was clicked.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        choice: &Choice,
    ) -> Option<Event> {
        let function = &choice.function;
        let count = function.events().len();
        if count == 0 {
            let has_trace = workspace.library.run().has_trace();
            let why =
                if has_trace { "The trace never names it." } else { "This run has no trace." };
            widgets::hint(ui, why);
            return None;
        }
        let mut position = None;
        if let Some(event) = &choice.event {
            let key = (function.label().to_owned(), event.path().to_owned(), event.line());
            let (owner, wanted) = (function.clone(), event.clone());
            let evidence =
                self.evidence.get(&workspace.jobs, key, move |_, _| gather(&owner, &wanted));
            position = evidence.and_then(|evidence| evidence.position);
            widgets::footnote(ui, |ui| {
                widgets::padded(ui, |ui| evidence_ui(ui, workspace, event, evidence))
            });
        }
        let mut clicked = None;
        // The evidence takes room from the list, which must then scroll to its row again.
        let height = ui.available_height() as i32;
        let is_steady = std::mem::replace(&mut self.list_height, height) == height;
        let followed = position.filter(|_| is_steady);
        widgets::List::new("events", count).follow(followed).show(ui, |ui, index| {
            let event = function.event(index);
            let is_clicked = |event: &Event| row_ui(ui, event, position == Some(index)).clicked();
            clicked = event.filter(is_clicked).or(clicked.take());
        });
        clicked
    }
}

fn gather(function: &Function, event: &Event) -> Evidence {
    fn origin(event: &Event) -> (&Path, u64) {
        (event.path(), event.line())
    }
    Evidence {
        position: function.events().position(|other| origin(&other) == origin(event)),
        text: event.text().map_err(|error| error.to_string()),
        guard: event.guard(),
    }
}

pub(super) fn colour(ui: &Ui, kind: EventKind, tier: Option<u32>) -> Color32 {
    let colours = theme::colours(ui);
    match kind {
        EventKind::Compiled => tiers::colours(ui)[if tier == Some(1) { 1 } else { 2 }],
        EventKind::Deoptimised => colours.warning,
        EventKind::Invalidated => colours.removed,
        EventKind::Failed => colours.error,
        _ => colours.faint,
    }
}

/// `2.41 s`, after a `~` if the line has no clock of its own, or else its line in the trace.
pub(super) fn when(event: &Event) -> String {
    let about = if event.is_time_inferred() { "~" } else { "" };
    event
        .seconds()
        .map_or_else(|| format!("line {}", event.line()), |it| format!("{about}{it:.2} s"))
}

fn row_ui(ui: &mut Ui, event: &Event, is_chosen: bool) -> egui::Response {
    let (colours, summary) = (theme::colours(ui), event.summary());
    let (response, mut line) = widgets::row(ui, &format!("Event {summary}"), is_chosen);
    line.left_column(TIME_WIDTH).right(&when(event), theme::SMALL, colours.faint);
    line.swatch(colour(ui, event.kind(), event.tier()));
    line.left(&summary, theme::BODY, colours.text);
    response.on_hover_text(widgets::paragraph(&summary))
}

fn evidence_ui(ui: &mut Ui, workspace: &mut Workspace, event: &Event, evidence: Option<&Evidence>) {
    let guard = evidence.and_then(|evidence| evidence.guard.as_ref());
    let doubt = |is_inferred| if is_inferred { " (inferred)" } else { "" };
    ui.horizontal_wrapped(|ui| {
        if let Some(guard) = guard {
            let button = ui.button(format!("Show the guard{}", doubt(guard.is_inferred)));
            if button.on_hover_text(widgets::one_line(&guard.finding.title())).clicked() {
                let selection = Selection::one(guard.finding.node);
                workspace.ask(Action::Show((&guard.graph).into(), Some(selection)));
            }
        } else if let Some(compilation) = event.compilation()
            && ui
                .button(format!("Show the compilation{}", doubt(event.is_join_inferred())))
                .clicked()
        {
            workspace.ask(Action::Show(compilation.landing().into(), None));
        }
        let file = event.path().file_name().unwrap_or_default().to_string_lossy();
        ui.label(
            RichText::new(widgets::one_line(&format!("{file}:{}", event.line()))).small().weak(),
        );
    });
    match evidence.map(|evidence| &evidence.text) {
        Some(Ok(text)) => {
            for line in text.lines().take(MOST_LINES) {
                // A trace pads its columns to a width that no pane has.
                let words: Vec<&str> = line.split_whitespace().collect();
                let text =
                    RichText::new(widgets::paragraph(&words.join(" "))).font(theme::SMALL_CODE);
                ui.add(egui::Label::new(text).selectable(true).wrap());
            }
        }
        Some(Err(error)) => widgets::warning(ui, &widgets::sentence(error)),
        None => {}
    }
}
