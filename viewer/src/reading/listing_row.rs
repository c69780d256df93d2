//! One row of a listing: its number, its time, its frequency, its code, and the guest's line.

use egui::text::LayoutJob;
use egui::{Color32, Response, TextFormat, Ui, pos2};
use seaglass_analysis::listing::{Line, Listing, Row, Side, Token};

use crate::theme::{self, Colours};
use crate::widgets;

const NUMBER_WIDTH: f32 = 34.0;
const TIME_WIDTH: f32 = 38.0;
const FREQUENCY_WIDTH: f32 = 48.0;
const INDENT: f32 = 14.0;
const ARROW_WIDTH: f32 = 14.0;
/// The guest's line starts so far along, unless the code is longer.
const SOURCE_START: f32 = 0.6;
const MOST_BYTES: usize = 400;

pub(super) enum Click {
    Row,
    Fold,
    /// To the line that it jumps to.
    Target(usize),
}

pub(super) struct RowLook<'a> {
    pub(super) listing: &'a Listing,
    pub(super) row: Row,
    pub(super) side: Side,
    pub(super) is_current: bool,
    pub(super) is_selected: bool,
    pub(super) shift: f32,
}

impl RowLook<'_> {
    pub(super) fn ui(&self, ui: &mut Ui) -> Option<Click> {
        let Self { listing, row, .. } = *self;
        let (colours, line) = (theme::colours(ui), &listing.lines()[row.line]);
        let title = row.fold.filter(|_| row.is_title).map(|(fold, _)| &listing.folds()[fold].title);
        let name = match title {
            Some(title) => format!("Fold {title}"),
            None => format!(
                "Code{} {}: {}",
                self.side.sign(),
                row.line + 1,
                widgets::one_line(&line.text)
            )
            .replacen("  ", " ", 1),
        };
        let (response, mut room) = widgets::row(ui, &name, self.is_current);
        let problem = line.problem.as_ref().filter(|_| title.is_none());
        let tint = match self.side {
            Side::Old => Some(colours.removed),
            Side::New => Some(colours.added),
            Side::Both if self.is_selected && !self.is_current => Some(colours.accent),
            Side::Both => problem.map(|_| colours.error),
        };
        tint.into_iter().for_each(|tint| {
            _ = ui.painter().rect_filled(response.rect, 0, tint.gamma_multiply(0.14))
        });
        let number = if title.is_some() {
            String::new()
        } else {
            format!("{}{}", self.side.sign(), row.line + 1)
        };
        room.left_column(NUMBER_WIDTH).right(number.trim(), theme::SMALL, colours.faint);
        if listing.has_time() {
            room.left_column(TIME_WIDTH).right(
                &listing.share_text(&row),
                theme::SMALL,
                colours.text,
            );
        }
        room.left_column(FREQUENCY_WIDTH).right(&line.frequency_text(), theme::SMALL, colours.weak);

        let (area, middle) = (room.room(), response.rect.center().y);
        let painter = ui.painter().with_clip_rect(area.intersect(ui.clip_rect()));
        let start = area.left() - self.shift + ARROW_WIDTH + line.depth as f32 * INDENT;
        let guides =
            (0..line.depth).map(|level| area.left() - self.shift + (level as f32 + 0.5) * INDENT);
        for x in guides.take_while(|x| *x < area.right()) {
            painter.vline(x, response.rect.y_range(), (1.0, colours.border));
        }
        if let Some((_, is_folded)) = row.fold {
            let at = pos2(start - ARROW_WIDTH / 2.0, middle);
            painter.text(
                at,
                egui::Align2::CENTER_CENTER,
                if is_folded { "▸" } else { "▾" },
                theme::BODY,
                colours.weak,
            );
        }
        let mut job = title.map_or_else(
            || code(line, colours),
            |it| LayoutJob::simple_singleline(widgets::one_line(it), theme::CODE, colours.weak),
        );
        job.append(
            &widgets::one_line(&listing.remark(&row)),
            12.0,
            TextFormat::simple(theme::SMALL, colours.faint),
        );
        let galley = painter.layout_job(job);
        let end = start + galley.size().x;
        painter.galley(pos2(start, middle - galley.size().y / 2.0), galley, colours.text);

        room.indent((end + 16.0 - area.left()).max(area.width() * SOURCE_START));
        problem.into_iter().for_each(|_| room.badge("problem", colours.error));
        room.left(&listing.place_text(&row), theme::SMALL, colours.accent);
        let source =
            line.source.as_deref().filter(|_| row.has_new_place && line.bytecode.is_none());
        room.left(source.unwrap_or_default(), theme::SMALL_CODE, colours.weak);
        self.click(response.on_hover_ui(|ui| describe(ui, line)), start, title.is_some())
    }

    fn click(&self, response: Response, code_start: f32, is_title: bool) -> Option<Click> {
        let is_on_arrow = response
            .interact_pointer_pos()
            .is_some_and(|at| (code_start - ARROW_WIDTH..code_start).contains(&at.x));
        let target = self.listing.lines()[self.row.line].target.filter(|_| self.side != Side::Old);
        match (response.clicked(), response.double_clicked()) {
            (false, _) => None,
            _ if self.row.fold.is_some()
                && (is_title || is_on_arrow || response.double_clicked()) =>
            {
                Some(Click::Fold)
            }
            (_, true) => target.map(Click::Target),
            _ => Some(Click::Row),
        }
    }
}

fn code(line: &Line, colours: &Colours) -> LayoutJob {
    let text = &line.text[..line.text.floor_char_boundary(MOST_BYTES)];
    let (mut job, mut done) = (LayoutJob::default(), 0);
    let mut add = |text: &str, colour: Color32| {
        job.append(text, 0.0, TextFormat::simple(theme::CODE, colour))
    };
    for span in line.spans.iter().take_while(|span| span.range.end <= text.len()) {
        add(&text[done..span.range.start], colours.text);
        let colour = match span.token {
            Token::Keyword => colours.keyword,
            Token::Literal => colours.number,
            Token::Type => colours.type_name,
            Token::Function => colours.function,
            _ => colours.text,
        };
        add(&text[span.range.clone()], colour);
        done = span.range.end;
    }
    add(&text[done..], colours.text);
    job
}

fn describe(ui: &mut Ui, line: &Line) {
    ui.monospace(widgets::paragraph(&line.text));
    if let Some(place) = &line.place {
        ui.weak(widgets::one_line(&format!(
            "{}  {}",
            place.file_and_line(),
            line.source.as_deref().unwrap_or_default()
        )));
    }
    if let Some(problem) = &line.problem {
        ui.colored_label(theme::colours(ui).error, widgets::paragraph(&widgets::sentence(problem)));
    }
}
