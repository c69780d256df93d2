//! The bar above a canvas: phase, style, colouring, and how much of the graph is hidden.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, RichText, Ui};
use seaglass_analysis::simplify::{Style, Switch};
use seaglass_layout::paint::Colouring;

use super::{command_button, command_item};
use crate::action::Action;
use crate::command::Command;
use crate::panes::PhasesPane;
use crate::state::{Aim, Showing, Tab, Workspace};
use crate::{theme, widgets};

/// In a narrower bar, only what has no other place is shown.
const ROOMY_WIDTH: f32 = 600.0;
const PHASES_IN_VIEW: usize = 22;

pub(crate) fn ui(ui: &mut Ui, workspace: &mut Workspace, tab: &Tab, phases: &PhasesPane) {
    let showing = tab.showing();
    widgets::heading_bar(ui, |ui| {
        let width = ui.available_width();
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (command, text, forwards) in
            [(Command::PreviousPhase, "◂", false), (Command::NextPhase, "▸", true)]
        {
            let exists = phases.neighbour(workspace, &showing.place, forwards).is_some();
            command_button(ui, workspace, command, text, exists);
        }
        let title = shortened(&showing.place.title(), (width / 20.0) as usize);
        let title = RichText::new(format!("{title} ▾")).font(theme::strong(13.0));
        MenuButton::from_button(widgets::quiet_button(title)).ui(ui, |ui| {
            ui.set_width(380.0);
            phases.ui(ui, workspace, tab, Some(PHASES_IN_VIEW));
        });
        ui.add_space(6.0);
        let style = format!("Style: {} ▾", showing.view.style().name());
        MenuButton::from_button(widgets::quiet_button(style))
            .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
            .ui(ui, |ui| style_menu(ui, workspace, showing));
        MenuButton::from_button(widgets::quiet_button("Colour ▾"))
            .ui(ui, |ui| colour_menu(ui, workspace, showing));
        let diff = egui::Button::selectable(showing.baseline.is_some(), "Diff");
        if ui.add(diff).on_hover_text(Command::ToggleDiff.label()).clicked() {
            workspace.ask(Action::Run(Command::ToggleDiff));
        }
        if let Some(scene) = tab.scene().filter(|scene| scene.subject.comparison.is_some())
            && ui.add(widgets::quiet_button("List changes")).clicked()
        {
            workspace.ask(Action::Select(scene.select_changes(), Aim::Centre));
        }
        widgets::from_right(ui, |ui| {
            if width >= ROOMY_WIDTH {
                command_button(ui, workspace, Command::ZoomToFit, "Fit", true);
                command_button(ui, workspace, Command::Redo, "↪", tab.history().can_redo());
                command_button(ui, workspace, Command::Undo, "↩", tab.history().can_undo());
            }
            if showing.view.is_narrowed() {
                command_button(ui, workspace, Command::ShowAll, "Show all", true);
            }
        });
    });
    if let Some(reason) = tab.scene().and_then(|scene| scene.subject.bailout()) {
        widgets::warning(ui, &format!("This compilation failed: {}", widgets::paragraph(reason)));
    }
}

fn shortened(text: &str, most_characters: usize) -> String {
    let text = widgets::one_line(text);
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn style_menu(ui: &mut Ui, workspace: &mut Workspace, showing: &Showing) {
    let mut view = showing.view.clone();
    ui.horizontal(|ui| {
        for &style in Style::ALL {
            let button = ui.selectable_label(view.style() == style, style.name());
            if button.on_hover_text(widgets::sentence(style.description())).clicked() {
                view.set_style(style);
            }
        }
    });
    ui.separator();
    ui.style_mut().visuals.widgets.inactive.bg_stroke = (1.0, theme::colours(ui).faint).into();
    for &switch in Switch::ALL {
        let mut is_on = view.is_on(switch);
        ui.checkbox(&mut is_on, widgets::capitalised(switch.description()));
        view.set(switch, is_on);
    }
    ui.separator();
    let mut has_neighbours = view.faint_neighbours();
    ui.checkbox(&mut has_neighbours, "Show an extract's neighbours, faintly");
    view.set_faint_neighbours(has_neighbours);
    if view != showing.view {
        workspace.ask(Action::SetView(view));
    }
}

fn colour_menu(ui: &mut Ui, workspace: &mut Workspace, showing: &Showing) {
    for &colouring in Colouring::ALL {
        let name = widgets::capitalised(&colouring.name().replace('-', " "));
        if ui.selectable_label(showing.colouring == colouring, name).clicked() {
            workspace.ask(Action::SetColouring(colouring));
        }
    }
    ui.separator();
    command_item(ui, workspace, Command::Rules);
}
