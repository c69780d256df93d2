//! The clickable row that every list in the window is made of.
//!
//! A row is painted, not built from child widgets, so that a list stays cheap and its text is cut
//! to the room that there is.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Rect, Response, Sense, Ui, pos2, vec2};

use super::one_line;
use crate::theme;

pub(crate) const ROW_HEIGHT: f32 = 22.0;
/// A row with a second line of detail.
pub(crate) const TALL_ROW_HEIGHT: f32 = 40.0;
pub(crate) const PADDING: f32 = 10.0;
const GAP: f32 = 6.0;

/// Adds a row. `name` is what a screen reader says.
pub(crate) fn row(ui: &mut Ui, name: &str, selected: bool) -> (Response, Line) {
    let (response, rect) = background(ui, ROW_HEIGHT, name, selected);
    (response, Line::new(ui, rect))
}

/// Adds a row of two lines.
pub(crate) fn tall_row(ui: &mut Ui, name: &str, selected: bool) -> (Response, Line, Line) {
    let (response, rect) = background(ui, TALL_ROW_HEIGHT, name, selected);
    let (top, bottom) = rect.shrink2(vec2(0.0, 3.0)).split_top_bottom_at_fraction(0.5);
    (response, Line::new(ui, top), Line::new(ui, bottom))
}

fn background(ui: &mut Ui, height: f32, name: &str, selected: bool) -> (Response, Rect) {
    let colours = theme::colours(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, selected, name));
    if selected {
        ui.painter().rect_filled(rect, 0, colours.selected);
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 2.0), 0, colours.accent);
    } else if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 0, colours.hover);
    }
    (response, rect.shrink2(vec2(PADDING, 0.0)))
}

/// The room left on one line. Things are added from either end, so add the short ones first.
pub(crate) struct Line {
    painter: egui::Painter,
    room: Rect,
}

impl Line {
    pub(crate) fn new(ui: &Ui, room: Rect) -> Self {
        Self { painter: ui.painter().clone(), room }
    }

    pub(crate) fn room(&self) -> Rect {
        self.room
    }

    pub(crate) fn indent(&mut self, width: f32) {
        self.room.min.x += width;
    }

    /// Splits off a column of a fixed width.
    pub(crate) fn left_column(&mut self, width: f32) -> Self {
        let room = self.room.with_max_x((self.room.left() + width - GAP).min(self.room.right()));
        self.room.min.x += width;
        Self { painter: self.painter.clone(), room }
    }

    pub(crate) fn right_column(&mut self, width: f32) -> Self {
        let room = self.room.with_min_x((self.room.right() - width + GAP).max(self.room.left()));
        self.room.max.x -= width;
        Self { painter: self.painter.clone(), room }
    }

    pub(crate) fn left(&mut self, text: &str, font: FontId, colour: Color32) {
        if let Some(galley) = self.fit(text, font, colour) {
            let size = galley.size();
            let corner = pos2(self.room.left(), self.room.center().y - size.y / 2.0);
            self.painter.galley(corner, galley, colour);
            self.room.min.x += size.x + GAP;
        }
    }

    pub(crate) fn width_of(&self, text: &str, font: FontId) -> f32 {
        self.painter.layout_no_wrap(one_line(text), font, Color32::PLACEHOLDER).size().x
    }

    /// A name that is cut in its middle, since related ones often differ only at the end.
    pub(crate) fn left_keeping_ends(&mut self, text: &str, font: FontId, colour: Color32) {
        const END_CHARACTERS: usize = 8;
        let end = text.char_indices().nth_back(END_CHARACTERS - 1).map_or(0, |(at, _)| at);
        if end == 0 || self.width_of(text, font.clone()) <= self.room.width() {
            return self.left(text, font, colour);
        }
        let (start, end) = text.split_at(end);
        let end_width = self.width_of(end, font.clone()).ceil() + 1.0;
        self.room.max.x -= end_width;
        self.left(start, font.clone(), colour);
        (self.room.min.x, self.room.max.x) =
            (self.room.left() - GAP, self.room.right() + end_width);
        self.left(end, font, colour);
    }

    /// Small code that is cut at its start, as suits `Outer$Inner.method`.
    pub(crate) fn left_keeping_end(&mut self, text: &str, colour: Color32) {
        let fitting = (self.room.width() / (theme::SMALL_CODE.size * theme::CODE_ADVANCE)) as usize;
        let excess = text.chars().count().saturating_sub(fitting);
        let end = text.chars().skip(excess + usize::from(excess > 0));
        let shown: String = (excess > 0).then_some('…').into_iter().chain(end).collect();
        self.left(&shown, theme::SMALL_CODE, colour);
    }

    pub(crate) fn right(&mut self, text: &str, font: FontId, colour: Color32) {
        if let Some(galley) = self.fit(text, font, colour) {
            let size = galley.size();
            let corner = pos2(self.room.right() - size.x, self.room.center().y - size.y / 2.0);
            self.painter.galley(corner, galley, colour);
            self.room.max.x -= size.x + GAP;
        }
    }

    /// Text at the right end that has a click of its own, apart from its row's.
    pub(crate) fn right_link(
        &mut self,
        ui: &Ui,
        row: &Response,
        text: &str,
        name: &str,
    ) -> Response {
        let (colour, before) = (theme::colours(ui).accent, self.room);
        self.right(text, theme::SMALL, colour);
        let rect = before.with_min_x((self.room.right() + GAP).min(before.right()));
        let link = ui.interact(rect, row.id.with(name), Sense::click());
        link.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Link, true, name));
        if link.hovered() {
            self.painter.hline(rect.x_range(), rect.center().y + 7.0, (1.0, colour));
        }
        link.on_hover_cursor(egui::CursorIcon::PointingHand)
    }

    /// A small square in a node's colour.
    pub(crate) fn swatch(&mut self, fill: Color32) {
        const SIDE: f32 = 10.0;
        let centre = pos2(self.room.left() + SIDE / 2.0, self.room.center().y);
        let square = Rect::from_center_size(centre, vec2(SIDE, SIDE));
        let outline = fill.lerp_to_gamma(Color32::GRAY, 0.5);
        self.painter.rect(square, 2, fill, (1.0, outline), egui::StrokeKind::Inside);
        self.room.min.x += SIDE + GAP;
    }

    /// A word on a tinted pill.
    pub(crate) fn badge(&mut self, text: &str, colour: Color32) {
        const SIDES: f32 = 5.0;
        let Some(galley) = self.fit(text, theme::SMALL, colour) else { return };
        let size = galley.size() + vec2(2.0 * SIDES, 2.0);
        let corner = pos2(self.room.left(), self.room.center().y - size.y / 2.0);
        let pill = Rect::from_min_size(corner, size);
        self.painter.rect_filled(pill, 4, colour.gamma_multiply(0.16));
        self.painter.galley(corner + vec2(SIDES, 1.0), galley, colour);
        self.room.min.x += size.x + GAP;
    }

    fn fit(
        &self,
        text: &str,
        font: FontId,
        colour: Color32,
    ) -> Option<std::sync::Arc<egui::Galley>> {
        let shows = self.room.width() > font.size / 2.0
            && self.painter.clip_rect().intersects(self.room)
            && !text.is_empty();
        shows.then(|| {
            let mut job = LayoutJob::simple_singleline(one_line(text), font, colour);
            job.wrap = TextWrapping::truncate_at_width(self.room.width());
            self.painter.layout_job(job)
        })
    }
}
