//! The table of compilations: its columns, and how its rows are filtered and sorted.

use std::cmp::{Ordering, Reverse};

use super::{Run, Summary};
use crate::compilations::Compilation;
use crate::dialect::Shows;
use crate::numbers;

/// A row of the table.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Row {
    /// The compilation.
    pub compilation: Compilation,
    /// Its summary, once that is known.
    pub summary: Option<Summary>,
}

/// Why a filter keeps a row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RowMatch {
    /// Its own title or number matches.
    Own,
    /// It inlined this function, whose name matches.
    Inlined(String),
}

impl Row {
    /// A row for a compilation. One with no IR gets no counts, which would read as nothing being left.
    pub fn new(compilation: Compilation, summary: Option<Summary>) -> Self {
        let summary = summary.filter(|_| !compilation.phases().is_empty());
        Self { compilation, summary }
    }

    /// Whether every word of the filter, in any case, is in its title or in one inlined function's
    /// name. Inlined ASTs are known from the index, so this finds most even with no summary yet.
    pub fn matches(&self, filter: &str) -> Option<RowMatch> {
        let (title, dumped) = (self.compilation.title(), self.compilation.function());
        if has_every_word(&format!("{title} {dumped} {}", Column::Id.cell(self)), filter) {
            return Some(RowMatch::Own);
        }
        let inlined_asts =
            self.compilation.asts().iter().filter(|ast| ast.shows() == Shows::InlinedAst);
        (self.summary.iter().flat_map(|summary| summary.inlined.iter().cloned()))
            .chain(
                inlined_asts
                    .map(|ast| self.compilation.dialect().plain_function_name(&ast.entry().phase)),
            )
            .find(|name| has_every_word(name, filter))
            .map(RowMatch::Inlined)
    }
}

/// Whether a name passes a filter: it has each of the filter's words, in any case.
pub fn has_every_word(name: &str, filter: &str) -> bool {
    let name = name.to_lowercase();
    filter.split_whitespace().all(|word| name.contains(&word.to_lowercase()))
}

/// A column of the table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// [`Compilation::name`].
    #[default]
    Function,
    /// [`Compilation::id`].
    Id,
    /// [`Compilation::tier`].
    Tier,
    /// [`Compilation::split`].
    Split,
    /// [`Compilation::ir_size`].
    Size,
    /// [`Summary::calls`].
    Calls,
    /// [`Summary::allocations`] and [`Summary::boxes`] together.
    Allocations,
    /// [`Summary::guards`].
    Guards,
    /// [`Compilation::share`].
    Time,
    /// [`Compilation::code_size`].
    Code,
}

impl Column {
    /// Every column, from left to right.
    pub const ALL: &[Self] = &[
        Self::Function,
        Self::Time,
        Self::Id,
        Self::Tier,
        Self::Split,
        Self::Size,
        Self::Code,
        Self::Calls,
        Self::Allocations,
        Self::Guards,
    ];

    /// Its heading.
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Id => "id",
            Self::Tier => "tier",
            Self::Split => "split",
            Self::Size => "size",
            Self::Calls => "calls",
            Self::Allocations => "allocations",
            Self::Guards => "guards",
            Self::Time => "time",
            Self::Code => "code",
        }
    }

    /// Its text in a row, which is empty where nothing is known.
    pub fn cell(self, row: &Row) -> String {
        match self {
            Self::Function => row.compilation.name(),
            Self::Split => row.compilation.split().unwrap_or_default().to_owned(),
            Self::Time => {
                let share = row.compilation.share().filter(|share| *share > 0.0);
                share.map(numbers::percent).unwrap_or_default()
            }
            Self::Code => self.number(row).map(numbers::bytes).unwrap_or_default(),
            _ => self.number(row).map(|number| number.to_string()).unwrap_or_default(),
        }
    }

    /// Whether a run can fill it. The time needs a profile, and the code's size a trace.
    pub fn is_known_in(self, run: &Run) -> bool {
        match self {
            Self::Time => run.time().is_some(),
            Self::Code => run.compilations().iter().any(|it| it.code_size().is_some()),
            _ => true,
        }
    }

    fn number(self, row: &Row) -> Option<u64> {
        let left = |count: fn(&Summary) -> usize| Some(count(row.summary.as_ref()?) as u64);
        match self {
            Self::Function => None,
            Self::Id => row.compilation.id(),
            Self::Tier => row.compilation.tier().map(u64::from),
            // Splits are numbered in decimal or by a hash in hexadecimal. This orders both.
            Self::Split => u64::from_str_radix(row.compilation.split()?, 16).ok(),
            Self::Size => row.compilation.ir_size().map(|size| size as u64),
            Self::Calls => left(|summary| summary.calls),
            Self::Allocations => left(|summary| summary.allocations + summary.boxes),
            Self::Guards => left(|summary| summary.guards),
            // The bits of a float that is not negative are in the float's own order.
            Self::Time => row.compilation.share().map(f64::to_bits),
            Self::Code => row.compilation.code_size(),
        }
    }

    fn compare(self, left: &Row, right: &Row) -> Ordering {
        if self != Self::Function {
            return self.number(left).cmp(&self.number(right));
        }
        // Namesakes stand in the order of their lines, so a longer number comes later.
        let key = |row: &Row| {
            let name = row.compilation.name();
            let own = name.split(" (").next().unwrap_or_default().to_lowercase();
            (own, name.len(), name)
        };
        key(left).cmp(&key(right))
    }
}

/// How the table is sorted. By default, by function from A to Z.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Order {
    /// The column.
    pub column: Column,
    /// Whether the largest come first.
    pub descending: bool,
}

impl Order {
    /// Names and numbers that only identify go upwards. Of the others the largest come first.
    pub fn by(column: Column) -> Self {
        Self {
            column,
            descending: !matches!(column, Column::Function | Column::Id | Column::Split),
        }
    }

    /// By time if the run has a profile, and else by function.
    pub fn usual_for(run: &Run) -> Self {
        Self::by(if Column::Time.is_known_in(run) { Column::Time } else { Column::Function })
    }

    /// The order after a click on a heading: by that column, or the other way if it was already.
    #[must_use]
    pub fn toggled(self, column: Column) -> Self {
        if column == self.column {
            Self { descending: !self.descending, ..self }
        } else {
            Self::by(column)
        }
    }

    /// The rows that pass a filter, in this order. By function or time, those that only inlined what was
    /// asked for come last.
    pub fn arrange(self, mut rows: Vec<Row>, filter: &str) -> Vec<(Row, RowMatch)> {
        sort_rows(&mut rows, self.column, self.descending);
        let matched = |row: Row| row.matches(filter).map(|why| (row, why));
        let mut kept: Vec<_> = rows.into_iter().filter_map(matched).collect();
        if matches!(self.column, Column::Function | Column::Time) {
            kept.sort_by_key(|(_, why)| *why != RowMatch::Own);
        }
        kept
    }
}

/// Sorts by a column. Where that ties, a function's compilations stay together, the latest first.
pub fn sort_rows(rows: &mut [Row], column: Column, descending: bool) {
    rows.sort_by(|left, right| {
        let order = column.compare(left, right);
        let age = |row: &Row| Reverse((row.compilation.is_latest(), row.compilation.id()));
        (if descending { order.reverse() } else { order })
            .then_with(|| Column::Function.compare(left, right))
            .then_with(|| Column::Split.compare(left, right))
            .then_with(|| age(left).cmp(&age(right)))
    });
}
