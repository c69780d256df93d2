//! The bytecode of a method on the focused node's stack, with the nodes that each instruction became.

use std::sync::Arc;

use egui::Ui;
use seaglass_analysis::method_code::{Instruction, MethodCode};
use seaglass_formats::{NodeId, SourcePosition};

use crate::jobs::{Derived, Shared};
use crate::state::{Action, Aim, Selection, Subject, Tab, Workspace};
use crate::{theme, widgets};

const INDEX_WIDTH: f32 = 40.0;
const TEXT_WIDTH: f32 = 260.0;
const MOST_NAMED_NODES: usize = 6;

#[derive(Default)]
pub(super) struct BytecodePane {
    /// The graph and the node that `frames` go with.
    seen: Option<(Shared<Subject>, Option<NodeId>)>,
    /// Innermost first.
    frames: Vec<Arc<SourcePosition>>,
    chosen: usize,
    /// The frame whose nodes were last selected from here. It stays chosen if they were inlined into it.
    kept: Option<Arc<SourcePosition>>,
    code: Derived<(Shared<Subject>, Arc<SourcePosition>), MethodCode>,
}

impl BytecodePane {
    fn follow(&mut self, subject: &Shared<Subject>, focus: Option<NodeId>) {
        let now = Some((subject.clone(), focus));
        if std::mem::replace(&mut self.seen, now.clone()) != now {
            self.frames = MethodCode::frames(&subject.analysis, &subject.place.graph, focus);
            let kept = self.kept.take();
            let is_kept = |it: &Arc<SourcePosition>| {
                kept.as_ref().is_some_and(|kept| {
                    (kept.method(), kept.caller()) == (it.method(), it.caller())
                })
            };
            // An intrinsic's frame is at no instruction.
            let innermost = || self.frames.iter().position(|it| it.bci() >= 0);
            self.chosen = self.frames.iter().position(is_kept).or_else(innermost).unwrap_or(0);
        }
    }

    pub(super) fn tools_ui(&mut self, ui: &mut Ui) {
        let Some(chosen) = self.frames.get(self.chosen) else { return };
        let name = |frame: &SourcePosition| widgets::one_line(&MethodCode::name_of(frame));
        if self.frames.len() == 1 {
            ui.weak(name(chosen));
            return;
        }
        let methods =
            egui::ComboBox::from_id_salt("bytecode frame").selected_text(name(chosen)).truncate();
        let shown =
            methods
                .width(TEXT_WIDTH)
                .show_index(ui, &mut self.chosen, self.frames.len(), |at| name(&self.frames[at]));
        shown.on_hover_text("The methods on the node's stack, innermost first");
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) {
        let Some(subject) = tab.scene().map(|scene| &scene.subject) else { return };
        let before = self.seen.clone();
        self.follow(subject, tab.selection().focus());
        if before != self.seen {
            // The heading was drawn before the frames were known.
            ui.ctx().request_repaint();
        }
        let Some(frame) = self.frames.get(self.chosen) else {
            return widgets::hint(ui, "The dump names no method for this graph.");
        };
        let key = (subject.clone(), Arc::clone(frame));
        let is_fresh = self
            .code
            .get(&workspace.jobs, key, |(subject, frame), _| {
                MethodCode::new(&subject.analysis, &subject.place.graph, frame)
            })
            .is_some();
        // The last code stays for the moment that this one's takes, so the pane does not flash.
        let Some(code) = self.code.latest() else { return };
        if code.instructions.is_empty() {
            return widgets::hint(
                ui,
                &widgets::one_line(&format!("The dump has no bytecode for {}.", code.name)),
            );
        }
        let current = code.position_of(frame).filter(|_| is_fresh);
        widgets::List::new("bytecode", code.instructions.len()).follow(current).show(
            ui,
            |ui, position| {
                let instruction = &code.instructions[position];
                if instruction_ui(ui, subject, instruction, current == Some(position)) && is_fresh {
                    self.kept = Some(Arc::clone(frame));
                    let selection = Selection::many(instruction.nodes.iter().copied());
                    workspace.ask(Action::Select(selection, Aim::IntoView));
                }
            },
        );
    }
}

/// Returns whether it was clicked, and has nodes.
fn instruction_ui(
    ui: &mut Ui,
    subject: &Subject,
    instruction: &Instruction,
    is_current: bool,
) -> bool {
    let Instruction { index, text, nodes, own_nodes, .. } = instruction;
    let (colours, number) =
        (theme::colours(ui), index.map(|it| it.to_string()).unwrap_or_default());
    let (response, mut line) =
        widgets::row(ui, &widgets::one_line(&format!("Bytecode {number} {text}")), is_current);
    line.left_column(INDEX_WIDTH).right(&number, theme::SMALL_CODE, colours.faint);
    if index.is_none() {
        line.indent(12.0);
        line.left(text, theme::SMALL, colours.faint);
        return false;
    }
    let ink = if nodes.is_empty() { colours.weak } else { colours.text };
    line.left_column(TEXT_WIDTH.max(line.room().width() * 0.4)).left(text, theme::CODE, ink);
    let more = [
        (own_nodes.saturating_sub(MOST_NAMED_NODES), "more"),
        (nodes.len() - own_nodes, "inlined"),
    ];
    for (count, sort) in more.into_iter().rev().filter(|&(count, _)| count > 0) {
        line.right(&format!("{count} {sort}"), theme::SMALL, colours.faint);
    }
    let named = nodes[..*own_nodes]
        .iter()
        .take(MOST_NAMED_NODES)
        .filter_map(|&id| subject.graph().node(id));
    let names: Vec<String> = named.map(|node| format!("{} {}", node.id(), node.name())).collect();
    line.left(&names.join(",  "), theme::SMALL, colours.accent);
    response.clicked() && !nodes.is_empty()
}
