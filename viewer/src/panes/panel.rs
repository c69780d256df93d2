//! Divides the window into panes that can be resized.

use egui::{CentralPanel, Frame, Panel, Ui};

use crate::state::Workspace;
use crate::theme;

/// The smallest that a pane can be dragged to.
const LEAST_SIZE: f32 = 90.0;

#[derive(Clone, Copy)]
pub(super) enum Edge {
    Left,
    Right,
    Bottom,
}

/// A resizable panel that starts with a share of the room, and is remembered once it is dragged.
pub(super) fn panel(
    ui: &mut Ui,
    workspace: &mut Workspace,
    edge: Edge,
    name: &'static str,
    share: f32,
    contents: impl FnOnce(&mut Ui, &mut Workspace),
) {
    let (panel, axis) = match edge {
        Edge::Left => (Panel::left(name), 0),
        Edge::Right => (Panel::right(name), 0),
        Edge::Bottom => (Panel::bottom(name), 1),
    };
    let room = ui.available_size()[axis];
    let most = (room - LEAST_SIZE).max(LEAST_SIZE);
    let remembered = workspace.settings.panel_sizes.get(name).copied();
    let size = remembered.unwrap_or(share * room).max(LEAST_SIZE).min(most);
    // Only a drag may change the size, so it comes back after the window has been small.
    let may_be_dragged = ui.input(|input| input.pointer.any_down());
    let shown = panel
        .frame(Frame::NONE.fill(theme::colours(ui).panel))
        .resizable(true)
        .default_size(size)
        .size_range(if may_be_dragged { LEAST_SIZE..=most } else { size..=size })
        .show(ui, |ui| rest(ui, |ui| contents(ui, workspace)));
    let new_size = shown.response.rect.size()[axis].round();
    if (new_size - size).abs() > 1.0 && ui.ctx().dragged_id().is_some() {
        workspace.settings.panel_sizes.insert(name.to_owned(), new_size);
    }
}

/// Gives `contents` all the room that is left, and never more, whatever they add.
pub(crate) fn rest(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    CentralPanel::no_frame().show(ui, |ui| {
        let (_, room) = ui.allocate_space(ui.available_size());
        let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(room));
        inside.shrink_clip_rect(room);
        contents(&mut inside);
    });
}
