//! The graphs of the open compilation, with what each phase added and removed.

use std::borrow::Cow;

use egui::{Response, Ui};
use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_analysis::compilation::{Compilation, GraphRef, plain_name};
use seaglass_analysis::diff::{Counts, phase_steps};

use crate::jobs::Streamed;
use crate::state::{Action, CompilationKey, Place, Tab, Workspace};
use crate::{theme, widgets};

#[derive(Default)]
pub(crate) struct PhasesPane {
    counting: Streamed<CompilationKey, (GraphRef, Counts)>,
    /// What each phase changed, as far as it has been counted.
    steps: FxHashMap<GraphRef, Counts>,
}

enum Entry<'a> {
    Section(&'static str),
    Graph(&'a GraphRef),
}

impl PhasesPane {
    pub(super) fn update(&mut self, workspace: &Workspace, tab: &Tab) {
        let library = &workspace.library;
        // The picture comes first; this decodes every phase.
        let Some(scene) = tab.scene() else { return };
        let Some(compilation) = library.compilation_of(&scene.subject.place).cloned() else {
            return;
        };
        let key = library.key_of(&compilation);
        if !self.counting.is_for(&key) {
            self.steps.clear();
        }
        self.counting.get(&workspace.jobs, key, move |progress, emit| {
            phase_steps(&compilation, progress, |graph, step| {
                // A phase that cannot be read says so when it is opened.
                if let Ok(step) = step {
                    _ = emit((graph.clone(), step));
                }
            });
        });
        self.steps.extend(self.counting.take());
    }

    fn is_unchanged(&self, graph: &GraphRef) -> bool {
        self.steps.get(graph).is_some_and(|step| step.is_zero())
    }

    /// The graph after `place`, or before it, among those of its own kind.
    pub(crate) fn neighbour(
        &self,
        workspace: &Workspace,
        place: &Place,
        forwards: bool,
    ) -> Option<Place> {
        let compilation = workspace.library.compilation_of(place)?;
        let (_, graphs) =
            sections(compilation).into_iter().find(|(_, graphs)| graphs.contains(&place.graph))?;
        let position = graphs.iter().position(|graph| *graph == place.graph)?;
        let is_wanted =
            |graph: &&GraphRef| !(workspace.settings.skip_unchanged && self.is_unchanged(graph));
        let found = if forwards {
            graphs[position + 1..].iter().find(is_wanted)
        } else {
            // The phase that made this very graph would look no different.
            let same = graphs[..=position].iter().rposition(|graph| is_wanted(&graph)).unwrap_or(0);
            graphs[..same].iter().rfind(is_wanted)
        };
        found.map(Place::from)
    }

    /// The list, in all the room there is or in at most some rows.
    pub(crate) fn ui(
        &self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        tab: &Tab,
        most_rows: Option<usize>,
    ) {
        let showing = tab.showing();
        let Some(compilation) = workspace.library.compilation_of(&showing.place).cloned() else {
            return widgets::hint(ui, "This graph is not in the run that is open.");
        };
        let mut entries = Vec::new();
        let sections = sections(&compilation);
        for (name, graphs) in &sections {
            entries.push(Entry::Section(name));
            entries.extend(graphs.iter().map(Entry::Graph));
        }
        let open = entries.iter().position(
            |entry| matches!(entry, Entry::Graph(graph) if **graph == showing.place.graph),
        );
        let list = widgets::List::new("phases", entries.len()).follow(open);
        let list = if let Some(rows) = most_rows { list.at_most(rows) } else { list };
        list.show(ui, |ui, index| match entries[index] {
            Entry::Section(name) => widgets::section(ui, name),
            Entry::Graph(graph) => {
                let place = Place::from(graph);
                let is_baseline = showing.baseline.as_ref() == Some(&place);
                let response = self.row_ui(ui, graph, open == Some(index), is_baseline);
                if response.clicked() && ui.input(|input| input.modifiers.shift) {
                    let (old, new) = (showing.place.clone(), place.clone());
                    let (old, new) =
                        if old.graph.index() < new.graph.index() { (old, new) } else { (new, old) };
                    workspace.ask(Action::ShowDiff { old, new, selection: None });
                } else {
                    workspace.ask_all(open_action(&response, &place));
                }
                if most_rows.is_none() {
                    response.context_menu(|ui| graph_menu(ui, workspace, Some(tab), &place));
                }
            }
        });
    }

    fn row_ui(&self, ui: &mut Ui, graph: &GraphRef, is_open: bool, is_baseline: bool) -> Response {
        let (colours, entry) = (theme::colours(ui), graph.entry());
        let (response, mut line) = widgets::row(ui, &format!("Graph {}", entry.phase), is_open);
        line.right_column(38.0).right(&widgets::brief(entry.nodes), theme::SMALL, colours.faint);
        // The first phase adds all its nodes, which says nothing new.
        let step =
            self.steps.get(graph).filter(|step| step.added < entry.nodes || step.removed > 0);
        if let Some(step) = step {
            let changed = if step.added + step.removed == 0 { step.changed } else { 0 };
            for (sign, count, ink) in [
                ('−', step.removed, colours.removed),
                ('+', step.added, colours.added),
                ('~', changed, colours.weak),
            ] {
                if count > 0 {
                    line.right(&format!("{sign}{}", widgets::brief(count)), theme::SMALL, ink);
                }
            }
        }
        if is_baseline {
            line.badge("from", colours.removed);
        }
        let is_dim = self.is_unchanged(graph) && !is_open;
        line.left(
            &plain_name(graph.short_phase()),
            theme::BODY,
            if is_dim { colours.faint } else { colours.text },
        );
        response.on_hover_ui(|ui| {
            ui.strong(widgets::one_line(&entry.name));
            ui.label(format!(
                "{}, {}",
                widgets::counted(entry.nodes, "node"),
                widgets::counted(entry.edges, "edge")
            ));
            if let Some(step) = step {
                ui.label(format!(
                    "{} added, {} removed, {} changed",
                    step.added, step.removed, step.changed
                ));
            }
            ui.weak("Shift+click to diff it with the open graph.");
        })
    }
}

/// The compilation's graphs by kind. No section is empty.
fn sections(compilation: &Compilation) -> Vec<(&'static str, Cow<'_, [GraphRef]>)> {
    let known = [compilation.asts(), compilation.call_trees(), compilation.phases()];
    let mut others = Vec::new();
    if known.iter().map(|graphs| graphs.len()).sum::<usize>() < compilation.graphs().len() {
        fn address(graph: &GraphRef) -> (&std::path::Path, usize) {
            (graph.dump().path(), graph.index())
        }
        let listed: FxHashSet<_> = known.into_iter().flatten().map(address).collect();
        let is_other = |graph: &&GraphRef| !listed.contains(&address(graph));
        others.extend(compilation.graphs().iter().filter(is_other).cloned());
    }
    let graphs = known.map(Cow::Borrowed).into_iter().chain([Cow::Owned(others)]);
    let names = ["Syntax trees", "Call tree", "Compiler phases", "Other graphs"];
    names.into_iter().zip(graphs).filter(|(_, graphs)| !graphs.is_empty()).collect()
}

/// A click opens a graph here, and a middle click or Ctrl+click in a new tab.
pub(super) fn open_action(response: &Response, place: &Place) -> Option<Action> {
    let with_ctrl = response.clicked() && response.ctx.input(|input| input.modifiers.command);
    if response.middle_clicked() || with_ctrl {
        Some(Action::ShowInNewTab(place.clone()))
    } else {
        response.clicked().then(|| Action::Show(place.clone(), None))
    }
}

pub(super) fn graph_menu(ui: &mut Ui, workspace: &mut Workspace, tab: Option<&Tab>, place: &Place) {
    if ui.button("Open in a new tab").clicked() {
        workspace.ask(Action::ShowInNewTab(place.clone()));
    }
    if let Some(open) = tab.map(|tab| &tab.showing().place).filter(|open| *open != place)
        && ui.button("Diff from this to the open graph").clicked()
    {
        workspace.ask(Action::ShowDiff { old: place.clone(), new: open.clone(), selection: None });
    }
    if ui.button("Copy address").clicked() {
        ui.ctx().copy_text(place.address().to_string());
    }
}
