//! `seaglass report` names what `programs/slow.*` plants, and nothing in `programs/healthy.*`.

use serde_json::Value;

use crate::recording::{Recording, text};

fn slow() -> [Recording; 3] {
    [("slow-js", "slow.js"), ("slow-python", "slow.py"), ("slow-sl", "slow.sl")]
        .map(|(name, program)| Recording::new(name, program))
}

/// The problems of the function with this name, in whichever way its language joins words.
fn problems<'a>(rows: &'a [Value], function: &str) -> &'a [Value] {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let row = rows.iter().find(|row| plain(text(&row["function"])) == plain(function));
    row.unwrap_or_else(|| panic!("no {function} in {rows:#?}"))["problems"].as_array().unwrap()
}

#[test]
fn each_planted_problem_is_named_at_its_line() {
    for run in slow() {
        let rows = run.json(&["report", "."]);
        for (function, kind, mark) in [
            ("manyShapes", "call", "shapes"),
            ("bigNumbers", "call", "big"),
            ("keepsHistory", "allocation", "escapes"),
        ] {
            // GraalPy's dumps have no lines within a function.
            let is_there = |problem: &Value| {
                run.program == "slow.py" || problem["guest_line"] == run.marked(mark).0
            };
            let found = problems(&rows, function);
            let is_named = found.iter().any(|problem| problem["kind"] == kind && is_there(problem));
            assert!(is_named, "{}: {function} has {found:#?}", run.name);
        }
    }
}

#[test]
fn exceptions_and_a_sparse_table_are_called_what_they_are() {
    for (run, words) in slow().iter().zip(["exception", "exception", "growth"]) {
        let report = run.ask(&["report", "."]).exits(0).stdout;
        assert!(report.contains(words), "{}: {report}", run.name);
    }
}

#[test]
fn a_healthy_function_gets_no_advice() {
    for run in [("healthy-js", "healthy.js"), ("healthy-sl", "healthy.sl")] {
        let rows = Recording::new(run.0, run.1).json(&["report", "."]);
        for function in ["square", "sumOfSquares", "walk"] {
            assert_eq!(problems(&rows, function), [] as [Value; 0], "{}: {function}", run.0);
        }
    }
}
