//! The dialogs. One is open at a time, over the rest of the window.

mod bundle;
mod export;
mod help;
mod native;
mod note;
mod path;
mod preferences;
mod rules;

use egui::{RichText, Ui};

pub(crate) use self::bundle::BundleDialog;
pub(crate) use self::export::ExportDialog;
pub(crate) use self::native::NativeDialog;
pub(crate) use self::note::{NoteDialog, Noted};
pub(crate) use self::path::PathDialog;
use crate::state::{Tab, Workspace};
use crate::{theme, widgets};

pub(crate) enum Dialog {
    Path(PathDialog),
    Export(ExportDialog),
    Bundle(Box<BundleDialog>),
    Note(Box<NoteDialog>),
    Rules,
    Preferences,
    Problems,
    Help,
}

impl Dialog {
    fn title_and_width(&self) -> (&'static str, f32) {
        match self {
            Self::Path(dialog) => (dialog.title(), 600.0),
            Self::Export(_) => ("Export picture", 560.0),
            Self::Bundle(_) => ("Export bundle", 640.0),
            Self::Note(_) => ("Bookmark", 520.0),
            Self::Rules => ("Colour and hide rules", 620.0),
            Self::Preferences => ("Settings", 560.0),
            Self::Problems => ("Warnings about the open files", 900.0),
            Self::Help => ("Keys and mouse", 1000.0),
        }
    }

    /// Returns whether it is still open. Its contents close it with [`Ui::close`].
    pub(crate) fn ui(
        &mut self,
        context: &egui::Context,
        workspace: &mut Workspace,
        tab: Option<&Tab>,
    ) -> bool {
        let (title, width) = self.title_and_width();
        let screen = context.content_rect().size();
        let frame = egui::Frame::popup(&context.global_style()).inner_margin(18).corner_radius(10);
        // Rules show their effect on the graph while they are typed.
        let shade =
            egui::Color32::from_black_alpha(if matches!(self, Self::Rules) { 10 } else { 90 });
        let modal = egui::Modal::new(egui::Id::unique(title)).frame(frame).backdrop_color(shade);
        let shown = modal.show(context, |ui| {
            ui.set_width(width.min(screen.x - 60.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            widgets::outline_ticks(ui);
            ui.horizontal(|ui| {
                ui.heading(title);
                widgets::from_right(ui, |ui| {
                    if ui.add(widgets::quiet_button("×")).accessible_name("Close dialog").clicked()
                    {
                        ui.close();
                    }
                });
            });
            let height = (screen.y - 130.0).max(60.0);
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| match self {
                Self::Path(dialog) => dialog.ui(ui, workspace),
                Self::Export(dialog) => dialog.ui(ui, workspace, tab),
                Self::Bundle(dialog) => dialog.ui(ui, workspace),
                Self::Note(dialog) => dialog.ui(ui, workspace),
                Self::Rules => rules::ui(ui, &mut workspace.settings.rules),
                Self::Preferences => preferences::ui(ui, workspace),
                Self::Problems => problems_ui(ui, workspace.library.problems()),
                Self::Help => help::ui(ui),
            });
        });
        !shown.should_close()
    }
}

fn problems_ui(ui: &mut Ui, problems: &[String]) {
    const MOST_LISTED: usize = 200;
    ui.weak("The graphs that are whole can still be opened.");
    for problem in problems.iter().take(MOST_LISTED) {
        ui.add(egui::Label::new(widgets::paragraph(problem)).selectable(true));
    }
    if problems.len() > MOST_LISTED {
        ui.weak(format!(
            "And {} more, which `seaglass list` prints.",
            problems.len() - MOST_LISTED
        ));
    }
}

fn subheading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).font(theme::strong(13.0)));
}

/// The button that does what the dialog is for.
fn main_button(ui: &mut Ui, text: &str) -> egui::Response {
    let colours = theme::colours(ui);
    let text = RichText::new(text).font(theme::strong(13.0)).color(colours.well);
    ui.spacing_mut().button_padding = egui::vec2(18.0, 4.0);
    ui.add(egui::Button::new(text).fill(colours.accent))
}

fn complain(ui: &mut Ui, message: &str) {
    ui.colored_label(theme::colours(ui).error, widgets::paragraph(&widgets::sentence(message)));
}
