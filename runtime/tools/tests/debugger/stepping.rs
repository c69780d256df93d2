//! The ways of going on from a halt.

use seaglass_tools::debugger::{Debugger, Resume};

use crate::harness::{SQUARES, break_at, break_when, debug, line};

/// The halts of a program that is told `steps` in turn from its first halt, and then to go on.
fn halts(program: &str, prepare: impl FnOnce(&Debugger<'_>) + Send, steps: &'static str) -> String {
    let on_halt = |_: &Debugger<'_>, count| match steps.split(' ').nth(count) {
        Some("in") => Resume::StepIn,
        Some("over") => Resume::StepOver,
        Some("out") => Resume::StepOut,
        Some(number) => Resume::RunTo(line(number.parse().unwrap())),
        None => Resume::Continue,
    };
    debug(program, prepare, on_halt).events.join(", ")
}

#[test]
fn stepping_in_visits_every_statement_and_the_return_to_the_caller() {
    assert_eq!(
        halts(SQUARES, |it| it.halt_on_entry(), "in in in in in in"),
        "Entry main:6, Step main:7, Step main:8, Step main:10, Step square:2, \
         Returned(0) main:10, Step main:11"
    );
}

#[test]
fn stepping_over_passes_calls_and_stops_at_a_loops_condition() {
    assert_eq!(
        halts(SQUARES, |it| break_when(it, 10, "i == 2"), "over over over over over"),
        "Breakpoint main:10, Step main:11, Step main:12, Step main:8, Step main:14"
    );
}

#[test]
fn steps_tell_the_frames_of_a_recursion_apart() {
    let program = "function count(n) {\n if (n == 0) { return 0; }\n below = count(n - 1);\n\
                   return below + 1;\n}\nfunction main() { count(100); }";
    assert_eq!(
        halts(program, |it| break_when(it, 3, "n == 60"), "over over out"),
        "Breakpoint count:3, Step count:4, Returned(60) count:3, Returned(61) count:3"
    );
}

#[test]
fn a_breakpoint_on_the_way_ends_a_step() {
    let prepare = |debugger: &Debugger<'_>| {
        debugger.halt_on_entry();
        break_when(debugger, 2, "n == 1");
    };
    assert_eq!(halts(SQUARES, prepare, "14"), "Entry main:6, Breakpoint square:2");
}

#[test]
fn running_to_a_line_halts_there_once() {
    assert_eq!(halts(SQUARES, |it| it.halt_on_entry(), "12"), "Entry main:6, Step main:12");
}

#[test]
fn stepping_goes_on_in_a_function_that_has_replaced_itself() {
    let program = "function main() {\n defineFunction(\"function main() {}\");\n println(1);\n}";
    assert_eq!(halts(program, |it| it.halt_on_entry(), "over"), "Entry main:2, Step main:3");
}

#[test]
fn terminating_runs_no_further_statement() {
    let run = debug(SQUARES, |it| break_at(it, 14, |_| {}), |_, _| Resume::Terminate);
    assert_eq!((run.outcome.unwrap_err().exit_status(), &*run.output), (Some(130), ""));
}
