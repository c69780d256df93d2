//! How dumps, traces and profiles are joined into functions.

use seaglass_analysis::run::{EventKind, Function, Run};
use seaglass_analysis::timeline::marks;
use seaglass_formats::Progress;

use crate::support::{fixture, profile, run_of, trace};

fn function<'a>(run: &'a Run, label: &str) -> &'a Function {
    run.functions().iter().find(|it| it.label() == label).unwrap_or_else(|| panic!("no {label}"))
}

/// Each function as `label own-percent compilations`.
fn summary(run: &Run) -> Vec<String> {
    let line = |it: &Function| {
        let share = it.time().map_or(0.0, |time| time.own * 100.0);
        format!("{} {share:.0} {}", it.label(), it.compilation_count())
    };
    let mut lines: Vec<_> = run.functions().iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn lines_without_numbers_are_joined_where_only_one_dump_can_be_meant() {
    let run = Run::open([fixture("orders")], &Progress::default());
    let joined = run
        .compilations()
        .iter()
        .map(|it| (it.id().unwrap(), it.code_size(), it.is_join_inferred()));
    // The trace has six compilations of `scaled` that are alike, and there are dumps of two.
    let expected = [
        (6968, Some(14872), true),
        (7002, Some(2701), true),
        (7011, Some(3379), true),
        (7050, Some(472), true),
        (7073, Some(472), true),
        (7373, None, false),
        (7394, None, false),
    ];
    assert_eq!(joined.collect::<Vec<_>>(), expected);
    assert_eq!(function(&run, "scaled").compilation_count(), 15);
}

#[test]
fn a_trap_leads_to_its_guard_and_gets_the_time_at_which_its_code_went() {
    let run = Run::open([fixture("orders")], &Progress::default());
    let mut traps =
        function(&run, "checksum").events().filter(|it| it.path().ends_with("deopt.log"));
    let trap = traps.find(|it| it.compilation().is_some()).unwrap();
    assert!(trap.is_time_inferred() && !trap.is_join_inferred());
    assert!((11.0..11.3).contains(&trap.seconds().unwrap()), "{:?}", trap.seconds());
    assert_eq!(trap.guard().unwrap().finding.title(), "if P(1)[10] is not a Long");
    assert!(trap.text().unwrap().contains("compile_id=7002"));
}

#[test]
fn namesakes_are_told_apart_by_line_from_any_one_source() {
    let orders = fixture("orders");
    let dumps = ["7050", "7050-ast", "7073", "7073-ast"].map(|it| format!("{it}.bgv.gz"));
    for files in [&dumps[..], &["trace.log.gz".into()], &["cpusampler.json".into()]] {
        let run = Run::open(files.iter().map(|file| orders.join(file)), &Progress::default());
        assert!(function(&run, "tax (line 9)").is_named("tax:9"));
        assert!(!function(&run, "tax (line 11)").is_named("tax:9"));
    }
    let run = Run::open([orders], &Progress::default());
    assert_eq!(run.functions().iter().filter(|it| it.is_named("TAX")).count(), 8);
    assert_eq!(function(&run, "tax (line 11)").compilations()[0].title(), "tax (line 11) (tier 2)");
}

#[test]
fn splits_and_loops_count_with_their_function() {
    let lines = [
        "done 1 f 1 a.sl:1",
        "done 2 f<split-2> 2 a.sl:1",
        "done 3 a.sl:4~<OSR> 2 n/a",
        "done 4 a.sl:40~<OSR> 2 n/a",
    ];
    let run = run_of(&[&trace(&lines), &profile(&[("f", "/x/a.sl", 1, [0, 0, 9])])], &[]);
    assert_eq!(summary(&run), ["f 100 3", "loop 0 1"]);
}

#[test]
fn a_line_that_could_be_of_two_files_gets_the_time_of_neither() {
    let sampled = [
        ("f", "/x/index.js", 1, [0, 0, 30]),
        ("f", "/y/index.js", 1, [0, 0, 10]),
        ("g", "/x/index.js", 9, [60, 0, 0]),
    ];
    let run = run_of(
        &[&trace(&["done 1 f 2 index.js:1", "done 2 Shop.g 1 index.js:9"]), &profile(&sampled)],
        &[],
    );
    assert_eq!(
        summary(&run),
        ["Shop.g 60 1", "f (line 1) (2) 10 0", "f (line 1) (3) 0 1", "f (line 1) 30 0"]
    );
}

#[test]
fn a_log_that_was_kept_twice_counts_once() {
    let (lines, samples) = (
        trace(&["done 1 f 1 a.js:1", "done 1 f 2 a.js:1"]),
        profile(&[("f", "a.js", 1, [1, 1, 1])]),
    );
    let run = run_of(&[&lines, &format!("hello\n{lines}{samples}"), &samples], &[]);
    assert_eq!((summary(&run), run.time().unwrap().samples()), (vec!["f 100 2".to_owned()], 3));
}

#[test]
fn a_recursion_counts_once_and_callees_lie_within_their_caller() {
    let call = |name, own, inner: &str| {
        format!(r#"{{"root_name":"{name}","self_tier_count":[{own}],"children":[{inner}]}}"#)
    };
    let tree = call("main", 2, &[call("g", 1, ""), call("f", 3, &call("f", 4, ""))].join(","));
    let run = run_of(&[&format!(r#"{{"profile":[{{"samples":[{tree}]}}]}}"#)], &[]);
    let time = function(&run, "f").time().unwrap();
    assert_eq!([time.own, time.total].map(|it| (it * 100.0).round()), [70.0, 70.0]);
    let bars = run.time().unwrap().bars().iter();
    let bars = bars.map(|it| (run.functions()[it.function].name(), it.depth, it.start, it.width));
    assert_eq!(
        bars.collect::<Vec<_>>(),
        [("main", 0, 0.0, 1.0), ("f", 1, 0.0, 0.7), ("f", 2, 0.0, 0.4), ("g", 1, 0.7, 0.1)]
    );
}

#[test]
fn one_failure_shows_among_many_deoptimisations() {
    let mut lines = vec!["deopt 1 f - a.js:1"; 1000];
    lines[500] = "failed 1 f 2 a.js:1 Too big";
    let run = run_of(&[&trace(&lines)], &[]);
    let marks = marks(function(&run, "f"), &(0.0..1.0), 10);
    assert!(marks.len() <= 12 && marks.iter().map(|mark| mark.count).sum::<usize>() == 1000);
    assert_eq!(marks.iter().find(|mark| mark.kind == EventKind::Failed).unwrap().event, 500);
}
