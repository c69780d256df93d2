//! A flame graph that hangs from the top: a bar for each part, under the bar that it is part of.

use std::ops::Range;

use egui::{Color32, Rect, Response, Sense, Ui, vec2};

use super::Line;
use crate::theme;

const BAR_HEIGHT: f32 = 19.0;
const NARROWEST_BAR: f32 = 1.5;
const MARGIN: f32 = 4.0;

/// The room of a flame graph, in which bars are drawn one by one.
pub(crate) struct Flame {
    id: egui::Id,
    area: Rect,
    /// The stretch that fills the width.
    span: Range<f64>,
}

pub(crate) struct FlameBar<'a> {
    pub(crate) label: &'a str,
    pub(crate) amount: String,
    /// What a screen reader says.
    pub(crate) name: String,
    pub(crate) fill: Color32,
    pub(crate) is_chosen: bool,
}

impl Flame {
    pub(crate) fn show(ui: &mut Ui, rows: usize, span: Range<f64>, bars: impl FnOnce(&Ui, &Self)) {
        egui::ScrollArea::vertical().id_salt("flame").auto_shrink(false).show(ui, |ui| {
            let height = rows as f32 * BAR_HEIGHT + 2.0 * MARGIN;
            let (id, area) = ui.allocate_space(vec2(ui.available_width(), height));
            bars(ui, &Self { id, area: area.shrink(MARGIN), span });
        });
    }

    /// Draws a bar, unless it is out of view or too narrow to see. A double-click on it should zoom.
    pub(crate) fn bar<'a>(
        &self,
        ui: &Ui,
        position: usize,
        (depth, extent): (usize, &Range<f64>),
        look: impl FnOnce() -> FlameBar<'a>,
    ) -> Option<Response> {
        let Range { start, end } = self.span;
        let x_of = |at: f64| {
            let share = (at.clamp(start, end) - start) / (end - start).max(f64::MIN_POSITIVE);
            egui::lerp(self.area.x_range(), share as f32)
        };
        let top = self.area.top() + depth as f32 * BAR_HEIGHT;
        let rect =
            Rect::from_x_y_ranges(x_of(extent.start)..=x_of(extent.end), top..=top + BAR_HEIGHT);
        if rect.width() < NARROWEST_BAR || !ui.is_rect_visible(rect) {
            return None;
        }
        let (colours, bar) = (theme::colours(ui), look());
        let response = ui.interact(rect, self.id.with(position), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &bar.name));
        let face = Rect::from_min_max(rect.min, rect.max - vec2(1.0, 1.0));
        ui.painter().rect_filled(face, 2, bar.fill);
        if response.hovered() || bar.is_chosen {
            ui.painter().rect_stroke(face, 2, (1.0, colours.text), egui::StrokeKind::Inside);
        }
        let mut line = Line::new(ui, face.shrink2(vec2(5.0, 0.0)));
        line.left(bar.label, theme::SMALL, colours.text);
        line.left(&bar.amount, theme::SMALL, colours.weak);
        Some(response)
    }
}
