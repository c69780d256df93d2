//! Draws boxes: square for control, round for what floats, and stacked for a fold.

use super::painter::least_zoom;
use super::{Canvas, Colour, Painter, Stroke};
use crate::NodeBox;
use crate::geometry::{Point, Rect};
use crate::picture::content::{self, LINE_HEIGHT, MARGIN, PADDING, TITLE_COLUMNS, WORD_GAP};
use crate::text::{self, BODY, SMALL, TAG_PADDING};

const CONTROL_RADIUS: f32 = 3.0;
const FLOATING_RADIUS: f32 = 12.0;
const CHIP_RADIUS: f32 = 4.0;
const STACK_OFFSET: f32 = 3.0;
/// How far a border is from its fill towards the colour of text, and an id from its ink to its fill.
const BORDER_SHADE: f32 = 0.3;
const ID_SHADE: f32 = 0.32;

impl Painter<'_> {
    pub(super) fn paint_box(&self, index: usize, area: Rect, canvas: &mut impl Canvas) {
        let (node, (offset, fade)) = (&self.picture.nodes()[index], self.moment_of(index));
        let rect = node.rect.moved(offset);
        let fill = self.fills.of_whole_box(node);
        let radius = if node.floats { FLOATING_RADIUS } else { CONTROL_RADIUS };
        let border = self.faded(fill.mix(self.palette.text, BORDER_SHADE), fade);
        let ground = Some(self.faded(fill, fade));
        let border = Some(Stroke::solid(1.0, border));
        if node.fold.is_some() {
            canvas.rect(rect.moved(Point::new(STACK_OFFSET, STACK_OFFSET)), radius, ground, border);
        }
        canvas.rect(rect, radius, ground, border);
        if self.zoom >= least_zoom::TITLES {
            self.paint_heading(node, node.content_origin() + offset, fill, fade, canvas);
        }
        self.paint_rows(index, area, canvas);
        if self.selected_boxes.contains(&index) {
            self.paint_ring(rect.grown(2.5), radius + 2.5, canvas);
        }
    }

    fn paint_ring(&self, rect: Rect, radius: f32, canvas: &mut impl Canvas) {
        let width = 2.5_f32.max(1.5 / self.zoom);
        canvas.rect(rect, radius, None, Some(Stroke::solid(width, self.palette.selection)));
    }

    /// The colours of a name and of the small print beside it.
    fn inks(&self, fill: Colour, fade: f32) -> (Colour, Colour) {
        let ink = self.faded(fill, fade).ink();
        (self.faded(ink, fade), self.faded(ink.mix(fill, ID_SHADE), fade))
    }

    fn paint_heading(
        &self,
        node: &NodeBox,
        origin: Point,
        fill: Colour,
        fade: f32,
        canvas: &mut impl Canvas,
    ) {
        let (content, (ink, muted)) = (&node.content, self.inks(fill, fade));
        let at = |x: i32, line: i32| {
            origin + Point::from_whole(x, MARGIN + line * LINE_HEIGHT + LINE_HEIGHT / 2)
        };
        for (line, words) in (0..).zip(text::lines(&content.title, TITLE_COLUMNS)) {
            canvas.text(at(content.title_x, line), words, BODY.size, ink);
        }
        let has_small_print = self.zoom >= least_zoom::SMALL_TEXT;
        if has_small_print && !content.id.is_empty() {
            canvas.text(at(PADDING, 0), &content.id, SMALL.size, muted);
        }
        let chip_fill = fill.mix(self.palette.background, 0.75);
        let (ink, muted) = self.inks(chip_fill, fade);
        for chip in &content.chips {
            let rect = chip.rect.moved(origin);
            canvas.rect(rect, CHIP_RADIUS, Some(self.faded(chip_fill, fade)), None);
            let at = |x: i32| rect.left_centre() + Point::from_whole(x, 0);
            if has_small_print && !chip.name.is_empty() {
                canvas.text(at(TAG_PADDING), &chip.name, SMALL.size, muted);
            }
            if has_small_print {
                canvas.text(at(content::chip_text_x(&chip.name)), &chip.text, SMALL.size, ink);
            }
            if chip.id.is_some_and(|id| self.selected.contains(&id)) {
                self.paint_ring(rect, CHIP_RADIUS, canvas);
            }
        }
    }

    fn paint_rows(&self, index: usize, area: Rect, canvas: &mut impl Canvas) {
        let (node, (offset, fade)) = (&self.picture.nodes()[index], self.moment_of(index));
        let content = &node.content;
        let mut rings = Vec::new();
        for (place, row) in content.rows.iter().enumerate() {
            let mut rect = node.row_rect(place).moved(offset);
            if !rect.intersects(area) {
                continue;
            }
            // Clear of the box's border.
            rect.min.x += 1.0;
            rect.max.x -= 1.0;
            let fill = self.fills.of_row(row);
            canvas.rect(rect, 0.0, Some(self.faded(fill, fade)), None);
            let (ink, muted) = self.inks(fill, fade);
            let at = |x: i32| rect.left_centre() + Point::from_whole(x, 0);
            if self.zoom >= least_zoom::TITLES {
                canvas.text(at(content.row_title_x), &row.title, BODY.size, ink);
            }
            if self.zoom >= least_zoom::SMALL_TEXT {
                let id = row.id.to_string();
                canvas.text(
                    at(content.row_title_x - WORD_GAP - SMALL.width(&id)),
                    &id,
                    SMALL.size,
                    muted,
                );
                let operands_x = content.row_title_x + BODY.width(&row.title) + WORD_GAP;
                canvas.text(at(operands_x), &row.operands, SMALL.size, muted);
            }
            rings.extend(self.selected.contains(&row.id).then_some(rect));
        }
        for rect in rings {
            self.paint_ring(rect, CONTROL_RADIUS, canvas);
        }
    }
}
