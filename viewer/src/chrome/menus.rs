//! The menus, and the strip of tabs beside them.

use egui::{Sense, Ui, vec2};

use super::{command_item, marked_item};
use crate::action::{Action, Purpose};
use crate::command::Command;
use crate::state::Workspace;
use crate::theme;
use crate::widgets::{self, Line};

const WIDEST_TAB: f32 = 290.0;
const NARROWEST_TAB: f32 = 110.0;
const CLOSE_WIDTH: f32 = 24.0;

pub(crate) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    use Command::*;
    let items = |ui: &mut Ui, workspace: &mut Workspace, groups: &[&[Command]]| {
        for (position, group) in groups.iter().enumerate() {
            if position > 0 {
                ui.separator();
            }
            group.iter().for_each(|command| command_item(ui, workspace, *command));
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
        items(ui, workspace, &[&[CompareRuns, Export], &[Preferences, Quit]]);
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

/// `beside` is the tab that shares the canvas with the active one.
pub(crate) fn tabs_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    titles: &[String],
    active: usize,
    beside: Option<usize>,
) {
    let colours = theme::colours(ui);
    let width =
        (ui.available_width() / titles.len().max(1) as f32 - 4.0).clamp(NARROWEST_TAB, WIDEST_TAB);
    egui::ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (position, title) in titles.iter().enumerate() {
            let is_active = position == active;
            let (rect, tab) = ui.allocate_exact_size(vec2(width, 24.0), Sense::click());
            tab.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Tab, true, is_active, format!("Tab {title}"))
            });
            let close = ui.interact(
                rect.with_min_x(rect.right() - CLOSE_WIDTH),
                tab.id.with("close"),
                Sense::click(),
            );
            close.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Close {title}"))
            });
            if is_active || beside == Some(position) || tab.contains_pointer() {
                let outline = (
                    1.0,
                    if is_active { colours.accent.gamma_multiply(0.55) } else { colours.border },
                );
                ui.painter().rect(
                    rect,
                    theme::RADIUS,
                    colours.panel,
                    outline,
                    egui::StrokeKind::Inside,
                );
            }
            let mut line = Line::new(ui, rect.shrink2(vec2(widgets::PADDING, 0.0)));
            line.right(
                "×",
                theme::BODY,
                if close.hovered() { colours.text } else { colours.faint },
            );
            line.left(title, theme::BODY, if is_active { colours.text } else { colours.weak });
            if close.clicked() || tab.middle_clicked() {
                workspace.ask(Action::CloseTab(position));
            } else if tab.on_hover_text(widgets::one_line(title)).clicked() {
                workspace.ask(Action::ActivateTab(position));
            }
        }
    });
}
