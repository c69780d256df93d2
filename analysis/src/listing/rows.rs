//! A listing as it is shown: the rows that its folds leave, and their text.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::{FoldKind, Line, Listing};
use crate::numbers;

/// Deeper lines are not indented further, so that the text stays linear in their number.
const DEEPEST_INDENT: usize = 60;
/// What stands beside the code starts in this column, unless the code reaches it.
const CODE_WIDTH: usize = 72;

/// Which folds are folded. By default, those that start so.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Folding {
    is_all_open: bool,
    flipped: FxHashSet<usize>,
}

impl Folding {
    /// With nothing folded.
    pub fn open() -> Self {
        Self { is_all_open: true, flipped: FxHashSet::default() }
    }

    /// Whether the fold at a position in [`Listing::folds`] is folded.
    pub fn is_folded(&self, listing: &Listing, fold: usize) -> bool {
        (listing.folds[fold].starts_folded && !self.is_all_open) != self.flipped.contains(&fold)
    }

    /// Folds it, or opens it.
    pub fn toggle(&mut self, fold: usize) {
        if !self.flipped.remove(&fold) {
            self.flipped.insert(fold);
        }
    }

    /// Opens whatever hides a line.
    pub fn reveal(&mut self, listing: &Listing, line: usize) {
        for (position, fold) in listing.folds.iter().enumerate() {
            let is_heading = fold.has_heading() && fold.lines.start == line;
            if fold.lines.contains(&line) && !is_heading && self.is_folded(listing, position) {
                self.toggle(position);
            }
        }
    }
}

/// What one row shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The position of its line, or of its fold's first.
    pub line: usize,
    /// The fold that begins on it, and whether that is folded.
    pub fold: Option<(usize, bool)>,
    /// Whether it shows its fold's title, and not its line.
    pub is_title: bool,
    /// Whether its line's place differs from the last that a row showed.
    pub has_new_place: bool,
}

impl Listing {
    /// The rows that are left of it.
    pub fn rows(&self, folding: &Folding) -> Vec<Row> {
        let (mut rows, mut line, mut next_fold) = (Vec::new(), 0, 0);
        let mut last_place = None;
        while line < self.lines.len() {
            next_fold +=
                self.folds[next_fold..].iter().take_while(|fold| fold.lines.start < line).count();
            let mut row = Row { line, fold: None, is_title: false, has_new_place: false };
            let mut next = line + 1;
            if let Some(fold) = self.folds.get(next_fold).filter(|fold| fold.lines.start == line) {
                let is_folded = folding.is_folded(self, next_fold);
                row.fold = Some((next_fold, is_folded));
                row.is_title = fold.kind == FoldKind::Call || (is_folded && !fold.has_heading());
                next = if is_folded { fold.lines.end } else { line + usize::from(!row.is_title) };
                next_fold += 1;
            }
            let Line { place, bytecode, .. } = &self.lines[line];
            if let Some(place) = place.as_ref().filter(|_| !row.is_title) {
                let (line, last) = ((place.source(), place.line()), last_place);
                // In a function's bytecode, a line with no index says nothing new.
                row.has_new_place = last.is_none_or(|(last_line, last_index)| {
                    last_line != line || bytecode.is_some_and(|_| last_index != *bytecode)
                });
                if row.has_new_place {
                    last_place = Some((line, *bytecode));
                }
            }
            rows.push(row);
            line = next;
        }
        rows
    }

    /// The row of a line by itself.
    pub fn row_of(&self, line: usize) -> Row {
        Row { line, fold: None, is_title: false, has_new_place: true }
    }

    /// The lines that a row stands for.
    pub fn lines_of(&self, row: &Row) -> &[Line] {
        match row.fold {
            Some((fold, true)) => &self.lines[self.folds[fold].lines.clone()],
            _ => &self.lines[row.line..row.line + usize::from(!row.is_title)],
        }
    }

    /// The share of the run's time of the lines that a row stands for, if they have any.
    pub fn share_text(&self, row: &Row) -> String {
        let share: f64 = self.lines_of(row).iter().filter_map(|line| line.share).sum();
        if share > 0.0 { numbers::percent(share) } else { String::new() }
    }

    /// What follows a row's code: its note, where it jumps to, and what its fold hides.
    pub fn remark(&self, row: &Row) -> String {
        let line = &self.lines[row.line];
        let hidden = row
            .fold
            .filter(|(_, is_folded)| *is_folded)
            .map(|(fold, _)| self.folds[fold].counts.clone());
        let target = line.target.map(|target| format!("to {}", target + 1));
        let own = [Some(line.note.clone()), target].into_iter().filter(|_| !row.is_title);
        own.chain([hidden]).flatten().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// `sieve.sl:4`, with the bytecode index where that is all that tells places apart.
    pub fn place_text(&self, row: &Row) -> String {
        let line = &self.lines[row.line];
        let place =
            line.place.as_ref().filter(|_| row.has_new_place).map(|place| place.file_and_line());
        let bytecode =
            line.bytecode.filter(|_| row.has_new_place).map(|index| format!(" ~@{index}"));
        place.into_iter().chain(bytecode).collect()
    }

    /// A row as one line of text: its number, its time, its frequency, its code, and its source.
    pub fn row_text(&self, row: &Row) -> String {
        let line = &self.lines[row.line];
        let (mark, code) = match row.fold.map(|(fold, is_folded)| (&self.folds[fold], is_folded)) {
            Some((fold, is_folded)) if row.is_title => {
                (if is_folded { "▸ " } else { "▾ " }, &fold.title)
            }
            _ => ("", &line.text),
        };
        let indent = "  ".repeat(line.depth.min(DEEPEST_INDENT));
        let remark = Some(self.remark(row)).filter(|it| !it.is_empty());
        let lead = if row.fold.is_some_and(|(_, is_folded)| is_folded) && !row.is_title {
            "▸"
        } else {
            "#"
        };
        let code = format!(
            "{indent}{mark}{code}{}",
            remark.map(|it| format!("  {lead} {it}")).unwrap_or_default()
        );
        let number = if row.is_title { String::new() } else { (row.line + 1).to_string() };
        let alarm = if line.problem.is_some() && !row.is_title { '!' } else { ' ' };
        let time = self.has_time().then(|| format!(" {:>5}", self.share_text(row)));
        let time = time.unwrap_or_default();
        let mut text = format!(
            "{number:>4}{time} {:>7} {alarm} {code:CODE_WIDTH$}  {}",
            line.frequency_text(),
            self.place_text(row)
        );
        if let Some(source) =
            line.source.as_ref().filter(|_| row.has_new_place && line.bytecode.is_none())
        {
            _ = write!(text, "  {source}");
        }
        text.truncate(text.trim_end().len());
        text
    }
}
