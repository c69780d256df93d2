//! What the optimiser left in the open graph, and what the inliner decided. Each links to the other.

mod inlining;

use std::collections::BTreeSet;

use egui::{Color32, RichText, Ui};
use seaglass_analysis::findings::{CallTree, Finding, FindingKind, Report};
use seaglass_formats::NodeId;

use super::node_row::node_row;
use crate::action::Action;
use crate::jobs::{Derived, Shared};
use crate::state::{Aim, Scene, Selection, Subject, Tab, Workspace};
use crate::theme::{self, Colours};
use crate::widgets;

struct Findings {
    report: Report,
    call_tree: Result<Option<CallTree>, String>,
}

#[derive(Default)]
pub(super) struct FindingsPane {
    findings: Derived<Shared<Subject>, Shared<Findings>>,
    /// The kinds to list. With none chosen, all are.
    kinds: BTreeSet<FindingKind>,
    /// The finding whose details are shown, for as long as it or its escape path is selected.
    chosen: Option<NodeId>,
    /// The chosen row of the call tree.
    call: Option<NodeId>,
}

impl FindingsPane {
    pub(super) fn list_every_kind(&mut self) {
        self.kinds.clear();
    }

    fn load<'a>(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        tab: &'a Tab,
    ) -> Option<(&'a Scene, Shared<Findings>)> {
        let scene = tab.scene()?;
        let compilation = workspace.library.compilation_of(&scene.subject.place).cloned();
        let findings =
            self.findings.get(&workspace.jobs, scene.subject.clone(), move |subject, _| {
                let call_tree = compilation
                    .as_ref()
                    .map_or(Ok(None), CallTree::load)
                    .map_err(|error| error.to_string());
                let report = Report::new(
                    subject.own_analysis(),
                    call_tree.as_ref().ok().and_then(Option::as_ref),
                );
                Shared::new(Findings { report, call_tree })
            });
        if findings.is_none() {
            widgets::working(ui, "Looking…");
        }
        Some((scene, findings?.clone()))
    }

    /// Returns whether the user asked for a call's inlining decision.
    pub(super) fn list_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: &Tab) -> bool {
        let Some((scene, findings)) = self.load(ui, workspace, tab) else { return false };
        let all = findings.report.findings();
        let focus = tab.selection().focus();
        if all.is_empty() {
            let hint = if scene.subject.is_ir() {
                "No call, allocation or guard is left in this graph."
            } else {
                "Open a compiler phase to see what is left in it."
            };
            widgets::hint(ui, hint);
            return false;
        }
        widgets::padded(ui, |ui| ui.horizontal_wrapped(|ui| self.kinds_ui(ui, all)));
        for note in findings.report.advice() {
            widgets::brief_warning(ui, &widgets::sentence(note));
        }
        let is_listed =
            |finding: &&Finding| self.kinds.is_empty() || self.kinds.contains(&finding.kind);
        let listed: Vec<&Finding> = all.iter().filter(is_listed).collect();
        let is_on_its_path = |finding: &&Finding| {
            Some(finding.node) == self.chosen
                && finding
                    .escape()
                    .zip(focus)
                    .is_some_and(|(escape, focus)| escape.path.contains(&focus))
        };
        let chosen = listed.iter().position(is_on_its_path);
        let chosen =
            chosen.or_else(|| listed.iter().position(|finding| Some(finding.node) == focus));
        self.chosen = chosen.map(|position| listed[position].node);

        let mut wants_decision = false;
        if let Some(finding) = chosen.map(|position| listed[position]) {
            widgets::footnote(ui, |ui| {
                wants_decision = details_ui(ui, workspace, scene, finding, focus)
            });
            self.call = finding.decision().map(|decision| decision.row.id);
        }
        widgets::List::new("findings", listed.len()).tall().follow(chosen).show(ui, |ui, index| {
            if finding_row(ui, listed[index], chosen == Some(index)).clicked() {
                self.chosen = None;
                workspace.ask(Action::Select(Selection::one(listed[index].node), Aim::Centre));
            }
        });
        wants_decision
    }

    fn kinds_ui(&mut self, ui: &mut Ui, findings: &[Finding]) {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        ui.spacing_mut().button_padding.x = 5.0;
        for &kind in FindingKind::ALL {
            let count = findings.iter().filter(|finding| finding.kind == kind).count();
            let is_chosen = self.kinds.contains(&kind);
            let noun = widgets::counted(count, kind.name());
            let text = RichText::new(noun).small().color(kind_colour(kind, theme::colours(ui)));
            if (count > 0 || is_chosen) && ui.selectable_label(is_chosen, text).clicked() {
                self.kinds = &self.kinds ^ &BTreeSet::from([kind]);
            }
        }
    }
}

pub(super) fn kind_colour(kind: FindingKind, colours: &Colours) -> Color32 {
    match kind {
        FindingKind::Call => colours.error,
        FindingKind::Allocation | FindingKind::Box => colours.keyword,
        _ => colours.warning,
    }
}

fn finding_row(ui: &mut Ui, finding: &Finding, is_chosen: bool) -> egui::Response {
    let colours = theme::colours(ui);
    let name = format!("Finding {} {} {}", finding.node, finding.kind.name(), finding.what);
    let (response, mut top, mut bottom) = widgets::tall_row(ui, &name, is_chosen);
    top.right(&format!("{}×", finding.frequency_text()), theme::SMALL, colours.weak);
    top.badge(finding.kind.name(), kind_colour(finding.kind, colours));
    top.left(&finding.what, theme::BODY, colours.text);
    if finding.loop_depth > 0 {
        bottom.right(&format!("loop depth {}", finding.loop_depth), theme::SMALL, colours.faint);
    }
    for (frame, ink) in [(&finding.guest, colours.accent), (&finding.interpreter, colours.faint)] {
        bottom.left(
            &frame.as_ref().map(ToString::to_string).unwrap_or_default(),
            theme::SMALL,
            ink,
        );
    }
    response.on_hover_ui(|ui| {
        ui.strong(widgets::one_line(&finding.what));
        ui.label(finding.explanation());
        if let Some(index) = &finding.bytecode {
            ui.weak(widgets::sentence(&widgets::one_line(&index.to_string())));
        }
        if finding.frequency_is_estimated {
            ui.weak("The frequency is an estimate: the dump gives none for this node.");
        }
        if let Some(rounds) = finding.doubted_rounds() {
            let rounds = widgets::frequency(rounds);
            ui.weak(format!(
                "It may be far hotter: its loop's {rounds} rounds may not have been measured."
            ));
        }
    })
}

/// Returns whether the link to the call tree was clicked.
fn details_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    scene: &Scene,
    finding: &Finding,
    focus: Option<NodeId>,
) -> bool {
    let wants_decision = widgets::padded(ui, |ui| {
        ui.label(RichText::new(widgets::one_line(&finding.what)).font(theme::strong(12.5)));
        ui.add(egui::Label::new(widgets::sentence(&finding.explanation())).selectable(true));
        finding.decision().is_some() && ui.button("Show the inlining decision").clicked()
    });
    if let Some(escape) = finding.escape().filter(|escape| !escape.path.is_empty()) {
        widgets::section(ui, "How it escapes");
        for &id in &escape.path {
            if node_row(ui, scene, id, "", focus == Some(id)).clicked() {
                let path = Selection::many(escape.path.iter().copied()).focused_on(id);
                workspace.ask(Action::Select(
                    path.with_origin("on the escape path".into()),
                    Aim::Centre,
                ));
            }
        }
    }
    wants_decision
}
