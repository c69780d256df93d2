//! The JSON of GraalVM's CPU sampler, and of our own.

mod parse;

pub(crate) use self::parse::{Parser, Step, may_start};

/// Where a program's time went: a tree of calls for each thread of each context.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Profile {
    /// The time between two samples.
    pub period_milliseconds: Option<f64>,
    /// The functions, each once.
    pub functions: Vec<ProfiledFunction>,
    /// The nodes of the trees. Each comes after its caller.
    pub calls: Vec<ProfiledCall>,
}

/// A function that was on the stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ProfiledFunction {
    /// The name of its root node, which need not be that of its call target.
    pub name: String,
    /// Its language's id.
    pub language: Option<String>,
    /// Its file's path, or else its source's name.
    pub source: Option<String>,
    /// The line on which it begins, from 1.
    pub first_line: Option<u32>,
    /// The line on which it ends.
    pub last_line: Option<u32>,
}

/// A function under one chain of callers. Counts are by tier: the interpreter, the first, the last.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProfiledCall {
    /// Where its caller is in [`Profile::calls`].
    pub caller: Option<usize>,
    /// Where it is in [`Profile::functions`].
    pub function: usize,
    /// The samples in which it was running.
    pub own_samples: [u64; 3],
    /// The samples in which it was on the stack, by the tier of its own frame.
    pub samples: [u64; 3],
}
