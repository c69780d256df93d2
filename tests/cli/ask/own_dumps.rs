//! The investigations again, on what Seaglass's own runtime dumps.

use tempfile::{TempDir, tempdir};

use super::{ask, columns, rows};
use crate::common::{Outcome, address, command, sample, seaglass};

/// Runs a program of `samples/investigations`, and gives its dumps and its trace.
fn run(program: &str) -> (TempDir, String) {
    let folder = tempdir().unwrap();
    let outcome = seaglass(&[
        &"run",
        &"--dump-graphs",
        &"--dump-path",
        &folder.path(),
        &"--engine.BackgroundCompilation=false",
        &"--engine.TraceCompilation",
        &sample(&format!("investigations/{program}.sl")),
    ]);
    (folder, outcome.exits(0).stderr)
}

#[test]
fn two_runs_of_one_program_do_not_differ() {
    let [(first, _), (second, _)] = ["good", "good"].map(run);
    assert_eq!(ask(&[&"diff", &first.path(), &second.path()]).succeeds().stdout, "");
}

#[test]
fn the_line_of_an_object_that_escapes_heads_the_diff_and_fails_the_loop_check() {
    let [(good, _), (bad, _)] = ["good", "bad"].map(run);
    let changes = ask(&[&"diff", &good.path(), &bad.path()]).exits(1).json_lines();
    assert_eq!(columns(&changes[..1], &["kind", "guest_line"]), ["allocation 9"]);

    let query =
        "function:distance compilation:latest phase:optimized in:loop (is:allocation or is:call)";
    ask(&[&"search", &query, &good.path()]).exits(1);
    ask(&[&"search", &query, &bad.path()]).exits(0);
}

#[test]
fn a_recursive_call_leads_to_the_inliner_s_own_decision() {
    let (dumps, _) = run("recursion");
    let calls = rows(&[&"findings", &dumps.path(), &"--kind", &"call"]);
    assert_eq!(columns(&calls[..1], &["what", "guest_line"]), ["fib 7"]);
    let decision = &calls[0]["decision"];
    assert!(decision["state"] == "Cutoff" || decision["state"] == "Expanded", "{decision}");
    assert!(decision["recursion_depth"].as_i64().unwrap() > 0);
    assert!(!calls[0]["explanation"].as_str().unwrap().contains("guess"));
}

#[test]
fn a_line_of_the_trace_lands_on_its_guard() {
    let (dumps, trace) = run("deopt");
    let line =
        trace.lines().find(|line| line.contains("opt deopt") && line.contains("getX")).unwrap();
    let found = rows(&[&"findings", &dumps.path(), &"--deopt", &line]);
    assert_eq!(columns(&found, &["kind", "guest_line"]), ["guard 4"]);
    assert!(line.contains(&format!("|Guard {}|", found[0]["id"])), "{line}");
}

#[test]
fn a_compilation_that_was_cut_short_does_not_pass_for_an_optimised_one() {
    let (whole, _) = run("recursion");
    let dump = whole.path().join("TruffleHotSpotCompilation-1[fib].bgv");
    let cut = tempdir().unwrap();
    let keep = |phases: &[&str], name: &str| {
        let (out, graphs) = (cut.path().join(name), phases.iter().map(|it| address(&dump, it)));
        Outcome::of(command().arg("export").args(graphs).arg("--out").arg(&out)).exits(0);
        out
    };
    let early = keep(&["After Inline", "After PartialEvaluation"], "early.bgv");
    for answer in [
        seaglass(&[&"findings", &early]),
        seaglass(&[&"compilations", &early]),
        seaglass(&[&"diff", &dump, &early]),
        seaglass(&[&"search", &"phase:optimized is:allocation", &early]),
    ] {
        assert!(answer.stderr.contains("ends at \"After PartialEvaluation\""), "{answer:?}");
    }
    let row = &rows(&[&"compilations", &keep(&["After Inline"], "no-ir.bgv")])[0];
    assert!(row["calls"].is_null() && row["guards"].is_null(), "{row}");
}
