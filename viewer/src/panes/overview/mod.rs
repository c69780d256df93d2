//! The run as a whole, and a folder's first screen: the report, the timeline and the flame graph.
//!
//! All three choose a function, and perhaps one of its problems or events, for the pane beside them.

mod choice;
mod details;
mod events;
mod flame;
mod problems;
mod tiers;
mod timeline;

use std::path::PathBuf;

use egui::{Id, Ui};
use seaglass_analysis::compilation::GraphRef;
use seaglass_analysis::report::Report;
use seaglass_analysis::run::Function;

use self::choice::Choice;
use self::details::Details;
use self::flame::TimeFlame;
use self::problems::Listing;
use self::timeline::Timeline;
use super::panel::{Edge, panel, rest};
use super::runs::RunsPane;
use super::{MarkedLine, notes};
use crate::command::Command;
use crate::state::{Reporting, Workspace};
use crate::widgets;

const DETAILS_SHARE: f32 = 0.34;
const FILTER_WIDTH: f32 = 150.0;
/// In a narrower bar, the tabs and the filter need the legend's room.
const LEGEND_ROOM: f32 = 290.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    Problems,
    Timeline,
    Flame,
    Runs,
    Notes,
}

#[derive(Default)]
pub(crate) struct Overview {
    reporting: Reporting,
    view: View,
    filter: String,
    listing: Listing,
    timeline: Timeline,
    flame: TimeFlame,
    details: Details,
    /// Until the user chooses, the worst problem is shown.
    choice: Option<Choice>,
}

impl Overview {
    pub(crate) fn update(&mut self, workspace: &Workspace) {
        self.reporting.update(workspace);
    }

    pub(super) fn show_runs(&mut self) {
        self.view = View::Runs;
    }

    pub(crate) fn choose(&mut self, function: &Function) {
        self.choice = Some(Choice::new(function, None));
        self.view = if self.view == View::Runs { View::Problems } else { self.view };
    }

    pub(crate) fn function(&self) -> Option<Function> {
        self.shown().map(|choice| choice.function)
    }

    pub(crate) fn marked_line(&self) -> Option<MarkedLine> {
        self.details.marked_line().filter(|_| self.shown().is_some_and(|it| !it.shows_events))
    }

    /// The graph of what is chosen, or else a file of the run.
    pub(crate) fn anchor(&self) -> Option<Result<GraphRef, PathBuf>> {
        self.shown().map(|it| it.graph().cloned().ok_or_else(|| it.function.anchor().to_owned()))
    }

    /// Takes the commands that mean something else here than on a graph. Returns whether it did.
    pub(crate) fn run(
        &mut self,
        context: &egui::Context,
        workspace: &mut Workspace,
        command: Command,
    ) -> bool {
        match command {
            Command::StepUp | Command::StepDown => {
                let next = self.listing.step(self.shown().as_ref(), command == Command::StepDown);
                self.choice = next.or(self.choice.take());
            }
            Command::StepRight => workspace.ask_all(self.shown().and_then(|it| it.graph_action())),
            Command::OpenInEditor => workspace.ask_all(self.details.editor_action()),
            Command::CopyMarkdown => self.shown().iter().for_each(|it| it.copy_markdown(workspace)),
            Command::FilterCompilations => {
                widgets::focus_and_select(context, Self::filter_id(), &self.filter)
            }
            _ => return false,
        }
        true
    }

    fn filter_id() -> Id {
        Id::unique("function filter")
    }

    fn shown(&self) -> Option<Choice> {
        self.choice.clone().or_else(|| self.listing.worst())
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, runs: &mut RunsPane) {
        let Some(report) = self.reporting.report().cloned() else {
            return widgets::working(ui, "Reading…");
        };
        if self.listing.refresh(&report, &self.filter) {
            self.choice = self.choice.take().and_then(|choice| choice.renewed(&report));
        }
        let shown = self.shown();
        if let Some(choice) = shown.as_ref().filter(|_| self.view != View::Runs) {
            panel(ui, workspace, Edge::Right, "details", DETAILS_SHARE, |ui, workspace| {
                self.choice = self.details.ui(ui, workspace, choice).or(self.choice.take());
            });
        }
        rest(ui, |ui| {
            widgets::heading_bar(ui, |ui| self.bar_ui(ui, workspace, runs));
            let chosen = match self.view {
                View::Problems => {
                    notes_ui(ui, &report);
                    self.listing.ui(ui, workspace, shown.as_ref())
                }
                View::Timeline => self.timeline.ui(ui, workspace, &self.listing, shown.as_ref()),
                View::Flame => self.flame.ui(ui, workspace, shown.as_ref()),
                View::Runs => return runs.ui(ui, workspace, &self.filter),
                View::Notes => return notes::list_ui(ui, workspace),
            };
            if let Some(choice) = chosen {
                self.choice = Some(choice);
                ui.ctx().request_repaint();
            }
        });
    }

    fn bar_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, runs: &mut RunsPane) {
        widgets::pane_tab(ui, &mut self.view, View::Problems, "Problems");
        widgets::pane_tab(ui, &mut self.view, View::Timeline, "Timeline");
        widgets::pane_tab(ui, &mut self.view, View::Flame, "Flame graph");
        widgets::pane_tab(ui, &mut self.view, View::Runs, "Two runs");
        widgets::pane_tab(ui, &mut self.view, View::Notes, "Notes");
        if !matches!(self.view, View::Flame | View::Notes) {
            let field = widgets::text_field(&mut self.filter, "Filter functions…");
            ui.add(field.id(Self::filter_id()).desired_width(FILTER_WIDTH));
        }
        widgets::from_right(ui, |ui| {
            if self.view == View::Runs {
                runs.tools_ui(ui, workspace);
            } else if let Some(progress) = self.reporting.progress() {
                widgets::progress(ui, progress);
                ui.weak("Examining");
            } else if self.reporting.was_cancelled() {
                if ui.button("Cancelled: start again").clicked() {
                    self.reporting.start_again();
                }
            } else if !matches!(self.view, View::Timeline | View::Notes)
                && workspace.library.run().time().is_some()
                && ui.available_width() > LEGEND_ROOM
            {
                tiers::legend_ui(ui);
            }
        });
    }
}

/// What holds for the run as a whole, and what it lacks.
fn notes_ui(ui: &mut Ui, report: &Report) {
    widgets::footnote(ui, |ui| {
        widgets::padded(ui, |ui| {
            for note in
                std::iter::once(report.totals()).chain(report.notes().iter().map(String::as_str))
            {
                let text = egui::RichText::new(widgets::paragraph(&widgets::sentence(note)));
                ui.add(egui::Label::new(text.small().weak()).selectable(true).wrap());
            }
        })
    });
}
