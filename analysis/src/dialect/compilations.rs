//! Questions about a compilation as a whole: what it is of, what each graph is for, and how it ended.

use std::borrow::Cow;

use seaglass_formats::{Dump, GraphEntry, Group, NodeId, Properties};

/// What a compilation is of.
#[derive(Debug, Clone, Default)]
pub(crate) struct Identity {
    pub(crate) function: String,
    pub(crate) split: Option<String>,
    pub(crate) id: Option<u64>,
    pub(crate) tier: Option<u32>,
    pub(crate) is_tier_inferred: bool,
    /// Whether it is of a guest function rather than of a method of the host.
    pub(crate) is_guest: bool,
    /// The same for all compilations of one function, or of one split, in one process.
    pub(crate) target: String,
    /// Tells the process from others whose compilations are in the same folder or file.
    pub(crate) process: String,
}

/// What a graph shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shows {
    Ir,
    Ast,
    /// The syntax tree of an inlined function, whose name is the graph's.
    InlinedAst,
    CallTree,
}

/// How a compilation ended, as far as its dump shows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Nothing shows that it failed. A compiler can fail after its last graph and leave no mark.
    #[default]
    Whole,
    /// It failed, for this reason.
    Failed(String),
    /// The dump stops at this phase, before the optimised graph, with no word of why.
    Unfinished(String),
    /// The dump has the optimised graph, but stops at this phase before the last, with no word of why.
    Stopped(String),
    /// The dump has only syntax trees or call trees.
    NoIr,
}

impl Ending {
    /// Its name in JSON, which never changes.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Whole => "whole",
            Self::Failed(_) => "failed",
            Self::Unfinished(_) => "unfinished",
            Self::Stopped(_) => "stopped",
            Self::NoIr => "no-ir",
        }
    }
}

/// The course of one compilation. Graphs are given by their positions in the dump.
#[derive(Debug)]
pub(crate) struct Course {
    /// The graphs along which a node keeps its id.
    pub(crate) phases: Vec<usize>,
    /// The one of them on which it failed, or else the last before lowering.
    pub(crate) landing: Option<usize>,
    pub(crate) ending: Ending,
}

/// `graphs` are always those of one outermost group of `dump`. There is at least one.
pub(crate) trait CompilationWords {
    fn identity(&self, dump: &Dump, graphs: &[GraphEntry]) -> Identity;

    fn course(&self, dump: &Dump, graphs: &[GraphEntry]) -> Course;

    fn shows(&self, dump: &Dump, graph: &GraphEntry) -> Shows;

    /// Whether a graph with these properties, in these groups, is of a guest function.
    fn is_guest(&self, groups: &[&Group], graph: &Properties) -> bool;

    /// What went wrong, if that is why this graph was dumped.
    fn failure<'a>(&self, graph: &'a GraphEntry) -> Option<&'a str>;

    /// The node to blame for the failure.
    fn failed_node(&self, graph: &GraphEntry) -> Option<NodeId>;

    /// Adds to an outermost group what a copy of only some of its graphs could no longer tell.
    fn note_for_excerpt(&self, group: &mut Group, identity: &Identity, ending: &Ending);

    /// A phase's name without the words that nearly all of them start with.
    fn short_phase<'a>(&self, graph: &'a GraphEntry) -> &'a str;

    /// A call target's name as a person would say it.
    fn plain_function_name(&self, name: &str) -> String;

    /// Whether a user who types `name` means this function.
    fn is_named(&self, identity: &Identity, name: &str) -> bool;

    /// Whether a trace that prints `name` means this very function or split, and no loop of it.
    fn is_target(&self, identity: &Identity, name: &str) -> bool;

    /// The function that holds the loop, if `function` is the name of a compiled loop.
    fn function_around_loop<'a>(&self, function: &'a str) -> Option<&'a str>;

    /// The text without what differs between two runs of one program.
    fn without_run_specifics<'a>(&self, text: &'a str) -> Cow<'a, str>;
}
