//! Draws the lines of a source file, with a gutter for each line's nodes and each function's cost.

use std::ops::Range;

use egui::text::{CCursor, LayoutJob, TextFormat};
use egui::{Galley, Rect, Response, Sense, Ui, pos2, vec2};
use seaglass_analysis::stack::{LineIndex, LineNodes};
use seaglass_formats::NodeId;

use super::costs::Costs;
use super::document::{Document, columns};
use super::syntax::{LineTokens, Token};
use crate::state::Notes;
use crate::theme::{self, Colours};
use crate::widgets::{self, Line};

const LINE_HEIGHT: f32 = 18.0;
const COUNTS_WIDTH: f32 = 66.0;
const TIME_WIDTH: f32 = 40.0;
const SIZE_WIDTH: f32 = 46.0;
/// A narrower pane leaves the size of a function's code to a tooltip.
const WIDTH_FOR_SIZES: f32 = 440.0;
const CHARACTER_WIDTH: f32 = theme::CODE_ADVANCE * theme::CODE_SIZE;
/// The rest of a longer line, as in minified code, is not drawn.
const MOST_BYTES_A_LINE: usize = 2_000;

/// What the user clicked.
#[derive(Clone, PartialEq)]
pub(super) struct Picked {
    pub(super) line: u32,
    /// Bytes of the file, if it was an expression and not the whole line.
    pub(super) expression: Option<Range<usize>>,
}

pub(super) struct Code<'a> {
    pub(super) document: &'a Document,
    pub(super) tokens: &'a [LineTokens],
    pub(super) costs: Option<&'a Costs>,
    pub(super) notes: &'a Notes,
    /// Whether the gutter keeps room for the counts of `index`, which may come later.
    pub(super) counts_nodes: bool,
    pub(super) index: Option<&'a LineIndex>,
    pub(super) current_line: Option<u32>,
    pub(super) expression: Option<Range<usize>>,
    pub(super) scroll_to: Option<u32>,
}

/// One line as it stands on the screen.
struct DrawnLine<'a> {
    number: u32,
    text: &'a str,
    /// Where it starts in the file.
    start: usize,
    galley: std::sync::Arc<Galley>,
    rect: Rect,
}

impl DrawnLine<'_> {
    /// The part of this line, past its indent, that some bytes of the file cover.
    fn share_of(&self, bytes: &Range<usize>) -> Range<usize> {
        let indent = self.text.len() - self.text.trim_start().len();
        let from = bytes.start.saturating_sub(self.start).max(indent);
        from..bytes.end.saturating_sub(self.start).min(self.text.len())
    }

    fn text_of(&self, bytes: &Range<usize>) -> &str {
        self.text.get(self.share_of(bytes)).unwrap_or_default()
    }

    /// The part of the screen that shows some bytes of the file, if they are on this line.
    fn rect_of(&self, bytes: &Range<usize>) -> Option<Rect> {
        let Range { start: from, end: to } = self.share_of(bytes);
        let x_of = |byte: usize| {
            let column = self.text.get(..byte)?.chars().count();
            Some(self.rect.left() + self.galley.pos_from_cursor(CCursor::new(column)).left())
        };
        (from < to).then_some(Rect::from_x_y_ranges(x_of(from)?..=x_of(to)?, self.rect.y_range()))
    }

    fn byte_at(&self, x: f32) -> Option<usize> {
        // A cursor goes to the nearest gap, and we want the character under the pointer.
        let offset = vec2(x - self.rect.left() - CHARACTER_WIDTH / 2.0, 0.0);
        let column = self.galley.cursor_from_pos(offset).index.into();
        self.text.char_indices().nth(column).map(|(byte, _)| self.start + byte)
    }
}

impl Code<'_> {
    /// Returns what was clicked, with its nodes.
    pub(super) fn ui(&self, ui: &mut Ui) -> Option<(Picked, Vec<NodeId>)> {
        let room = ui.available_rect_before_wrap();
        ui.painter().rect_filled(room, 0, theme::colours(ui).well);
        ui.spacing_mut().item_spacing.y = 0.0;
        let line_count = self.document.file.text().line_count();
        let numbers_width = (line_count.ilog10() + 1) as f32 * CHARACTER_WIDTH + 14.0;
        let counts_width = if self.counts_nodes { COUNTS_WIDTH } else { 6.0 };
        let size_width = if room.width() < WIDTH_FOR_SIZES { 0.0 } else { SIZE_WIDTH };
        let costs_width = self.costs.map_or(0.0, |_| TIME_WIDTH + size_width);
        let gutter_width = costs_width + counts_width + numbers_width;
        let gutter = Rect::from_min_size(room.min, vec2(gutter_width, room.height()));
        let code_width = (self.document.widest.min(MOST_BYTES_A_LINE) + 4) as f32 * CHARACTER_WIDTH;

        // Each file has its own scroll state: egui would hold a jump to the last file's length.
        let mut area = egui::ScrollArea::both()
            .id_salt(self.document.digest)
            .auto_shrink(false)
            .min_scrolled_height(0.0);
        if let Some(line) = self.scroll_to {
            let top = (line.min(line_count) as f32 - 0.5) * LINE_HEIGHT - room.height() / 2.0;
            area = area.scroll_offset(vec2(
                self.sideways_scroll(ui, line, room.width() - gutter.width()),
                (top / LINE_HEIGHT).round().max(0.0) * LINE_HEIGHT,
            ));
        }
        let mut picked = None;
        area.show_rows(ui, LINE_HEIGHT, line_count as usize, |ui, rows| {
            for number in rows.map(|row| row as u32 + 1) {
                let size = vec2(room.width().max(gutter.width() + code_width), LINE_HEIGHT);
                let (_, response) = ui.allocate_exact_size(size, Sense::click());
                picked = self.line_ui(ui, number, response, gutter, costs_width).or(picked.take());
            }
        });
        picked
    }

    /// Far enough to show the marked expression, or else past the indent that nearby lines share.
    fn sideways_scroll(&self, ui: &Ui, number: u32, width: f32) -> f32 {
        const NEARBY: u32 = 4;
        let Some(line) = self.lay_out(ui, number, Rect::ZERO) else { return 0.0 };
        let source = self.document.file.text();
        let nearby =
            (number.saturating_sub(NEARBY)..=number + NEARBY).filter_map(|line| source.line(line));
        let indent_of = |line: &str| Some(columns(&line[..line.find(|it| !" \t".contains(it))?]));
        let indent = nearby.filter_map(indent_of).min().unwrap_or(0) as f32 * CHARACTER_WIDTH;
        let marked = self.expression.as_ref().and_then(|bytes| line.rect_of(bytes));
        let marked = marked.map_or((indent..=line.galley.size().x).into(), |rect| rect.x_range());
        (marked.max + CHARACTER_WIDTH - width).min(marked.min - CHARACTER_WIDTH).max(0.0)
    }

    fn line_ui(
        &self,
        ui: &Ui,
        number: u32,
        response: Response,
        gutter: Rect,
        costs_width: f32,
    ) -> Option<(Picked, Vec<NodeId>)> {
        let (colours, rect) = (theme::colours(ui), response.rect);
        let nodes = self.index.and_then(|index| index.line(number));
        let is_current = self.current_line == Some(number);
        let line = self.lay_out(ui, number, rect.with_min_x(rect.left() + gutter.width()))?;
        response.widget_info(|| {
            let file = self.document.frame.source().file_name();
            let name = format!("{file} line {number}: {}", line.text.trim());
            egui::WidgetInfo::selected(egui::Role::Button, true, is_current, name)
        });

        if is_current {
            ui.painter().rect_filled(rect, 0, colours.selected.gamma_multiply(0.7));
        } else if response.hovered() && nodes.is_some() {
            ui.painter().rect_filled(rect, 0, colours.hover);
        }
        // The gutter stays where it is when the code scrolls sideways.
        let painter = ui.painter().with_clip_rect(ui.clip_rect().with_min_x(gutter.right() - 2.0));
        if let Some(bytes) = &self.expression
            && let Some(marked) = line.rect_of(bytes)
        {
            let name = || format!("Marked {}", line.text_of(bytes));
            let mark = ui.interact(marked, response.id.with("mark"), Sense::empty());
            mark.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Mark, true, name()));
            let marked = marked.expand2(vec2(1.0, 0.0));
            painter.rect_filled(marked, 2, colours.mark.gamma_multiply(0.22));
            painter.hline(marked.x_range(), marked.bottom() - 1.0, (1.5, colours.mark));
        }
        let corner = pos2(line.rect.left(), rect.center().y - line.galley.size().y / 2.0);
        painter.galley(corner, line.galley.clone(), colours.text);
        let mut margin = Rect::from_x_y_ranges(gutter.x_range(), rect.y_range());
        if let Some(costs) = self.costs {
            let room;
            (room, margin) = margin.split_left_right_at_x(margin.left() + costs_width);
            costs_ui(ui, response.id.with("costs"), room, costs, number);
        }
        paint_gutter(ui, margin, number, nodes, is_current);
        if let Some(placed) = self.notes.on_line(self.document.frame.source(), number) {
            let flag = margin.with_min_x(margin.right() - 12.0);
            widgets::paint_flag(ui, ui.painter(), flag.center());
            let (mark, text) =
                (ui.interact(flag, response.id.with("flag"), Sense::hover()), &placed.note.text);
            mark.widget_info(|| {
                egui::WidgetInfo::labeled(
                    egui::Role::Mark,
                    true,
                    format!("Bookmark on line {number}"),
                )
            });
            mark.on_hover_text(widgets::paragraph(if text.is_empty() { "Bookmark" } else { text }));
        }
        let bare =
            response.clicked().then(|| (Picked { line: number, expression: None }, Vec::new()));
        self.point(ui, response, &line, margin, &painter).or(bare)
    }

    /// Outlines the expression under the pointer, and returns what is clicked.
    fn point(
        &self,
        ui: &Ui,
        response: Response,
        line: &DrawnLine,
        margin: Rect,
        painter: &egui::Painter,
    ) -> Option<(Picked, Vec<NodeId>)> {
        let index = self.index?;
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        let is_on_margin = pointer.is_some_and(|pointer| margin.contains(pointer));
        let wants_expression =
            response.double_clicked() || ui.input(|input| input.modifiers.command);
        let byte =
            pointer.filter(|_| wants_expression && !is_on_margin).and_then(|at| line.byte_at(at.x));
        let (expression, nodes) =
            match byte.and_then(|byte| index.expression_at(&self.document.file, byte)) {
                Some((bytes, nodes)) => (Some(bytes), nodes),
                None => (None, index.line(line.number)?),
            };
        if let Some(hovered) = expression.as_ref().and_then(|bytes| line.rect_of(bytes)) {
            let outline = (1.0, theme::colours(ui).accent);
            painter.rect_stroke(hovered, 2, outline, egui::StrokeKind::Outside);
        }
        let mut response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        if is_on_margin {
            response = response.on_hover_text_at_pointer(explain_counts(nodes));
        }
        response
            .clicked()
            .then(|| (Picked { line: line.number, expression }, nodes.all().collect()))
    }

    fn lay_out(&self, ui: &Ui, number: u32, rect: Rect) -> Option<DrawnLine<'_>> {
        let source = self.document.file.text();
        let whole = source.line(number)?;
        let text = &whole[..whole.floor_char_boundary(MOST_BYTES_A_LINE)];
        let tokens = self.tokens.get(number as usize - 1).map_or(&[][..], Vec::as_slice);
        let galley = ui.painter().layout_job(coloured(text, tokens, theme::colours(ui)));
        Some(DrawnLine { number, text, start: source.line_range(number)?.start, galley, rect })
    }
}

fn coloured(text: &str, tokens: &[(Range<usize>, Token)], colours: &Colours) -> LayoutJob {
    let mut job = LayoutJob { break_on_newline: false, ..LayoutJob::default() };
    let mut append = |bytes: Range<usize>, colour| {
        let part = text.get(bytes).unwrap_or_default();
        job.append(part, 0.0, TextFormat::simple(theme::CODE, colour));
    };
    let mut done = 0;
    for (bytes, token) in tokens {
        append(done..bytes.start, colours.text);
        append(bytes.clone(), token.colour(colours));
        done = bytes.end;
    }
    append(done..text.len(), colours.text);
    job
}

fn costs_ui(ui: &Ui, id: egui::Id, room: Rect, costs: &Costs, number: u32) {
    let (Some([time, size]), Some(words)) = (costs.texts(number), costs.explain(number)) else {
        return;
    };
    let (colours, mut line) = (theme::colours(ui), Line::new(ui, room));
    line.right_column(room.width() - TIME_WIDTH).right(&size, theme::SMALL, colours.faint);
    line.right(&time, theme::SMALL, colours.removed);
    let response = ui.interact(room, id, Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Mark, true, &words));
    response.on_hover_text(words);
}

fn paint_gutter(ui: &Ui, margin: Rect, number: u32, nodes: Option<&LineNodes>, is_current: bool) {
    let colours = theme::colours(ui);
    let mut line = Line::new(ui, margin.with_max_x(margin.right() - 12.0));
    let number_colour = if is_current { colours.text } else { colours.faint };
    line.right(&number.to_string(), theme::SMALL_CODE, number_colour);
    let Some(nodes) = nodes else { return };
    line.indent(6.0);
    if !nodes.own.is_empty() {
        line.badge(&widgets::brief(nodes.own.len()), colours.accent);
        line.indent(-3.0);
    }
    if !nodes.inlined.is_empty() {
        line.left(
            &format!("+{}", widgets::brief(nodes.inlined.len())),
            theme::SMALL,
            colours.faint,
        );
    }
}

fn explain_counts(nodes: &LineNodes) -> String {
    format!(
        "{} of its own, and {} inlined into it.\nClick to select them. Double-click an expression to select only its nodes.",
        widgets::counted(nodes.own.len(), "node"),
        widgets::grouped(nodes.inlined.len()),
    )
}
