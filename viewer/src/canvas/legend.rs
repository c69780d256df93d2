//! The legend: what the colours of the nodes and edges in this picture mean.

use egui::{Rect, Ui, vec2};
use seaglass_layout::paint::{Colour, Stroke};

use crate::state::Scene;
use crate::theme;
use crate::widgets::{self, Line};

pub(super) const HEIGHT: f32 = 24.0;
const LINE_SAMPLE: f32 = 16.0;
/// An entry's sample and gaps, and the mark that more would follow.
const ROOM_BESIDE_NAME: f32 = 44.0;

enum Sample {
    Fill(Colour),
    Edge(Stroke),
}

#[derive(Default)]
pub(super) struct Legend {
    scene: Option<Scene>,
    entries: Vec<(String, Sample)>,
}

impl Legend {
    /// One strip along the bottom of the canvas. Entries that do not fit are in its tooltip.
    pub(super) fn ui(&mut self, ui: &Ui, strip: Rect, scene: &Scene) {
        if self.scene.as_ref() != Some(scene) {
            *self = Self { scene: Some(scene.clone()), entries: entries(scene) };
        }
        let colours = theme::colours(ui);
        ui.painter().rect_filled(strip, 0, colours.panel);
        ui.painter().hline(strip.x_range(), strip.top() + 0.5, (1.0, colours.border));
        let mut line = Line::new(ui, strip.shrink2(vec2(widgets::PADDING, 0.0)));
        for entry in &self.entries {
            if line.room().width() < line.width_of(&entry.0, theme::SMALL) + ROOM_BESIDE_NAME {
                line.left("…", theme::SMALL, colours.weak);
                break;
            }
            paint_entry(ui, &mut line, entry);
        }
        let response = ui.interact(strip, ui.make_persistent_id("legend"), egui::Sense::hover());
        response.on_hover_ui_at_pointer(|ui| {
            for entry in &self.entries {
                let (_, room) = ui.allocate_space(vec2(200.0, 15.0));
                paint_entry(ui, &mut Line::new(ui, room), entry);
            }
        });
    }
}

fn entries(scene: &Scene) -> Vec<(String, Sample)> {
    let legend = seaglass_layout::paint::Legend::new(&scene.picture, &scene.fills);
    let fills = legend.fills.into_iter().map(|(name, fill)| (name, Sample::Fill(fill)));
    let edges = legend.edges.into_iter().map(|(name, pen)| (name.to_owned(), Sample::Edge(pen)));
    fills.chain(edges).collect()
}

fn paint_entry(ui: &Ui, line: &mut Line, (name, sample): &(String, Sample)) {
    match sample {
        Sample::Fill(fill) => line.swatch(theme::colour(*fill)),
        Sample::Edge(stroke) => {
            let start = line.room().left_center();
            let ends = [start, start + vec2(LINE_SAMPLE, 0.0)];
            let [dash, gap] = if stroke.dashed { Stroke::DASH } else { [LINE_SAMPLE, 1.0] };
            let pen = egui::Stroke::new(stroke.width, theme::colour(stroke.colour));
            ui.painter().extend(egui::Shape::dashed_line(&ends, pen, dash, gap));
            line.indent(LINE_SAMPLE + 4.0);
        }
    }
    line.left(name, theme::SMALL, theme::colours(ui).weak);
    line.indent(3.0);
}
