//! Two runs: what differs between another folder of dumps and the ones that are open.

mod comparison;

use std::path::PathBuf;

use egui::Ui;
use seaglass_analysis::diff::{ChangeKind, Pair, RunChange, RunDiff};
use seaglass_analysis::stack::WHOLE_FUNCTION_CAVEAT;

use self::comparison::{Comparison, Entry, Request};
use super::findings::kind_colour;
use crate::action::{Action, Purpose};
use crate::jobs::Derived;
use crate::state::{Place, Selection, Workspace};
use crate::{theme, widgets};

#[derive(Default)]
pub(super) struct RunsPane {
    request: Option<Request>,
    comparison: Derived<Request, Result<Comparison, String>>,
    chosen: Option<usize>,
}

impl RunsPane {
    pub(super) fn compare_with(&mut self, other_run: PathBuf, workspace: &Workspace) {
        let open = workspace.library.run().clone();
        *self = Self {
            request: Some(Request { other_run, open, other_is_newer: false }),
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
            self.chosen = None;
        }
        let other = request.other_run.file_name().unwrap_or_default().to_string_lossy();
        let [old, new] = if request.other_is_newer {
            ["what is open", &other]
        } else {
            [&other, "what is open"]
        };
        ui.weak(widgets::one_line(&format!("From {old} to {new}")));
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(request) = &self.request else {
            widgets::hint(
                ui,
                "Lists the calls, allocations, guards and inlining that differ from another run, by guest line.",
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
        let (diff, entries) = (&comparison.diff, &comparison.entries);
        if diff.is_empty() {
            let pairs = widgets::counted(diff.pairs().len(), "compilation");
            widgets::hint(ui, &format!("The two runs do not differ ({pairs} compared)."));
        }
        if diff.has_whole_functions() {
            widgets::brief_warning(ui, &widgets::sentence(WHOLE_FUNCTION_CAVEAT));
        }
        widgets::List::new("run changes", entries.len()).show(ui, |ui, index| {
            if let Some(action) = entry_ui(ui, diff, &entries[index], self.chosen == Some(index)) {
                self.chosen = Some(index);
                workspace.ask(action);
            }
        });
    }
}

fn entry_ui(ui: &mut Ui, diff: &RunDiff, entry: &Entry, is_chosen: bool) -> Option<Action> {
    let colours = theme::colours(ui);
    let plain_row = |ui: &mut Ui, text: &str, note: &str| {
        let (response, mut line) = widgets::row(ui, text, is_chosen);
        line.right(note, theme::SMALL, colours.weak);
        line.left(text, theme::BODY, colours.text);
        response.on_hover_text(widgets::one_line(text)).clicked()
    };
    let draw = |pair: &Pair, selection| Action::ShowDiff {
        old: Place::from(&pair.old),
        new: Place::from(&pair.new),
        selection,
    };
    match entry {
        Entry::Section(name) => widgets::section(ui, name),
        Entry::Trouble(message) => _ = plain_row(ui, message, ""),
        Entry::Unpaired(compilation) => {
            let clicked =
                plain_row(ui, &compilation.title(), &widgets::counted(compilation.size(), "node"));
            return clicked.then(|| Action::Show(compilation.landing().into(), None));
        }
        Entry::Pair(pair) => {
            let pair = &diff.pairs()[*pair];
            return plain_row(ui, &pair.title, &pair.counts.to_string()).then(|| draw(pair, None));
        }
        Entry::Change(change) => {
            let change = &diff.changes()[*change];
            let pair = &diff.pairs()[change.pair];
            let clicked = change_row(ui, change, pair, is_chosen).clicked();
            // What only the old run has is shown there, where its ids mean something.
            return clicked.then(|| match (&change.new_nodes[..], &change.old_nodes[..]) {
                ([], []) => draw(pair, None),
                ([], old) => {
                    Action::Show(Place::from(&pair.old), Some(Selection::many(old.iter().copied())))
                }
                (new, _) => draw(pair, Some(Selection::many(new.iter().copied()))),
            });
        }
    }
    None
}

fn change_row(ui: &mut Ui, change: &RunChange, pair: &Pair, is_chosen: bool) -> egui::Response {
    let colours = theme::colours(ui);
    let (response, mut line) = widgets::row(ui, &format!("Change {change}"), is_chosen);
    let ink = if change.growth() > 0 { colours.added } else { colours.removed };
    line.left_column(40.0).right(&format!("{:+}", change.growth()), theme::CODE, ink);
    let ink = if let ChangeKind::Finding(kind) = change.kind {
        kind_colour(kind, colours)
    } else {
        colours.weak
    };
    line.left_column(82.0).badge(change.kind.name(), ink);
    let width = line.room().width();
    let place = change.place().map(|frame| frame.file_and_line()).unwrap_or_default();
    line.left_column(0.17 * width).left(&place, theme::BODY, colours.accent);
    line.right_column(0.22 * width).right(&pair.title, theme::SMALL, colours.weak);
    line.left(&change.what, theme::BODY, colours.text);
    let method = change.interpreter.as_ref().and_then(|frame| frame.method());
    line.left(&method.unwrap_or_default(), theme::SMALL, colours.faint);
    response.on_hover_text(widgets::one_line(&change.to_string()))
}
