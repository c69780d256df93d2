//! What the compiler makes of the operations.

use crate::harness::graph_of;

/// `work` is called often, and its graph must be a loop with no call and no allocation.
fn check_bare_loop(functions: &str) {
    let program = format!(
        "{functions}
        (def often (n) (if (< n 1) 0 (do (call work 12) (tail often (- n 1)))))
        (def main () (do (call often 420) (call work 30)))"
    );
    let graph = graph_of("work", &program);
    assert!(graph.contains("loop of"), "{graph}");
    assert!(!graph.contains("Call[") && !graph.contains("New["), "{graph}");
}

const FOLD: &str =
    "(def fold (i n total f) (if (< i n) (tail fold (+ i 1) n (call f total i) f) total))";

#[test]
fn a_tail_recursive_sum_is_a_loop() {
    check_bare_loop(
        "(def sum (n total) (if (< n 1) total (tail sum (- n 1) (+ total n))))
        (def work (n) (last sum n 0))",
    );
}

#[test]
fn mutual_tail_calls_are_a_loop() {
    check_bare_loop(
        "(def even (n) (if (< n 1) 1 (tail odd (- n 1) n)))
        (def odd (n other) (if (< n 1) other (last even (- n 1))))
        (def work (n) (call even n))",
    );
}

#[test]
fn a_closure_is_inlined_into_a_fold_that_has_met_many() {
    let others =
        (0..9).map(|k| format!(" (call fold 0 2 0 (fn (a b) (+ a {k})))")).collect::<String>();
    check_bare_loop(&format!(
        "{FOLD} (def work (n) (do{others} (call fold 0 n 0 (fn (total i) (+ total (+ i n))))))"
    ));
}

#[test]
fn floats_and_records_go_round_a_loop_unboxed() {
    check_bare_loop(&format!(
        "{FOLD} (def work (n) (>> (first (call fold 0 n (pair 0.0 (vector 1.0))
            (fn (p i) (pair (+ (first p) (at (rest p) 0)) (vector (^ (at (rest p) 0) 2.0)))))) 0))"
    ));
}

#[test]
fn shapes_that_share_an_entry_take_one_test() {
    let closures = (0..6).map(|k| format!(" (call work (fn () {k}))")).collect::<String>();
    let graph = graph_of(
        "work",
        &format!(
            "(def work (x) (is-closure x))
        (def often (n) (if (< n 1) (call work (cell 0)) (do{closures} (tail often (- n 1)))))
        (def main () (call often 50))"
        ),
    );
    assert_eq!(graph.matches("HasShape").count(), 1, "{graph}");
}
