//! What a run reused, what it computed, and why.

use std::fmt;
use std::sync::Arc;

/// What the cache did in one run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The assignments that the run reached, in the order of the source.
    pub variables: Vec<Variable>,
}

/// What became of one assignment. It displays as a line of the report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// The variable that it writes.
    pub name: Arc<str>,
    /// Its line.
    pub line: usize,
    /// How often its value came from the cache.
    pub reused: usize,
    /// How often its right side ran, up to where the cache gave up on it.
    pub computed: usize,
    /// Why it first had to run.
    pub cause: Option<Cause>,
    /// Why a value that it computed was not kept.
    pub refusal: Option<Refusal>,
}

/// Why the cache had no value to offer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// Nothing was kept for this variable.
    #[error("it is new")]
    New,
    /// The right side was edited.
    #[error("its code changed")]
    Code,
    /// This variable, which it reads, has another value.
    #[error("{0} changed")]
    Input(Arc<str>),
    /// This function, which it calls, has other code.
    #[error("function {0} changed")]
    Function(Arc<str>),
    /// The program's types or methods are not those of the run before.
    #[error("a type or its methods changed")]
    Outline,
}

/// Why a value was not kept.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It called this builtin, which is not pure.
    #[error("it calls {0}, which has an effect")]
    Effect(Arc<str>),
    /// It changed an object that it reached through this variable.
    #[error("it mutates {0}")]
    Mutation(Arc<str>),
    /// Its right side writes this variable.
    #[error("it also assigns {0}")]
    Assignment(Arc<str>),
    /// It ended with an error, or was interrupted.
    #[error("it did not finish")]
    Unfinished,
    /// It is in a long loop.
    #[error("it runs too often")]
    TooOften,
    /// Its inputs or its result are too large to copy.
    #[error("its values are too large")]
    TooLarge,
    /// Its inputs or its result hold a value that another run cannot get again.
    #[error("a value in it cannot be copied")]
    Uncopyable,
}

impl fmt::Display for Variable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.computed == 0 { "reused  " } else { "computed" };
        write!(out, "{verb} {} (line {}", self.name, self.line)?;
        match (self.reused, self.computed) {
            _ if self.refusal == Some(Refusal::TooOften) => {}
            (0, 1) | (1, 0) => {}
            (0, times) | (times, 0) => write!(out, ", {times} times")?,
            (reused, computed) => write!(out, ", {computed} of {} times", reused + computed)?,
        }
        match (&self.refusal, &self.cause) {
            (Some(refusal), _) => write!(out, "): not kept, because {refusal}"),
            (None, Some(cause)) => write!(out, "): {cause}"),
            (None, None) => write!(out, ")"),
        }
    }
}
