//! Infers Truffle's tier from what the compiler did, for the GraalVMs before 23.1 that do not state it.
//!
//! The first tier runs the economy phases, which have no final escape analysis and no floating reads.

use seaglass_formats::GraphEntry;

pub(super) fn inferred(graphs: &[GraphEntry]) -> Option<u32> {
    let latest_first = |key| graphs.iter().rev().filter_map(move |it| it.properties.get_str(key));
    latest_first("scope")
        .find_map(by_scope)
        .or_else(|| latest_first("StageFlags").find_map(by_flags))
}

/// A scope lists the suites round a phase, as in `FrontEnd.EconomyHighTier.LoweringPhase`.
fn by_scope(scope: &str) -> Option<u32> {
    let is_suite =
        |name: &&str| ["HighTier", "MidTier", "LowTier"].iter().any(|it| name.ends_with(it));
    let suite = scope.split('.').find(is_suite)?;
    Some(if suite.starts_with("Economy") { 1 } else { 2 })
}

/// The flags are the stages passed, as in `[FINAL_PARTIAL_ESCAPE, HIGH_TIER_LOWERING]`.
fn by_flags(flags: &str) -> Option<u32> {
    let has_any =
        |wanted: &[&str]| flags.split(['[', ']', ',', ' ']).any(|it| wanted.contains(&it));
    if has_any(&["FINAL_PARTIAL_ESCAPE", "PARTIAL_ESCAPE", "FLOATING_READS"]) {
        Some(2)
    } else {
        has_any(&["HIGH_TIER_LOWERING", "HIGH_TIER"]).then_some(1)
    }
}
