//! After any edits, a cached run prints what a fresh run prints.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use seaglass_tools::value_cache::ValueCache;

use crate::harness::INTERPRETED;
use crate::value_cache::{run_cached, run_fresh};

/// `N` and `M` stand for variables that hold numbers, `O` and `P` for ones that hold objects, and
/// `K` for a digit.
const STATEMENTS: &[&str] = &[
    "N = K;",
    "N = M + K;",
    "N = f(M);",
    "N = O.n;",
    "N = O.next.n * K;",
    "N = M = N + 1;",
    "N = println(M);",
    "N = bump(O);",
    "N = O.n = M;",
    "N = same(O, P);",
    "N = same(O.next, P);",
    "N = 6 / M;",
    "N = O.call(M);",
    "N = relink(O);",
    "O = make(N);",
    "O = P;",
    "O = P.next;",
    "O = before(P);",
    "O.n = N;",
    "O.next = P;",
    "O.call = g;",
    "if (N < M) { N = f(K); } else { O = make(K); }",
    "i = 0; while (i < K) { N = f(N); O = before(O); i = i + 1; }",
    "defineFunction(\"function g(x) { return x - K; }\");",
    "function f(x) { return g(x) + K; }",
    "function f(x) { if (x < K) { return x; } return println(g(x)); }",
    "function g(x) { return x * K; }",
    "function bump(o) { if (o.n < K) { o.n = o.n + 1; } return K; }",
];

const LIBRARY: &str = "
function f(x) { return g(x); }
function g(x) { return x + 1; }
function bump(o) { o.n = o.n + 1; return o.n; }
function make(n) { o = new(); o.n = n; o.next = o; o.call = f; return o; }
function before(next) { o = make(0); o.next = next; return o; }
function relink(o) { o.next = make(o.next.n); return 0; }
function same(x, y) { if (x == y) { return 1; } return 0; }
";

fn statement() -> impl Strategy<Value = String> {
    let number = || select(&["a", "b", "c"][..]);
    let object = || select(&["o", "p"][..]);
    (select(STATEMENTS), number(), number(), object(), object(), select(&["0", "1", "2"][..]))
        .prop_map(|(template, first, second, this, other, digit)| {
            let holes = [("N", first), ("M", second), ("O", this), ("P", other), ("K", digit)];
            holes
                .iter()
                .fold(template.to_owned(), |text, (hole, filler)| text.replace(hole, filler))
        })
}

/// Of two functions with one name the later counts, so a `function` among the lines is an edit.
fn program(lines: &[String]) -> String {
    let (functions, statements): (Vec<&str>, Vec<&str>) =
        lines.iter().map(String::as_str).partition(|line| line.starts_with("function"));
    format!(
        "{LIBRARY}{}\nfunction main() {{\na = 1; b = 2; c = 3; o = make(1); p = make(1);\n{}\n\
         println(a + \" \" + b + \" \" + c + \" \" + o.n + \" \" + p.n + \" \" + o.next.n);\n\
         println(same(o, p) + \" \" + same(o.next, p) + \" \" + same(o.next, p.next));\n}}",
        functions.join("\n"),
        statements.join("\n"),
    )
}

#[test]
fn a_cached_run_prints_what_a_fresh_run_prints() {
    let config = Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let edit = (any::<Index>(), 0..=1_usize, prop::option::weighted(0.8, statement()));
    let sessions = (prop::collection::vec(statement(), 4..14), prop::collection::vec(edit, 6));
    let (reused, refused) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(config).run(&sessions, |(mut lines, edits)| {
        let mut cache = ValueCache::default();
        for (place, removed, inserted) in edits {
            let start = place.index(lines.len() + 1);
            lines.splice(start..(start + removed).min(lines.len()), inserted);
            let text = program(&lines);
            let (printed, summary) = run_cached(INTERPRETED, &text, &mut cache);
            prop_assert_eq!(printed, run_fresh(&text), "{}", text);
            for variable in summary.variables {
                reused.update(|count| count + variable.reused);
                refused.update(|count| count + usize::from(variable.refusal.is_some()));
            }
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(reused.get() > 1000 && refused.get() > 100, "{reused:?} {refused:?}");
}
