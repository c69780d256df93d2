//! Random programs must behave the same in the interpreter and in every compiled mode.
//!
//! For a long run, from a seed of your choice:
//!
//!     FUZZ_SECONDS=3600 FUZZ_SEED=1000 cargo test --release -p seaglass-enso -- --ignored --nocapture

use self::common::{faults_in, one_switch_off, seeds_of_long_run};
use crate::generator::program;
use crate::harness::{AT_ONCE, EAGER, INTERPRETED, run};

#[path = "../../../engine/tests/differential/mod.rs"]
mod common;

fn modes(seed: u64) -> [String; 6] {
    [
        format!("{AT_ONCE} VerifyBeliefs"),
        format!("{EAGER} CollectAlways HeldVariables={}", seed % 9),
        "CompilationThreshold=12 ForceGuardFailures=25".to_owned(),
        "CompilationThreshold=15 VerifyBeliefs".to_owned(),
        format!("CompilationThreshold=9 {}", one_switch_off(seed / 6)),
        format!("{EAGER} BackgroundCompilation"),
    ]
}

#[derive(Debug, Default)]
struct Tally {
    results: usize,
    /// Results that were dataflow errors or panics.
    errors: usize,
    compilations: usize,
}

fn check(seed: u64, modes: &[String], tally: &mut Tally) {
    let text = program(seed);
    let expected = run(&text, INTERPRETED).behaviour;
    // A text times a huge number ends the program, and must end it alike in every mode.
    let is_text_limit = |error: &&str| error.starts_with("Resource exhausted: A string");
    let other_error = expected.error.as_deref().filter(|error| !is_text_limit(error));
    assert_eq!(other_error, None, "seed {seed}\n{text}");
    for mode in modes {
        let run = run(&text, &format!("{mode} TraceCompilation"));
        let faults = faults_in(&run.log);
        assert!(faults.is_empty(), "seed {seed} with {mode}: {faults:?}\n{text}");
        assert_eq!(run.behaviour, expected, "seed {seed} with {mode}\n{text}");
        tally.compilations += run.traces("opt done").len();
    }
    tally.results += expected.output.lines().count();
    tally.errors += expected.output.lines().filter(|line| line.starts_with("(Error")).count();
}

/// One mode for each program finds more in the time than all modes for a few.
#[test]
fn random_programs_behave_alike_in_every_mode() {
    let mut tally = Tally::default();
    (0..6).for_each(|seed| check(seed, &modes(seed)[seed as usize..][..1], &mut tally));
    assert!(
        tally.errors * 2 < tally.results && tally.compilations > 60,
        "too little is tried: {tally:?}"
    );
}

#[test]
#[ignore = "runs for as long as FUZZ_SECONDS says"]
fn many_random_programs_behave_alike_in_every_mode() {
    let mut tally = Tally::default();
    for seed in seeds_of_long_run() {
        // A crash in compiled code leaves no other word of which program it was.
        eprint!("\rseed {seed}: {tally:?}");
        check(seed, &modes(seed), &mut tally);
    }
}

#[test]
fn a_choice_between_two_new_atoms_is_still_a_sound_graph_after_lowering() {
    let text = "type Box
    Of content

choose kept is_first =
    first = Box.Of 1
    second = Box.Of 2
    kept.put first
    kept.put second
    if is_first then first else second

main =
    kept = Ref.new 0
    IO.println (0.up_to 60 . fold 0 sum-> i-> sum + (choose kept i%2==0).content)
";
    let run = run(text, "CompilationThreshold=12 CompileOnly=choose TraceCompilation");
    assert_eq!((&*run.behaviour.output, faults_in(&run.log)), ("90\n", vec![]));
    assert_eq!(run.traces("opt done").len(), 1);
}
