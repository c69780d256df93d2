//! The run's bookmarks, each with its note and with what has become of its subject.

use egui::{RichText, Ui};
use seaglass_analysis::notebook::{Placed, Standing};

use crate::command::with_platform_keys;
use crate::state::{Action, Selection, Workspace};
use crate::{theme, widgets};

pub(super) fn list_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let shelf = workspace.notes.shelf().clone();
    if shelf.notes.is_empty() {
        let hint = "No bookmarks yet. B marks the selected node, Shift+B the line of source and Ctrl+B the function.";
        return widgets::hint(ui, &with_platform_keys(ui.ctx(), hint));
    }
    widgets::List::new("notes", shelf.notes.len()).tall().show(ui, |ui, index| {
        let placed = &shelf.notes[index];
        workspace.ask_all(row_ui(ui, placed));
    });
}

fn row_ui(ui: &mut Ui, placed: &Placed) -> Vec<Action> {
    let (colours, Placed { note, remark, standing, .. }) = (theme::colours(ui), placed);
    let (title, remark) = (note.title(), remark.as_deref().unwrap_or_default());
    let name = format!("Note on {} {title}: {} {remark}", note.kind(), note.text);
    let (response, mut top, mut bottom) = widgets::tall_row(ui, name.trim_end(), false);
    let wants_edit =
        top.right_link(ui, &response, "edit", &format!("Edit the note on {title}")).clicked();
    top.badge(note.kind(), colours.accent);
    top.left(
        &title,
        theme::BODY,
        if *standing == Standing::Gone { colours.faint } else { colours.text },
    );
    match standing {
        Standing::Gone => bottom.badge("gone", colours.warning),
        Standing::Inferred => bottom.badge("inferred", colours.weak),
        _ => {}
    }
    let words = if note.text.is_empty() { remark.to_owned() } else { note.text.replace('\n', " ") };
    bottom.left(&words, theme::SMALL, colours.weak);
    let response = response.on_hover_ui(|ui| {
        ui.strong(widgets::one_line(&title));
        words_ui(ui, placed);
    });
    match (wants_edit, response.clicked()) {
        (true, _) => vec![Action::EditNote(Box::new(placed.clone()))],
        (_, true) => way_to(placed),
        _ => Vec::new(),
    }
}

/// A note whose subject is gone still leads as near to it as can be, and says why no further.
fn way_to(placed: &Placed) -> Vec<Action> {
    let selection =
        (!placed.nodes.is_empty()).then(|| Selection::many(placed.nodes.iter().copied()));
    let show = placed.graph.as_ref().map(|graph| Action::Show(graph.into(), selection));
    let show = match &placed.function {
        Some(function) if show.is_none() || placed.note.kind() == "function" => {
            Some(Action::ShowFunction(function.clone()))
        }
        _ => show,
    };
    let line =
        placed.place.clone().filter(|_| placed.note.kind() == "line" && placed.graph.is_some());
    let remark = placed.remark.as_deref().map(|remark| Action::Tell(widgets::capitalised(remark)));
    [show, line.map(Action::ShowFrameWhenReady), remark].into_iter().flatten().collect()
}

fn words_ui(ui: &mut Ui, placed: &Placed) {
    for line in placed.note.text.lines() {
        ui.add(egui::Label::new(widgets::paragraph(line)).selectable(true).wrap());
    }
    if let Some(remark) = &placed.remark {
        let remark = RichText::new(widgets::paragraph(&widgets::sentence(remark))).small();
        ui.add(egui::Label::new(remark.color(theme::colours(ui).warning)).wrap());
    }
}

/// A note beside what it is on.
pub(super) fn card_ui(ui: &mut Ui, placed: &Placed) -> Option<Action> {
    let colours = theme::colours(ui);
    let frame = egui::Frame::NONE.fill(colours.panel.lerp_to_gamma(colours.mark, 0.14));
    let shown = frame.corner_radius(4).inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let mut wants_edit = false;
        ui.horizontal(|ui| {
            ui.label(RichText::new("Bookmark").font(theme::strong(11.5)).color(colours.warning));
            widgets::from_right(ui, |ui| {
                let button = ui.add(widgets::quiet_button(RichText::new("Edit").small()));
                wants_edit = button.accessible_name("Edit this note").clicked();
            });
        });
        words_ui(ui, placed);
        wants_edit
    });
    shown.inner.then(|| Action::EditNote(Box::new(placed.clone())))
}
