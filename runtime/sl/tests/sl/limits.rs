//! Each limit of a running program, just past it.

use crate::harness::{AT_ONCE, EAGER, INTERPRETED, Program};

fn error_of(text: &str) -> String {
    Program::new(text).run(INTERPRETED).behaviour.error.unwrap()
}

/// `main`, `f` and `g` for every two, and a leaf that inlining hides in the last `g`.
#[test]
fn the_stack_overflows_at_the_same_call_in_every_mode() {
    let text = "function leaf() { return 0; }
        function f(n) { return g(n - 2) + 1; }
        function g(n) { if (n < 1) { return leaf(); } return f(n) + 1; }
        function deeper(n) { return f(n); }
        function main() { i = 0; while (i < 9) { f(6); i = i + 1; } println(f(199998)); deeper(199998); }";
    let expected = Program::new(text).run(INTERPRETED).behaviour;
    assert_eq!(expected.output, "199997\n");
    assert_eq!(expected.error.as_deref(), Some("Resource exhausted: Stack overflow"));
    for mode in [AT_ONCE, EAGER, "CompilationThreshold=20 Inlining=false"] {
        assert_eq!(Program::new(text).run(mode).behaviour, expected, "{mode}");
    }
}

#[test]
fn frames_that_are_too_large_overflow_the_stack_sooner() {
    let text =
        format!("function f() {{ return f(){}; }} function main() {{ f(); }}", " + 1".repeat(2000));
    assert_eq!(error_of(&text), "Resource exhausted: Stack overflow");
}

#[test]
fn what_piles_up_outside_the_heap_meets_a_limit() {
    let define = |code: &str| format!("defineFunction(\"{code}\");");
    let cases = [
        define("function g\" + i + \"() {} //\" + long + \""),
        define("function g() { return n\" + i + \"; }"),
        define("function g() { return \" + long + i + \"; }"),
        format!("eval(\"sl\", \"function g\" + i + \"() {{ {} }}\");", "1;".repeat(100)),
        "registerShutdownHook(main);".to_owned(),
    ];
    for (round, mode) in cases.iter().flat_map(|case| [(case, INTERPRETED), (case, EAGER)]) {
        let text = format!(
            "function main() {{ long = \"k\"; i = 0; while (i < 15) {{ long = long + long; i = i + 1; }}
               while (i < 200000) {{ {round} i = i + 1; }} }}"
        );
        let error = Program::new(&text).run(&format!("{mode} HeapLimit=1")).behaviour.error;
        assert!(error.is_some_and(|it| it.contains("outside the heap")), "{round} with {mode}");
    }
}

#[test]
fn code_that_is_replaced_gives_its_memory_back_even_if_it_was_compiled() {
    let text = r#"function main() { long = "k"; i = 0; while (i < 16) { long = long + long; i = i + 1; }
        i = 0; while (i < 60) {
          defineFunction("function g(code) { defineFunction(code); n = 0; while (n < 500) { n = n + 1; } } //" + long);
          g("function g() {}"); i = i + 1; } }"#;
    let run = Program::new(text).run(&format!("{EAGER} HeapLimit=1 TraceCompilation"));
    assert_eq!((&run.behaviour.error, run.traces(&["opt done", "g<OSR"]).len()), (&None, 60));
}

#[test]
fn the_heap_limit_holds_where_there_is_no_safepoint() {
    let grown = "big = 3; long = \"k\"; i = 0; while (i < 17) { big = big * big; long = long + long; i = i + 1; }";
    let numbers: String = (0..400).map(|index| format!("v{index} = big + {index};")).collect();
    let joins = "r = r + s;".repeat(2000);
    let joins = format!(
        "function f(n, s) {{ if (n == 0) {{ return s; }} r = f(n - 1, s); {joins} return r; }}"
    );
    for (functions, rest) in [
        ("", &*numbers),
        (
            "function f(n, s) { if (n == 0) { return stacktrace(); } return f(n - 1, s); }",
            "f(9000, long);",
        ),
        (&joins, "f(300, \"more than a short text\");"),
    ] {
        let text = format!("{functions} function main() {{ {grown} {rest} }}");
        let error = Program::new(&text).run(&format!("{INTERPRETED} HeapLimit=4")).behaviour.error;
        assert!(error.is_some_and(|it| it.contains("heap limit is 4 MB")), "{functions}");
    }
}

#[test]
fn runaway_allocation_meets_a_limit_in_every_mode() {
    let cases = [
        ("x = new(); while (1 == 1) { y = new(); y.next = x; x = y; }", "heap limit is 4 MB"),
        ("x = new(); i = 0; while (1 == 1) { x[i] = i; i = i + 1; }", "heap limit is 4 MB"),
        ("x = new(); i = 0; while (1 == 1) { x[\"k\" + i] = i; i = i + 1; }", "heap limit is 4 MB"),
        ("x = \"ab\"; while (1 == 1) { x = x + x; }", "A string can hold at most"),
    ];
    for ((body, cause), mode) in cases.iter().flat_map(|case| [(case, INTERPRETED), (case, EAGER)])
    {
        let error = Program::new(&format!("function main() {{ {body} }}"))
            .run(&format!("{mode} HeapLimit=4"))
            .behaviour
            .error;
        assert!(
            error.as_ref().is_some_and(|error| error.contains(cause)),
            "{body} with {mode}: {error:?}"
        );
    }
}

#[test]
fn a_literal_with_far_too_many_digits_is_not_parsed() {
    let text = format!("function main() {{ return {}; }}", "9".repeat(12_000_000));
    assert!(error_of(&text).contains("A number can have at most"));
}

#[test]
fn code_that_is_replaced_does_not_count_but_code_that_piles_up_does() {
    let defining = |name: &str| {
        format!(
            r#"function main() {{ gap = " "; i = 0; while (i < 20) {{ gap = gap + gap; i = i + 1; }}
                 i = 0; while (i < 33) {{ defineFunction("function g" + {name} + "() {{/*" + gap + "*/}}"); i = i + 1; }} }}"#
        )
    };
    assert_eq!(Program::new(&defining("0")).run(INTERPRETED).behaviour.error, None);
    assert!(error_of(&defining("i")).contains("at most 32 MB of code"));
}

#[test]
fn fields_past_the_most_that_a_shape_has_are_kept_too() {
    let writes: String = (0..70).map(|index| format!("o.f{index} = {index};")).collect();
    let text = format!("function main() {{ o = new(); {writes} return o.f63 + o.f64 + o.f69; }}");
    for mode in [INTERPRETED, AT_ONCE] {
        assert_eq!(Program::new(&text).run(mode).behaviour.output, "196\n");
    }
}

#[test]
fn a_name_that_is_too_long_for_a_shape_is_kept_too() {
    let name = "n".repeat(300);
    let text =
        format!("function main() {{ o = new(); o.{name} = 1; o.b = 2; return o.{name} + o.b; }}");
    for mode in [INTERPRETED, AT_ONCE] {
        assert_eq!(Program::new(&text).run(mode).behaviour.output, "3\n");
    }
}
