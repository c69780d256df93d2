//! The order of the phases.

use std::fmt::Display;

use crate::codegen::{self, Code, Records};
use crate::ir::Graph;
use crate::phases::conditions::{self, Tracking};
use crate::phases::schedule::Schedule;
use crate::phases::{
    call_depth, canonicalize, check_beliefs, clean_up, dead_code, division, escape, fold_guards,
    force_failures, if_conversion, jump_tables, loop_invariants, loop_limits, lower, peel,
    rare_calls, read_elimination, rematerialize, safepoints, unbox, unbox_floats, unroll,
};
use crate::verify::verify;
use crate::{Bailout, Linkage, Optimization, Settings};

/// The high tier. Guards go first so that loops are small when they are copied, and again once
/// peeling and escape analysis have shown what the variables hold.
const HIGH_TIER: [Optimization; 14] = [
    Optimization::ReadElimination,
    Optimization::ConditionalElimination,
    Optimization::GuardFolding,
    Optimization::LoopPeeling,
    Optimization::PartialEscape,
    Optimization::ReadElimination,
    Optimization::ConditionalElimination,
    Optimization::LoopInvariants,
    Optimization::Unboxing,
    Optimization::LoopLimits,
    Optimization::RangeAnalysis,
    Optimization::StrengthReduction,
    Optimization::IfConversion,
    Optimization::LoopUnrolling,
];

/// Most functions give these nothing to do, and then they have no graph.
const SELDOM_NEEDED: [Optimization; 2] = [Optimization::GuardFolding, Optimization::LoopInvariants];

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
    /// What its calls and ways out store, once it has a schedule.
    pub records: Option<&'a Records>,
    /// Why the compilation ends here, if it does.
    pub bailout: Option<&'a Bailout>,
}

impl<'a> Snapshot<'a> {
    /// Of a graph that has no schedule.
    pub fn new(title: &'a str, graph: &'a Graph) -> Self {
        Self { title, graph, schedule: None, records: None, bailout: None }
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

    for optimization in HIGH_TIER.into_iter().filter(|each| settings.is_on(*each)) {
        blame(&format_args!("{optimization:?}"), graph);
        let may_have_changed = run_in_high_tier(optimization, graph, settings)?;
        if !may_have_changed && SELDOM_NEEDED.contains(&optimization) {
            continue;
        }
        blame(&format_args!("Canonicalizer after {optimization:?}"), graph);
        if may_have_changed {
            clean_up(graph);
        }
        show(&format!("After phase {optimization:?}"), graph)?;
    }
    check_beliefs::of_stamps(graph);
    safepoints::run(graph, settings.interruptible);
    dead_code::run(graph);
    if settings.force_failures {
        force_failures::run(graph, &linkage.force_failure);
    }
    if settings.is_on(Optimization::JumpTables) && jump_tables::run(graph) {
        show("After phase JumpTables", graph)?;
    }
    show("Before lowering", graph)?;
    if let Some(limit) = settings.call_depth_limit {
        call_depth::run(graph, limit);
    }
    let lowered = lower::run(graph, linkage, settings);
    show("After phase Lowering", graph)?;
    if settings.is_on(Optimization::RareCalls) && rare_calls::run(graph) {
        show("After phase RareCalls", graph)?;
    }
    if settings.is_on(Optimization::Rematerialization) && rematerialize::run(graph) {
        show("After phase Rematerialization", graph)?;
    }

    let schedule = Schedule::new(graph);
    let records = Records::new(graph, &schedule, settings.is_on(Optimization::RecordSharing));
    let last = Snapshot::new("After low tier", graph);
    observe(Snapshot { schedule: Some(&schedule), records: Some(&records), ..last });
    codegen::generate(graph, &schedule, &lowered, records, linkage, settings)
}

/// Says whether it may have changed the graph, and so left something to clean up.
fn run_in_high_tier(
    optimization: Optimization,
    graph: &mut Graph,
    settings: &Settings,
) -> Result<bool, Bailout> {
    let edits_before = graph.edits();
    // For the phases that change nothing unless they make or replace a node.
    let by_edits = |graph: &mut Graph, phase: fn(&mut Graph)| {
        phase(graph);
        graph.edits() > edits_before
    };
    Ok(match optimization {
        Optimization::ReadElimination => {
            read_elimination::run(graph);
            true
        }
        Optimization::ConditionalElimination => {
            conditions::run(graph, Tracking::Kinds);
            true
        }
        Optimization::RangeAnalysis => {
            conditions::run(graph, Tracking::KindsAndRanges);
            true
        }
        Optimization::PartialEscape => {
            escape::run(graph, !settings.allow_escapes)?;
            true
        }
        Optimization::Unboxing => {
            if settings.is_on(Optimization::PartialEscape) && unbox_floats::run(graph) {
                clean_up(graph);
                escape::run(graph, false)?;
            }
            by_edits(graph, unbox::run)
        }
        Optimization::LoopPeeling => by_edits(graph, peel::run),
        Optimization::LoopLimits => by_edits(graph, loop_limits::run),
        Optimization::StrengthReduction => by_edits(graph, division::run),
        Optimization::IfConversion => by_edits(graph, if_conversion::run),
        Optimization::LoopUnrolling => by_edits(graph, unroll::run),
        Optimization::GuardFolding => fold_guards::run(graph),
        Optimization::LoopInvariants => loop_invariants::run(graph),
        Optimization::JumpTables
        | Optimization::RareCalls
        | Optimization::RecordSharing
        | Optimization::BarrierElimination
        | Optimization::Rematerialization
        | Optimization::SmallObjects => unreachable!("{optimization:?} is not in the high tier"),
    })
}
