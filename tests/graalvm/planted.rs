//! Seaglass finds what the programs plant, on the line where they plant it.

use serde_json::{Value, json};

use crate::recording::{graph_of, js, python, ruby, shops, text};

#[track_caller]
fn only(found: impl IntoIterator<Item = Value>) -> Value {
    let mut found: Vec<Value> = found.into_iter().collect();
    assert_eq!(found.len(), 1, "{found:#?}");
    found.remove(0)
}

fn explains(finding: &Value, words: &str) -> bool {
    text(&finding["explanation"]).contains(words)
}

#[test]
fn the_first_tier_calls_what_the_second_inlines() {
    for run in shops() {
        let calls = run.findings(&run.hot("inline", 1), "call");
        let call = only(calls.into_iter().filter(|call| text(&call["what"]).contains("tax")));
        assert!(run.is_at(&call, "inlining") && explains(&call, "first tier"), "{call:#}");

        let optimised = run.hot("inline", 2);
        assert_eq!((&optimised["calls"], &optimised["latest"]), (&json!(0), &json!(true)));
        assert!(text(&optimised["inlined"][0]).contains("tax"), "{optimised:#}");
    }
}

#[test]
fn an_inlined_node_has_both_lines_on_its_stack() {
    for run in shops() {
        let graph = graph_of(&run.hot("inline", 2));
        let shift = only(run.json(&["search", "class=RightShiftNode", &graph]));
        let stack = run.json(&["stack", &format!("{graph}:{}", shift["id"])]);
        let position = |mark| {
            let (number, line) = run.marked(mark);
            let frame = stack.iter().position(|it| it["line"] == number && it["text"] == line);
            frame.unwrap_or_else(|| panic!("{}: no {mark} in {stack:#?}", run.name))
        };
        assert!(position("inlined") < position("inlining"));
    }
}

#[test]
fn a_call_with_too_many_callees_is_indirect() {
    for run in shops() {
        let calls = run.findings(&run.hot("indirect", 2), "call");
        let call = only(calls.into_iter().filter(|call| explains(call, "callee is not known")));
        assert!(run.is_at(&call, "indirect"), "{call:#}");
    }
}

#[test]
fn recursion_is_cut_off_at_the_call() {
    for run in shops() {
        let call = only(run.findings(&run.hot("recursive", 2), "call"));
        assert!(run.is_at(&call, "recursive"), "{call:#}");
        assert_eq!(call["decision"]["recursion_depth"], 3);
        assert!(explains(&call, "compiler.InliningRecursionDepth"), "{call:#}");
    }
}

#[test]
fn a_spent_budget_is_named_as_this_graalvm_spells_it() {
    let run = js("js-no-budget");
    let call = only(run.findings(&run.hot("inline", 2), "call"));
    assert_eq!(call["what"], "tax");
    assert!(explains(&call, "compiler.InliningExpansionBudget"), "{call:#}");
}

#[test]
fn the_option_advised_for_frequencies_supplies_them() {
    let advice = "-Djdk.graal.PrintGraphWithSchedule=true";
    assert!(js("js").ask(&["findings", "."]).stderr.contains(advice));

    let run = js("js-no-budget");
    assert_eq!(only(run.findings(&run.hot("inline", 2), "call"))["frequency_estimated"], false);
    assert!(!run.ask(&["findings", "."]).stderr.contains(advice));
}

#[test]
fn formatting_a_number_crosses_a_boundary() {
    for run in shops() {
        let hottest = &run.findings(&run.hot("boundary", 2), "call")[0];
        assert!(hottest["decision"].is_null() && explains(hottest, "Boundary"), "{hottest:#}");
        assert!(run.is_at(hottest, "boundary"), "{hottest:#}");
    }
}

#[test]
fn a_stored_object_escapes_and_a_local_one_is_removed() {
    for run in shops() {
        let allocations = run.findings(&run.hot("escape", 2), "allocation");
        let item = only(allocations.into_iter().filter(|it| run.is_at(it, "escaping")));
        assert!(explains(&item, "escapes into the heap"), "{item:#}");
        assert_eq!(run.findings(&run.hot("removed", 2), "allocation,call"), [] as [Value; 0]);
    }
}

#[test]
fn a_returned_double_is_boxed() {
    for run in shops() {
        let boxed = only(run.findings(&run.hot("box", 2), "box,allocation,call"));
        assert_eq!((text(&boxed["kind"]), text(&boxed["what"])), ("box", "Double"));
        assert!(run.is_at(&boxed, "box") && explains(&boxed, "Return"), "{boxed:#}");
    }
}

#[test]
fn a_boolean_box_allocates_nothing() {
    let run = ruby();
    assert_eq!(run.findings(&run.hot("removed", 2), "box"), [] as [Value; 0]);
}

/// Ruby unrolls its `each` whole, and GraalPy's profile says that the loop does not repeat.
#[test]
fn a_loop_of_eight_rounds_is_counted_or_its_count_is_doubted() {
    for (run, is_counted) in [(js("js"), true), (python(), false)] {
        let guards = run.findings(&run.hot("loop", 2), "guard").into_iter();
        let sum = only(guards.filter(|it| {
            it["what"] == "ArithmeticException" && it["loop_depth"] == 1 && run.is_at(it, "loop")
        }));
        let is_near_eight = (6.0..=10.0).contains(&sum["frequency"].as_f64().unwrap());
        let is_trusted = sum["doubted_rounds"].is_null();
        assert_eq!((is_near_eight, is_trusted), (is_counted, is_counted), "{sum:#}");
    }
}

#[test]
fn a_long_loop_is_compiled_by_itself() {
    for run in [js("js"), python()] {
        let compiled = run.hot("spin", 2);
        assert!(text(&compiled["function"]).contains("<OSR"), "{compiled:#}");
        assert_eq!(compiled["loops"], 1);
        let query = format!("function:\"{}\" phase:optimized is:loop", text(&compiled["function"]));
        assert_eq!(run.json(&["search", &query, "."])[0]["file"], compiled["file"]);
    }
}

#[test]
fn a_generator_allocates_its_result() {
    for run in [js("js"), python()] {
        let rows = run.json(&["compilations", ".", "--filter", "generator"]);
        let compiled = only(rows.into_iter().filter(|row| row["tier"] == 2));
        let allocations = run.findings(&compiled, "allocation");
        assert!(allocations.iter().any(|it| run.is_at(it, "generator")), "{allocations:#?}");
    }
}

#[test]
fn a_tree_interpreter_s_lines_can_be_searched_and_a_bytecode_one_s_cannot() {
    let run = js("js");
    let query = format!("line:shop.js:{} class=RightShiftNode", run.marked("inlined").0);
    only(run.json(&["search", &query, &graph_of(&run.hot("inline", 2))]));

    let run = python();
    let query = format!("line:shop.py:{}", run.marked("inlined").0 + 1);
    run.ask(&["search", &query, &graph_of(&run.hot("inline", 2))]).fails_with("bytecode");
}

/// The program prints its own disassembly. An index may be that of the instruction's operand.
#[test]
fn a_call_s_bytecode_index_is_that_of_the_disassembly() {
    let run = python();
    let instruction = &run.trace_lines(&["CALL_FUNCTION"])[0];
    let columns = instruction.split_whitespace().take_while(|word| *word != "CALL_FUNCTION");
    let offset: u64 = columns.last().unwrap().parse().unwrap();

    let call =
        only(run.json(&["search", "is:call callBoundary", &graph_of(&run.hot("inline", 1))]));
    let index = call["bytecode"]["index"].as_u64().unwrap();
    assert!((offset..=offset + 1).contains(&index), "{instruction}: {call:#}");
    assert_eq!(call["bytecode"]["inferred"], true);
}

#[test]
fn two_runs_differ_only_where_they_were_made_to() {
    let run = js("js");
    run.ask(&["diff", ".", "../js-every-phase"]).exits(0);

    let changes = run.ask(&["diff", "--json", ".", "../js-no-budget"]).exits(1).json_lines();
    let call = only(changes.into_iter().filter(|change| change["kind"] == "call"));
    assert_eq!((&call["what"], &call["growth"]), (&json!("tax"), &json!(1)));
    assert!(run.is_at(&call, "inlining"), "{call:#}");
}
