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

#[test]
fn a_computed_key_and_a_comparison_of_strings_take_a_shortcut() {
    let text = r#"function f(key, other) { scope = new(); scope[key] = 1; scope[other] = 2; return scope[key] + ":" + (key == other); }
        function main() { keys = new(); keys[0] = "a"; keys[1] = "b"; keys[2] = "a" + "b"; keys[3] = "" + "ab";
          keys[4] = "more than sixteen bytes: 1"; keys[5] = "more than sixteen bytes: " + 1; keys[6] = "more than sixteen bytes: 2";
          i = 0; while (i < 490) { println(f(keys[i - i / 7 * 7], keys[i / 7 - i / 49 * 7])); i = i + 1; } }"#;
    let [before, after] = before_and_after(text, "Shortcuts");
    for callee in ["readProperty", "writeProperty", "equal"] {
        assert!(before.contains(&format!(" Call[{callee}]")), "{before}");
        assert!(after.contains(&format!("ShortcutCall[{callee}]")), "{after}");
    }
    run(text, "CompilationThreshold=100 CollectAlways");
}

#[test]
fn a_row_is_loaded_before_a_loop_that_writes_to_it_until_the_arrays_are_one() {
    let text = "function f(rows, k) { i = 0; while (i < 9) { if (i > 0) { rows[k][i] = rows[k]; } i = i + 1; } }
        function nine() { r = new(); i = 0; while (i < 9) { r[i] = r; i = i + 1; } return r; }
        function main() { i = 0; while (i < LIMIT) {
          rows = nine(); if (i < 250) { rows[1] = nine(); } f(rows, 1); println(rows[2] == rows[1]); i = i + 1; } }";
    let in_loop =
        |graph: String| graph.split_once("loop of").unwrap().1.matches("LoadIndexed").count();
    assert_eq!(
        before_and_after(&text.replace("LIMIT", "200"), "LoopInvariants").map(in_loop),
        [1, 0]
    );
    let run = run(&text.replace("LIMIT", "400"), "CompilationThreshold=100");
    assert_eq!(run.traces(&["opt deopt", "LoopInvariant"]).len(), 1);
    assert_eq!(run.traces(&["opt done"]).len(), 2);
}

#[test]
fn a_small_object_has_a_small_cell_and_can_still_grow() {
    let text = r#"function f(n) { o = new(); o.a = n; o.b = "b" + n; return o; }
        function main() { all = new(); i = 0; while (i < 300) { all[i] = f(i); i = i + 1; }
          while (i > 0) { i = i - 1; o = all[i]; o.c = 3; o.d = "d" + i; o.e = o; o.f = 6; }
          while (i < 300) { o = all[i].e; println(o.a + o.b + o.c + o.d + o.f); i = i + 1; } }"#;
    let [before, after] = before_and_after_at(text, "SmallObjects", "After low tier");
    assert!(before.contains(" 64") && !before.contains(" 48"), "{before}");
    assert!(after.contains(" 48") && !after.contains(" 64"), "{after}");
    run(text, "CompilationThreshold=100 CollectAlways");
}

#[test]
fn calls_and_ways_out_share_the_stores_of_what_has_not_changed() {
    let text = format!(
        "function g(n) {{ if (n == 7000) {{ println(stacktrace()); }} return n + 1; }}
        function f(n) {{ a = n * 3; b = n * 5; c = n * 7; d = n - 9; {} return n + a + b + c + d; }}
        function main() {{ i = 0; while (i < 200) {{ println(f(i)); i = i + 1; }} println(f(6990)); }}",
        "n = g(n);".repeat(20)
    );
    let [before, after] = ["false", "true"].map(|value| {
        let run =
            run(&text, &format!("CompilationThreshold=100 Inlining=false RecordSharing={value}"));
        let done = run.traces(&["opt done"])[0].split("CodeSize").nth(1).unwrap().to_owned();
        done.split('|').next().unwrap().trim().parse::<u32>().unwrap()
    });
    assert!(after * 10 < before * 9, "{after} bytes, and {before} without");
}

#[test]
fn an_indirect_call_in_a_loop_has_the_loop_s_frequency() {
    let callees: String = (0..9).map(|k| format!("function g{k}() {{}}")).collect();
    let table: String = (0..9).map(|k| format!("all[{k}] = g{k};")).collect();
    let text = format!(
        "{callees} function f(all) {{ i = 0; while (i < 90) {{ all[i / 10](); i = i + 1; }} }}
        function main() {{ all = new(); {table} n = 0; while (n < 40) {{ f(all); n = n + 1; }} }}"
    );
    let run = run(&text, "CompilationThreshold=2000 CompileOnly=f TraceInlining");
    let line = run.traces(&["Indirect"])[0].split("Frequency").nth(1).unwrap().to_owned();
    let frequency: f64 = line.split('|').next().unwrap().trim().parse().unwrap();
    assert!(frequency > 40.0, "{line}");
}

#[test]
fn an_integer_that_is_copied_between_arrays_is_not_reported_to_the_collector() {
    let text = r#"function f(from, to, i) { to[i] = from[i]; }
        function main() { from = new(); to = new(); i = 0;
          while (i < 300) { from[i] = i; to[i] = 0; i = i + 1; }
          while (i > 0) { i = i - 1; f(from, to, i); } println(to[7]); }"#;
    let [before, after] = before_and_after_at(text, "BarrierElimination", "After phase Lowering");
    assert!(before.contains("Block.dirty") && !after.contains("Block.dirty"), "{before}\n{after}");

    let strings = text.replace("from[i] = i;", r#"from[i] = "s" + i;"#);
    let [_, after] = before_and_after_at(&strings, "BarrierElimination", "After phase Lowering");
    assert!(after.contains("Block.dirty"), "{after}");
}
