//! What the value cache reuses, and what it refuses to.

use seaglass_tools::value_cache::{Summary, ValueCache};

use crate::harness::{COMPILED, INTERPRETED, in_engine, load, run_main, setup};

/// What the program printed, and what the cache did.
pub(crate) fn run_cached(
    options: &str,
    program: &str,
    cache: &mut ValueCache,
) -> (String, Summary) {
    let mut summary = None;
    let printed = in_engine(setup(options), |engine, transcript| {
        load(engine, program);
        let run = cache.attach(engine, &engine.definition(engine.function("main")).unwrap());
        run_main(engine, transcript);
        summary = Some(run.finish(engine, cache));
    });
    (printed, summary.unwrap())
}

pub(crate) fn run_fresh(program: &str) -> String {
    in_engine(setup(INTERPRETED), |engine, transcript| {
        load(engine, program);
        run_main(engine, transcript);
    })
}

/// Runs the program, then with `from` replaced by `to`, and compares the second run's report.
#[track_caller]
fn check(program: &str, (from, to): (&str, &str), expected: &[&str]) {
    assert!(program.contains(from));
    let edited = program.replace(from, to);
    for options in [INTERPRETED].into_iter().chain(COMPILED) {
        let mut cache = ValueCache::default();
        run_cached(options, program, &mut cache);
        let (printed, summary) = run_cached(options, &edited, &mut cache);
        assert_eq!(printed, run_fresh(&edited));
        let lines = summary.variables.iter().map(ToString::to_string);
        let report: Vec<String> =
            lines.map(|line| line.replace(" (line 1)", "").replace("   ", " ")).collect();
        assert_eq!(report, expected, "with {options}");
    }
}

#[test]
fn an_edit_evicts_what_depends_on_it() {
    let program = "function main() { p = 2; q = p * 3; r = 7; s = q + r; println(s); }";
    let computed = [
        "computed p: its code changed",
        "computed q: p changed",
        "reused r",
        "computed s: q changed",
    ];
    check(program, ("p = 2", "p = 5"), &computed);
    check(program, ("p = 2", "p = 1 + 1"), &[computed[0], "reused q", "reused r", "reused s"]);
    let inserted = [
        "reused p",
        "reused q",
        "reused r",
        "computed r: its code changed",
        "computed s: r changed",
    ];
    check(program, ("s = q", "r = 8; s = q"), &inserted);
}

#[test]
fn only_what_was_really_read_or_called_counts() {
    let program = "function main() { a = 1; b = 2; c = a > 0 || b > 0; d = f(a); } \
        function f(n) { if (n > 0) { return g(); } return h(); } function g() { return 3; } function h() { return 4; }";
    let reused = ["reused a", "reused b", "reused c", "reused d"];
    check(program, ("return 4", "return 5"), &reused);
    check(program, ("return g();", "/* why */ return  g() ;"), &reused);
    check(
        program,
        ("b = 2", "b = 0"),
        &["reused a", "computed b: its code changed", "reused c", "reused d"],
    );
    check(
        program,
        ("return 3", "return 5"),
        &["reused a", "reused b", "reused c", "computed d: function g changed"],
    );
    check(
        program,
        ("n > 0", "n <= 0"),
        &["reused a", "reused b", "reused c", "computed d: function f changed"],
    );
}

#[test]
fn effects_and_mutation_are_refused_with_the_reason() {
    check(
        "function main() { o = new(); o.n = 0; a = say(); b = bump(o); c = d = o.n; e = 1 / 0; } \
         function say() { return println(1); } function bump(o) { o.n = o.n + 1; return 0; }",
        ("main", "main"),
        &[
            "reused o",
            "computed a: not kept, because it calls println, which has an effect",
            "computed b: not kept, because it mutates o",
            "reused d",
            "computed c: not kept, because it also assigns d",
            "computed e: not kept, because it did not finish",
        ],
    );
}

#[test]
fn objects_come_back_fresh_with_their_sharing_and_cycles() {
    let program = "function main() { a = ring(); b = wrap(a); a.n = 5; c = b.inner.self.n; println(c); println(b.inner == a); } \
        function ring() { o = new(); o.self = o; o.n = 1; o[3] = wrap; return o; } \
        function wrap(o) { w = new(); w.inner = o; return w; }";
    check(program, ("a.n = 5", "a.n = 6"), &["reused a", "reused b", "computed c: b changed"]);
}

#[test]
fn swapping_equal_objects_is_a_mutation() {
    check(
        "function main() { o = new(); o.x = new(); k = o.x; z = renew(o); println(o.x == k); } \
         function renew(o) { o.x = new(); }",
        ("main", "main"),
        &["reused o", "reused k", "computed z: not kept, because it mutates o"],
    );
}

#[test]
fn a_short_loop_is_cached_by_round_and_a_long_one_is_left_alone() {
    let program = "function main() { i = 0; while (i < 3) { i = i + 1; } println(i); }";
    check(
        program,
        ("i < 3", "i < 4"),
        &["reused i", "computed i (line 1, 1 of 4 times): i changed"],
    );
    check(
        program,
        ("i < 3", "i < 400"),
        &["reused i", "computed i: not kept, because it runs too often"],
    );
}

#[test]
fn a_redefinition_between_two_assignments_is_noticed() {
    let program = r#"function main() { a = f(); defineFunction("function f() { return 2; }"); b = f(); println(a + b); } function f() { return 1; }"#;
    check(program, ("return 2", "return 3"), &["reused a", "computed b: function f changed"]);
}

#[test]
fn values_that_a_failed_run_did_not_reach_are_kept() {
    let program = "function main() { 1 / 1; late = 6 * 7; }";
    let mut cache = ValueCache::default();
    for text in [program, &program.replace("/ 1", "/ 0")] {
        run_cached(INTERPRETED, text, &mut cache);
    }
    assert_eq!(run_cached(INTERPRETED, program, &mut cache).1.variables[0].reused, 1);
}
