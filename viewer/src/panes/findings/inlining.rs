//! The call tree as a table: each guest call, and what the inliner decided about it.

use egui::Ui;
use seaglass_analysis::advice::Lack;
use seaglass_analysis::compilation::plain_name;
use seaglass_analysis::findings::{CallRow, CallTree};

use super::FindingsPane;
use crate::state::{Action, Aim, Selection, Tab, Workspace};
use crate::{theme, widgets};

const INDENT: f32 = 11.0;
/// Deeper calls are indented no further, or their names would have no room.
const MOST_INDENTS: usize = 9;

impl FindingsPane {
    pub(crate) fn inlining_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        let Some((scene, findings)) = self.load(ui, workspace, tab) else { return };
        let advice =
            |lack| widgets::sentence(&scene.subject.own_analysis().producer().advice(lack));
        let tree = match &findings.call_tree {
            Ok(Some(tree)) => tree,
            Ok(None) => return widgets::hint(ui, &advice(Lack::CallTree)),
            Err(error) => return widgets::warning(ui, error),
        };
        if !tree.is_final() {
            widgets::warning(ui, &advice(Lack::FinalCallTree));
        }
        let rows = tree.rows();
        let chosen = rows.iter().position(|row| Some(row.id) == self.call);
        if let Some(position) = chosen {
            widgets::footnote(ui, |ui| {
                widgets::padded(ui, |ui| details_ui(ui, workspace, tree, &rows[position]))
            });
        }
        widgets::List::new("calls", rows.len()).follow(chosen).show(ui, |ui, index| {
            let row = &rows[index];
            if !call_row(ui, row, chosen == Some(index)).clicked() {
                return;
            }
            self.call = Some(row.id);
            let nodes = if scene.subject.place == tree.graph_ref().into() {
                Selection::one(row.id)
            } else {
                Selection::many(findings.report.calls_of(row.id).map(|call| call.node))
            };
            if nodes.focus().is_some() {
                workspace.ask(Action::Select(nodes, Aim::Centre));
            } else {
                workspace.ask_all(row.guest.clone().map(Action::ShowFrame));
            }
        });
    }
}

fn call_row(ui: &mut Ui, row: &CallRow, is_chosen: bool) -> egui::Response {
    let colours = theme::colours(ui);
    let callee = plain_name(&row.callee);
    let (response, mut line) = widgets::row(ui, &format!("Call {callee} {}", row.state), is_chosen);
    let frequency = row.frequency.filter(|frequency| frequency.is_finite()).map(widgets::frequency);
    line.right_column(48.0).right(
        &frequency.map(|times| times + "×").unwrap_or_default(),
        theme::SMALL,
        colours.weak,
    );
    if row.depth > 0 {
        let ink = if row.is_inlined() { colours.added } else { colours.removed };
        line.right_column(76.0).badge(&row.state, ink);
    }
    line.indent(row.depth.min(MOST_INDENTS) as f32 * INDENT);
    line.left(&callee, theme::BODY, colours.text);
    response.on_hover_text(widgets::sentence(&row.explanation()))
}

fn details_ui(ui: &mut Ui, workspace: &mut Workspace, tree: &CallTree, row: &CallRow) {
    ui.label(widgets::sentence(&row.explanation()));
    let facts = [
        Some(format!("depth {}", row.depth)),
        row.recursion_depth.map(|depth| format!("recursion depth {depth}")),
        row.ir_nodes.map(|nodes| format!("{nodes} IR nodes")),
        row.guest.as_ref().map(|frame| format!("called at {frame}")),
    ];
    ui.weak(widgets::one_line(&facts.into_iter().flatten().collect::<Vec<_>>().join(", ")));
    if ui.button("Show in the call tree").clicked() {
        workspace.ask(Action::Show(tree.graph_ref().into(), Some(Selection::one(row.id))));
    }
}
