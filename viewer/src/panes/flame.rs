//! The flame graph: how many nodes each inlined frame brought into the graph.

use std::hash::BuildHasher;
use std::ops::Range;

use egui::{Color32, Rect, Sense, Ui, pos2, vec2};
use seaglass_analysis::stack::{Flame, FlameBar, FlameLevels, Frame, WHOLE_FUNCTION_CAVEAT};

use crate::action::Action;
use crate::jobs::{Derived, Shared};
use crate::state::{Aim, Scene, Subject, Workspace};
use crate::theme;
use crate::widgets::{self, Line};

const BAR_HEIGHT: f32 = 19.0;
const NARROWEST_BAR: f32 = 1.5;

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
            widgets::brief_warning(ui, &widgets::sentence(WHOLE_FUNCTION_CAVEAT));
        }
        self.zoomed.take_if(|(zoomed, _)| *zoomed != flame);
        let span = self.zoomed.as_ref().map_or(&root.extent, |(_, span)| span).clone();
        let rows = flame.bars().iter().map(|bar| bar.depth + 1).max().unwrap_or(0);

        egui::ScrollArea::vertical().id_salt("flame").auto_shrink(false).show(ui, |ui| {
            let (id, area) =
                ui.allocate_space(vec2(ui.available_width(), rows as f32 * BAR_HEIGHT + 8.0));
            for (position, bar) in flame.bars().iter().enumerate() {
                let rect = place(bar, &span, area.shrink(4.0));
                if rect.width() < NARROWEST_BAR || !ui.is_rect_visible(rect) {
                    continue;
                }
                let response = bar_ui(ui, id.with(position), rect, bar, root.extent.len());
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

fn place(bar: &FlameBar, span: &Range<usize>, area: Rect) -> Rect {
    let x_of = |nodes: usize| {
        let share =
            (nodes.clamp(span.start, span.end) - span.start) as f32 / span.len().max(1) as f32;
        egui::lerp(area.x_range(), share)
    };
    let top = area.top() + bar.depth as f32 * BAR_HEIGHT;
    Rect::from_min_max(
        pos2(x_of(bar.extent.start), top),
        pos2(x_of(bar.extent.end), top + BAR_HEIGHT),
    )
}

fn bar_ui(ui: &Ui, id: egui::Id, rect: Rect, bar: &FlameBar, total: usize) -> egui::Response {
    let colours = theme::colours(ui);
    let nodes = bar.extent.len();
    let response = ui.interact(rect, id, Sense::click());
    let name = || format!("{}, {}", bar.label, widgets::counted(nodes, "node"));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name()));
    let face = Rect::from_min_max(rect.min, rect.max - vec2(1.0, 1.0));
    ui.painter().rect_filled(face, 2, fill(ui, bar));
    if response.hovered() {
        ui.painter().rect_stroke(face, 2, (1.0, colours.text), egui::StrokeKind::Inside);
    }
    let mut line = Line::new(ui, face.shrink2(vec2(5.0, 0.0)));
    line.left(&bar.label, theme::SMALL, colours.text);
    line.left(&widgets::grouped(nodes), theme::SMALL, colours.weak);
    response.on_hover_ui_at_pointer(|ui| {
        ui.strong(widgets::one_line(&bar.label));
        let percent = 100.0 * nodes as f32 / total.max(1) as f32;
        let counts = (widgets::counted(nodes, "node"), widgets::grouped(bar.own));
        ui.label(format!("{}, {percent:.1}% of the graph; {} made here", counts.0, counts.1));
    })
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
