//! What the report calls a problem, and what it does not.

use std::ops::ControlFlow;

use seaglass_analysis::report::Report;
use seaglass_analysis::run::Run;
use seaglass_formats::Progress;

use crate::support::{fixture, profile, run_of, trace};

fn examine(run: &Run) -> Report {
    Report::examine(run, &Progress::default(), |_| ControlFlow::Continue(()))
}

/// Each problem as `function kind: text`, in order.
fn problems(run: &Run) -> Vec<String> {
    let rows = examine(run).rows().to_vec();
    let of_row = |row: seaglass_analysis::report::Row| {
        row.problems
            .into_iter()
            .map(move |it| format!("{} {}: {}", row.function.label(), it.kind.name(), it.text))
    };
    rows.into_iter().flat_map(of_row).collect()
}

/// `f` is at `a.js:1`, and if it has samples, a healthy `g` has the rest of a thousand.
#[track_caller]
fn check(lines: &[&str], samples: Option<[u32; 3]>, expected: &[&str]) {
    let lines = [&["done 9 g 2 a.js:20"], lines, &["queued 8 h 1 a.js:30"; 10]].concat();
    let sampled = samples.map(|own| {
        profile(&[("f", "a.js", 1, own), ("g", "a.js", 20, [0, 0, 1000 - own.iter().sum::<u32>()])])
    });
    assert_eq!(problems(&run_of(&[&trace(&lines), &sampled.unwrap_or_default()], &[])), expected);
}

const FIRST: &str = "done 1 f 1 a.js:1";
const LAST: &str = "done 1 f 2 a.js:1";
const DEOPT: &str = "deopt 1 f - a.js:1";

#[test]
fn a_real_run_s_problems_come_worst_first_with_their_evidence() {
    let run = Run::open([fixture("orders")], &Progress::default());
    assert_eq!(
        problems(&run),
        [
            "total_tax indirect-call: makes an indirect call in each round of its loop",
            "total_tax call: calls ReadAttributeFromDynamicObjectNodeGen.read1Boundary in each round of its loop, probably to look up a property",
            "window allocation: allocates IntSequenceStorage, PList and int[] in each round of its loop",
            "checksum recompiled: is compiled 4 times: it deoptimised twice, last if P(1)[10] is not a Long",
            "checksum box: boxes Double and Integer in its loop",
            "scaled recompiled: is compiled 15 times: its code is thrown away each time for \"Config.scale\"",
        ]
    );
    let report = examine(&run);
    let scaled =
        &report.rows().iter().find(|row| row.function.name() == "scaled").unwrap().problems[0];
    let change = "from compilation 7373 to 7394: the same code, with the constant 9000 for 7500";
    assert_eq!(scaled.details.last().unwrap(), change);
    assert!(report.notes()[0].ends_with("not examined, for histogram"));
    assert!(report.is_complete() && !Report::new(&run).is_complete());
}

#[test]
fn warming_up_is_no_problem() {
    check(&[FIRST, LAST], Some([100, 100, 300]), &[]);
    check(&[FIRST, DEOPT, FIRST, DEOPT, FIRST, LAST, DEOPT], None, &[]);
    check(&[FIRST, LAST, DEOPT, FIRST, LAST], None, &[]);
    check(&["failed 1 f 2 a.js:1 a.RetryableBailoutException: stale", FIRST], None, &[]);
    check(&["failed 1 f 2 a.js:1 Odd", LAST], None, &[]);
    check(&[], Some([30, 0, 0]), &[]);
    let exits = [&["done 2 f<OSR@7> 2 n/a"][..], &["deopt 2 f<OSR@7> - n/a"; 500]].concat();
    check(&exits, None, &[]);
    check(&["done 1 f<OSR@2> 2 a.js:2", "done 1 f<OSR@5> 2 a.js:5", LAST, DEOPT, LAST], None, &[]);
}

#[test]
fn losing_code_again_and_again_is_one_whether_or_not_the_trace_says_why() {
    let lost = "inval. 1 f - a.js:1 limit";
    let text = "f recompiled: is compiled 3 times: its code is thrown away each time for \"limit\"";
    check(&[LAST, lost, LAST, lost, LAST], Some([50, 0, 50]), &[text]);
    check(&[LAST, lost, LAST, lost, LAST], Some([1, 0, 1]), &[]);
    check(
        &[LAST; 6],
        Some([1, 0, 1]),
        &["f recompiled: is compiled 6 times: it lost its code 5 times"],
    );
    let kept =
        "f deoptimised: goes back to the interpreter 200 times, from code that stays as it is";
    check(&[&[LAST][..], &[DEOPT; 200]].concat(), None, &[kept]);
}

#[test]
fn hot_code_below_the_last_tier_says_why_it_is_there() {
    let stays = |rest| format!("f interpreted: stays in the {rest}");
    check(
        &[],
        Some([300, 0, 0]),
        &[&stays("interpreter for 30% of the run: it was never compiled")],
    );
    let waiting =
        stays("first tier for 30% of the run: it was still waiting for the compiler at the end");
    check(&[FIRST, "queued 1 f 2 a.js:1"], Some([0, 300, 0]), &[&waiting]);
    let evaluated = profile(&[(":program", "<function>", 1, [500, 0, 0])]);
    assert!(problems(&run_of(&[&evaluated], &[]))[0].ends_with("probably made anew each time"));
    let failed = "failed 1 f 2 a.js:1 a.b.GraphTooBigBailoutException: Graph too big.";
    check(&[FIRST, failed], Some([0, 300, 0]), &["f failed: fails to compile: Graph too big"]);
}

#[test]
fn a_flood_of_splits_or_of_code_is_named() {
    let splits: Vec<String> =
        (10..50).map(|id| format!("done {id} f<split-{id}> 2 a.js:1")).collect();
    let splits: Vec<&str> = splits.iter().map(String::as_str).collect();
    check(&splits, None, &["f splits: has 40 copies, with 40 kB of code"]);
    check(&splits[..5], None, &[]);
    let large = trace(&[LAST]).replace("CodeSize 1000", "CodeSize 700000");
    assert_eq!(
        problems(&run_of(&[&large], &[])),
        ["f code-size: compiles to 700 kB of machine code"]
    );
}

#[test]
fn dumps_alone_give_what_they_can_and_say_what_is_missing() {
    let run = run_of(&[], &[fixture("orders/7011.bgv.gz"), fixture("failed")]);
    let found = problems(&run);
    assert!(
        found[0].starts_with("work failed: fails to compile")
            && found[1].starts_with("window allocation"),
        "{found:?}"
    );
    assert!(examine(&run).notes()[0].starts_with("this run has no profile and no trace"));
}
