//! Questions about what is compiled: how a call target is named, and what a trace says of it.

use seaglass_formats::{Graph, Topic};

pub(crate) trait TargetWords {
    /// Takes apart the name that a dump, a trace or a profile has for a call target.
    fn target_name(&self, name: &str) -> TargetName;

    /// Where the function is whose syntax tree this is.
    fn extent(&self, ast: &Graph) -> Option<Extent>;

    /// Why code was thrown away or a compilation failed, without what only wraps that.
    fn plain_reason(&self, reason: &str) -> String;

    /// What sort of failure a reason tells of.
    fn failure_of(&self, reason: &str) -> Failure;

    /// Whether a source of this name is text that the program itself evaluated.
    fn is_evaluated(&self, source: &str) -> bool;

    /// Whether a source of this name is part of the language itself.
    fn is_built_in(&self, source: &str) -> bool;

    /// Whether the code stays in use after a failed guard.
    fn keeps_code(&self, trap: &Topic) -> bool;
}

/// The parts of a name such as `<bytecode Cart.total at 4891d727><OSR@7>`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct TargetName {
    /// The function's name as a person would say it: `Cart.total`. A loop may not tell it.
    pub(crate) function: Option<String>,
    /// What every source of names agrees on: `total`.
    pub(crate) unqualified: String,
    /// The same for a function's splits, loops and continuations.
    pub(crate) stem: String,
    /// The same in a dump and in a trace. It is an [`Identity`](super::Identity)'s `target`.
    pub(crate) target: String,
    /// What tells a loop or a continuation from its function: `<OSR@7>`.
    pub(crate) part: String,
    /// Where a loop is, if its name says.
    pub(crate) place: Option<Extent>,
}

/// Some lines of a guest's file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Extent {
    /// A URI, a path, or only the file's name.
    pub(crate) source: String,
    pub(crate) first_line: u32,
    pub(crate) last_line: Option<u32>,
    pub(crate) language: Option<String>,
}

impl Extent {
    /// Of `orders.py:9`.
    pub(crate) fn at(file_and_line: &str) -> Option<Self> {
        let (source, line) = file_and_line.rsplit_once(':')?;
        let first_line = line.trim_end_matches(['~', '*']).parse().ok()?;
        Some(Self { source: source.to_owned(), first_line, last_line: None, language: None })
    }
}

/// Why a compilation gave no code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Failure {
    TooBig,
    /// The interpreter's own methods recursed without end while they were inlined.
    TooDeep,
    /// The same guard failed in one compilation after another.
    Cycle,
    /// An object escapes although the program has said that it must not.
    Escape,
    /// It was cancelled, or overtaken by a change in the program, and may be tried again.
    Passing,
    Other,
}
