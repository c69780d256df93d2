//! A scrolling list of rows of one height.

use std::ops::Range;

use egui::Ui;

use super::{ROW_HEIGHT, TALL_ROW_HEIGHT};

/// A list that draws only the rows in view, and so can be of any length.
pub(crate) struct List<'a> {
    name: &'a str,
    rows: usize,
    row_height: f32,
    follow: Option<usize>,
    most_height: f32,
}

impl<'a> List<'a> {
    pub(crate) fn new(name: &'a str, rows: usize) -> Self {
        Self { name, rows, row_height: ROW_HEIGHT, follow: None, most_height: f32::INFINITY }
    }

    pub(crate) fn tall(self) -> Self {
        Self { row_height: TALL_ROW_HEIGHT, ..self }
    }

    /// Scrolls to this row whenever it is another than in the frame before, or the list's height is.
    pub(crate) fn follow(self, row: Option<usize>) -> Self {
        Self { follow: row, ..self }
    }

    /// Takes only the room of its rows, up to this many, in place of all that is left.
    pub(crate) fn at_most(self, rows: usize) -> Self {
        Self { most_height: self.rows.min(rows) as f32 * self.row_height, ..self }
    }

    pub(crate) fn show(self, ui: &mut Ui, mut row_ui: impl FnMut(&mut Ui, usize)) {
        let id = ui.make_persistent_id(self.name).with("followed row");
        let wanted =
            self.follow.map(|row| (row, ui.available_height().min(self.most_height) as u32));
        let followed =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), wanted));
        let rows_ui = |ui: &mut Ui, visible: Range<usize>| {
            if let Some(row) = self.follow.filter(|_| followed != wanted) {
                let top =
                    ui.max_rect().top() + (row as f32 - visible.start as f32) * self.row_height;
                let rect = egui::Rect::from_x_y_ranges(
                    ui.max_rect().x_range(),
                    top..=top + self.row_height,
                );
                // A near row needs only a nudge; a far one is best seen with its surroundings.
                let is_near = (visible.start.saturating_sub(1)..=visible.end).contains(&row);
                ui.scroll_to_rect(rect, (!is_near).then_some(egui::Align::Center));
            }
            for row in visible {
                row_ui(ui, row);
            }
        };
        let least_height = if self.most_height.is_finite() { self.most_height } else { 0.0 };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            egui::ScrollArea::vertical()
                .id_salt(self.name)
                .auto_shrink(false)
                .animated(false)
                .min_scrolled_height(least_height)
                .max_height(self.most_height)
                .show_rows(ui, self.row_height, self.rows, rows_ui);
        });
    }
}
