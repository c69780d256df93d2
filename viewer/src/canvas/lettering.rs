//! Sets the picture's text, crisp at every zoom but without the cost of that while zooming.
//!
//! Drawing all the glyphs at a new size takes longer than a frame. So while the zoom changes, text is
//! set at one size and scaled. Once it rests, more texts get their own size in each frame.

use egui::emath::TSTransform;
use egui::epaint::TextShape;
use egui::{Color32, FontId, Painter, Pos2, Shape, vec2};

/// Font sizes are rounded down to this step, or zooming would fill the glyph atlas.
const FONT_STEP: f32 = 0.25;
const STAND_IN: FontId = FontId::monospace(12.0);
/// A glyph is drawn anew for each quarter of a pixel that it may start at.
const PLACES_IN_A_PIXEL: usize = 4;

#[derive(Default)]
pub(super) struct Lettering {
    /// That of the frame before.
    zoom: Option<f32>,
    /// How many texts of a frame get their own size.
    crisp: usize,
    written: usize,
}

impl Lettering {
    pub(super) fn begin_frame(&mut self, painter: &Painter, zoom: f32) {
        self.crisp = match self.zoom.replace(zoom) {
            None => {
                let letters =
                    (' '..='~').flat_map(|it| std::iter::repeat_n(it, 2 * PLACES_IN_A_PIXEL));
                _ = painter.layout_no_wrap(letters.collect(), STAND_IN, Color32::PLACEHOLDER);
                usize::MAX
            }
            Some(before) if before != zoom => 0,
            Some(_) if self.is_crisp() && self.crisp > 0 => usize::MAX,
            Some(_) => self.crisp + self.crisp / 2 + 2,
        };
        self.written = 0;
    }

    /// Whether all of this frame's text has its own size.
    pub(super) fn is_crisp(&self) -> bool {
        self.written <= self.crisp
    }

    /// `size` is in points on the screen.
    pub(super) fn shape(
        &mut self,
        painter: &Painter,
        left_centre: Pos2,
        text: &str,
        size: f32,
        ink: Color32,
    ) -> Shape {
        self.written += 1;
        let size = ((size / FONT_STEP).floor() * FONT_STEP).max(1.0);
        let font = if self.is_crisp() { FontId::monospace(size) } else { STAND_IN };
        let scale = size / font.size;
        let galley = painter.layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER);
        let corner = left_centre - vec2(0.0, scale * galley.size().y / 2.0);
        let mut shape = TextShape::new(corner, galley, ink);
        if scale != 1.0 {
            shape.transform(TSTransform::from_scaling(scale));
            shape.pos = corner;
        }
        shape.into()
    }
}
