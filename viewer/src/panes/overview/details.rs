//! The pane beside the overview: what is chosen, what one does about it, and its source or events.

use egui::{RichText, Ui};
use seaglass_analysis::numbers;
use seaglass_analysis::report::Problem;
use seaglass_analysis::run::Function;

use super::choice::Choice;
use super::events::Events;
use super::tiers;
use crate::panes::panel::{Edge, panel, rest};
use crate::panes::source::Excerpt;
use crate::panes::{MarkedLine, notes};
use crate::state::{Action, Workspace};
use crate::{theme, widgets};

const EVIDENCE_SHARE: f32 = 0.56;

#[derive(Default)]
pub(super) struct Details {
    excerpt: Excerpt,
    events: Events,
}

impl Details {
    pub(super) fn editor_action(&self) -> Option<Action> {
        self.excerpt.editor_action()
    }

    pub(super) fn marked_line(&self) -> Option<MarkedLine> {
        self.excerpt.marked_line()
    }

    /// Returns what the user has chosen instead.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        choice: &Choice,
    ) -> Option<Choice> {
        let mut chosen = None;
        panel(ui, workspace, Edge::Bottom, "evidence", EVIDENCE_SHARE, |ui, workspace| {
            chosen = self.evidence_ui(ui, workspace, choice);
        });
        rest(ui, |ui| {
            heading_ui(ui, workspace, choice);
            egui::ScrollArea::vertical().id_salt("details").auto_shrink(false).show(ui, |ui| {
                widgets::padded(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 7.0;
                    let noted = workspace.notes.on_function(&choice.function);
                    workspace.ask_all(noted.and_then(|placed| notes::card_ui(ui, placed)));
                    choice.problem.iter().for_each(|problem| problem_ui(ui, problem));
                    facts(&choice.function)
                        .iter()
                        .for_each(|fact| say(ui, fact, |it| it.small().weak()));
                });
            });
        });
        chosen.inspect(|_| ui.ctx().request_repaint())
    }

    fn evidence_ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        choice: &Choice,
    ) -> Option<Choice> {
        let mut shows_events = choice.shows_events;
        widgets::heading_bar(ui, |ui| {
            widgets::pane_tab(ui, &mut shows_events, false, "Source");
            widgets::pane_tab(ui, &mut shows_events, true, "Events");
            if let Some(place) = choice.place().filter(|_| !choice.shows_events) {
                let text = RichText::new(widgets::one_line(&place.file_and_line())).small().weak();
                widgets::from_right(ui, |ui| _ = ui.add(egui::Label::new(text).truncate()));
            }
        });
        let mut event = None;
        match choice.place() {
            _ if choice.shows_events => event = self.events.ui(ui, workspace, choice),
            Some(place) => self.excerpt.ui(ui, workspace, choice.function.anchor(), place),
            None => widgets::hint(ui, "The run does not say where this function's source is."),
        }
        (event.is_some() || shows_events != choice.shows_events).then(|| Choice {
            event: event.or(choice.event.clone()),
            shows_events,
            ..choice.clone()
        })
    }
}

fn heading_ui(ui: &mut Ui, workspace: &mut Workspace, choice: &Choice) {
    let has_node = choice.problem.as_ref().is_some_and(|problem| problem.node.is_some());
    let label = if has_node { "Show the node" } else { "Show the graph" };
    widgets::heading_bar(ui, |ui| {
        widgets::from_right(ui, |ui| {
            workspace.ask_all(choice.graph_action().filter(|_| ui.button(label).clicked()));
            if choice.problem.is_some() && widgets::copy_button(ui, "problem").clicked() {
                choice.copy_markdown(workspace);
            }
            widgets::from_left(ui, |ui| _ = widgets::title(ui, choice.function.label()));
        });
    });
}

fn say(ui: &mut Ui, text: &str, style: impl FnOnce(RichText) -> RichText) {
    let text = style(RichText::new(widgets::paragraph(&widgets::sentence(text))));
    ui.add(egui::Label::new(text).selectable(true).wrap());
}

fn problem_ui(ui: &mut Ui, problem: &Problem) {
    say(ui, &problem.text, |text| text.font(theme::strong(13.0)));
    let accent = theme::colours(ui).accent;
    say(ui, &problem.advice, |text| text.color(accent));
    problem.details.iter().for_each(|detail| say(ui, detail, |text| text));
    if let Some(cost) = problem.cost {
        let cost = format!("Its cost is estimated at {} of the run", widgets::percent(cost));
        say(ui, &cost, |text| text.small().weak());
    }
}

fn facts(function: &Function) -> Vec<String> {
    let time = function.time().map(|time| {
        let [own, total] = [time.own, time.total].map(widgets::percent);
        let tiers = Some(tiers::in_words(time.by_tier)).filter(|words| !words.is_empty());
        let tiers = tiers.map(|words| format!(" ({words})")).unwrap_or_default();
        format!("The function takes {own} of the time itself{tiers}, and {total} with its callees")
    });
    let compiled = (function.compilation_count() > 0).then(|| {
        let count = widgets::counted(function.compilation_count(), "compilation");
        let seconds = function
            .compile_seconds()
            .map(|seconds| format!(", in {}", numbers::duration(seconds)));
        let size =
            function.code_size().map(|it| format!(", ending with {} of code", widgets::bytes(it)));
        format!("{count}{}{}", seconds.unwrap_or_default(), size.unwrap_or_default())
    });
    time.into_iter().chain(compiled).collect()
}
