//! What partial evaluation decides, with each switch on and off.

use crate::harness::{INTERPRETED, Program, Run};

/// Compiles `f` alone, and checks that the interpreter does the same.
fn run(text: &str, options: &str) -> Run {
    let options = format!("CompileOnly=f OSR=false TraceCompilation TraceInlining {options}");
    let run = Program { keeps_graphs: true, ..Program::new(text) }.run(&options);
    assert_eq!(run.behaviour, Program::new(text).run(INTERPRETED).behaviour);
    assert_eq!(run.behaviour.error, None);
    run
}

/// The last graph of `f`: with the switch off, and with it on.
fn before_and_after(text: &str, switch: &str) -> [String; 2] {
    before_and_after_at(text, switch, "Before lowering")
}

fn before_and_after_at(text: &str, switch: &str, phase: &str) -> [String; 2] {
    ["false", "true"].map(|value| {
        let graphs = run(text, &format!("CompilationThreshold=100 {switch}={value}")).graphs;
        let last = graphs.into_iter().rfind(|it| it[0] == "f" && it[1] == phase);
        let [.., graph] = last.unwrap();
        graph
    })
}

#[test]
fn a_site_with_many_shapes_finds_the_slot_in_a_table() {
    let padding: String = (0..8).map(|k| format!("if (k > {k}) {{ o.p{k} = 1; }}")).collect();
    let text = format!(
        "function make(k) {{ o = new(); {padding} o.x = k; return o; }}
        function f(o) {{ o.x = o.x + 2; return o.x; }}
        function main() {{ i = 0; while (i < 300) {{ println(f(make(i - i / 9 * 9))); i = i + 1; }} }}"
    );
    let [before, after] = before_and_after(&text, "MegamorphicTables");
    assert!(before.contains("LoadField[x]") && !before.contains("CachedCall"), "{before}");
    let words = ["CachedCall", "LoadFieldAt[x]", "StoreFieldAt[x]"];
    assert!(words.iter().all(|word| after.contains(word)), "{after}");
    assert!(!after.contains("LoadField[x]"), "no shape is common enough to test for: {after}");
}

#[test]
fn a_site_with_many_callees_calls_through_the_entry_table_even_after_a_redefinition() {
    let callees = (0..9).map(|k| format!("function g{k}(n, m) {{ return n + {k} + m; }}"));
    let table = (0..9).map(|k| format!("all[{k}] = g{k};"));
    let text = format!(
        r#"{} function f(g, n) {{ return g(n, "!"); }}
        function main() {{ all = new(); {} i = 0;
          while (i < 300) {{
            if (i == 200) {{ defineFunction("function g1(a, b, c, d, e) {{ return e; }} function g2() {{}}"); }}
            println(f(all[i - i / 9 * 9], i)); i = i + 1; }} }}"#,
        callees.collect::<String>(),
        table.collect::<String>()
    );
    let [before, after] = before_and_after(&text, "MegamorphicTables");
    assert!(before.contains("Call[<indirect>]") && !before.contains("IndirectCall"), "{before}");
    assert!(after.contains("IndirectCall") && !after.contains("Call[<indirect>]"), "{after}");
}

#[test]
fn a_large_callee_stays_a_call_where_that_is_a_small_part_of_the_work() {
    let text = format!(
        "function large(n) {{ {} return n; }} function small(n) {{ return n * 3 + n / 2; }}
        function f(n) {{ i = 0; while (i < 400) {{ n = small(i); i = i + 1; }} return large(n); }}
        function main() {{ f(1); f(2); return f(3); }}",
        "n = n + 1;".repeat(40)
    );
    let [before, after] = before_and_after(&text, "InliningByBenefit");
    assert!(!before.contains("Call["), "{before}");
    assert!(after.contains("Call[large]") && !after.contains("Call[small]"), "{after}");
    assert_eq!(run(&text, "CompilationThreshold=100").traces(&["large", "its size"]).len(), 1);
}

#[test]
fn an_element_that_has_always_been_an_integer_is_guessed_to_stay_one() {
    let text = "function f(items) { items[1] = items[0]; }
        function main() { items = new(); items[0] = 1; i = 0;
          while (i < 300) { if (i == 250) { items[0] = new(); } f(items); println(items[1]); i = i + 1; } }";
    let [before, after] = before_and_after(text, "KindProfiles");
    assert!(before.contains("Is[any]") && !before.contains("Is[small]"), "{before}");
    assert!(after.contains("Is[small]") && !after.contains("Is[any]"), "{after}");
    assert_eq!(
        run(text, "CompilationThreshold=100").traces(&["opt deopt", "SpecializationMiss"]).len(),
        1
    );
}

#[test]
fn only_a_rare_call_keeps_the_registers() {
    let text = r#"function f(n) { items = new(); i = 0; sum = 0;
          while (i < n) { items[i] = "" + i; sum = sum + i * n; i = i + 1; } return sum + items[n - 1]; }
        function main() { println(f(2000)); println(f(3000)); }"#;
    let [before, after] = before_and_after_at(text, "RareCalls", "After low tier");
    assert!(before.contains(" Call[writeProperty]") && !before.contains("RareCall"), "{before}");
    assert!(after.contains("RareCall[writeProperty]") && after.contains(" Call[add]"), "{after}");
    run(text, "CompilationThreshold=100 CollectAlways");
}

#[test]
fn a_remainder_of_a_big_number_is_one_call() {
    let text = "function f(a, m) { return a - a / m * m; }
        function main() { big = 123456789012345678901234567890; i = 1;
          while (i < 300) {
            println(f(big * i, 18446744073709551616 + i)); println(f(0 - big * big * big, i)); i = i + 1; } }";
    let [before, after] = before_and_after(text, "Fusion");
    assert!(before.contains("Call[divide]") && !before.contains("Call[remainder]"), "{before}");
    assert!(after.matches("Call[").count() == 1 && after.contains("Call[remainder]"), "{after}");
    for divisor in ["7", "0", "\"m\""] {
        let text = text.replace(
            "i = i + 1;",
            &format!("if (i == 200) {{ println(f(big, {divisor})); }} i = i + 1;"),
        );
        let spelt_out = Program::new(&text).run("Compilation=false Fusion=false").behaviour;
        assert_eq!(Program::new(&text).run("CompilationThreshold=100").behaviour, spelt_out);
    }
}

#[test]
fn few_callees_of_polymorphic_sites_are_inlined() {
    let text = format!(
        "function one(n) {{ return n * 3 + n / 2; }} function two(n) {{ return n * 5 - n / 3; }}
        function f(g, n) {{ {} }}
        function main() {{ all = new(); all[0] = one; all[1] = two; i = 0;
          while (i < 200) {{ f(all[i - i / 2 * 2], i); i = i + 1; }} }}",
        "println(g(n));".repeat(10)
    );
    let calls =
        |graph: String| graph.matches("Call[one]").count() + graph.matches("Call[two]").count();
    assert_eq!(before_and_after(&text, "InliningByBenefit").map(calls), [0, 10]);
}

#[test]
fn a_large_loop_is_not_peeled_if_each_round_runs_little_of_it() {
    let peels = |way: &dyn Fn(u32) -> String| {
        let text = format!(
            "function f(o) {{ i = 0; while (i < 400) {{ k = i - i / 20 * 20; i = i + 1; {} }} return o.x; }}
            function main() {{ o = new(); o.x = 0; o.y = 1; f(o); return f(o); }}",
            (0..20).map(way).collect::<String>()
        );
        let [before, after] = before_and_after(&text, "LoopPeeling");
        after.matches("StoreField").count() > before.matches("StoreField").count()
    };
    let work = |k: u32| format!("o.x = o.x + o.y + {k}; o.y = o.y + 1; o.x = o.x - 1;");
    assert!(peels(&work));
    assert!(!peels(&|k| format!("if (k == {k}) {{ {} continue; }}", work(k))));
}
