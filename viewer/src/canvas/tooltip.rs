//! What the canvas says about the thing under the pointer.

use egui::Ui;
use seaglass_layout::Hit;

use crate::panes::describe_node;
use crate::state::Scene;
use crate::widgets;

pub(super) fn ui(ui: &mut Ui, scene: &Scene, hit: Hit) {
    match hit {
        Hit::Node(id) => match scene.fold_at(id) {
            Some(fold) => {
                ui.label(widgets::one_line(&format!("Folded: {fold}")));
                ui.weak("Double-click to unfold.");
            }
            None => describe_node(ui, scene, id),
        },
        Hit::Edge(edge) => describe_edge(ui, scene, edge),
        Hit::Stub { edge, other_end } => {
            describe_edge(ui, scene, edge);
            ui.weak(format!("Click to jump to node {other_end}."));
        }
        _ => {}
    }
}

fn describe_edge(ui: &mut Ui, scene: &Scene, edge: usize) {
    let Some([from, to]) = scene.ends_of(edge) else { return };
    let edge = &scene.picture.edges()[edge];
    ui.strong(widgets::one_line(&format!("{} ({})", edge.name, edge.kind.name())));
    for (word, id) in [("from", from), ("to", to)] {
        ui.label(widgets::one_line(&format!("{word} {id} {}", scene.name_of(id))));
    }
}
