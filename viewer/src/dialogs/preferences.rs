//! The settings that have no other place in the window.

use std::path::PathBuf;

use egui::Ui;

use super::subheading;
use crate::command::with_platform_keys;
use crate::settings::ThemeChoice;
use crate::state::{Action, Purpose, Workspace};
use crate::widgets;

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    let settings = &mut workspace.settings;
    ui.horizontal(|ui| {
        ui.label("Theme");
        for (choice, name) in [
            (ThemeChoice::System, "As the desktop"),
            (ThemeChoice::Light, "Light"),
            (ThemeChoice::Dark, "Dark"),
        ] {
            ui.selectable_value(&mut settings.theme, choice, name);
        }
    });
    ui.checkbox(&mut settings.skip_unchanged, "Stepping skips phases that change nothing");
    let label = with_platform_keys(ui.ctx(), "The wheel zooms without Ctrl");
    ui.checkbox(&mut settings.scroll_zooms, label);
    ui.weak(with_platform_keys(
        ui.ctx(),
        "Ctrl++ and Ctrl+− make the whole window larger and smaller.",
    ));

    subheading(ui, "Editor");
    let field = widgets::text_field(&mut settings.editor, "From SEAGLASS_EDITOR, VISUAL or EDITOR");
    ui.add(field.desired_width(f32::INFINITY)).accessible_name("Editor");
    ui.weak("A command such as “idea” or “myedit --at {line} {file}”. No shell is involved.");

    subheading(ui, "Source roots");
    let roots: Vec<PathBuf> = workspace.sources().roots().map(PathBuf::from).collect();
    for root in roots {
        ui.horizontal(|ui| {
            if ui.button("Remove").clicked() {
                workspace.remove_source_root(&root);
            }
            ui.add(egui::Label::new(widgets::one_line(&root.to_string_lossy())).truncate());
        });
    }
    if ui.button("Add a source root…").clicked() {
        workspace.ask(Action::AskForPath(Purpose::SourceRoot));
    }
}
