//! Each limit of a running program, just past it.

use crate::harness::{AT_ONCE, EAGER, INTERPRETED, Program};

fn error_of(text: &str) -> String {
    Program::new(text).run(INTERPRETED).behaviour.error.unwrap()
}

#[test]
fn runaway_recursion_overflows_in_every_mode() {
    let text = "function f(n) { return g(n + 1) + 1; } function g(n) { return f(n) + 1; } function main() { f(0); }";
    for mode in [INTERPRETED, AT_ONCE, EAGER] {
        let error = Program::new(text).run(mode).behaviour.error;
        assert_eq!(error.as_deref(), Some("Resource exhausted: Stack overflow"), "{mode}");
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
