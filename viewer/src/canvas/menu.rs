//! The canvas's context menu.

use egui::Ui;
use seaglass_formats::NodeId;
use seaglass_layout::Hit;

use crate::chrome::command_item;
use crate::command::Command;
use crate::state::{Action, Aim, Scene, Selection, Tab, Workspace};
use crate::widgets;

/// Of folds, and of subgraphs. A deep stack would give a menu taller than the screen.
const MOST_ITEMS: usize = 10;

pub(super) fn ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    tab: &Tab,
    scene: &Scene,
    target: Option<Hit>,
) {
    ui.set_min_width(230.0);
    match target {
        Some(Hit::Node(id) | Hit::Loop(id)) => node_items(ui, workspace, tab, scene, id),
        Some(Hit::Edge(edge) | Hit::Stub { edge, .. }) => {
            for end in scene.ends_of(edge).into_iter().flatten() {
                if ui
                    .button(widgets::one_line(&format!("Go to {end} {}", scene.name_of(end))))
                    .clicked()
                {
                    workspace.ask(Action::Select(Selection::one(end), Aim::Centre));
                }
            }
            ui.separator();
        }
        _ => {}
    }
    for command in [Command::ShowAll, Command::UnfoldAll, Command::ZoomToFit, Command::Export] {
        command_item(ui, workspace, command);
    }
}

fn node_items(ui: &mut Ui, workspace: &mut Workspace, tab: &Tab, scene: &Scene, id: NodeId) {
    for command in [
        Command::Extract,
        Command::Hide,
        Command::ExpandInputs,
        Command::ExpandUsers,
        Command::BookmarkNode,
    ] {
        command_item(ui, workspace, command);
    }
    ui.separator();
    let view = &tab.showing().view;
    let folds = scene.instruction_around(id).into_iter().chain(scene.loops_around(id));
    for fold in folds.chain(scene.calls_around(id)).take(MOST_ITEMS) {
        let verb = if view.is_folded(&fold) { "Unfold" } else { "Fold" };
        if ui.button(widgets::one_line(&format!("{verb} {fold}"))).clicked() {
            let mut view = view.clone();
            view.toggle_fold(fold);
            workspace.ask(Action::SetView(view));
        }
    }
    let subgraphs = scene.subject.graph().node(id).into_iter().flat_map(|node| node.subgraphs());
    for (key, _) in subgraphs.take(MOST_ITEMS) {
        if ui.button(widgets::one_line(&format!("Open subgraph “{key}”"))).clicked() {
            workspace.ask(Action::ShowInNewTab(scene.subject.place.subgraph(id, key)));
        }
    }
    if ui
        .button("Copy address")
        .on_hover_text("FILE:GRAPH:NODE, as the command line takes it")
        .clicked()
    {
        ui.ctx().copy_text(format!("{}:{id}", scene.subject.place.address()));
    }
    ui.separator();
}
