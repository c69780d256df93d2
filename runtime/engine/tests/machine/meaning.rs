//! What the operations mean, in every mode.

use crate::harness::{COMPILED, INTERPRETED, run};

fn check_in(modes: &[&str], program: &str, expected: &str) {
    for options in [INTERPRETED].iter().chain(modes) {
        assert_eq!(run(program, options), expected, "with {options}");
    }
}

fn check(program: &str, expected: &str) {
    check_in(&COMPILED, program, expected);
}

/// For more calls than the stack holds, which would take long with a collection for each.
fn check_long(program: &str, expected: &str) {
    check_in(&[COMPILED[0], COMPILED[3]], program, expected);
}

#[test]
fn tail_calls_take_no_stack() {
    let program = "(def even (n) (if (< n 1) 1 (tail odd (- n 1) 0)))
        (def odd (n unused) (if (< n 1) 0 (tail even (- n 1))))
        (def main () (call even 210001))";
    check_long(program, "0");
}

#[test]
fn one_tail_call_in_a_cycle_is_enough() {
    let program =
        "(def down (n) (if (< n 1) 7 (if (< (% n 3) 1) (tail down (- n 1)) (last down (- n 1)))))
        (def main () (call down 330000))";
    check_long(program, "7");
}

#[test]
fn a_last_call_stays_in_the_stack_until_a_tail_call_passes() {
    let program = |n: u32| {
        format!(
            "(def down (n) (if (< n 1) (throw n) (tail down (- n 1))))
            (def start (n) (last down n))
            (def warm (n) (if (< n 1) 0 (do (try e (call start (% n 3)) e) (tail warm (- n 1)))))
            (def main () (do (call warm 60) (call start {n})))"
        )
    };
    check(&program(0), "thrown in down start main");
    check(&program(50), "thrown in down main");
}

#[test]
fn a_handler_in_compiled_code_gets_the_payload() {
    let program = "(def risky (n) (if (< n 90) n (throw (pair n 0.5))))
        (def safe (n) (try e (+ 1 (call risky n)) (+ (first e) (rest e))))
        (def sum (n total) (if (< n 92) (tail sum (+ n 1) (+ total (call safe n))) total))
        (def main () (call sum 0 0))";
    check(program, "4277.0");
}

#[test]
fn a_node_with_several_effects_does_each_once() {
    let program = "(def count (n c) (if (< n 1) (get c)
            (do (swap c (if (< n 2) (pair (get c) 1.5) (+ (swap c 9) n))) (tail count (- n 1) c))))
        (def main () (call count 99 (cell 1)))";
    check(program, "(pair 0 1.5)");
}

#[test]
fn removed_records_floats_and_vectors_are_rebuilt() {
    let program = "(def make (n) (let c (cell 0) (let v (vector (+ n 0.5) c)
            (do (swap c (pair v n)) (if (< n 60) (at v 0) (pair (same v (first (get (at v 1)))) (at v 0)))))))
        (def each (n) (let made (call make n) (if (< n 60) (tail each (+ n 1)) made)))
        (def main () (call each 0))";
    check(program, "(pair true 60.5)");
}

#[test]
fn a_removed_record_can_hold_a_float_that_is_unboxed_later() {
    let program =
        "(def pick (n old) (let p (pair (if (< (% n 0) 1) (+ old 0.25) (do (+ old 1.0) old)) n)
            (if (< n 60) (+ (first p) 1.0) p)))
        (def each (n) (let made (call pick n 0.5) (if (< n 60) (tail each (+ n 1)) made)))
        (def main () (call each 0))";
    check(program, "(pair 0.75 60)");
}
