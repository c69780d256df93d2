//! Each phase on a small function: the IR before it, and after.
//! `UPDATE_EXPECT=1 cargo test -p seaglass-sl` rewrites the expectations.

use expect_test::{Expect, expect};

use crate::harness::Program;

/// Calls `f` with `arguments` until it is compiled, and shows what `phase` did to it.
/// The second run of a phase has a `'` after its name.
fn check(phase: &str, functions: &str, arguments: &str, expected: Expect) {
    let text = format!(
        "{functions} function main() {{ o = new(); o.x = 5; i = 0; while (i < 40) {{ f({arguments}); i = i + 1; }} }}"
    );
    let run = Program { keeps_graphs: true, ..Program::new(&text) }
        .run("CompilationThreshold=30 CompileOnly=f");
    assert_eq!((run.behaviour.error, &*run.log), (None, ""));
    let graphs: Vec<_> = run.graphs.iter().filter(|[function, ..]| function == "f").collect();
    let mut runs =
        (0..graphs.len()).filter(|&index| graphs[index][1].ends_with(phase.trim_end_matches('\'')));
    let after = runs.nth(phase.matches('\'').count()).unwrap();
    assert_ne!(graphs[after - 1][2], graphs[after][2], "the phase has nothing to do here");
    expected.assert_eq(&format!("{}-- {phase} --\n{}", graphs[after - 1][2], graphs[after][2]));
}

#[test]
fn inlining_evaluates_the_callee_on_the_callers_nodes() {
    check(
        "Inlining",
        "function twice(n) { return n + n; } function f(n) { return twice(n) < twice(4); }",
        "i",
        expect![[r#"
        b0:
          Safepoint
          v0 = Call[twice](p0)
          v1 = Call[twice]('4')
          Guard(BothSmall(v0, v1))
          Return(Conditional(Less(Untag(v0), Untag(v1)), 'true', 'false'))
        -- Inlining --
        b0:
          Safepoint
          Guard(Is[small](p0))
          Guard(FitsSmall(Add(Untag(p0), Untag(p0))))
          Guard(BothSmall(Tag(Add(Untag(p0), Untag(p0))), '8'))
          Return(Conditional(Less(Untag(Tag(Add(Untag(p0), Untag(p0)))), Untag('8')), 'true', 'false'))
    "#]],
    );
}

#[test]
fn inlining_gives_each_callee_of_a_polymorphic_site_its_own_branch() {
    let functions =
        "function one() { return 1; } function two() { return 2; } function f(g) { return g(); }
        function pick(i) { if (i / 2 * 2 == i) { return one; } return two; }";
    check(
        "Inlining",
        functions,
        "pick(i)",
        expect![[r#"
        b0:
          Safepoint
          If(Identical(p0, 'function 22')) b1 b2
        b1:
          v0 = Call[one]
          Jump b3
        b2:
          Guard(Identical(p0, 'function 23'))
          v1 = Call[two]
          Jump b3
        b3: merge of b1 b2
          v2 = Phi(v0, v1)
          Return(v2)
        -- Inlining --
        b0:
          Safepoint
          If(Identical(p0, 'function 22')) b1 b2
        b1:
          Jump b3
        b2:
          Guard(Identical(p0, 'function 23'))
          Jump b3
        b3: merge of b1 b2
          v0 = Phi('1', '2')
          Return(v0)
    "#]],
    );
}

#[test]
fn canonicalizer_threads_jumps_through_a_merge_of_booleans() {
    check(
        "Canonicalizer",
        "function f(a, b) { if (a && b) { return 1; } return 2; }",
        "i < 20, i < 10",
        expect![[r#"
            b0:
              Safepoint
              Guard(Is[boolean](p0))
              If(Identical(p0, 'true')) b1 b2
            b1:
              Guard(Is[boolean](p1))
              Jump b3
            b2:
              Jump b3
            b3: merge of b1 b2
              v0 = Phi(Conditional(Identical(p1, 'true'), 'true', 'false'), 'false')
              If(Identical(v0, 'true')) b4 b5
            b4:
              Jump b6
            b5:
              Jump b6
            b6: merge of b4 b5
              v1 = Phi('1', '2')
              Return(v1)
            -- Canonicalizer --
            b0:
              Safepoint
              Guard(Is[boolean](p0))
              If(Identical(p0, 'true')) b1 b4
            b1:
              Guard(Is[boolean](p1))
              If(Identical(p1, 'true')) b2 b3
            b2:
              Jump b6
            b3:
              Jump b5
            b4:
              Jump b5
            b5: merge of b3 b4
              Jump b6
            b6: merge of b2 b5
              v0 = Phi('1', '2')
              Return(v0)
        "#]],
    );
}

#[test]
fn dead_code_elimination_drops_an_unused_load() {
    check(
        "TruffleTier",
        "function f(o) { o.x; }",
        "o",
        expect![[r#"
        b0:
          Safepoint
          Guard(Is[object](p0))
          v0 = LoadShape(p0)
          Guard(Equal(v0, {x}))
          v1 = LoadField[x](p0)
          Return('null')
        -- TruffleTier --
        b0:
          Safepoint
          Guard(Is[object](p0))
          v0 = LoadShape(p0)
          Guard(Equal(v0, {x}))
          Return('null')
    "#]],
    );
}

#[test]
fn read_elimination_forwards_a_store_but_not_past_one_that_may_alias() {
    let function = "function f(o, p) { o.x = 1; o.x; p.x = 2; return o.x; }";
    check(
        "ReadElimination",
        function,
        "o, o",
        expect![[r#"
        b0:
          Safepoint
          Guard(Is[object](p0))
          v0 = LoadShape(p0)
          Guard(Equal(v0, {x}))
          StoreField[x](p0, '1')
          Guard(Is[object](p0))
          v1 = LoadShape(p0)
          Guard(Equal(v1, {x}))
          Guard(Is[object](p1))
          v2 = LoadShape(p1)
          Guard(Equal(v2, {x}))
          StoreField[x](p1, '2')
          Guard(Is[object](p0))
          v3 = LoadShape(p0)
          Guard(Equal(v3, {x}))
          v4 = LoadField[x](p0)
          Return(v4)
        -- ReadElimination --
        b0:
          Safepoint
          Guard(Is[object](p0))
          v0 = LoadShape(p0)
          Guard(Equal(v0, {x}))
          StoreField[x](p0, '1')
          Guard(Is[object](p0))
          Guard(Is[object](p1))
          v1 = LoadShape(p1)
          Guard(Equal(v1, {x}))
          StoreField[x](p1, '2')
          Guard(Is[object](p0))
          v2 = LoadField[x](p0)
          Return(v2)
    "#]],
    );
}

#[test]
fn conditional_elimination_drops_guards_that_earlier_ones_imply() {
    check(
        "ConditionalElimination",
        "function f(a, b) { a < b; return b < a; }",
        "i, 3",
        expect![[r#"
        b0:
          Safepoint
          Guard(BothSmall(p0, p1))
          Guard(BothSmall(p1, p0))
          Return(Conditional(Less(Untag(p1), Untag(p0)), 'true', 'false'))
        -- ConditionalElimination --
        b0:
          Safepoint
          Guard(BothSmall(p0, p1))
          Return(Conditional(Less(Untag(p1), Untag(p0)), 'true', 'false'))
    "#]],
    );
}

#[test]
fn peeling_copies_the_first_round() {
    check(
        "LoopPeeling",
        "function f(n, o) { while (n < o.x) { n = n + 1; } return n; }",
        "3, o",
        expect![[r#"
        b0:
          Safepoint
          Jump b1
        b1: loop of b0 b2
          v0 = Phi(p0, Tag(Add(Untag(v0), 1)))
          Safepoint
          Guard(Is[object](p1))
          v1 = LoadShape(p1)
          Guard(Equal(v1, {x}))
          v2 = LoadField[x](p1)
          Guard(BothSmall(v0, v2))
          If(Less(Untag(v0), Untag(v2))) b2 b3
        b2:
          Guard(Less(Add(Untag(v0), 1), 4611686018427387904))
          Jump b1
        b3:
          Return(v0)
        -- LoopPeeling --
        b0:
          Safepoint
          Safepoint
          Guard(Is[object](p1))
          v0 = LoadShape(p1)
          Guard(Equal(v0, {x}))
          v1 = LoadField[x](p1)
          Guard(BothSmall(p0, v1))
          If(Less(Untag(p0), Untag(v1))) b1 b5
        b1:
          Guard(Less(Add(Untag(p0), 1), 4611686018427387904))
          Jump b2
        b2: loop of b1 b3
          v2 = Phi(Tag(Add(Untag(p0), 1)), Tag(Add(Untag(v2), 1)))
          Safepoint
          Guard(Is[object](p1))
          v3 = LoadShape(p1)
          Guard(Equal(v3, {x}))
          v4 = LoadField[x](p1)
          Guard(Is[small](v4))
          If(Less(Untag(v2), Untag(v4))) b3 b4
        b3:
          Guard(Less(Add(Untag(v2), 1), 4611686018427387904))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v5 = Phi(v2, p0)
          Return(v5)
    "#]],
    );
}

#[test]
fn invariant_guards_and_loads_leave_a_peeled_loop() {
    check(
        "ConditionalElimination'",
        "function f(n, o) { while (n < o.x) { n = n + 1; } return n; }",
        "3, o",
        expect![[r#"
        b0:
          Safepoint
          Safepoint
          Guard(Is[object](p1))
          v0 = LoadShape(p1)
          Guard(Equal(v0, {x}))
          v1 = LoadField[x](p1)
          Guard(BothSmall(p0, v1))
          If(Less(Untag(p0), Untag(v1))) b1 b5
        b1:
          Guard(Less(Add(Untag(p0), 1), 4611686018427387904))
          Jump b2
        b2: loop of b1 b3
          v2 = Phi(Tag(Add(Untag(p0), 1)), Tag(Add(Untag(v2), 1)))
          Safepoint
          Guard(Is[object](p1))
          Guard(Is[small](v1))
          If(Less(Untag(v2), Untag(v1))) b3 b4
        b3:
          Guard(Less(Add(Untag(v2), 1), 4611686018427387904))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v3 = Phi(v2, p0)
          Return(v3)
        -- ConditionalElimination' --
        b0:
          Safepoint
          Safepoint
          Guard(Is[object](p1))
          v0 = LoadShape(p1)
          Guard(Equal(v0, {x}))
          v1 = LoadField[x](p1)
          Guard(BothSmall(p0, v1))
          If(Less(Untag(p0), Untag(v1))) b1 b5
        b1:
          Guard(Less(Add(Untag(p0), 1), 4611686018427387904))
          Jump b2
        b2: loop of b1 b3
          v2 = Phi(Tag(Add(Untag(p0), 1)), Tag(Add(Untag(v2), 1)))
          Safepoint
          If(Less(Untag(v2), Untag(v1))) b3 b4
        b3:
          Guard(Less(Add(Untag(v2), 1), 4611686018427387904))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v3 = Phi(v2, p0)
          Return(v3)
    "#]],
    );
}

#[test]
fn escape_analysis_allocates_only_on_the_path_that_needs_it() {
    check(
        "PartialEscape",
        "function f(keep) { p = new(); p.x = 7; if (keep) { return p; } return p.x; }",
        "i < 9",
        expect![[r#"
        b0:
          Safepoint
          v0 = NewInstance{}
          AddField{x}(v0, '7')
          Guard(Is[boolean](p0))
          If(Identical(p0, 'true')) b1 b2
        b1:
          Jump b3
        b2:
          Jump b3
        b3: merge of b1 b2
          v1 = Phi(v0, '7')
          Return(v1)
        -- PartialEscape --
        b0:
          Safepoint
          Guard(Is[boolean](p0))
          If(Identical(p0, 'true')) b1 b2
        b1:
          v0 = NewInstance{x}('7')
          Jump b3
        b2:
          Jump b3
        b3: merge of b1 b2
          v1 = Phi(v0, '7')
          Return(v1)
    "#]],
    );
}

#[test]
fn escape_analysis_carries_an_object_round_a_loop_as_its_fields() {
    let functions = "function box(n) { b = new(); b.n = n; return b; }
        function f(n) { b = box(n); while (b.n < 3) { b = box(b.n + 1); } return b.n; }";
    check(
        "PartialEscape",
        functions,
        "0",
        expect![[r#"
        b0:
          Safepoint
          v0 = NewInstance{}
          AddField{n}(v0, p0)
          Safepoint
          v1 = LoadShape(v0)
          Guard(Equal(v1, {n}))
          v2 = LoadField[n](v0)
          Guard(Is[small](v2))
          If(Less(Untag(v2), 3)) b1 b5
        b1:
          Guard(Less(Add(Untag(v2), 1), 4611686018427387904))
          v3 = NewInstance{}
          AddField{n}(v3, Tag(Add(Untag(v2), 1)))
          Jump b2
        b2: loop of b1 b3
          v4 = Phi(v3, v7)
          Safepoint
          v5 = LoadShape(v4)
          Guard(Equal(v5, {n}))
          v6 = LoadField[n](v4)
          Guard(Is[small](v6))
          If(Less(Untag(v6), 3)) b3 b4
        b3:
          Guard(Less(Add(Untag(v6), 1), 4611686018427387904))
          v7 = NewInstance{}
          AddField{n}(v7, Tag(Add(Untag(v6), 1)))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v8 = Phi(v6, v2)
          Return(v8)
        -- PartialEscape --
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          If(Less(Untag(p0), 3)) b1 b5
        b1:
          Guard(Less(Add(Untag(p0), 1), 4611686018427387904))
          Jump b2
        b2: loop of b1 b3
          v0 = Phi(Tag(Add(Untag(p0), 1)), Tag(Add(Untag(v0), 1)))
          Safepoint
          If(Less(Untag(v0), 3)) b3 b4
        b3:
          Guard(Less(Add(Untag(v0), 1), 4611686018427387904))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v1 = Phi(v0, p0)
          Return(v1)
    "#]],
    );
}

const COUNTING: &str = "function f(n) { i = 0; while (i < n) { i = i + 1; } return i; }";

#[test]
fn unboxing_keeps_a_counter_untagged() {
    check(
        "Unboxing",
        COUNTING,
        "3",
        expect![[r#"
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          If(Less(0, Untag(p0))) b1 b5
        b1:
          Jump b2
        b2: loop of b1 b3
          v0 = Phi('1', Tag(Add(Untag(v0), 1)))
          Safepoint
          If(Less(Untag(v0), Untag(p0))) b3 b4
        b3:
          Guard(Less(Add(Untag(v0), 1), 4611686018427387904))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v1 = Phi(v0, '0')
          Return(v1)
        -- Unboxing --
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          If(Less(0, Untag(p0))) b1 b5
        b1:
          Jump b2
        b2: loop of b1 b3
          v0 = Phi(1, Add(v0, 1))
          Safepoint
          If(Less(v0, Untag(p0))) b3 b4
        b3:
          Guard(Less(Add(v0, 1), 4611686018427387904))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v1 = Phi(v0, 0)
          Return(Tag(v1))
    "#]],
    );
}

#[test]
fn range_analysis_removes_a_counters_overflow_check() {
    check(
        "RangeAnalysis",
        COUNTING,
        "3",
        expect![[r#"
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          If(Less(0, Untag(p0))) b1 b5
        b1:
          Jump b2
        b2: loop of b1 b3
          v0 = Phi(1, Add(v0, 1))
          Safepoint
          If(Less(v0, Untag(p0))) b3 b4
        b3:
          Guard(Less(Add(v0, 1), 4611686018427387904))
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v1 = Phi(v0, 0)
          Return(Tag(v1))
        -- RangeAnalysis --
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          If(Less(0, Untag(p0))) b1 b5
        b1:
          Jump b2
        b2: loop of b1 b3
          v0 = Phi(1, Add(v0, 1))
          Safepoint
          If(Less(v0, Untag(p0))) b3 b4
        b3:
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v1 = Phi(v0, 0)
          Return(Tag(v1))
    "#]],
    );
}

const SUMMING: &str =
    "function f(sum) { i = 0; while (i < 50) { sum = sum + i; i = i + 1; } return sum; }";

#[test]
fn loop_limits_guards_a_sum_before_its_loop() {
    check("LoopLimits", SUMMING, "i", expect![[r#"
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          Jump b1
        b1: loop of b0 b2
          v0 = Phi(Untag(p0), Add(v0, v1))
          v1 = Phi(1, Add(v1, 1))
          Safepoint
          If(Less(v1, 50)) b2 b3
        b2:
          Guard(FitsSmall(Add(v0, v1)))
          Guard(Less(Add(v1, 1), 4611686018427387904))
          Jump b1
        b3:
          Return(Tag(v0))
        -- LoopLimits --
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          Guard(InRange[-2305843009213693952 - 2305843009213693951](Untag(p0)))
          Jump b1
        b1: loop of b0 b2
          v0 = Phi(Untag(p0), Add(v0, v1))
          v1 = Phi(1, Add(v1, 1))
          Safepoint
          If(Less(v1, 50)) b2 b3
        b2:
          Guard(FitsSmall(Add(v0, v1)))
          Guard(Less(Add(v1, 1), 4611686018427387904))
          Jump b1
        b3:
          Return(Tag(v0))
    "#]]);
}

#[test]
fn range_analysis_bounds_a_sum_by_its_rounds() {
    check("RangeAnalysis", SUMMING, "i", expect![[r#"
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          Guard(InRange[-2305843009213693952 - 2305843009213693951](Untag(p0)))
          Jump b1
        b1: loop of b0 b2
          v0 = Phi(Untag(p0), Add(v0, v1))
          v1 = Phi(1, Add(v1, 1))
          Safepoint
          If(Less(v1, 50)) b2 b3
        b2:
          Guard(FitsSmall(Add(v0, v1)))
          Guard(Less(Add(v1, 1), 4611686018427387904))
          Jump b1
        b3:
          Return(Tag(v0))
        -- RangeAnalysis --
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          Guard(InRange[-2305843009213693952 - 2305843009213693951](Untag(p0)))
          Jump b1
        b1: loop of b0 b2
          v0 = Phi(Untag(p0), Add(v0, v1))
          v1 = Phi(1, Add(v1, 1))
          Safepoint
          If(Less(v1, 50)) b2 b3
        b2:
          Jump b1
        b3:
          Return(Tag(v0))
    "#]]);
}

#[test]
fn strength_reduction_multiplies_by_the_reciprocal() {
    check(
        "StrengthReduction",
        "function f(n) { return n / 10; }",
        "i",
        expect![[r#"
        b0:
          Safepoint
          Guard(Is[small](p0))
          Guard(InRange[0 - 2147483647](Untag(p0)))
          v0 = Divide[Narrow](Untag(p0), 10)
          Return(Tag(v0))
        -- StrengthReduction --
        b0:
          Safepoint
          Guard(Is[small](p0))
          Guard(InRange[0 - 2147483647](Untag(p0)))
          Return(Tag(ShiftRightUnsigned(Multiply(Untag(p0), 3435973837), 35)))
    "#]],
    );
}

#[test]
fn if_conversion_chooses_a_value_and_keeps_a_sides_guard() {
    check(
        "IfConversion",
        "function f(n, m) { if (n < 15) { m = m + 1; } return m; }",
        "i, 3",
        expect![[r#"
            b0:
              Safepoint
              Guard(Is[small](p0))
              If(Less(Untag(p0), 15)) b1 b2
            b1:
              Guard(Is[small](p1))
              Guard(Less(Add(Untag(p1), 1), 4611686018427387904))
              Jump b3
            b2:
              Jump b3
            b3: merge of b1 b2
              v0 = Phi(Tag(Add(Untag(p1), 1)), p1)
              Return(v0)
            -- IfConversion --
            b0:
              Safepoint
              Guard(Is[small](p0))
              If(Is[small](p1)) b1 b2
            b1:
              Jump b3
            b2:
              GuardNot(Less(Untag(p0), 15))
              Jump b3
            b3: merge of b1 b2
              If(Less(Add(Untag(p1), 1), 4611686018427387904)) b4 b5
            b4:
              Jump b6
            b5:
              GuardNot(Less(Untag(p0), 15))
              Jump b6
            b6: merge of b4 b5
              Return(Conditional(Less(Untag(p0), 15), Tag(Add(Untag(p1), 1)), p1))
        "#]],
    );
}

#[test]
fn unrolling_repeats_a_tiny_loops_round() {
    check(
        "LoopUnrolling",
        COUNTING,
        "3",
        expect![[r#"
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          If(Less(0, Untag(p0))) b1 b5
        b1:
          Jump b2
        b2: loop of b1 b3
          v0 = Phi(1, Add(v0, 1))
          Safepoint
          If(Less(v0, Untag(p0))) b3 b4
        b3:
          Jump b2
        b4:
          Jump b6
        b5:
          Jump b6
        b6: merge of b4 b5
          v1 = Phi(v0, 0)
          Return(Tag(v1))
        -- LoopUnrolling --
        b0:
          Safepoint
          Safepoint
          Guard(Is[small](p0))
          If(Less(0, Untag(p0))) b1 b14
        b1:
          Jump b2
        b2: loop of b1 b6
          v0 = Phi(1, Add(Add(Add(Add(v0, 1), 1), 1), 1))
          Safepoint
          If(Less(v0, Untag(p0))) b3 b11
        b3:
          Safepoint
          If(Less(Add(v0, 1), Untag(p0))) b4 b9
        b4:
          Safepoint
          If(Less(Add(Add(v0, 1), 1), Untag(p0))) b5 b8
        b5:
          Safepoint
          If(Less(Add(Add(Add(v0, 1), 1), 1), Untag(p0))) b6 b7
        b6:
          Jump b2
        b7:
          Jump b10
        b8:
          Jump b12
        b9:
          Jump b10
        b10: merge of b9 b7
          v1 = Phi(v0, Add(Add(v0, 1), 1))
          Jump b13
        b11:
          Jump b12
        b12: merge of b11 b8
          v2 = Phi(v0, Add(Add(v0, 1), 1))
          Jump b13
        b13: merge of b12 b10
          v3 = Phi(v2, Add(v1, 1))
          Jump b15
        b14:
          Jump b15
        b15: merge of b13 b14
          v4 = Phi(v3, 0)
          Return(Tag(v4))
    "#]],
    );
}

#[test]
fn lowering_spells_out_guards_and_allocation() {
    check(
        "Lowering",
        "function f(o) { p = new(); p.y = o.x; return p; }",
        "o",
        expect![[r#"
        b0:
          Safepoint
          Guard(Is[object](p0))
          v0 = LoadShape(p0)
          Guard(Equal(v0, {x}))
          v1 = LoadField[x](p0)
          v2 = NewInstance{y}(v1)
          Return(v2)
        -- Lowering --
        b0:
          v0 = Read[Thread.stackLimit](&stack limit)
          If(Below(StackPointer, v0)) b1 b2
        b1:
          Deoptimize[Interrupt]
        b2:
          If(Is[object](p0)) b3 b9
        b3:
          v1 = Read[Header.shape](p0)
          If(Equal(v1, {x})) b4 b8
        b4:
          v2 = Read[Object.x](p0)
          v3 = Read[Allocator.top](&allocator)
          v4 = Read[Allocator.end](&allocator)
          If(Equal(v3, v4)) b5 b6
        b5:
          v5 = Call[allocate]
          Jump b7
        b6:
          Write[Allocator.top](&allocator, Add(v3, 64))
          Jump b7
        b7: merge of b5 b6
          v6 = Phi(v5, v3)
          Write[Header.shape](TagObject(v6), {y})
          Write[Header.elements](TagObject(v6), &no elements)
          Write[Object.y](TagObject(v6), v2)
          Return(TagObject(v6))
        b8:
          Deoptimize[InlineCacheMiss]
        b9:
          Deoptimize[GuestError]
    "#]],
    );
}
