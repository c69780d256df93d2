//! Sets the text of a box: its id and title, then its chips, then the rows of a block.

use seaglass_analysis::flow::Kind;
use seaglass_analysis::simplify::{Chip, Row};
use seaglass_formats::NodeId;

use crate::geometry::Rect;
use crate::text::{self, BODY, SMALL, TAG_HEIGHT, TAG_PADDING};

pub(crate) const PADDING: i32 = 9;
pub(crate) const LINE_HEIGHT: i32 = 16;
/// Above the first line and below the last.
pub(crate) const MARGIN: i32 = 4;
pub(crate) const WORD_GAP: i32 = 6;
pub(crate) const TITLE_COLUMNS: usize = 56;
const MOST_TITLE_COLUMNS: usize = 4 * TITLE_COLUMNS;
const CHIP_COLUMNS: usize = 30;
const CHIP_NAME_COLUMNS: usize = 16;
const CHIP_GAP: i32 = 3;
const MOST_CHIPS: usize = 6;
/// Chips start a new line rather than make a box wider than this.
const WRAP_WIDTH: i32 = 280;
const OPERAND_COLUMNS: usize = 40;

/// What is written in a box. Positions count from its top left corner, were it no wider than
/// its text needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Content {
    /// Empty for a block.
    pub id: String,
    pub title: String,
    pub chips: Vec<SetChip>,
    pub rows: Vec<SetRow>,
    /// Where the title, and the title of each row, starts.
    pub title_x: i32,
    pub row_title_x: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SetChip {
    pub id: Option<NodeId>,
    pub name: String,
    pub text: String,
    pub rect: Rect,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SetRow {
    pub id: NodeId,
    pub kind: Kind,
    pub title: String,
    pub operands: String,
}

impl Content {
    pub(super) fn new(id: NodeId, title: String, chips: Vec<Chip>, rows: Vec<Row>) -> Self {
        let id = if rows.is_empty() { id.to_string() } else { String::new() };
        let title = text::fitted(title, MOST_TITLE_COLUMNS);
        let title_x = PADDING + if id.is_empty() { 0 } else { SMALL.width(&id) + WORD_GAP };
        let (mut lines, mut end, mut width) = (0, title_x, title_x);
        for line in text::lines(&title, TITLE_COLUMNS) {
            (lines, end) = (lines + 1, title_x + BODY.width(line));
            width = width.max(end);
        }
        let height = MARGIN + lines.max(1) * LINE_HEIGHT;
        let mut content = Content { id, title, title_x, width, height, ..Content::default() };
        content.set_chips(chips, end + WORD_GAP);
        content.height += MARGIN;
        content.set_rows(rows);
        // An even width puts the axis on a whole pixel.
        content.width = (content.width + PADDING + 1) / 2 * 2;
        content
    }

    fn set_chips(&mut self, chips: Vec<Chip>, mut x: i32) {
        let shown = if chips.len() > MOST_CHIPS { MOST_CHIPS - 1 } else { chips.len() };
        let rest = chips.len() - shown;
        let rest = (rest > 0).then(|| (None, String::new(), format!("+{rest} more")));
        let chips = chips.into_iter().take(shown).map(|chip| (chip.id, chip.name, chip.text));
        let chips: Vec<_> = chips
            .chain(rest)
            .map(|(id, name, text)| {
                let name = text::fitted(name, CHIP_NAME_COLUMNS);
                let text = text::fitted(text, CHIP_COLUMNS);
                (chip_text_x(&name) + SMALL.width(&text) + TAG_PADDING, id, name, text)
            })
            .collect();
        // They follow the title only if they all fit there.
        let mut needed: i32 = chips.iter().map(|chip| chip.0 + CHIP_GAP).sum();
        for (width, id, name, text) in chips {
            if x + std::mem::take(&mut needed).max(width) > WRAP_WIDTH.max(self.width) {
                (x, self.height) = (PADDING, self.height + LINE_HEIGHT);
            }
            let y = self.height - (LINE_HEIGHT + TAG_HEIGHT) / 2;
            self.chips.push(SetChip {
                id,
                name,
                text,
                rect: Rect::from_whole(x, y, width, TAG_HEIGHT),
            });
            self.width = self.width.max(x + width - CHIP_GAP);
            x += width + CHIP_GAP;
        }
    }

    fn set_rows(&mut self, rows: Vec<Row>) {
        let Some(highest) = rows.iter().map(|row| row.id).max() else { return };
        self.row_title_x = PADDING + SMALL.width(&highest.to_string()) + WORD_GAP;
        for Row { id, kind, title, operands, .. } in rows {
            let title = text::fitted(title, TITLE_COLUMNS);
            let operands = text::fitted(operands.join(", "), OPERAND_COLUMNS);
            let end = self.row_title_x + BODY.width(&title) + WORD_GAP + SMALL.width(&operands);
            self.width = self.width.max(end);
            self.rows.push(SetRow { id, kind, title, operands });
        }
        self.height += self.rows.len() as i32 * LINE_HEIGHT + MARGIN;
    }

    /// The y of the first row.
    pub(crate) fn rows_top(&self) -> i32 {
        self.height - MARGIN - self.rows.len() as i32 * LINE_HEIGHT
    }

    /// The words on the box, one line each, for formats that set their own text.
    pub(crate) fn plain_lines(&self) -> Vec<String> {
        let chips = self.chips.iter().map(|chip| format!("{} {}", chip.name, chip.text));
        let rows = self.rows.iter().map(|row| format!("{} {} {}", row.id, row.title, row.operands));
        let ids = std::iter::once(self.id.as_str()).chain(std::iter::repeat(""));
        let title = ids.zip(
            text::lines(&self.title, TITLE_COLUMNS).chain(self.title.is_empty().then_some("")),
        );
        let lines = title.map(|(id, words)| format!("{id} {words}")).chain(chips).chain(rows);
        lines.map(|line| line.trim().to_owned()).collect()
    }
}

/// Where a chip's text starts, after its name.
pub(crate) fn chip_text_x(name: &str) -> i32 {
    TAG_PADDING + if name.is_empty() { 0 } else { SMALL.width(name) + TAG_PADDING }
}
