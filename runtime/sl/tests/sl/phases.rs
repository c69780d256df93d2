//! Each phase on a small function: the IR before it, and after, is in `phases/<test>.ir`.
//! `UPDATE_EXPECT=1 cargo test -p seaglass-sl` rewrites the expectations.

use expect_test::expect_file;

use crate::harness::Program;

/// Calls `f` with `arguments` until it is compiled, and shows what `phase` did to it.
/// The second run of a phase has a `'` after its name.
fn check(phase: &str, functions: &str, arguments: &str) {
    let text = format!(
        "{functions} function main() {{ o = new(); o.x = 5; i = 0; while (i < 40) {{ f({arguments}); i = i + 1; }} }}"
    );
    let run = Program { keeps_graphs: true, ..Program::new(&text) }
        .run("CompilationThreshold=30 CompileOnly=f KindProfiles=false");
    assert_eq!((run.behaviour.error, &*run.log), (None, ""));
    let graphs: Vec<_> = run.graphs.iter().filter(|[function, ..]| function == "f").collect();
    let mut runs =
        (0..graphs.len()).filter(|&index| graphs[index][1].ends_with(phase.trim_end_matches('\'')));
    let after = runs.nth(phase.matches('\'').count()).unwrap();
    assert_ne!(graphs[after - 1][2], graphs[after][2], "the phase has nothing to do here");
    let test = std::thread::current().name().unwrap().replace("::", "/");
    expect_file![format!("{}/tests/sl/{test}.ir", env!("CARGO_MANIFEST_DIR"))].assert_eq(&format!(
        "{}-- {phase} --\n{}",
        graphs[after - 1][2],
        graphs[after][2]
    ));
}

#[test]
fn inlining_evaluates_the_callee_on_the_callers_nodes() {
    check(
        "Inlining",
        "function twice(n) { return n + n; } function f(n) { return twice(n) < twice(4); }",
        "i",
    );
}

#[test]
fn inlining_gives_each_callee_of_a_polymorphic_site_its_own_branch() {
    let functions =
        "function one() { return 1; } function two() { return 2; } function f(g) { return g(); }
        function pick(i) { if (i / 2 * 2 == i) { return one; } return two; }";
    check("Inlining", functions, "pick(i)");
}

#[test]
fn canonicalizer_threads_jumps_through_a_merge_of_booleans() {
    check(
        "Canonicalizer",
        "function f(a, b) { if (a && b) { return 1; } return 2; }",
        "i < 20, i < 10",
    );
}

#[test]
fn dead_code_elimination_drops_an_unused_load() {
    check("TruffleTier", "function f(o) { o.x; }", "o");
}

#[test]
fn read_elimination_forwards_a_store_but_not_past_one_that_may_alias() {
    let function = "function f(o, p) { o.x = 1; o.x; p.x = 2; return o.x; }";
    check("ReadElimination", function, "o, o");
}

#[test]
fn conditional_elimination_drops_guards_that_earlier_ones_imply() {
    check("ConditionalElimination", "function f(a, b) { a < b; return b < a; }", "i, 3");
}

#[test]
fn guard_folding_tests_an_element_once_for_a_hole_and_for_its_kind() {
    let functions =
        "function list() { a = new(); a[0] = 4; return a; } function f(a) { return a[0] < 3; }";
    check("GuardFolding", functions, "list()");
}

#[test]
fn a_long_chain_of_tests_becomes_a_jump_table() {
    let tests = [3, 1, 2, 6, 4, 0].map(|key| format!("if (n == {key}) {{ return {key} + 10; }}"));
    check(
        "JumpTables",
        &format!("function f(n) {{ {} return 9; }}", tests.concat()),
        "i - i / 8 * 8",
    );
}

#[test]
fn peeling_copies_the_first_round() {
    check("LoopPeeling", "function f(n, o) { while (n < o.x) { n = n + 1; } return n; }", "3, o");
}

#[test]
fn invariant_guards_and_loads_leave_a_peeled_loop() {
    check(
        "ConditionalElimination'",
        "function f(n, o) { while (n < o.x) { n = n + 1; } return n; }",
        "3, o",
    );
}

#[test]
fn escape_analysis_allocates_only_on_the_path_that_needs_it() {
    check(
        "PartialEscape",
        "function f(keep) { p = new(); p.x = 7; if (keep) { return p; } return p.x; }",
        "i < 9",
    );
}

#[test]
fn escape_analysis_carries_an_object_round_a_loop_as_its_fields() {
    let functions = "function box(n) { b = new(); b.n = n; return b; }
        function f(n) { b = box(n); while (b.n < 3) { b = box(b.n + 1); } return b.n; }";
    check("PartialEscape", functions, "0");
}

const COUNTING: &str = "function f(n) { i = 0; while (i < n) { i = i + 1; } return i; }";

#[test]
fn unboxing_keeps_a_counter_untagged() {
    check("Unboxing", COUNTING, "3");
}

#[test]
fn range_analysis_removes_a_counters_overflow_check() {
    check("RangeAnalysis", COUNTING, "3");
}

const SUMMING: &str =
    "function f(sum) { i = 0; while (i < 50) { sum = sum + i; i = i + 1; } return sum; }";

#[test]
fn loop_limits_guards_a_sum_before_its_loop() {
    check("LoopLimits", SUMMING, "i");
}

#[test]
fn range_analysis_bounds_a_sum_by_its_rounds() {
    check("RangeAnalysis", SUMMING, "i");
}

#[test]
fn strength_reduction_multiplies_by_the_reciprocal() {
    check("StrengthReduction", "function f(n) { return n / 10; }", "i");
}

#[test]
fn if_conversion_chooses_a_value_and_keeps_a_sides_guard() {
    check("IfConversion", "function f(n, m) { if (n < 15) { m = m + 1; } return m; }", "i, 3");
}

#[test]
fn unrolling_repeats_a_tiny_loops_round() {
    check("LoopUnrolling", COUNTING, "3");
}

#[test]
fn lowering_spells_out_guards_and_allocation() {
    check("Lowering", "function f(o) { p = new(); p.y = o.x; return p; }", "o");
}
