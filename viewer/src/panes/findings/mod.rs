//! What the optimiser left in the open graph, and what the inliner decided. Each links to the other.

mod inlining;
mod rows;

use std::collections::BTreeSet;

use egui::{RichText, Ui};
use seaglass_analysis::findings::{CallTree, Finding, FindingKind, Group, Report};
use seaglass_analysis::markdown;
use seaglass_formats::NodeId;

pub(super) use self::rows::kind_colour;
use self::rows::{finding_row, guards_row};
use super::node_row::node_row;
use crate::jobs::{Derived, Shared};
use crate::state::{Action, Aim, Scene, Selection, Subject, Tab, Workspace};
use crate::{theme, widgets};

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
    /// The first guard of each line whose guards the user has unfolded.
    unfolded: BTreeSet<NodeId>,
    groups: Option<Grouped>,
    /// The chosen row of the call tree.
    call: Option<NodeId>,
}

/// The rows for some findings and kinds.
type Grouped = (Shared<Findings>, BTreeSet<FindingKind>, Shared<Vec<Group>>);

enum Entry<'a> {
    /// The guards of a line, and whether they are listed under it.
    Guards(&'a Group, bool),
    /// A finding, and whether it is one of those.
    One(&'a Finding, bool),
}

impl FindingsPane {
    pub(super) fn list_every_kind(&mut self) {
        self.kinds.clear();
    }

    pub(super) fn chosen(&self) -> Option<&Finding> {
        self.findings.latest()?.report.findings().iter().find(|it| Some(it.node) == self.chosen)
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
                let (analysis, graph) = (subject.own_analysis(), &subject.place.graph);
                let mut report =
                    Report::new(analysis, call_tree.as_ref().ok().and_then(Option::as_ref));
                if let Some(compilation) =
                    compilation.filter(|_| subject.place.subgraphs.is_empty())
                {
                    // A phase that cannot be read is reported where it is opened.
                    report = report.clone().within(&compilation, graph, analysis).unwrap_or(report);
                }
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
        widgets::caveats(ui, findings.report.advice());
        let groups = self.groups_of(&findings);
        let listed = || groups.iter().flat_map(Group::members);
        let is_on_its_path = |finding: &&Finding| {
            let path = finding.escape().map_or(&[][..], |escape| &escape.path);
            Some(finding.node) == self.chosen && focus.is_some_and(|focus| path.contains(&focus))
        };
        let chosen = listed().find(is_on_its_path);
        let chosen = chosen.or_else(|| listed().find(|finding| Some(finding.node) == focus));
        self.chosen = chosen.map(|finding| finding.node);

        let mut wants_decision = false;
        if let Some(finding) = chosen {
            widgets::footnote(ui, |ui| {
                wants_decision = details_ui(ui, workspace, scene, finding, focus)
            });
            self.call = finding.decision().map(|decision| decision.row.id);
        }
        self.rows_ui(ui, workspace, &groups);
        wants_decision
    }

    fn groups_of(&mut self, findings: &Shared<Findings>) -> Shared<Vec<Group>> {
        self.groups.take_if(|(of, kinds, _)| of != findings || *kinds != self.kinds);
        let (.., groups) = self.groups.get_or_insert_with(|| {
            self.unfolded.clear();
            let is_listed = |it: &&Finding| self.kinds.is_empty() || self.kinds.contains(&it.kind);
            let listed = findings.report.findings().iter().filter(is_listed).cloned();
            (findings.clone(), self.kinds.clone(), Shared::new(Group::by_line(listed)))
        });
        groups.clone()
    }

    fn rows_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, groups: &[Group]) {
        let mut entries = Vec::new();
        for group in groups {
            let is_open = !group.is_several()
                || self.unfolded.contains(&group.first().node)
                || group.members().any(|finding| Some(finding.node) == self.chosen);
            entries.extend(group.is_several().then_some(Entry::Guards(group, is_open)));
            if is_open {
                entries.extend(group.members().map(|it| Entry::One(it, group.is_several())));
            }
        }
        let is_chosen =
            |entry: &Entry| matches!(entry, Entry::One(it, _) if Some(it.node) == self.chosen);
        let chosen = entries.iter().position(is_chosen);
        widgets::List::new("findings", entries.len()).tall().follow(chosen).show(
            ui,
            |ui, index| {
                match entries[index] {
                    Entry::One(finding, is_member) => {
                        if finding_row(ui, finding, is_member, chosen == Some(index)).clicked() {
                            self.chosen = None;
                            workspace
                                .ask(Action::Select(Selection::one(finding.node), Aim::Centre));
                        }
                    }
                    Entry::Guards(group, is_open) if guards_row(ui, group, is_open).clicked() => {
                        if !is_open {
                            self.unfolded.insert(group.first().node);
                        } else if !self.unfolded.remove(&group.first().node) {
                            // It is open because one of its guards is selected.
                            workspace.ask(Action::Select(Selection::default(), Aim::Hold));
                        }
                        ui.ctx().request_repaint();
                    }
                    Entry::Guards(..) => {}
                }
            },
        );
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

/// Returns whether the link to the call tree was clicked.
fn details_ui(
    ui: &mut Ui,
    workspace: &mut Workspace,
    scene: &Scene,
    finding: &Finding,
    focus: Option<NodeId>,
) -> bool {
    let wants_decision = widgets::padded(ui, |ui| {
        ui.label(RichText::new(widgets::one_line(&finding.title())).font(theme::strong(12.5)));
        ui.add(egui::Label::new(widgets::sentence(&finding.remark())).selectable(true));
        let buttons = ui.horizontal_wrapped(|ui| {
            let wants_decision =
                finding.decision().is_some() && ui.button("Show the inlining decision").clicked();
            if widgets::copy_button(ui, "finding").clicked() {
                let text =
                    markdown::finding(finding, &workspace.library.origin_of(&scene.subject.place));
                workspace.copy_markdown("finding", text);
            }
            wants_decision
        });
        buttons.inner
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
