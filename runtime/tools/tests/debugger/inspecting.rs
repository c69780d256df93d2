//! Scopes, variables, expressions and errors, in the interpreter.

use seaglass_engine::Value;
use seaglass_tools::debugger::{Debugger, Resume};

use crate::harness::{SQUARES, break_when, debug, evaluated, go_on};

fn scopes(debugger: &Debugger<'_>, depth: usize) -> Vec<String> {
    let scopes = debugger.scopes(depth).unwrap().into_iter();
    scopes.map(|it| format!("{} {:?}", it.is_block(), debugger.variables(&it).unwrap())).collect()
}

#[test]
fn every_frame_shows_its_written_variables_and_takes_new_values() {
    let run = debug(
        SQUARES,
        |it| break_when(it, 2, "n == 2"),
        |debugger, _| {
            assert_eq!(scopes(debugger, 0), [r#"false [("n", 2)]"#]);
            assert_eq!(
                scopes(debugger, 1),
                [r#"true [("sq", 1)]"#, r#"false [("total", 1), ("i", 2)]"#]
            );
            let locals = debugger.scopes(1).unwrap().pop().unwrap();
            debugger.set_variable(&locals, "total", Value::wrapping_small(1000)).unwrap();
            assert!(debugger.set_variable(&locals, "n", Value::NULL).is_err());
            assert!(debugger.scopes(2).is_err());
            assert_eq!(evaluated(debugger, 0, "n = n + 1"), "3");
            Resume::Continue
        },
    );
    assert_eq!((run.events.len(), &*run.output), (1, "1009\n"));
}

#[test]
fn expressions_may_call_and_fail_and_nothing_halts_in_them() {
    let prepare = |debugger: &Debugger<'_>| {
        break_when(debugger, 2, "n >= 2");
        debugger.set_halting_on_errors(true);
    };
    let run = debug(SQUARES, prepare, |debugger, _| {
        assert_eq!(evaluated(debugger, 1, "square(i + 10) + total"), "145");
        assert!(evaluated(debugger, 0, "square(\"a\")").contains("Type error"));
        assert!(evaluated(debugger, 0, "total = 1").contains("no such local"));
        assert!(evaluated(debugger, 0, "exit(3)").contains("exit code 3"));
        assert_eq!(debugger.evaluate(None, "n").unwrap_err().to_string(), "n is not defined here");
        Resume::Continue
    });
    assert_eq!((run.events.len(), &*run.output), (1, "5\n"));
}

#[test]
fn an_error_halts_once_where_it_arises_even_in_compiled_code() {
    for (failing, rounds) in [("1 / n", 1), ("1 / n", 500), ("getSize(n)", 1), ("none()", 1)] {
        let program = format!(
            "function risky(n) {{\n return {failing};\n}}\n\
             function main() {{ i = {rounds}; while (1 == 1) {{ i = i - 1; risky(i); }} }}"
        );
        let run = debug(
            &program,
            |it| it.set_halting_on_errors(true),
            |debugger, _| {
                assert_eq!(evaluated(debugger, debugger.stack(2)[1].depth, "i"), "0");
                Resume::Continue
            },
        );
        let message = run.outcome.unwrap_err().to_string();
        assert_eq!(run.events, [format!("Error({message:?}) risky:2")]);
        assert_eq!(run.trace.contains("opt done"), rounds > 1);
    }
}

#[test]
fn a_stack_overflow_halts_and_an_exit_does_not() {
    let on_errors = |debugger: &Debugger<'_>| debugger.set_halting_on_errors(true);
    let overflow = debug("function main() { main(); }", on_errors, go_on);
    assert!(matches!(&overflow.events[..], [only] if only.contains("Resource exhausted")));
    assert!(debug("function main() { exit(1); }", on_errors, go_on).events.is_empty());
}
