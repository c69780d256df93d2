//! Random programs must behave the same in the interpreter and in every compiled mode.
//!
//! For a long run, from a seed of your choice:
//!
//!     FUZZ_SECONDS=3600 FUZZ_SEED=1000 cargo test --release -p seaglass-sl -- --ignored --nocapture

use std::time::{Duration, Instant};

use crate::harness::{AT_ONCE, EAGER, INTERPRETED, Program};
use crate::{arithmetic, generator};

const SWITCHES: [&str; 12] = [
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
];

/// How many programs of arithmetic take about as long as one of the others.
const ARITHMETIC_SHARE: u64 = 30;

fn modes(seed: u64) -> [String; 5] {
    let switch = SWITCHES[seed as usize % SWITCHES.len()];
    [
        AT_ONCE.to_owned(),
        format!("{EAGER} CollectAlways HeldVariables={}", seed % 9),
        "CompilationThreshold=12 OSRCompilationThreshold=9 ForceGuardFailures=25".to_owned(),
        format!("CompilationThreshold=9 OSRCompilationThreshold=3 {switch}=false"),
        format!("{EAGER} BackgroundCompilation HeldVariables=4"),
    ]
}

/// Says whether the program ran to its end.
fn check(seed: u64, text: &str, modes: &[String]) -> bool {
    let expected = Program::new(text).run(INTERPRETED).behaviour;
    assert!(
        !expected.error.as_ref().is_some_and(|error| error.contains("parsing")),
        "{expected:?}\n{text}"
    );
    for mode in modes {
        let run = Program::new(text).run(mode);
        let mut faults = run.traces(&["opt failed"]);
        faults.retain(|line| !line.contains("Graph too big"));
        assert!(faults.is_empty(), "seed {seed} with {mode}: {faults:?}\n{text}");
        assert_eq!(run.behaviour, expected, "seed {seed} with {mode}\n{text}");
    }
    expected.status == 0
}

/// Compiled once the profiles are full, so that most branches are in the graph, and before any are.
fn check_arithmetic(seed: u64) {
    let modes = ["CompilationThreshold=45 CompileOnly=f", "CompileImmediately CompileOnly=f"];
    assert!(
        check(seed, &arithmetic::program(seed), &modes.map(String::from)),
        "seed {seed} failed"
    );
}

#[test]
fn random_arithmetic_comes_out_the_same_when_compiled() {
    (0..30).for_each(check_arithmetic);
}

#[test]
fn random_programs_behave_alike_in_every_mode() {
    // One mode for each program finds more in the time than all modes for a few.
    let finished = (0..25)
        .filter(|&seed| {
            check(seed, &generator::program(seed), &modes(seed)[seed as usize % 5..][..1])
        })
        .count();
    assert!(
        finished >= 15,
        "most programs should not end in an error, but only {finished} did not"
    );
}

#[test]
#[ignore = "runs for as long as FUZZ_SECONDS says"]
fn many_random_programs_behave_alike_in_every_mode() {
    let setting = |name: &str, default: u64| {
        std::env::var(name).map_or(default, |value| value.parse().unwrap())
    };
    let first = setting("FUZZ_SEED", 0);
    let end = Instant::now() + Duration::from_secs(setting("FUZZ_SECONDS", 60));
    let (mut count, mut finished) = (0, 0);
    for seed in (first..).take_while(|_| Instant::now() < end) {
        // A crash in compiled code leaves no other word of which program it was.
        eprint!("\rseed {seed} ");
        finished += u64::from(check(seed, &generator::program(seed), &modes(seed)));
        (seed * ARITHMETIC_SHARE..(seed + 1) * ARITHMETIC_SHARE).for_each(check_arithmetic);
        count += 1;
    }
    println!("{count} programs from seed {first}, of which {finished} ran to their end");
}
