//! The order of the phases.

use std::fmt::Display;

use crate::codegen::{self, Code, Linkage};
use crate::ir::{Graph, NodeId};
use crate::phases::conditions::{self, Tracking};
use crate::phases::schedule::Schedule;
use crate::phases::{
    call_depth, canonicalize, check_beliefs, clean_up, dead_code, division, escape, force_failures,
    if_conversion, loop_limits, lower, peel, read_elimination, safepoints, unbox, unbox_floats,
    unroll,
};
use crate::verify::verify;

/// A phase that can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimization {
    /// Removes loads of what is already known.
    ReadElimination,
    /// Removes tests whose outcome is already known.
    ConditionalElimination,
    /// Copies a loop's first round, so that invariant guards and loads leave the loop.
    LoopPeeling,
    /// Removes allocations.
    PartialEscape,
    /// Keeps integer variables untagged, and float variables unboxed.
    Unboxing,
    /// Guesses that the sums of a counted loop start far from overflowing.
    LoopLimits,
    /// Removes overflow checks.
    RangeAnalysis,
    /// Replaces division by a constant.
    StrengthReduction,
    /// Replaces unpredictable branches by conditional moves.
    IfConversion,
    /// Runs several rounds of a tiny loop for each jump back.
    LoopUnrolling,
}

/// The high tier. Guards go first so that loops are small when they are copied, and again once
/// peeling and escape analysis have shown what the variables hold.
const HIGH_TIER: [Optimization; 12] = [
    Optimization::ReadElimination,
    Optimization::ConditionalElimination,
    Optimization::LoopPeeling,
    Optimization::PartialEscape,
    Optimization::ReadElimination,
    Optimization::ConditionalElimination,
    Optimization::Unboxing,
    Optimization::LoopLimits,
    Optimization::RangeAnalysis,
    Optimization::StrengthReduction,
    Optimization::IfConversion,
    Optimization::LoopUnrolling,
];

/// How to compile. The default has every optimisation on and everything else off.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The optimisations to skip.
    pub disabled: Vec<Optimization>,
    /// Whether to check the graph after each phase.
    pub verify: bool,
    /// Whether every guard asks [`Linkage::force_failure`] if it should fail.
    pub force_failures: bool,
    /// Whether every loop has a safepoint, so that another thread can always interrupt.
    pub interruptible: bool,
    /// Whether to ignore `EnsureVirtualized`, because a tool may be what makes the object escape.
    pub allow_escapes: bool,
    /// Whether the code checks, as it runs, what the phases took to be true.
    pub verify_beliefs: bool,
    /// If set, the first reserved word of each record counts the guest calls that are active, and
    /// code that makes calls deoptimises on entry if its caller's counts this many.
    pub call_depth_limit: Option<u32>,
    /// If set, the address of a word in which the code leaves its record before each call that is
    /// not to a guest function. A sampler finds the code's frames from there.
    pub exit_word: Option<usize>,
}

/// The graph at one point of a compilation.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Snapshot<'a> {
    /// Such as "Before lowering".
    pub title: &'a str,
    /// The graph.
    pub graph: &'a Graph,
    /// Its schedule, once it has one.
    pub schedule: Option<&'a Schedule>,
    /// Why the compilation ends here, if it does.
    pub bailout: Option<&'a Bailout>,
}

impl<'a> Snapshot<'a> {
    /// Of a graph that has no schedule.
    pub fn new(title: &'a str, graph: &'a Graph) -> Self {
        Self { title, graph, schedule: None, bailout: None }
    }
}

/// Why a compilation gave up. The function goes on in the interpreter.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
#[non_exhaustive]
pub struct Bailout {
    /// In words.
    pub reason: String,
    /// The node that is to blame, if one is.
    pub node: Option<NodeId>,
}

impl Bailout {
    /// With no node to blame.
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), node: None }
    }

    pub(crate) fn at(node: NodeId, reason: String) -> Self {
        Self { reason, node: Some(node) }
    }
}

/// Optimises a graph and makes machine code of it. `observe` sees the graph after each phase.
pub fn compile(
    graph: &mut Graph,
    settings: &Settings,
    linkage: &Linkage,
    observe: &mut dyn FnMut(Snapshot<'_>),
) -> Result<Code, Bailout> {
    let outcome = run_phases(graph, settings, linkage, observe);
    if let Err(bailout) = &outcome {
        observe(Snapshot { bailout: Some(bailout), ..Snapshot::new("After bailout", graph) });
    }
    outcome
}

fn run_phases(
    graph: &mut Graph,
    settings: &Settings,
    linkage: &Linkage,
    observe: &mut dyn FnMut(Snapshot<'_>),
) -> Result<Code, Bailout> {
    let mut show = |title: &str, graph: &Graph| {
        observe(Snapshot::new(title, graph));
        let verdict = if settings.verify { verify(graph) } else { Ok(()) };
        verdict.map_err(|fault| Bailout::new(format!("Compiler fault, {title}: {fault}")))
    };
    // What a phase has concluded is checked before the next can build on it.
    let blame = |phase: &dyn Display, graph: &mut Graph| {
        if settings.verify_beliefs {
            check_beliefs::of_stamps(graph);
            graph.check_beliefs_of(&phase.to_string());
        }
    };
    if settings.verify_beliefs {
        graph.check_beliefs_of("PartialEvaluation");
    }
    blame(&"Canonicalizer", graph);
    canonicalize::run(graph);
    show("After phase Canonicalizer", graph)?;
    dead_code::run(graph);
    show("After TruffleTier", graph)?;

    for optimization in HIGH_TIER.into_iter().filter(|each| !settings.disabled.contains(each)) {
        blame(&format_args!("{optimization:?}"), graph);
        match optimization {
            Optimization::ReadElimination => read_elimination::run(graph),
            Optimization::ConditionalElimination => conditions::run(graph, Tracking::Kinds),
            Optimization::LoopPeeling => peel::run(graph),
            Optimization::PartialEscape => escape::run(graph, !settings.allow_escapes)?,
            Optimization::Unboxing => {
                if !settings.disabled.contains(&Optimization::PartialEscape)
                    && unbox_floats::run(graph)
                {
                    clean_up(graph);
                    escape::run(graph, false)?;
                }
                unbox::run(graph);
            }
            Optimization::LoopLimits => loop_limits::run(graph),
            Optimization::RangeAnalysis => conditions::run(graph, Tracking::KindsAndRanges),
            Optimization::StrengthReduction => division::run(graph),
            Optimization::IfConversion => if_conversion::run(graph),
            Optimization::LoopUnrolling => unroll::run(graph),
        }
        blame(&format_args!("Canonicalizer after {optimization:?}"), graph);
        clean_up(graph);
        show(&format!("After phase {optimization:?}"), graph)?;
    }
    check_beliefs::of_stamps(graph);
    safepoints::run(graph, settings.interruptible);
    dead_code::run(graph);
    if settings.force_failures {
        force_failures::run(graph, &linkage.force_failure);
    }
    show("Before lowering", graph)?;
    if let Some(limit) = settings.call_depth_limit {
        call_depth::run(graph, limit);
    }
    let lowered = lower::run(graph, linkage);
    show("After phase Lowering", graph)?;

    let schedule = Schedule::new(graph);
    observe(Snapshot { schedule: Some(&schedule), ..Snapshot::new("After low tier", graph) });
    codegen::generate(graph, &schedule, &lowered, linkage, settings)
}
