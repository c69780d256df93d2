//! The frame round the panes: menus, tabs, the toolbar, the status bar and the empty window.

pub(crate) mod menus;
pub(crate) mod status;
pub(crate) mod tabs;
pub(crate) mod toolbar;
pub(crate) mod welcome;

use egui::Ui;

use crate::command::Command;
use crate::state::{Action, Workspace};

/// A menu item that runs a command and shows its key.
pub(crate) fn command_item(ui: &mut Ui, workspace: &mut Workspace, command: Command) {
    marked_item(ui, workspace, command, false);
}

/// The same, with a tick if `is_on`.
fn marked_item(ui: &mut Ui, workspace: &mut Workspace, command: Command, is_on: bool) {
    let label = format!("{}{}", command.label(), if is_on { "  ✓" } else { "" });
    if ui.add(egui::Button::new(label).shortcut_text(command.key_text(ui.ctx()))).clicked() {
        workspace.ask(Action::Run(command));
    }
}

/// A small button that runs a command, and names it on hover.
fn command_button(
    ui: &mut Ui,
    workspace: &mut Workspace,
    command: Command,
    text: &str,
    is_enabled: bool,
) {
    let explanation = format!("{}  ({})", command.label(), command.key_text(ui.ctx()));
    let response = ui.add_enabled(is_enabled, crate::widgets::quiet_button(text));
    if response.accessible_name(command.label()).on_hover_text(explanation).clicked() {
        workspace.ask(Action::Run(command));
    }
}
