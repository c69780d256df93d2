//! The colours in which time is shown: interpreted, in the first tier, and in the last.

use egui::{Color32, Rect, RichText, Ui};

use crate::{theme, widgets};

const NAMES: [&str; 3] = ["interpreted", "first tier", "last tier"];

pub(super) fn colours(ui: &Ui) -> [Color32; 3] {
    let colours = theme::colours(ui);
    [colours.removed, colours.keyword, colours.added]
}

/// Add it from the right.
pub(super) fn legend_ui(ui: &mut Ui) {
    for (name, colour) in NAMES.iter().zip(colours(ui)).rev() {
        ui.label(RichText::new(format!("● {name}")).small().color(colour));
    }
}

/// A bar that fills its room at a share of `most`.
pub(super) fn paint_bar(ui: &Ui, room: Rect, by_tier: [f64; 3], most: f64) {
    let mut rest = room.shrink2(egui::vec2(0.0, (room.height() - 8.0) / 2.0));
    for (share, colour) in by_tier.into_iter().zip(colours(ui)).filter(|(share, _)| *share > 0.0) {
        let width = (share / most).min(1.0) as f32 * room.width();
        ui.painter().rect_filled(rest.with_max_x(rest.left() + width), 0, colour);
        rest.min.x += width;
    }
}

/// `2% interpreted, 24% last tier`
pub(super) fn in_words(by_tier: [f64; 3]) -> String {
    let used = by_tier.into_iter().zip(NAMES).filter(|(share, _)| *share > 0.0);
    let parts: Vec<_> =
        used.map(|(share, name)| format!("{} {name}", widgets::percent(share))).collect();
    parts.join(", ")
}
