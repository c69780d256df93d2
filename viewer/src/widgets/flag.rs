//! The mark of a bookmark.

use egui::{Painter, Pos2, Shape, Ui, vec2};

use crate::theme;

/// A ribbon with a notch, round its middle.
pub(crate) fn paint_flag(ui: &Ui, painter: &Painter, middle: Pos2) {
    for side in [-4.0, 4.0] {
        let corners =
            [vec2(-side / 8.0, -6.0), vec2(side, -6.0), vec2(side, 6.0), vec2(-side / 8.0, 2.0)];
        let corners = corners.map(|corner| middle + corner).to_vec();
        painter.add(Shape::convex_polygon(corners, theme::colours(ui).mark, egui::Stroke::NONE));
    }
}
