//! Compilations that GraalVM gave up.

use crate::recording::{Recording, between, js, text};

#[test]
fn a_graph_that_grew_too_big_is_marked_with_the_trace_s_reason() {
    let run = js("js-too-big");
    let failure = &run.trace_lines(&["opt failed", "hotLoop"])[0];
    let reason = between(failure, "BailoutException:", "|");
    let (failed, done): (Vec<_>, Vec<_>) =
        run.compilations().into_iter().partition(|row| row["function"] == "hotLoop");
    assert!(!failed.is_empty() && !done.is_empty());
    assert!(failed.iter().all(|row| text(&row["bailout"]).contains(reason)), "{failed:#?}");
    assert!(done.iter().all(|row| row["bailout"].is_null()), "{done:#?}");
}

#[test]
fn a_deoptimisation_cycle_leads_to_the_test_that_keeps_failing() {
    let run = Recording::new("cycle", "Cycle.java");
    let failure = &run.trace_lines(&["opt failed", "Deopt taken too many times"])[0];
    let found = run.json(&["findings", ".", "--deopt", failure]);
    assert_eq!(found.len(), 1, "{found:#?}");
    assert_eq!(found[0]["id"].to_string(), between(failure, "Deopt Node:", "|"));

    let last = run.hot("cycle", 2);
    assert_eq!(found[0]["file"], last["file"]);
    let table = run.ask(&["findings", ".", "--deopt", failure]).stdout;
    assert!(table.contains(&format!("Cycle.java:{}", run.marked("cycle").0)), "{table}");
}
