//! The counts at one moment, and the choice of ways to write them.

use std::str::FromStr;
use std::sync::Arc;

use seaglass_engine::{Section, Source, printable};

/// The coverage of every source.
#[derive(Clone, Debug)]
pub struct Report {
    sources: Vec<SourceCoverage>,
}

/// The coverage of one source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SourceCoverage {
    /// The source.
    pub source: Arc<Source>,
    /// Its functions, in order.
    pub functions: Vec<FunctionCoverage>,
}

/// The coverage of one function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionCoverage {
    /// Its name.
    pub name: Arc<str>,
    /// The function as a whole.
    pub root: Counted,
    /// Its statements, in order.
    pub statements: Vec<Counted>,
}

/// A piece of code, and how often it began to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counted {
    /// The code.
    pub section: Section,
    /// How often.
    pub count: u64,
}

/// A way to write a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A table with a row for each source.
    #[default]
    Histogram,
    /// Each source's text, with a mark on each line.
    Detailed,
    /// One line of JSON.
    Json,
    /// A tracefile for `genhtml`.
    Lcov,
}

/// The name is not that of a [`Format`].
#[derive(Debug, thiserror::Error)]
#[error("Output can be one of: histogram detailed json lcov")]
#[non_exhaustive]
pub struct UnknownFormat;

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        match &*name.to_lowercase() {
            "histogram" => Ok(Self::Histogram),
            "detailed" => Ok(Self::Detailed),
            "json" => Ok(Self::Json),
            "lcov" => Ok(Self::Lcov),
            _ => Err(UnknownFormat),
        }
    }
}

/// How to write a report.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// A histogram by default.
    pub format: Format,
    /// Whether JSON and LCOV say how often code ran. By default they only say whether.
    pub counts: bool,
    /// Whether one statement that ran covers its line. By default all on the line must.
    pub lenient_lines: bool,
}

impl Report {
    pub(super) fn new(mut sources: Vec<SourceCoverage>) -> Self {
        sources.sort_by_cached_key(SourceCoverage::label);
        Self { sources }
    }

    /// The sources, by path.
    pub fn sources(&self) -> &[SourceCoverage] {
        &self.sources
    }
}

impl SourceCoverage {
    /// The path, or else the name, on one line.
    pub(super) fn label(&self) -> String {
        let path = self.source.path().map(|path| path.to_string_lossy());
        printable(&path.unwrap_or(self.source.name().into()))
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = &Counted> + Clone {
        self.functions.iter().map(|function| &function.root)
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = &Counted> + Clone {
        self.functions.iter().flat_map(|function| &function.statements)
    }
}

impl Counted {
    /// Whether it ran at all.
    pub fn is_covered(&self) -> bool {
        self.count > 0
    }
}
