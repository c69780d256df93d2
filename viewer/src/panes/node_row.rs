//! A node as a row of a list, and as a tooltip.

use egui::{Response, Ui};
use seaglass_analysis::glossary;
use seaglass_formats::NodeId;

use crate::state::Scene;
use crate::theme;
use crate::widgets;

/// Room for the six digits that ids have in a large graph.
pub(super) const ID_WIDTH: f32 = 50.0;

/// Its colour, id and name, with `note` at the right.
pub(super) fn node_row(
    ui: &mut Ui,
    scene: &Scene,
    id: NodeId,
    note: &str,
    selected: bool,
) -> Response {
    let (colours, name) = (theme::colours(ui), scene.name_of(id));
    let (response, mut line) = widgets::row(ui, &format!("Node {id} {name}"), selected);
    line.swatch(scene.fill_of(id));
    line.left_column(ID_WIDTH).right(&id.to_string(), theme::SMALL_CODE, colours.faint);
    line.right(note, theme::SMALL, colours.faint);
    let is_drawn = scene.picture.locate(id).is_some();
    line.left(&name, theme::CODE, if is_drawn { colours.text } else { colours.faint });
    response.on_hover_ui(|ui| describe_node(ui, scene, id))
}

/// What a node is, in plain words.
pub(crate) fn describe_node(ui: &mut Ui, scene: &Scene, id: NodeId) {
    let graph = scene.subject.graph();
    let (Some(node), Some(index)) = (graph.node(id), graph.index_of(id)) else { return };
    let name = widgets::one_line(&format!("{id} {}", glossary::name_of(node)));
    ui.label(egui::RichText::new(name).font(theme::strong(13.0)));
    match glossary::explain_class(node.class()) {
        Some(explanation) => ui.label(explanation),
        None => ui.weak(widgets::one_line(node.class().name())),
    };
    if let Some(value) = glossary::describe_value(node) {
        ui.weak(widgets::one_line(&format!("Value: {value}")));
    }
    let flow = scene.subject.analysis.flow();
    if flow.block(index).is_some() && scene.subject.is_ir() {
        let about = if flow.frequency_is_dumped(index) { "" } else { "about " };
        let runs =
            format!("Runs {about}{} times a call", widgets::frequency(flow.frequency(index)));
        ui.weak(match flow.loop_depth(index) {
            0 => runs,
            depth => format!("{runs}, in {}", widgets::counted(depth, "loop")),
        });
    }
    if let Some(time) = scene.subject.time.as_ref().filter(|time| time.of(id) > 0.0) {
        let about = if time.is_inferred() { "about " } else { "" };
        ui.weak(format!("Takes {about}{} of the run's time", widgets::percent(time.of(id))));
    }
    if let Some(index) = scene.subject.analysis.bytecode_index(id) {
        ui.weak(widgets::one_line(&widgets::capitalised(&index.to_string())));
    }
    if scene.picture.locate(id).is_none() {
        ui.weak("Hidden in this view. Selecting it reveals it.");
    }
}
