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
    ["false", "true"].map(|value| {
        let graphs = run(text, &format!("CompilationThreshold=100 {switch}={value}")).graphs;
        let last = graphs.into_iter().rfind(|it| it[0] == "f" && it[1] == "Before lowering");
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
