//! Draws one line of machine code: its time, its offset, the arrows, its text and its node.

use egui::{Color32, Rect, Response, Sense, Shape, Ui, pos2, vec2};
use seaglass_analysis::machine::{ArrowCell, Assembly, Line, LineKind};

use crate::theme;
use crate::widgets;

pub(super) const LINE_HEIGHT: f32 = 18.0;
const TIME_WIDTH: f32 = 40.0;
const SCROLL_BAR_WIDTH: f32 = 10.0;
const CELL_WIDTH: f32 = 6.0;
const CHARACTER_WIDTH: f32 = theme::CODE_ADVANCE * theme::CODE_SIZE;
const MNEMONIC_COLUMNS: usize = 6;

pub(super) struct Rows<'a> {
    assembly: &'a Assembly,
    offset_width: f32,
}

impl<'a> Rows<'a> {
    pub(super) fn new(assembly: &'a Assembly) -> Self {
        let digits = assembly.size().checked_ilog(16).map_or(0, |log| log + 2);
        Self { assembly, offset_width: digits as f32 * CHARACTER_WIDTH }
    }

    pub(super) fn ui(&self, ui: &mut Ui, position: usize, is_marked: bool) -> Response {
        let (colours, line) = (theme::colours(ui), &self.assembly.lines()[position]);
        let size = vec2(ui.available_width(), LINE_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| {
            let sort = if line.kind == LineKind::Label { "Label" } else { "Instruction" };
            let name = widgets::one_line(&format!("{sort} {} {}", line.text, line.origin()));
            egui::WidgetInfo::selected(egui::Role::Button, true, is_marked, name)
        });
        if is_marked {
            ui.painter().rect_filled(rect, 0, colours.selected);
        } else if response.hovered() && line.kind != LineKind::Label {
            ui.painter().rect_filled(rect, 0, colours.hover);
        }
        let mut room = widgets::Line::new(ui, rect.with_max_x(rect.right() - SCROLL_BAR_WIDTH));
        if let Some(share) = self.assembly.share_of(line) {
            let text = if share > 0.0 { widgets::percent(share) } else { String::new() };
            room.left_column(TIME_WIDTH).right(&text, theme::SMALL, colours.removed);
        }
        if self.assembly.size() > 0 {
            let mut offset = room.left_column(self.offset_width + 4.0);
            if line.kind != LineKind::Label {
                offset.right(&format!("{:x}", line.bytes.start), theme::SMALL_CODE, colours.faint);
            }
            for &cell in &line.arrows {
                let left = room.room().left();
                paint_cell(
                    ui,
                    rect.with_min_x(left).with_max_x(left + CELL_WIDTH),
                    cell,
                    colours.weak,
                );
                room.indent(CELL_WIDTH);
            }
            room.indent(4.0);
        }
        if line.kind == LineKind::Label {
            room.left(&line.text, theme::CODE, colours.function);
            room.left(&line.remark, theme::SMALL, colours.faint);
            return response;
        }
        room.indent(CHARACTER_WIDTH);
        if line.kind == LineKind::Operation {
            room.left(&line.text, theme::SMALL_CODE, colours.text);
        } else {
            let (mnemonic, operands) = line.text.split_once(' ').unwrap_or((&line.text, ""));
            let colour = if line.kind == LineKind::Data { colours.number } else { colours.keyword };
            room.left(&format!("{mnemonic:<MNEMONIC_COLUMNS$}"), theme::CODE, colour);
            let colour = if line.target.is_some() { colours.function } else { colours.text };
            room.left(operands, theme::CODE, colour);
        }
        room.left(&line.remark, theme::SMALL, colours.faint);
        let before = position.checked_sub(1).map(|before| &self.assembly.lines()[before]);
        if before.is_none_or(|before| before.nodes != line.nodes) {
            room.right(&line.origin(), theme::SMALL, colours.weak);
        }
        response.on_hover_ui_at_pointer(|ui| self.describe(ui, line))
    }

    fn describe(&self, ui: &mut Ui, line: &Line) {
        let say = |ui: &mut Ui, text: String| _ = ui.weak(widgets::one_line(&text));
        ui.label(egui::RichText::new(widgets::one_line(&line.text)).font(theme::CODE));
        if !line.bytes.is_empty() {
            say(ui, format!("Bytes: {}", self.assembly.hex_of(line)));
        }
        if let Some(node) = line.nodes.first() {
            let from = if line.is_inferred { "Probably from" } else { "From" };
            say(ui, format!("{from} node {node} {}", line.node_name));
        }
        line.place.iter().for_each(|place| say(ui, place.file_and_line()));
        let lir = line.operation.iter().filter(|_| line.kind != LineKind::Operation);
        lir.for_each(|operation| say(ui, format!("LIR: {operation}")));
        if line.target.is_some() {
            ui.weak("Double-click to go to its target.");
        }
    }
}

fn paint_cell(ui: &Ui, rect: Rect, cell: ArrowCell, colour: Color32) {
    let centre = pos2(rect.center().x.floor() + 0.5, rect.center().y.floor() + 0.5);
    let ends = [
        (cell.up, pos2(centre.x, rect.top())),
        (cell.down, pos2(centre.x, rect.bottom())),
        (cell.left, pos2(rect.left(), centre.y)),
        (cell.right, pos2(rect.right(), centre.y)),
    ];
    for (_, end) in ends.into_iter().filter(|&(is_reached, _)| is_reached) {
        ui.painter().line_segment([centre, end], (1.0, colour));
    }
    let Some(head) = cell.head else { return };
    let ahead = match head {
        '↑' => vec2(0.0, -3.0),
        '↓' => vec2(0.0, 3.0),
        _ => vec2(3.0, 0.0),
    };
    // With a shaft, it is not taken for the mark of a fold.
    let tip = centre + ahead * 1.4;
    let back = tip - ahead * 1.3;
    ui.painter().line_segment([centre - ahead * 1.4, back], (1.0, colour));
    let corners = vec![tip, back + ahead.rot90() * 0.85, back - ahead.rot90() * 0.85];
    ui.painter().add(Shape::convex_polygon(corners, colour, egui::Stroke::NONE));
}
