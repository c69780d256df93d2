//! The inlining stack of the focused node: guest lines, each with the interpreter frames under it.

use egui::Ui;
use seaglass_analysis::markdown;
use seaglass_analysis::stack::{Frame, Stack, StackRow, WHOLE_FUNCTION_CAVEAT};
use seaglass_formats::NodeId;

use crate::jobs::{Derived, Shared};
use crate::state::{Action, Subject, Tab, Workspace};
use crate::{theme, widgets};

const TITLE_WIDTH: f32 = 84.0;

const HOW_INFERRED: &str = "Taken from the constant in frame states that behaves like a bytecode \
    index. “After” gives the last one recorded before this node.";

#[derive(Default)]
pub(crate) struct StackPane {
    /// The language that the stack is narrowed to.
    language: Option<String>,
    stack: Derived<(Shared<Subject>, NodeId), Stack>,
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
        let Some((scene, node)) = tab.focused_origin() else {
            widgets::heading_bar(ui, |ui| _ = widgets::title(ui, "Inlining stack"));
            return widgets::hint(ui, "Select a node to see what was inlined there.");
        };
        let key = (scene.subject.clone(), node.id());
        self.stack
            .get(&workspace.jobs, key, |(subject, id), _| Stack::in_graph(&subject.analysis, *id));
        // The last node's stack stays for the moment that this one's takes, so the pane does not flash.
        let Some(stack) = self.stack.latest() else {
            return widgets::heading_bar(ui, |ui| _ = widgets::title(ui, "Inlining stack"));
        };
        let (languages, mut wants_copy) = (stack.languages(), false);
        widgets::heading_bar(ui, |ui| {
            widgets::from_right(ui, |ui| {
                wants_copy =
                    !stack.rows().is_empty() && widgets::copy_button(ui, "stack").clicked();
                if languages.len() > 1 {
                    language_buttons(ui, &mut self.language, &languages);
                }
                let title =
                    if ui.available_width() < TITLE_WIDTH { "Stack" } else { "Inlining stack" };
                widgets::from_left(ui, |ui| _ = widgets::title(ui, title));
            });
        });
        let own_index =
            tab.selection().focus().and_then(|id| scene.subject.analysis.bytecode_index(id));
        let is_on_a_row =
            stack.rows().iter().any(|row| row.frame.is_guest() && row.bytecode == own_index);
        if let Some(index) = own_index.filter(|_| !is_on_a_row) {
            let response = widgets::padded(ui, |ui| {
                ui.label(widgets::one_line(&widgets::capitalised(&index.to_string())))
            });
            response.on_hover_text(HOW_INFERRED);
        }
        if stack.rows().is_empty() {
            return widgets::hint(ui, "The dump gives this node no source position.");
        }
        if tab.selection().focus() != Some(node.id()) {
            let borrowed =
                format!("From node {} {}, as this one has no guest line.", node.id(), node.name());
            widgets::caveats(ui, [borrowed]);
        }
        let language = self.language.as_deref().filter(|language| languages.contains(language));
        let narrowed = language.map(|language| stack.narrowed_to(language));
        let shown = narrowed.as_ref().unwrap_or(stack);
        if wants_copy {
            let origin = workspace.library.origin_of(&scene.subject.place);
            workspace
                .copy_markdown("stack", markdown::stack(shown, (node.id(), &node.name()), &origin));
        }
        let rows = shown.rows();
        let nested = narrowed.is_none() && languages.len() > 1;
        widgets::List::new("stack", rows.len()).show(ui, |ui, index| {
            let row = &rows[index];
            let is_open = open.iter().any(|frame| frame.is_same_place(&row.frame));
            if frame_row(ui, row, is_open, nested).clicked() {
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
    let index = row.bytecode.as_ref().map(|index| format!(", {index}")).unwrap_or_default();
    let (response, mut line) =
        widgets::row(ui, &format!("{} frame {text}{index}", frame.language()), is_open);
    if row.repeats > 1 {
        line.right(&format!("×{}", row.repeats), theme::SMALL, colours.faint);
    }
    if frame.is_guest() {
        let remark = match &row.bytecode {
            Some(index) => index.beside(index.function.as_deref()),
            None if frame.is_whole_function() => "whole function".to_owned(),
            None => frame.language().to_owned(),
        };
        line.right(&remark, theme::SMALL, colours.faint);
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
        if frame.is_whole_function() {
            ui.label(widgets::sentence(WHOLE_FUNCTION_CAVEAT));
        }
        if let Some(index) = &row.bytecode {
            ui.label(widgets::one_line(&widgets::capitalised(&index.to_string())));
            ui.weak(HOW_INFERRED);
        }
    })
}
