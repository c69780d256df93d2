//! The legend: what the colours of the picture mean.

use egui::{Rect, Ui, vec2};

use super::surface;
use crate::state::Scene;
use crate::theme;
use crate::widgets::{self, Line};

pub(super) const HEIGHT: f32 = 24.0;

/// One strip along the bottom of the canvas. Entries that do not fit are in its tooltip.
pub(super) fn ui(ui: &Ui, strip: Rect, scene: &Scene) {
    let colours = theme::colours(ui);
    ui.painter().rect_filled(strip, 0, colours.panel);
    ui.painter().hline(strip.x_range(), strip.top() + 0.5, (1.0, colours.border));
    let entry = |line: &mut Line, name: &str, fill| {
        line.swatch(surface::colour(fill));
        line.left(name, theme::SMALL, colours.weak);
    };
    let mut line = Line::new(ui, strip.shrink2(vec2(widgets::PADDING, 0.0)));
    for (name, fill) in scene.legend() {
        if line.room().width() < 40.0 {
            break;
        }
        entry(&mut line, name, *fill);
        line.indent(5.0);
    }
    ui.interact(strip, ui.make_persistent_id("legend"), egui::Sense::hover())
        .on_hover_ui_at_pointer(|ui| {
            for (name, fill) in scene.legend() {
                let (_, room) = ui.allocate_space(vec2(200.0, 15.0));
                entry(&mut Line::new(ui, room), name, *fill);
            }
        });
}
