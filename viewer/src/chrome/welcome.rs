//! What stands in place of the canvas while no graph is open: how to get a dump, and open it.

use egui::{RichText, Ui};
use seaglass_analysis::advice::{Producer, recipes};

use crate::command::Command;
use crate::state::{Action, Purpose, Workspace};
use crate::{platform, theme, widgets};

const WIDTH: f32 = 720.0;

pub(crate) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    let room = ui.available_rect_before_wrap();
    ui.painter().rect_filled(room, 0, theme::colours(ui).well);
    let side = ((room.width() - WIDTH) / 2.0).max(16.0);
    let column = room.shrink2(egui::vec2(side, 0.0));
    ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
        egui::ScrollArea::vertical().id_salt("welcome").auto_shrink(false).show(ui, |ui| {
            ui.add_space(room.height() * 0.14);
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.label(
                RichText::new("Seaglass")
                    .font(theme::strong(30.0))
                    .color(theme::colours(ui).accent),
            );
            ui.label(RichText::new(widgets::paragraph(&situation(workspace))).size(15.0));
            ui.add_space(8.0);
            open_buttons(ui, workspace);
            recent_ui(ui, workspace);
            recipes_ui(ui);
        });
    });
}

fn situation(workspace: &Workspace) -> String {
    let library = &workspace.library;
    match (&library.listener, library.paths().last()) {
        _ if !library.run().compilations().is_empty() => "Pick a compilation on the left.".into(),
        (Some(listener), _) => {
            let advice = Producer::default().advice_on_sending(listener.address().port());
            format!("Listening on {}. {}", listener.address(), widgets::sentence(&advice))
        }
        (_, Some(path)) if library.scan().is_some() => format!("Reading {}…", path.display()),
        (_, Some(path)) => {
            format!("No compilation in {} yet. Each appears here as it is written.", path.display())
        }
        (_, None) if platform::takes_dropped_files() => {
            "See what a JIT made of your program. Drop a run, a dump or a trace here.".into()
        }
        (_, None) => "See what a JIT made of your program. Open a run, a dump or a trace.".into(),
    }
}

fn open_buttons(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = egui::vec2(14.0, 7.0);
        for command in [Command::OpenFolder, Command::OpenFiles, Command::OpenPath] {
            if ui.button(command.label()).on_hover_text(command.key_text(ui.ctx())).clicked() {
                workspace.ask(Action::Run(command));
            }
        }
    });
}

fn recent_ui(ui: &mut Ui, workspace: &mut Workspace) {
    const SHOWN: usize = 5;
    let recent: Vec<_> = workspace.settings.recent.iter().take(SHOWN).cloned().collect();
    if !recent.is_empty() {
        heading(ui, "Recent");
    }
    for path in recent {
        let text = RichText::new(widgets::one_line(&path.to_string_lossy()))
            .color(theme::colours(ui).accent);
        let link = ui.add(egui::Button::new(text).frame(false).small().truncate());
        if link.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            workspace.ask(Action::UsePath(Purpose::Files, path));
        }
    }
}

fn recipes_ui(ui: &mut Ui) {
    heading(ui, "How to get a dump");
    let own = [
        (
            "From any GraalVM command, with its traces and its profile",
            "seaglass record --view -- graalpy program.py",
        ),
        ("From a SimpleLanguage program", "seaglass run --dump-graphs --view program.sl"),
    ];
    for (source, command) in own.into_iter().chain(recipes()) {
        ui.weak(source);
        let frame = egui::Frame::NONE
            .fill(theme::colours(ui).chrome)
            .corner_radius(theme::RADIUS)
            .inner_margin(8);
        frame.show(ui, |ui| {
            ui.take_available_width();
            ui.add(egui::Label::new(RichText::new(command).monospace()).selectable(true));
        });
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(18.0);
    ui.label(RichText::new(text).font(theme::strong(14.0)));
}

/// Shades the window while files are dragged over it.
pub(crate) fn drop_target_ui(context: &egui::Context) {
    if context.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let painter =
        context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("drop")));
    let screen = context.content_rect();
    painter.rect_filled(screen, 0, egui::Color32::from_black_alpha(170));
    painter.text(
        screen.center(),
        egui::Align2::CENTER_CENTER,
        "Drop to open",
        theme::strong(24.0),
        egui::Color32::WHITE,
    );
}
