//! The machine code that was made of a tab's graph, or its LIR after one stage.

mod row;

use egui::Ui;
use rustc_hash::FxHashSet;
use seaglass_analysis::machine::{Assembly, MachineCode, NO_MACHINE_CODE_ADVICE};
use seaglass_formats::NodeId;

use self::row::{LINE_HEIGHT, Rows};
use crate::jobs::{Derived, Shared};
use crate::state::{Action, Aim, Selection, Subject, Tab, Workspace};
use crate::{theme, widgets};

const CODE_NAME: &str = "Machine code";

/// The code, the graph whose nodes its lines are to have, and the stage of LIR if one is chosen.
type Key = (MachineCode, Shared<Subject>, Option<usize>);

#[derive(Default)]
pub(super) struct AssemblyView {
    /// By name, so that it goes along to another compilation.
    stage: Option<String>,
    loaded: Derived<Key, Result<Shared<Loaded>, String>>,
    /// What `marked` was worked out for.
    seen: Option<(Shared<Loaded>, Selection)>,
    /// The positions of the lines that came from the selected nodes, in order.
    marked: Vec<usize>,
    /// The line that was clicked, which need not be scrolled to when its nodes are selected.
    clicked: Option<usize>,
    scroll_to: Option<usize>,
}

struct Loaded {
    assembly: Assembly,
    summary: String,
}

impl AssemblyView {
    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, theme::colours(ui).well);
        let Some(scene) = tab.scene() else { return };
        let Some(code) = workspace.library.machine_code_of(&scene.subject.place).cloned() else {
            widgets::heading_bar(ui, |ui| _ = widgets::title(ui, CODE_NAME));
            let advice =
                format!("This graph has no machine code. To get it, {NO_MACHINE_CODE_ADVICE}.");
            return widgets::hint(ui, &advice);
        };
        let stage = code.unit().stages().position(|name| Some(name) == self.stage.as_deref());
        let key = (code.clone(), scene.subject.clone(), stage);
        let loaded = self.loaded.get(&workspace.jobs, key, |key, _| load(key)).cloned();
        let ready = loaded.as_ref().and_then(|loaded| loaded.as_ref().ok());
        if let Some(loaded) = ready {
            self.follow(loaded, tab.selection());
        }
        widgets::heading_bar(ui, |ui| self.heading_ui(ui, &code, stage, ready));
        match &loaded {
            None => widgets::working(ui, "Reading the code…"),
            Some(Err(error)) => widgets::warning(ui, error),
            Some(Ok(loaded)) => {
                widgets::caveats(ui, loaded.assembly.warnings());
                if let Some(nodes) = self.lines_ui(ui, &loaded.assembly) {
                    workspace.ask(Action::Select(Selection::many(nodes), Aim::IntoView));
                }
            }
        }
    }

    fn follow(&mut self, loaded: &Shared<Loaded>, selection: &Selection) {
        if self.seen.as_ref().is_some_and(|(old, seen)| old == loaded && seen == selection) {
            return;
        }
        let is_new = self.seen.as_ref().is_none_or(|(old, _)| old != loaded);
        self.seen = Some((loaded.clone(), selection.clone()));
        let (lines, selected) = (loaded.assembly.lines(), FxHashSet::from_iter(selection.ids()));
        let is_marked = |&line: &usize| lines[line].nodes.iter().any(|it| selected.contains(it));
        self.marked = (0..lines.len()).filter(is_marked).collect();
        if self.clicked.take().is_some_and(|line| !is_new && self.marked.contains(&line)) {
            return;
        }
        // Of the copies that peeling and unrolling have made, the one that runs matters most.
        let hottest = |lines_at: &mut dyn DoubleEndedIterator<Item = usize>| {
            lines_at.rev().max_by_key(|&line| lines[line].samples)
        };
        self.scroll_to = hottest(&mut self.marked.iter().copied())
            .or_else(|| hottest(&mut (0..lines.len()).filter(|_| is_new)));
    }

    fn heading_ui(
        &mut self,
        ui: &mut Ui,
        code: &MachineCode,
        stage: Option<usize>,
        loaded: Option<&Shared<Loaded>>,
    ) {
        let names: Vec<&str> = code.unit().stages().collect();
        if names.is_empty() {
            widgets::title(ui, CODE_NAME);
        } else {
            let title = |stage: Option<usize>| {
                stage.map_or(CODE_NAME.to_owned(), |it| {
                    widgets::one_line(&format!("LIR: {}", names[it]))
                })
            };
            ui.menu_button(format!("{} ▾", title(stage)), |ui| {
                for choice in [None].into_iter().chain((0..names.len()).map(Some)) {
                    if ui.selectable_label(choice == stage, title(choice)).clicked() {
                        self.stage = choice.map(|it| names[it].to_owned());
                    }
                }
            });
        }
        let Some(Loaded { assembly, summary }) = loaded.map(|it| &**it) else { return };
        widgets::from_right(ui, |ui| {
            let (name, all) = ("Copy the machine code", 0..assembly.lines().len());
            let copy = ui.add(widgets::quiet_button("Copy")).on_hover_text("Copy it all as text");
            copy.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
            if copy.clicked() {
                ui.ctx().copy_text(assembly.text(all));
            }
            widgets::from_left(ui, |ui| {
                ui.add(egui::Label::new(egui::RichText::new(summary).weak()).truncate());
            });
        });
    }

    /// Returns the nodes of the line that was clicked.
    fn lines_ui(&mut self, ui: &mut Ui, assembly: &Assembly) -> Option<Vec<NodeId>> {
        let (lines, rows) = (assembly.lines(), Rows::new(assembly));
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().id_salt(("assembly", lines.len()));
        let (mut picked, scroll_to) = (None, self.scroll_to.take());
        let area = area.auto_shrink(false).animated(false).min_scrolled_height(0.0);
        area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, visible| {
            let in_view = visible.start + 1..visible.end.saturating_sub(2);
            if let Some(line) = scroll_to.filter(|line| !in_view.contains(line)) {
                let top = ui.max_rect().top() + (line as f32 - visible.start as f32) * LINE_HEIGHT;
                let rect = ui.max_rect().with_min_y(top).with_max_y(top + LINE_HEIGHT);
                ui.scroll_to_rect(rect, Some(egui::Align::Center));
            }
            for position in visible {
                let (line, is_marked) =
                    (&lines[position], self.marked.binary_search(&position).is_ok());
                let response = rows.ui(ui, position, is_marked);
                if response.double_clicked() {
                    self.scroll_to = line.target;
                    ui.ctx().request_repaint();
                } else if response.clicked() && !line.nodes.is_empty() {
                    (self.clicked, picked) = (Some(position), Some(line.nodes.clone()));
                }
            }
        });
        picked
    }
}

fn load((code, subject, stage): &Key) -> Result<Shared<Loaded>, String> {
    let shown = Some(subject.own_analysis());
    let read = stage.map_or_else(|| code.assembly(shown), |stage| code.lir(stage, shown));
    let assembly = read.map_err(|error| error.to_string())?;
    Ok(Shared::new(Loaded { summary: assembly.summary(), assembly }))
}
