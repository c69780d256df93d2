//! The pane that describes the selection: the list of selected nodes, then the focused one.

mod history;
mod sheet;

use egui::Ui;
use seaglass_analysis::glossary;

use self::history::HistoryList;
use self::sheet::Sheet;
use super::node_row::node_row;
use super::notes;
use crate::state::{Action, Aim, Scene, Selection, Tab, Workspace};
use crate::{theme, widgets};

const SELECTED_ROWS_IN_VIEW: usize = 7;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Properties,
    History,
}

#[derive(Default)]
pub(super) struct NodePane {
    page: Page,
    sheet: Option<Sheet>,
    history: HistoryList,
}

impl NodePane {
    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        let Some(scene) = tab.scene() else { return widgets::heading_bar(ui, |_| {}) };
        let selection = tab.selection();
        if selection.nodes().len() > 1 || selection.origin().is_some() {
            selection_ui(ui, workspace, scene, selection);
        }
        let focus = selection.focus();
        widgets::heading_bar(ui, |ui| match focus {
            Some(id) => {
                widgets::pane_tab(ui, &mut self.page, Page::Properties, &format!("Node {id}"));
                widgets::pane_tab(ui, &mut self.page, Page::History, "History");
            }
            None => _ = widgets::title(ui, "Graph"),
        });
        match focus {
            Some(id) if scene.subject.graph().node(id).is_none() => {
                widgets::warning(ui, &format!("Node {id} is not in this phase."));
                self.history.ui(ui, workspace, scene, id);
            }
            Some(id) if self.page == Page::History => self.history.ui(ui, workspace, scene, id),
            _ => {
                if let Some((_, node)) = tab.focused_node() {
                    let name = egui::RichText::new(widgets::one_line(&glossary::name_of(node)))
                        .font(theme::strong(13.5));
                    widgets::padded(ui, |ui| {
                        ui.add(egui::Label::new(name).selectable(true).wrap());
                        let explanation = glossary::explain_class(node.class());
                        explanation.map(|text| ui.small(egui::RichText::new(text).weak()));
                        let noted =
                            workspace.notes.on_nodes(&workspace.library, &scene.subject.place);
                        let own = noted.filter(|(id, _)| *id == node.id());
                        let edits: Vec<_> =
                            own.filter_map(|(_, placed)| notes::card_ui(ui, placed)).collect();
                        workspace.ask_all(edits);
                    });
                }
                self.sheet.take_if(|sheet| !sheet.is_of(&scene.subject, focus));
                self.sheet
                    .get_or_insert_with(|| Sheet::new(&scene.subject, focus))
                    .ui(ui, workspace, scene);
            }
        }
    }
}

fn selection_ui(ui: &mut Ui, workspace: &mut Workspace, scene: &Scene, selection: &Selection) {
    let nodes = selection.nodes();
    widgets::heading_bar(ui, |ui| {
        let origin = selection.origin().unwrap_or("selected");
        widgets::title(ui, &format!("{} {origin}", widgets::counted(nodes.len(), "node")));
    });
    let list = widgets::List::new("selected nodes", nodes.len()).at_most(SELECTED_ROWS_IN_VIEW);
    list.follow(selection.focus_position()).show(ui, |ui, index| {
        let id = nodes[index];
        if node_row(ui, scene, id, "", selection.focus() == Some(id)).clicked() {
            workspace.ask(Action::Select(selection.focused_on(id), Aim::IntoView));
        }
    });
}
