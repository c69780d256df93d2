//! The bar above a file: its name and marked line, that line's nodes, and the way to an editor.

use egui::Ui;
use seaglass_analysis::stack::{LineIndex, LineNodes};
use seaglass_formats::NodeId;

use super::document::Document;
use crate::command::Command;
use crate::panes::node_row::node_row;
use crate::state::{Action, Aim, Scene, Tab, Workspace};
use crate::widgets;

/// In a narrower pane, the file's name needs the room of the editor's button.
const ROOMY_WIDTH: f32 = 420.0;

pub(super) struct Heading<'a> {
    pub(super) document: &'a Document,
    pub(super) line: Option<u32>,
    pub(super) editor_action: Option<Action>,
}

impl Heading<'_> {
    pub(super) fn ui(
        self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        tab: &Tab,
        scene: &Scene,
        index: Option<&LineIndex>,
    ) {
        let name = self.document.frame.source().file_name();
        let title = self.line.map_or(name.to_owned(), |line| format!("{name}:{line}"));
        let place = widgets::paragraph(&self.document.file.place().to_string());
        widgets::heading_bar(ui, |ui| {
            widgets::from_right(ui, |ui| {
                if self.editor_action.is_some() && editor_button(ui).clicked() {
                    workspace.ask_all(self.editor_action);
                }
                if let Some(nodes) = self.line.and_then(|line| index?.line(line)) {
                    nodes_menu(ui, workspace, tab, scene, nodes);
                }
                widgets::from_left(ui, |ui| {
                    widgets::title(ui, &title).on_hover_text(place);
                });
            });
        });
    }
}

fn editor_button(ui: &mut Ui) -> egui::Response {
    let label = Command::OpenInEditor.label();
    let key = Command::OpenInEditor.key_text(ui.ctx());
    let text = if ui.available_width() < ROOMY_WIDTH { "Edit" } else { label };
    let response = ui.add(widgets::quiet_button(egui::RichText::new(text).small()));
    response.accessible_name(label).on_hover_text(format!("{label}  ({key})"))
}

/// The drop-down that lists every node of the marked line.
fn nodes_menu(ui: &mut Ui, workspace: &mut Workspace, tab: &Tab, scene: &Scene, nodes: &LineNodes) {
    let count = nodes.own.len() + nodes.inlined.len();
    let text = egui::RichText::new(format!("{} ▾", widgets::counted(count, "node"))).small();
    egui::containers::menu::MenuButton::from_button(widgets::quiet_button(text)).ui(ui, |ui| {
        ui.set_width(340.0);
        let all: Vec<NodeId> = nodes.all().collect();
        widgets::List::new("nodes of the line", count).at_most(14).show(ui, |ui, position| {
            let note = if position < nodes.own.len() { "" } else { "inlined" };
            let is_focus = tab.selection().focus() == Some(all[position]);
            if node_row(ui, scene, all[position], note, is_focus).clicked() {
                workspace
                    .ask(Action::Select(tab.selection().focused_on(all[position]), Aim::Centre));
            }
        });
    });
}
