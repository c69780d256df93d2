//! Two runs: what differs between another folder of dumps and the ones that are open.

mod comparison;
mod rows;

use std::path::PathBuf;

use egui::Ui;
use seaglass_analysis::run::has_every_word;
use seaglass_analysis::stack::WHOLE_FUNCTION_CAVEAT;

use self::comparison::{Comparison, Request};
use self::rows::entry_ui;
use crate::jobs::Derived;
use crate::state::{Action, Purpose, Workspace};
use crate::widgets;

/// A section, and one of its entries or none for its title.
type Line = (usize, Option<usize>);

#[derive(Default)]
pub(super) struct RunsPane {
    request: Option<Request>,
    comparison: Derived<Request, Result<Comparison, String>>,
    /// A section, and an entry of it.
    chosen: Option<(usize, usize)>,
    /// A filter, and the titles and entries that pass it.
    listed: Option<(String, Vec<Line>)>,
}

impl RunsPane {
    pub(super) fn compare_with(&mut self, other_run: PathBuf, workspace: &Workspace) {
        let open = workspace.library.run().clone();
        let open_path = workspace.library.paths().last().map(PathBuf::from).unwrap_or_default();
        let other_run = std::path::absolute(&other_run).unwrap_or(other_run);
        *self = Self {
            request: Some(Request { other_run, open, open_path, other_is_newer: false }),
            ..Self::default()
        };
    }

    pub(super) fn tools_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(request) = &mut self.request else { return };
        if ui.add(widgets::quiet_button("Choose another…")).clicked() {
            workspace.ask(Action::AskForPath(Purpose::OtherRun));
        }
        if ui
            .add(widgets::quiet_button("Swap"))
            .on_hover_text("Take the other run as the newer, or the older")
            .clicked()
        {
            request.other_is_newer = !request.other_is_newer;
            (self.chosen, self.listed) = (None, None);
        }
        let [old, new] = request.names();
        let text = egui::RichText::new(widgets::one_line(&format!("From {old} to {new}"))).weak();
        ui.add(egui::Label::new(text).truncate());
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, filter: &str) {
        let Some(request) = &self.request else {
            widgets::hint(
                ui,
                "Shows how time and problems differ from another run's, and then what differs on each guest line.",
            );
            if widgets::padded(ui, |ui| ui.button("Choose the other run…").clicked()) {
                workspace.ask(Action::AskForPath(Purpose::OtherRun));
            }
            return;
        };
        let comparison =
            match self.comparison.get(&workspace.jobs, request.clone(), Comparison::new) {
                None => return widgets::awaiting(ui, "Comparing…", &mut self.comparison),
                Some(Err(error)) => return widgets::warning(ui, &widgets::sentence(error)),
                Some(Ok(comparison)) => comparison,
            };
        let Comparison { other, diff, caveats, sections } = comparison;
        workspace.library.remember_other_run(&request.other_run, other);
        if sections.iter().all(|(_, entries)| entries.is_empty()) {
            let pairs = widgets::counted(diff.pairs().len(), "compilation");
            widgets::hint(ui, &format!("The two runs do not differ ({pairs} compared)."));
        }
        let coarse = diff.has_whole_functions().then_some(WHOLE_FUNCTION_CAVEAT);
        widgets::caveats(ui, coarse.into_iter().chain(caveats.iter().map(String::as_str)));
        self.listed.take_if(|(by, _)| by != filter);
        let (_, listed) =
            self.listed.get_or_insert_with(|| (filter.to_owned(), list(comparison, filter)));
        widgets::List::new("run changes", listed.len()).show(ui, |ui, index| {
            let (section, entry) = listed[index];
            let (title, entries) = &sections[section];
            let Some(entry) = entry else { return widgets::section(ui, title) };
            let this = Some((section, entry));
            if let Some(action) = entry_ui(ui, diff, &entries[entry].1, self.chosen == this) {
                self.chosen = this;
                workspace.ask(action);
            }
        });
    }
}

/// Each section's title and those of its entries that pass a filter, if any does.
fn list(comparison: &Comparison, filter: &str) -> Vec<Line> {
    let mut listed = Vec::new();
    for (section, (_, entries)) in comparison.sections.iter().enumerate() {
        let passes = |entry: &usize| has_every_word(&entries[*entry].0, filter);
        let mut kept = (0..entries.len()).filter(passes).map(|it| (section, Some(it))).peekable();
        listed.extend(kept.peek().map(|_| (section, None)));
        listed.extend(kept);
    }
    listed
}
