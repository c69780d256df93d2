//! Where breakpoints settle, and when they act.

use seaglass_engine::Tags;
use seaglass_tools::debugger::{
    Breakpoint, Debugger, HitCondition, Location, LogMessage, Position, Resume,
};

use crate::harness::{SQUARES, break_at, break_when, debug, evaluated, go_on, line};

/// The values of `i` at which a breakpoint in a loop of six rounds halts.
fn rounds_with(adjust: impl FnOnce(&mut Breakpoint) + Send) -> String {
    let program = "function main() { i = 0; while (i < 6) {\n i = i + 1; } }";
    let print_round = |debugger: &Debugger<'_>, _| {
        evaluated(debugger, 0, "println(i)");
        Resume::Continue
    };
    debug(program, |it| break_at(it, 2, adjust), print_round).output.replace('\n', "")
}

#[test]
fn a_line_without_a_statement_means_the_nearest_in_its_block() {
    let settle = |debugger: &Debugger<'_>| {
        let place_of = |asked| {
            let id = debugger.add_breakpoint(Breakpoint::at(line(asked)));
            let place = debugger.places(id).pop();
            assert_eq!(debugger.is_resolved(id), place.is_some());
            debugger.remove_breakpoint(id);
            place.map_or(0, |place| place.line())
        };
        assert_eq!([1, 3, 4, 8, 9, 13, 15, 99].map(place_of), [2, 2, 0, 8, 10, 12, 14, 0]);
    };
    assert!(debug(SQUARES, settle, go_on).events.is_empty());
}

#[test]
fn a_column_picks_among_the_statements_of_a_line_in_utf16_units() {
    let program = "function f() { return 1; } function main() { a = \"😀\"; b = f(); }";
    let prepare = |debugger: &Debugger<'_>| {
        let positions = debugger.statement_positions(&debugger.sources()[0]);
        assert_eq!(positions.iter().map(|each| each.column).collect::<Vec<_>>(), [16, 46, 56]);
        let id = debugger.add_breakpoint(Breakpoint::at(Location::line(|_| true, positions[2])));
        assert_eq!(debugger.places(id)[0].text(), "b = f()");
    };
    assert_eq!(debug(program, prepare, go_on).events, ["Breakpoint main:1"]);
}

#[test]
fn breakpoints_resolve_each_time_their_code_loads() {
    let program = r#"function main() {
        defineFunction("function late() { return 1; }"); late();
        defineFunction("function late() { return 2; }"); late(); }"#;
    let start = Position { line: 1, column: 1 };
    let by_line = move || Location::line(|source| source.name() == "[defineFunction]", start);
    let prepare = |debugger: &Debugger<'_>| {
        assert!(!debugger.is_resolved(debugger.add_breakpoint(Breakpoint::at(by_line()))));
    };
    let expected = ["Resolved [defineFunction]:1", "Breakpoint late:1"].repeat(2);
    assert_eq!(debug(program, prepare, go_on).events, expected);
    let by_name =
        |it: &Debugger<'_>| _ = it.add_breakpoint(Breakpoint::at(Location::function("late")));
    assert_eq!(debug(program, by_name, go_on).events, expected);
}

#[test]
fn tags_and_builtins_take_breakpoints() {
    let on_calls =
        |it: &Debugger<'_>| _ = it.add_breakpoint(Breakpoint::at(Location::tagged(Tags::CALL)));
    let calls = [10, 10, 10, 14].map(|line| format!("Breakpoint main:{line}"));
    assert_eq!(debug(SQUARES, on_calls, go_on).events, calls);

    let on_builtin = |debugger: &Debugger<'_>| {
        let mut breakpoint = Breakpoint::at(Location::function("println"));
        breakpoint.condition = Some("value == 5".to_owned());
        debugger.add_breakpoint(breakpoint);
    };
    assert_eq!(debug(SQUARES, on_builtin, go_on).events, ["Breakpoint main:14"]);
}

#[test]
fn conditions_and_hit_counts_pick_the_rounds() {
    assert_eq!(rounds_with(|_| {}), "012345");
    assert_eq!(rounds_with(|it| it.condition = Some("i / 2 * 2 == i".to_owned())), "024");
    assert_eq!(rounds_with(|it| it.is_enabled = false), "");
    for (text, rounds) in
        [("2", "1"), ("== 2", "1"), (">4", "45"), (">=4", "345"), ("<3", "01"), ("%3", "25")]
    {
        assert_eq!(rounds_with(|it| it.hit_condition = text.parse().unwrap()), rounds, "{text}");
    }
    let one_shot_after_ignoring = |it: &mut Breakpoint| {
        it.condition = Some("i > 0".to_owned());
        it.is_one_shot = true;
        it.hit_condition = HitCondition::After(2);
    };
    assert_eq!(rounds_with(one_shot_after_ignoring), "3");
    for nonsense in ["", "x", "%0", "-1", "2 3", "=>2", "99999999999999999999"] {
        assert!(nonsense.parse::<HitCondition>().is_err(), "{nonsense}");
    }
}

#[test]
fn a_broken_condition_warns_and_halts_and_the_program_is_unharmed() {
    for (condition, problem) in [("1 +", "failed"), ("1 / 0 == 1", "failed"), ("7", "no boolean")] {
        let run = debug(SQUARES, |it| break_when(it, 14, condition), go_on);
        assert!(run.events[0].starts_with("Warning") && run.events[0].contains(problem), "{run:?}");
        assert_eq!((&run.events[1..], &*run.output), (&["Breakpoint main:14".into()][..], "5\n"));
    }
}

#[test]
fn a_condition_may_call_the_function_that_it_is_in() {
    let run = debug(SQUARES, |it| break_when(it, 2, "square(n) == 4"), go_on);
    assert_eq!((run.events, &*run.output), (vec!["Breakpoint square:2".to_owned()], "5\n"));
}

#[test]
fn log_points_fill_in_expressions_and_do_not_halt() {
    let prepare = |debugger: &Debugger<'_>| {
        let template = LogMessage::from_template(r#"{i + 1}: {"}" + sq} {"#);
        break_at(debugger, 11, |it| it.log_message = Some(template));
        let list = LogMessage::from_arguments(r#""a, b", isInstance(typeOf(1), total)"#);
        break_at(debugger, 14, |it| it.log_message = Some(list));
    };
    let logged =
        ["1: }0 {", "2: }1 {", "3: }4 {", "a, b true"].map(|text| format!("Logged {text}"));
    assert_eq!(debug(SQUARES, prepare, go_on).events, logged);
}

#[test]
fn several_reasons_at_one_statement_make_one_halt() {
    let prepare = |debugger: &Debugger<'_>| {
        ["1 == 1", "1 == 2", "2 == 2"].iter().for_each(|each| break_when(debugger, 1, each));
        debugger.halt_on_entry();
    };
    assert_eq!(
        debug("function main() { debugger; }", prepare, go_on).events,
        ["2 breakpoints main:1"]
    );
}

#[test]
fn muting_and_disabling_keep_breakpoints_and_their_counts() {
    let program = "function main() {\n debugger;\n debugger;\n}";
    assert_eq!(debug(program, |_| {}, go_on).events, ["Requested main:2", "Requested main:3"]);
    assert!(debug(program, |it| it.set_muted(true), go_on).events.is_empty());

    let prepare = |debugger: &Debugger<'_>| {
        let id = debugger.add_breakpoint(Breakpoint::at(line(10)));
        debugger.set_enabled(id, false);
        debugger.set_muted(true);
        let main = debugger.engine().function("main");
        for (is_enabled, is_muted, hits) in [(false, false, 0), (true, true, 0), (true, false, 3)] {
            debugger.set_enabled(id, is_enabled);
            debugger.set_muted(is_muted);
            debugger.engine().call(main, &[]).unwrap();
            assert_eq!(debugger.hit_count(id), Some(hits));
        }
        debugger.stand_down();
        assert_eq!(debugger.hit_count(id), None);
    };
    assert_eq!(debug(SQUARES, prepare, go_on).events.len(), 3);
}
