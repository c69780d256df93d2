//! The inlining stack of the focused node: guest lines, each with the interpreter frames under it.

use egui::Ui;
use seaglass_analysis::stack::{Frame, Stack, StackRow};

use crate::action::Action;
use crate::jobs::Shared;
use crate::state::{Subject, Tab, Workspace};
use crate::{theme, widgets};

#[derive(Default)]
pub(crate) struct StackPane {
    /// The language that the stack is narrowed to.
    language: Option<String>,
    /// A stack can be thousands of frames deep, so it is read once for each node.
    cached: Option<(Shared<Subject>, seaglass_formats::NodeId, Stack)>,
}

impl StackPane {
    /// `open` holds the frames that the source panes show.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        tab: &Tab,
        open: &[&Frame],
    ) {
        let focused = tab.focused_origin();
        self.cached.take_if(|(subject, id, _)| {
            focused.is_none_or(|(scene, node)| scene.subject != *subject || node.id() != *id)
        });
        let Some((scene, node)) = focused else {
            widgets::heading_bar(ui, |ui| _ = widgets::title(ui, "Inlining stack"));
            return widgets::hint(ui, "Select a node to see what was inlined there.");
        };
        let (_, _, stack) =
            self.cached.get_or_insert_with(|| (scene.subject.clone(), node.id(), Stack::of(node)));
        let languages = stack.languages();
        widgets::heading_bar(ui, |ui| {
            widgets::title(ui, "Inlining stack");
            if languages.len() > 1 {
                widgets::from_right(ui, |ui| language_buttons(ui, &mut self.language, &languages));
            }
        });
        if stack.rows().is_empty() {
            return widgets::hint(ui, "The dump gives this node no source position.");
        }
        if tab.selection().focus() != Some(node.id()) {
            let borrowed =
                format!("From node {} {}, as this one has no guest line.", node.id(), node.name());
            widgets::brief_warning(ui, &borrowed);
        }
        let language = self.language.as_deref().filter(|language| languages.contains(language));
        let narrowed = language.map(|language| stack.narrowed_to(language));
        let rows = narrowed.as_ref().unwrap_or(stack).rows();
        let nested = narrowed.is_none() && languages.len() > 1;
        widgets::List::new("stack", rows.len()).show(ui, |ui, index| {
            let row = &rows[index];
            if frame_row(ui, row, open.contains(&&row.frame), nested).clicked() {
                workspace.ask(Action::ShowFrame(row.frame.clone()));
            }
        });
    }
}

fn language_buttons(ui: &mut Ui, chosen: &mut Option<String>, languages: &[&str]) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let narrowed = chosen.clone().filter(|chosen| languages.contains(&chosen.as_str()));
    for language in languages.iter().rev().map(|language| Some(*language)).chain([None]) {
        let text = egui::RichText::new(widgets::one_line(language.unwrap_or("All"))).small();
        if ui.selectable_label(narrowed.as_deref() == language, text).clicked() {
            *chosen = language.map(str::to_owned);
        }
    }
}

fn frame_row(ui: &mut Ui, row: &StackRow, is_open: bool, nested: bool) -> egui::Response {
    let (colours, frame) = (theme::colours(ui), &row.frame);
    let text = frame.to_string();
    let (response, mut line) =
        widgets::row(ui, &format!("{} frame {text}", frame.language()), is_open);
    if row.repeats > 1 {
        line.right(&format!("×{}", row.repeats), theme::SMALL, colours.faint);
    }
    if frame.is_guest() {
        line.right(frame.language(), theme::SMALL, colours.faint);
        line.left(&text, theme::strong(12.5), colours.accent);
    } else {
        line.indent(if nested { 12.0 } else { 0.0 });
        let (method, number) = text.rsplit_once(':').unwrap_or((&text, ""));
        line.right(number, theme::SMALL_CODE, colours.faint);
        line.left_keeping_end(method, colours.text);
    }
    response.on_hover_ui(|ui| {
        if let Some(method) = frame.qualified_method() {
            ui.monospace(widgets::one_line(&method));
        }
        ui.weak(widgets::one_line(frame.source().path()));
    })
}
