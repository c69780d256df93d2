//! What the languages' comparisons of the interpreter with compiled code share.

use std::time::{Duration, Instant};

const SWITCHES: [&str; 29] = [
    "BarrierElimination",
    "Rematerialization",
    "DirectRuntimeCalls",
    "WideIntegers",
    "TextPieces",
    "AdaptiveNursery",
    "SmallObjects",
    "RecordSharing",
    "LoopInvariants",
    "Shortcuts",
    "RareCalls",
    "KindProfiles",
    "Fusion",
    "LoopLimits",
    "IfConversion",
    "LoopUnrolling",
    "Inlining",
    "Splitting",
    "ReadElimination",
    "ConditionalElimination",
    "LoopPeeling",
    "PartialEscape",
    "Unboxing",
    "RangeAnalysis",
    "StrengthReduction",
    "InliningByBenefit",
    "MegamorphicTables",
    "GuardFolding",
    "JumpTables",
];

/// An option that switches one optimisation off.
pub(crate) fn one_switch_off(choice: u64) -> String {
    format!("{}=false", SWITCHES[choice as usize % SWITCHES.len()])
}

/// Counts up from `FUZZ_SEED` until `FUZZ_SECONDS` have passed.
pub(crate) fn seeds_of_long_run() -> impl Iterator<Item = u64> {
    let setting = |name: &str, default: u64| {
        std::env::var(name).map_or(default, |value| value.parse().unwrap())
    };
    let end = Instant::now() + Duration::from_secs(setting("FUZZ_SECONDS", 60));
    (setting("FUZZ_SEED", 0)..).take_while(move |_| Instant::now() < end)
}

/// The lines of a `TraceCompilation` log that show a fault of the compiler's.
pub(crate) fn faults_in(log: &str) -> Vec<&str> {
    let is_fault = |line: &&str| {
        line.contains("opt wrong") || line.contains("opt failed") && !line.contains("Graph too big")
    };
    log.lines().filter(is_fault).collect()
}
