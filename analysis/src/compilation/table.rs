//! The table of compilations: what is left in each, and how rows are filtered and sorted.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use seaglass_formats::Error;

use super::{Compilation, plain_function_name};
use crate::findings::{CallTree, FindingKind, count_by_kind};
use crate::parallel::map_in_order;
use crate::stack::Frame;

/// What is left in a compilation's [landing](Compilation::landing) graph.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Calls that were not inlined.
    pub calls: usize,
    /// Objects that are really allocated, boxes apart.
    pub allocations: usize,
    /// Boxes that are allocated.
    pub boxes: usize,
    /// Guards, and paths that end by deoptimising.
    pub guards: usize,
    /// The functions that were inlined, in alphabetical order.
    pub inlined: Vec<String>,
}

impl Compilation {
    /// Counts what is left. This decodes a graph and the call tree.
    pub fn summarise(&self) -> Result<Summary, Error> {
        let analysis = self.landing().load()?;
        let inlined: BTreeSet<String> = match CallTree::load(self)? {
            Some(tree) => tree.inlined().map(|row| plain_function_name(&row.callee)).collect(),
            None if self.is_truffle() => BTreeSet::new(),
            None => (analysis.stacks().distinct_frames().iter().filter_map(Frame::method))
                .filter(|method| !self.is_of(method))
                .collect(),
        };
        let count = count_by_kind(&analysis);
        Ok(Summary {
            calls: count(FindingKind::Call),
            allocations: count(FindingKind::Allocation),
            boxes: count(FindingKind::Box),
            guards: count(FindingKind::Guard) + count(FindingKind::Deopt),
            inlined: inlined.into_iter().collect(),
        })
    }
}

/// Summarises compilations on all cores, and gives each result in turn until `receive` breaks.
pub fn summarise_all(
    compilations: &[Compilation],
    mut receive: impl FnMut(Compilation, Result<Summary, Error>) -> ControlFlow<()>,
) {
    map_in_order(compilations, Compilation::summarise, |compilation, summary| {
        receive(compilation.clone(), summary)
    });
}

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
    /// A row for a compilation.
    pub fn new(compilation: Compilation, summary: Option<Summary>) -> Self {
        Self { compilation, summary }
    }

    /// Whether every word of the filter, in any case, is in its title or in one inlined function's
    /// name. Inlined ASTs are known from the index, so this finds most even with no summary yet.
    pub fn matches(&self, filter: &str) -> Option<RowMatch> {
        let filter = filter.to_lowercase();
        let has_every_word = |name: &str| {
            let name = name.to_lowercase();
            filter.split_whitespace().all(|word| name.contains(word))
        };
        if has_every_word(&format!("{} {}", self.compilation.title(), Column::Id.cell(self))) {
            return Some(RowMatch::Own);
        }
        let inlined_asts = self.compilation.asts().iter().filter(|ast| {
            let groups = ast.dump().groups_of(ast.index());
            groups.last().is_some_and(|group| group.name().starts_with("Inlined"))
        });
        (self.summary.iter().flat_map(|summary| summary.inlined.iter().cloned()))
            .chain(inlined_asts.map(|ast| plain_function_name(&ast.entry().phase)))
            .find(|name| has_every_word(name))
            .map(RowMatch::Inlined)
    }
}

/// A column of the table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// [`Compilation::function`].
    #[default]
    Function,
    /// [`Compilation::id`].
    Id,
    /// [`Compilation::tier`].
    Tier,
    /// [`Compilation::split`].
    Split,
    /// [`Compilation::size`].
    Size,
    /// [`Summary::calls`].
    Calls,
    /// [`Summary::allocations`] and [`Summary::boxes`] together.
    Allocations,
    /// [`Summary::guards`].
    Guards,
}

impl Column {
    /// Every column, from left to right.
    pub const ALL: &[Self] = &[
        Self::Function,
        Self::Id,
        Self::Tier,
        Self::Split,
        Self::Size,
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
        }
    }

    /// Its text in a row, which is empty where nothing is known.
    pub fn cell(self, row: &Row) -> String {
        match self {
            Self::Function => row.compilation.function().to_owned(),
            Self::Split => row.compilation.split().unwrap_or_default().to_owned(),
            _ => self.number(row).map(|number| number.to_string()).unwrap_or_default(),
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
            Self::Size => Some(row.compilation.size() as u64),
            Self::Calls => left(|summary| summary.calls),
            Self::Allocations => left(|summary| summary.allocations + summary.boxes),
            Self::Guards => left(|summary| summary.guards),
        }
    }

    fn compare(self, left: &Row, right: &Row) -> Ordering {
        if self != Self::Function {
            return self.number(left).cmp(&self.number(right));
        }
        let (left, right) = (left.compilation.function(), right.compilation.function());
        let folded = |name| str::chars(name).flat_map(char::to_lowercase);
        folded(left).cmp(folded(right)).then(left.cmp(right))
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
