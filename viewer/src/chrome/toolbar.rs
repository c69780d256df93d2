//! The bar above a canvas: phase, style, colouring, and how much of the graph is hidden.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, RichText, Ui};
use seaglass_analysis::simplify::{Style, Switch};
use seaglass_analysis::words;
use seaglass_layout::paint::Colouring;

use super::{command_button, command_item};
use crate::command::Command;
use crate::panes::PhasesPane;
use crate::reading::Reading;
use crate::state::{Action, Aim, Showing, Tab, Workspace};
use crate::{theme, widgets};

/// In a narrower bar, only what has no other place is shown.
const ROOMY_WIDTH: f32 = 600.0;
/// What the other buttons take, in a narrow bar and in a roomy one, and each that is not always there.
const BUTTONS_WIDTH: [f32; 2] = [295.0, 435.0];
const EXTRA_BUTTON_WIDTH: f32 = 85.0;
const TITLE_LETTER_WIDTH: f32 = 7.2;
const SHORTEST_TITLE: usize = 6;
const PHASES_IN_VIEW: usize = 22;
const PHASES_WIDTH: f32 = 380.0;

pub(crate) fn ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    tab: &Tab,
    phases: &PhasesPane,
    reading: Reading,
) {
    let is_picture = reading == Reading::Picture;
    let showing = tab.showing();
    widgets::heading_bar(ui, |ui| {
        let is_roomy = ui.available_width() >= ROOMY_WIDTH;
        let diff = tab.scene().filter(|scene| is_roomy && scene.subject.comparison.is_some());
        let has_machine_code = workspace.library.machine_code_of(&showing.place).is_some();
        let extras = u8::from(has_machine_code)
            + u8::from(diff.is_some())
            + u8::from(showing.view.is_narrowed());
        let taken = BUTTONS_WIDTH[usize::from(is_roomy)] + f32::from(extras) * EXTRA_BUTTON_WIDTH;
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
        phase_buttons(ui, workspace, tab, phases, ui.available_width() - taken);
        ui.add_space(6.0);
        let code = ui.add(egui::Button::selectable(reading == Reading::Listing, "Code"));
        if code.on_hover_text(Command::ToggleListing.label()).clicked() {
            workspace.ask(Action::Run(Command::ToggleListing));
        }
        if has_machine_code || reading == Reading::Machine {
            let asm = ui.add(egui::Button::selectable(reading == Reading::Machine, "Asm"));
            if asm.on_hover_text(Command::ToggleMachineCode.label()).clicked() {
                workspace.ask(Action::Run(Command::ToggleMachineCode));
            }
        }
        if is_picture {
            let style = format!("Style: {} ▾", showing.view.style().name());
            MenuButton::from_button(widgets::quiet_button(if is_roomy {
                &style
            } else {
                "Style ▾"
            }))
            .config(MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside))
            .ui(ui, |ui| style_menu(ui, workspace, showing));
            MenuButton::from_button(widgets::quiet_button("Colour ▾"))
                .ui(ui, |ui| colour_menu(ui, workspace, showing));
        }
        let toggle = egui::Button::selectable(showing.baseline.is_some(), "Diff");
        if ui.add(toggle).on_hover_text(Command::ToggleDiff.label()).clicked() {
            workspace.ask(Action::Run(Command::ToggleDiff));
        }
        if let Some(scene) = diff
            && ui.add(widgets::quiet_button("List changes")).clicked()
        {
            workspace.ask(Action::Select(scene.select_changes(), Aim::Centre));
        }
        widgets::from_right(ui, |ui| {
            if !is_picture {
                command_button(ui, workspace, Command::CopyListing, "Copy", true);
                return command_button(ui, workspace, Command::UnfoldAll, "Unfold all", true);
            }
            if is_roomy {
                command_button(ui, workspace, Command::ZoomToFit, "Fit", true);
                command_button(ui, workspace, Command::Redo, "↪", tab.history().can_redo());
                command_button(ui, workspace, Command::Undo, "↩", tab.history().can_undo());
            }
            if showing.view.is_narrowed() {
                command_button(ui, workspace, Command::ShowAll, "Show all", true);
            }
        });
    });
    let run = workspace.library.run();
    let compilation = workspace.library.compilation_of(&showing.place);
    let settled = compilation.filter(|compilation| !run.is_growing(compilation));
    if let Some(caveat) = settled.and_then(|compilation| compilation.caveat()) {
        widgets::warning(ui, &widgets::sentence(&caveat));
    }
}

/// The steps to the neighbouring phases, and the title, which drops the list of them down.
fn phase_buttons(
    ui: &mut Ui,
    workspace: &mut Workspace,
    tab: &Tab,
    phases: &PhasesPane,
    title_width: f32,
) {
    let place = &tab.showing().place;
    for (command, text, forwards) in
        [(Command::PreviousPhase, "◂", false), (Command::NextPhase, "▸", true)]
    {
        let exists = phases.neighbour(workspace, place, forwards).is_some();
        command_button(ui, workspace, command, text, exists);
    }
    let letters = SHORTEST_TITLE.max((title_width / TITLE_LETTER_WIDTH) as usize);
    let title = format!("{} ▾", shortened(&place.title(), letters));
    let button = widgets::quiet_button(RichText::new(title).font(theme::strong(13.0)));
    MenuButton::from_button(button).ui(ui, |ui| {
        ui.set_width(PHASES_WIDTH);
        phases.ui(ui, workspace, tab, Some(PHASES_IN_VIEW));
    });
}

fn shortened(text: &str, most_characters: usize) -> String {
    words::shortened(&widgets::one_line(text), most_characters)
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
    widgets::outline_ticks(ui);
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
