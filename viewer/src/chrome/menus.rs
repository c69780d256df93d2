//! The menus.

use egui::Ui;

use super::{command_item, marked_item};
use crate::command::Command;
use crate::state::{Action, Purpose, Workspace};
use crate::widgets;

pub(crate) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    use Command::*;
    let items = |ui: &mut Ui, workspace: &mut Workspace, groups: &[&[Command]]| {
        for (position, group) in groups.iter().enumerate() {
            if position > 0 {
                ui.separator();
            }
            for command in *group {
                command_item(ui, workspace, *command);
            }
        }
    };
    ui.menu_button("File", |ui| {
        items(ui, workspace, &[&[OpenFiles, OpenFolder, OpenPath]]);
        ui.menu_button("Open recent", |ui| recent_items(ui, workspace));
        if ui.button("Close all dumps").clicked() {
            workspace.ask(Action::CloseDumps);
        }
        ui.separator();
        if ui.button("Add a source root…").clicked() {
            workspace.ask(Action::AskForPath(Purpose::SourceRoot));
        }
        items(ui, workspace, &[&[CompareRuns, Export, ExportBundle], &[Preferences, Quit]]);
    });
    ui.menu_button("Graph", |ui| {
        items(
            ui,
            workspace,
            &[
                &[Undo, Redo],
                &[PreviousPhase, NextPhase, ToggleDiff],
                &[Extract, Hide, ShowAll, ExpandInputs, ExpandUsers],
                &[FoldLoop, FoldCall, UnfoldAll],
                &[BookmarkNode, BookmarkLine, BookmarkFunction, CopyMarkdown],
                &[Rules],
            ],
        );
    });
    ui.menu_button("View", |ui| {
        items(
            ui,
            workspace,
            &[
                &[ZoomIn, ZoomOut, ZoomToFit, Centre],
                &[ToggleReport, ToggleListing, ToggleMachineCode, CopyListing],
                &[NewTab, CloseTab, NextTab, SideBySide],
                &[TogglePanes, ToggleTheme],
            ],
        );
        marked_item(ui, workspace, ToggleMap, workspace.settings.show_map);
        marked_item(ui, workspace, ToggleLegend, workspace.settings.show_legend);
    });
    ui.menu_button("Help", |ui| items(ui, workspace, &[&[Help]]));
}

fn recent_items(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.settings.recent.is_empty() {
        ui.weak("Nothing yet");
    }
    for path in workspace.settings.recent.clone() {
        if ui.button(widgets::one_line(&path.to_string_lossy())).clicked() {
            workspace.ask(Action::UsePath(Purpose::Files, path));
        }
    }
}
