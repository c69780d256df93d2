//! Questions about the compiler that made a dump, and about the options that it takes.

use seaglass_formats::{Dump, Graph};

/// Something that a user may be advised to set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// Record where each node came from.
    Positions,
    /// Dump call trees and the main phases.
    MainPhases,
    /// Dump every phase.
    EveryPhase,
    /// Let the inliner run.
    Inlining,
    /// How deep the inliner follows a recursion.
    InliningRecursionDepth,
    /// How much the inliner explores.
    InliningExpansionBudget,
    /// How much the inliner inlines.
    InliningBudget,
    /// Dump each graph with its blocks and frequencies.
    Schedule,
    /// Log each compilation of a guest function, and why one failed.
    TraceCompilation,
    /// Log each deoptimisation with the id of its node.
    TraceDeoptimization,
}

/// A release's major and minor numbers.
pub(crate) type Release = (u16, u16);

/// What a dump tells of its own making. By default, nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Making {
    /// Whether Seaglass's own runtime made it, which always records all that it can.
    pub(crate) is_ours: bool,
    /// The compiler is of this release or a later one.
    pub(crate) from: Option<Release>,
    /// The compiler is older than this release.
    pub(crate) before: Option<Release>,
    /// Whether a guest function was compiled.
    pub(crate) is_guest: Option<bool>,
    /// Whether a guest language's own launcher ran the program, which takes options in its own way.
    pub(crate) has_launcher: Option<bool>,
    /// Whether the program was compiled ahead of time, and has no ordinary VM round it.
    pub(crate) is_native: bool,
    /// Whether the graph is a syntax tree or a call tree, to which no option adds positions.
    pub(crate) is_tree: bool,
    /// Whether the graph came with the compiler's own blocks.
    pub(crate) has_schedule: bool,
    /// Those of the process's arguments that the dump has.
    pub(crate) arguments: Vec<String>,
}

pub(crate) trait OptionWords {
    /// What is told by a graph, and by its dump and its position there if they are known.
    fn making(&self, graph: Option<&Graph>, place: Option<(&Dump, usize)>) -> Making;

    /// The compiler and the range of its releases, in words.
    fn compiler_name(&self, making: &Making) -> String;

    /// What to add to the command line, in each spelling that could be the right one.
    fn spell(&self, setting: Setting, making: &Making) -> Option<String>;

    /// Ways to get a dump: what of, and the options or the command.
    fn recipes(&self) -> &'static [(&'static str, &'static str)];

    /// How to send dumps to a port, which releases cannot, and what to do with those.
    fn how_to_send(&self, port: u16) -> String;

    /// Whether the setting was on, if the dump tells.
    fn was_on(&self, setting: Setting, making: &Making) -> Option<bool>;
}
