//! Programs that were written to break one phase each, in `traps/<phase>.sl`.
//!
//! Each function whose name starts with `trap` is compiled on tiny integers, and then called on
//! pairs of ever wider ones, so that its guesses give way one by one.

use std::fs;

use crate::boundaries::literal;
use crate::harness::{INTERPRETED, Program};

const TINY: [i128; 6] = [2, 1, 3, 0, 5, -1];
const WIDE: [i128; 9] = [
    (1 << 31) - 1,
    1 << 31,
    -(1 << 31) - 1,
    1_000_000_000_000,
    (1 << 61) - 1,
    1 << 61,
    (1 << 62) - 1,
    -(1 << 62),
    1 << 62,
];

/// Late enough to have seen every branch, and so early that loops are compiled by themselves.
const MODES: [&str; 4] = [
    "CompilationThreshold=36",
    "CompilationThreshold=36 VerifyBeliefs",
    "CompilationThreshold=36 HeldVariables=2",
    "CompilationThreshold=9 OSRCompilationThreshold=9 ForceGuardFailures=30 VerifyBeliefs",
];

fn with_main(functions: &str, traps: &[&str]) -> String {
    let values = TINY.iter().chain(&WIDE).enumerate();
    let table: String =
        values.map(|(i, &value)| format!("v[{i}] = {}; ", literal(value))).collect();
    let [tiny, all] = [TINY.len(), TINY.len() + WIDE.len()];
    let calls: String = traps
        .iter()
        .map(|f| format!("mainOnPairs({f}, v, {tiny}); mainOnPairs({f}, v, {all});\n"))
        .collect();
    format!(
        "{functions}
function mainOnPairs(f, v, count) {{ i = 0; while (i < count) {{ j = 0;
  while (j <= i) {{ println(f(v[i], v[j]) + \" \" + f(v[j], v[i])); j = j + 1; }} i = i + 1; }} }}
function main() {{ v = new(); {table}\n{calls}}}"
    )
}

fn check(phase: &str) {
    let path = format!("{}/tests/sl/traps/{phase}.sl", env!("CARGO_MANIFEST_DIR"));
    let functions = fs::read_to_string(path).unwrap();
    let names = functions.split("function ").filter_map(|rest| Some(rest.split_once('(')?.0));
    let traps: Vec<&str> = names.filter(|name| name.starts_with("trap")).collect();
    let text = with_main(&functions, &traps);
    let expected = Program::new(&text).run(INTERPRETED).behaviour;
    assert_eq!((&expected.error, traps.is_empty()), (&None, false));
    for mode in MODES {
        let run = Program::new(&text).run(&format!("{mode} CompileOnly=~main TraceCompilation"));
        assert_eq!(
            [run.traces(&["opt wrong"]), run.traces(&["opt failed"])],
            [[""; 0]; 2],
            "{mode}"
        );
        let lines = run.behaviour.output.lines().zip(expected.output.lines());
        assert_eq!(lines.enumerate().find(|(_, (found, right))| found != right), None, "{mode}");
        assert_eq!(run.behaviour, expected, "{mode}");
        for trap in &traps {
            assert!(!run.traces(&["opt done", trap]).is_empty(), "{trap} with {mode}");
        }
    }
}

macro_rules! traps {
    ($($phase:ident),+ $(,)?) => {$(
        #[test]
        fn $phase() {
            check(stringify!($phase));
        }
    )+};
}

traps!(
    partial_evaluation,
    canonicalizer,
    read_elimination,
    conditional_elimination,
    loop_copying,
    partial_escape,
    loop_limits,
    range_analysis,
    if_conversion,
    machine_code,
);

#[test]
fn a_sum_that_comes_out_of_an_inner_loop_is_not_bounded_by_how_that_loop_ends() {
    let text = "function f(big) {
          s = 0; i = 0;
          while (i < 10) {
            j = 1; p = 0;
            while (j != 0) { p = s + j; if (j == 1) { j = big; } else { j = 0; } }
            s = p; i = i + 1;
          }
          return s / 7;
        }
        function main() { r = 0; n = 0; while (n < 100) { r = f(1000000000000); n = n + 1; } println(r); }";
    let run = Program::new(text).run("TraceCompilation");
    assert_eq!((&*run.behaviour.output, run.traces(&["opt done"]).len()), ("1428571428571\n", 1));
}
