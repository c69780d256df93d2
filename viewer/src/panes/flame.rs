//! The flame graph: how many nodes each inlined frame brought into the graph.

use std::hash::BuildHasher;
use std::ops::Range;

use egui::{Color32, Ui};
use seaglass_analysis::stack::{Flame, FlameBar, FlameLevels, Frame, WHOLE_FUNCTION_CAVEAT};

use crate::jobs::{Derived, Shared};
use crate::state::{Action, Aim, Scene, Subject, Workspace};
use crate::{theme, widgets};

type FlameKey = (Shared<Subject>, Option<FlameLevels>);

#[derive(Default)]
pub(crate) struct FlamePane {
    /// Until the user chooses, guest lines where there are any.
    levels: Option<FlameLevels>,
    flame: Derived<FlameKey, (FlameLevels, Shared<Flame>)>,
    /// The stretch of one flame graph that fills the pane's width.
    zoomed: Option<(Shared<Flame>, Range<usize>)>,
}

impl FlamePane {
    pub(crate) fn tools_ui(&mut self, ui: &mut Ui) {
        for levels in FlameLevels::ALL.iter().rev() {
            let is_shown = self.flame.latest().is_some_and(|(shown, _)| shown == levels);
            let name = egui::RichText::new(widgets::capitalised(levels.name())).small();
            if ui.selectable_label(is_shown, name).clicked() {
                self.levels = Some(*levels);
            }
        }
        ui.small(
            egui::RichText::new("Click a bar to select its nodes, and double-click to zoom.")
                .weak(),
        );
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, scene: &Scene) {
        let key = (scene.subject.clone(), self.levels);
        let flame = self.flame.get(&workspace.jobs, key, |(subject, levels), _| {
            let analysis = subject.own_analysis();
            let levels = levels.unwrap_or_else(|| FlameLevels::usual_for(analysis));
            (levels, Shared::new(Flame::new(analysis, levels)))
        });
        let Some((_, flame)) = flame.cloned() else { return widgets::hint(ui, "Counting…") };
        let [root, _, ..] = flame.bars() else {
            return widgets::hint(ui, "No node of this graph has such a frame.");
        };
        if flame.bars().iter().filter_map(|bar| bar.frame.as_ref()).any(Frame::is_whole_function) {
            widgets::caveats(ui, [WHOLE_FUNCTION_CAVEAT]);
        }
        self.zoomed.take_if(|(zoomed, _)| *zoomed != flame);
        let span = self.zoomed.as_ref().map_or(&root.extent, |(_, span)| span).clone();
        let rows = flame.bars().iter().map(|bar| bar.depth + 1).max().unwrap_or(0);

        let stretch = |nodes: &Range<usize>| nodes.start as f64..nodes.end as f64;
        widgets::Flame::show(ui, rows, stretch(&span), |ui, room| {
            for (position, bar) in flame.bars().iter().enumerate() {
                let place = (bar.depth, &stretch(&bar.extent));
                let Some(response) = room.bar(ui, position, place, || look(ui, bar)) else {
                    continue;
                };
                let response = response.on_hover_ui_at_pointer(|ui| describe(ui, bar, root));
                if response.double_clicked() {
                    self.zoomed = Some((flame.clone(), bar.extent.clone()));
                } else if response.clicked() {
                    let selection = scene.select(flame.nodes_of(bar).iter().copied());
                    let origin = format!("under {}", bar.label);
                    workspace.ask(Action::Select(selection.with_origin(origin), Aim::Centre));
                }
            }
        });
    }
}

fn look<'a>(ui: &Ui, bar: &'a FlameBar) -> widgets::FlameBar<'a> {
    widgets::FlameBar {
        label: &bar.label,
        amount: widgets::grouped(bar.extent.len()),
        name: format!("{}, {}", bar.label, widgets::counted(bar.extent.len(), "node")),
        fill: fill(ui, bar),
        is_chosen: false,
    }
}

fn describe(ui: &mut Ui, bar: &FlameBar, root: &FlameBar) {
    ui.strong(widgets::one_line(&bar.label));
    let share = widgets::percent(bar.extent.len() as f64 / root.extent.len().max(1) as f64);
    let counts = (widgets::counted(bar.extent.len(), "node"), widgets::grouped(bar.own));
    ui.label(format!("{}, {share} of the graph; {} made here", counts.0, counts.1));
}

/// Guest lines are in the accent colour and interpreter methods warm, each in a shade of its own.
fn fill(ui: &Ui, bar: &FlameBar) -> Color32 {
    let colours = theme::colours(ui);
    let hue = match &bar.frame {
        None => colours.faint,
        Some(frame) if frame.is_guest() => colours.accent,
        Some(_) => colours.removed,
    };
    let shade = (rustc_hash::FxBuildHasher.hash_one(&bar.label) % 8) as f32;
    colours.panel.lerp_to_gamma(hue, 0.2 + 0.02 * shade)
}
