//! Random programs must behave the same in the interpreter and in every compiled mode, and must
//! bear out all that the compiler believes about them.
//!
//! For a long run, from a seed of your choice:
//!
//!     FUZZ_SECONDS=3600 FUZZ_SEED=1000 cargo test --workspace --test sl -- --ignored --nocapture many_random
//!
//! `FUZZ_FAMILY=loops`, `arithmetic`, `collections`, `machines`, `calls` or `general` keeps to one
//! maker of programs.

use std::ops::Range;

use self::common::{faults_in, one_switch_off, seeds_of_long_run};
use crate::harness::{AT_ONCE, EAGER, INTERPRETED, Program};
use crate::{arithmetic, calls, collections, generator, loops, machines};

#[path = "../../../engine/tests/differential/mod.rs"]
mod common;

/// A maker of programs, and the modes that suit them.
struct Family {
    name: &'static str,
    program: fn(u64) -> String,
    modes: fn(u64) -> Vec<String>,
    /// How many programs it gets in each turn of a long run.
    share: u64,
}

const GENERAL: Family = Family {
    name: "general",
    program: generator::program,
    modes: |seed| {
        vec![
            AT_ONCE.to_owned(),
            format!("{EAGER} CollectAlways HeldVariables={}", seed % 9),
            "CompilationThreshold=12 OSRCompilationThreshold=9 ForceGuardFailures=25".to_owned(),
            format!("CompilationThreshold=9 OSRCompilationThreshold=3 {}", one_switch_off(seed)),
            format!("{EAGER} BackgroundCompilation HeldVariables=4"),
        ]
    },
    share: 1,
};

/// Compiled once the profiles are full, so that most branches are in the graph, and before any are.
const ARITHMETIC: Family = Family {
    name: "arithmetic",
    program: arithmetic::program,
    modes: |_| {
        let modes = ["CompilationThreshold=45 CompileOnly=f", "CompileImmediately CompileOnly=f"];
        modes.map(String::from).into()
    },
    share: 60,
};

const LOOPS: Family = Family {
    name: "loops",
    program: loops::program,
    modes: |seed| {
        let other = match seed % 5 {
            0 => "CompileImmediately".to_owned(),
            1 => "CompilationThreshold=100000 OSRCompilationThreshold=20".to_owned(),
            2 => "CompilationThreshold=40 ForceGuardFailures=60".to_owned(),
            3 => format!("CompilationThreshold=40 HeldVariables={}", seed % 11),
            _ => format!("CompilationThreshold=40 {}", one_switch_off(seed)),
        };
        vec!["CompilationThreshold=40 CompileOnly=f".to_owned(), format!("{other} CompileOnly=f")]
    },
    share: 40,
};

const COLLECTIONS: Family = Family {
    name: "collections",
    program: collections::program,
    modes: |seed| {
        let other = match seed % 4 {
            0 => "CompileImmediately".to_owned(),
            1 => "CompilationThreshold=300 OSRCompilationThreshold=100 ForceGuardFailures=200"
                .to_owned(),
            2 => "CompilationThreshold=150 CollectAlways".to_owned(),
            _ => format!("CompilationThreshold=150 {}", one_switch_off(seed / 4)),
        };
        vec!["CompilationThreshold=150 CompileOnly=f".to_owned(), other]
    },
    share: 3,
};

const MACHINES: Family =
    Family { name: "machines", program: machines::program, share: 2, ..COLLECTIONS };

const CALLS: Family = Family {
    name: "calls",
    program: calls::program,
    modes: |seed| {
        let other = match seed % 4 {
            0 => "CompileImmediately CompileOnly=f".to_owned(),
            1 => "CompilationThreshold=12 ForceGuardFailures=60".to_owned(),
            2 => format!("CompilationThreshold=12 InliningBudget={}", seed % 400),
            _ => format!("CompilationThreshold=12 {}", one_switch_off(seed / 4)),
        };
        vec!["CompilationThreshold=12 CompileOnly=f".to_owned(), other]
    },
    share: 20,
};

#[derive(Debug, Default)]
struct Tally {
    programs: usize,
    /// Those that did not end in an error.
    finished: usize,
    compilations: usize,
}

impl Family {
    /// Runs a program with its beliefs checked in each mode that is `wanted`. One mode is also run
    /// without, since checks change the code.
    fn check(&self, seed: u64, wanted: impl Fn(usize) -> bool, tally: &mut Tally) {
        let text = (self.program)(seed);
        let expected = Program::new(&text).run(INTERPRETED).behaviour;
        let is_malformed = expected.error.as_ref().is_some_and(|error| error.contains("parsing"));
        assert!(!is_malformed, "{expected:?}\n{text}");
        let modes = (self.modes)(seed);
        let checked = modes.iter().enumerate().filter(|&(index, _)| wanted(index));
        let checked = checked.map(|(_, mode)| format!("{mode} VerifyBeliefs"));
        for mode in checked.chain([modes[(seed / 4) as usize % modes.len()].clone()]) {
            let run = Program::new(&text).run(&format!("{mode} TraceCompilation"));
            let faults = faults_in(&run.log);
            let name = self.name;
            assert!(faults.is_empty(), "{name} seed {seed} with {mode}: {faults:?}\n{text}");
            assert_eq!(run.behaviour, expected, "{name} seed {seed} with {mode}\n{text}");
            tally.compilations += run.traces(&["opt done"]).len();
        }
        tally.programs += 1;
        tally.finished += usize::from(expected.status == 0);
    }

    /// One mode for each program finds more in the time than all modes for a few.
    fn check_briefly(&self, seeds: Range<u64>) -> Tally {
        let (mut tally, modes) = (Tally::default(), (self.modes)(0).len());
        seeds.for_each(|seed| self.check(seed, |mode| mode == seed as usize % modes, &mut tally));
        assert!(tally.compilations >= tally.programs, "too little is compiled: {tally:?}");
        tally
    }
}

#[test]
fn random_arithmetic_comes_out_the_same_when_compiled() {
    assert_eq!(ARITHMETIC.check_briefly(0..30).finished, 30);
}

#[test]
fn random_loops_come_out_the_same_when_compiled() {
    assert_eq!(LOOPS.check_briefly(0..40).finished, 40);
}

#[test]
fn random_work_on_collections_comes_out_the_same_when_compiled() {
    let tally = COLLECTIONS.check_briefly(0..8);
    assert!(tally.finished >= 5, "most programs should not end in an error: {tally:?}");
}

#[test]
fn random_interpreters_come_out_the_same_when_compiled() {
    assert_eq!(MACHINES.check_briefly(0..4).finished, 4);
    let copies_into_cases = |seed| {
        let text = machines::program(seed);
        let run = Program { keeps_graphs: true, ..Program::new(&text) }
            .run("CompilationThreshold=150 CompileOnly=f");
        run.graphs.iter().any(|[_, title, _]| title == "After phase Rematerialization")
    };
    assert!((0..4).any(copies_into_cases));
}

#[test]
fn random_layers_of_calls_come_out_the_same_when_compiled() {
    assert_eq!(CALLS.check_briefly(0..16).finished, 16);
}

#[test]
fn random_programs_behave_alike_in_every_mode() {
    let tally = GENERAL.check_briefly(0..10);
    assert!(tally.finished >= 6, "most programs should not end in an error: {tally:?}");
}

#[test]
#[ignore = "runs for as long as FUZZ_SECONDS says"]
fn many_random_programs_behave_alike_in_every_mode() {
    let mut families = Vec::from(
        [LOOPS, ARITHMETIC, COLLECTIONS, MACHINES, CALLS, GENERAL]
            .map(|family| (family, Tally::default())),
    );
    if let Ok(only) = std::env::var("FUZZ_FAMILY") {
        families.retain(|(family, _)| family.name == only);
        assert!(!families.is_empty(), "there is no family {only}");
    }
    for turn in seeds_of_long_run() {
        for (family, tally) in &mut families {
            for seed in turn * family.share..(turn + 1) * family.share {
                // A crash in compiled code leaves no other word of which program it was.
                eprint!("\r{} seed {seed}      ", family.name);
                family.check(seed, |_| true, tally);
            }
        }
        let totals = families.iter().map(|(family, tally)| format!("{} {tally:?}", family.name));
        println!("\rto FUZZ_SEED={turn}: {}", totals.collect::<Vec<_>>().join(", "));
    }
}
