//! Rows of text in aligned columns.

use std::borrow::Cow;
use std::fmt::Display;
use std::io;
use std::ops::Range;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{Output, escaped, style};

const GAP: usize = 2;

/// A wider cell pushes the rest of its own row aside instead of widening the column.
const MAX_COLUMN_WIDTH: usize = 80;

pub(crate) struct Cell {
    text: String,
    style: Style,
    is_number: bool,
    /// The bytes of the text that stand out.
    marked: Range<usize>,
}

impl Cell {
    /// Text, set to the left.
    pub(crate) fn text(text: impl Display) -> Self {
        let mut text = text.to_string();
        if let Cow::Owned(safe) = escaped(&text) {
            text = safe;
        }
        Self { text, style: style::PLAIN, is_number: false, marked: 0..0 }
    }

    /// A number, which sets its whole column to the right.
    pub(crate) fn number(number: impl Display) -> Self {
        Self { is_number: true, ..Self::text(number) }
    }

    /// Text whose middle part stands out, where there is colour.
    pub(crate) fn marked(parts: [&str; 3]) -> Self {
        let [before, marked, _] = parts.map(|part| escaped(part).len());
        Self { marked: before..before + marked, ..Self::text(parts.concat()) }
    }

    /// A graph's position or a node's id.
    pub(crate) fn id(id: impl Display) -> Self {
        Self::number(id).styled(style::ID)
    }

    pub(crate) fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    fn print(&self, output: &mut Output) -> io::Result<()> {
        if !self.marked.is_empty() {
            output.text(self.style, &self.text[..self.marked.start])?;
            output.text(style::MARKED, &self.text[self.marked.clone()])?;
            return output.text(self.style, &self.text[self.marked.end..]);
        }
        output.text(self.style, &self.text)
    }
}

#[derive(Clone, Copy, Default)]
struct Column {
    width: usize,
    is_numeric: bool,
}

/// Collects rows, and prints them indented by one gap. With no rows it prints nothing.
pub(crate) struct Table {
    titles: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// With no titles, the table has no title row.
    pub(crate) fn new(titles: &[&str]) -> Self {
        let titles = titles.iter().map(|title| Cell::text(title).styled(style::FAINT)).collect();
        Self { titles, rows: Vec::new() }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub(crate) fn print(&self, output: &mut Output) -> io::Result<()> {
        let titles = (!self.titles.is_empty() && !self.is_empty()).then_some(&self.titles);
        let rows = titles.into_iter().chain(&self.rows);
        let columns = measure(rows.clone());
        for row in rows {
            // Spaces are owed until text follows them, so that no line ends in any.
            let mut owed = 0;
            for (cell, column) in row.iter().zip(&columns) {
                let padding = column.width.saturating_sub(cell.text.width());
                let (before, after) = if column.is_numeric { (padding, 0) } else { (0, padding) };
                owed += GAP + before;
                if !cell.text.is_empty() {
                    output.text(style::PLAIN, " ".repeat(std::mem::take(&mut owed)))?;
                    cell.print(output)?;
                }
                owed += after;
            }
            output.end_line()?;
        }
        Ok(())
    }
}

fn measure<'a>(rows: impl Iterator<Item = &'a Vec<Cell>>) -> Vec<Column> {
    let mut columns = Vec::<Column>::new();
    for row in rows {
        columns.resize(columns.len().max(row.len()), Column::default());
        for (cell, column) in row.iter().zip(&mut columns) {
            column.width = column.width.max(cell.text.width().min(MAX_COLUMN_WIDTH));
            column.is_numeric |= cell.is_number;
        }
    }
    columns
}
