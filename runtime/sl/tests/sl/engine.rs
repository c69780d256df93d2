//! What the engine does around compiled code: deoptimising, invalidating, splitting and limits.

use crate::harness::{AT_ONCE, EAGER, INTERPRETED, Program, Run};

/// Runs with traces on, and checks that the interpreter alone does the same.
fn run(text: &str, options: &str) -> Run {
    let run = Program { keeps_graphs: true, ..Program::new(text) }
        .run(&format!("TraceCompilation {options}"));
    assert_eq!(run.behaviour, Program::new(text).run(INTERPRETED).behaviour);
    run
}

fn graph<'run>(run: &'run Run, function: &str, phase: &str) -> &'run str {
    &run.graphs.iter().rfind(|[name, title, _]| name == function && title == phase).unwrap()[2]
}

#[test]
fn a_failed_guard_resumes_inlined_frames_and_repeats_no_effect() {
    let text = "function inner(log, x) { log.n = log.n + 1; return x + 1; }
        function outer(log, x) { log.n = log.n + 10; y = inner(log, x); log.n = log.n + 100; return y; }
        function main() { log = new(); log.n = 0; i = 0;
          while (i < 20) { outer(log, i); i = i + 1; }
          println(outer(log, \"s\")); println(log.n); }";
    let run = run(text, "CompilationThreshold=5 CompileOnly=outer TraceTransferToInterpreter");
    assert_eq!(run.behaviour.output, "s1\n2331\n");
    assert_eq!(run.traces(&["opt deopt", "outer", "Guard", "Src test.sl:1"]).len(), 1);
    assert!(run.log.contains("inner(test.sl:1)\n[engine]   outer(test.sl:2)"), "{}", run.log);
    assert!(run.log.contains("Add::execute(runtime/sl/src/nodes/add.rs:"), "{}", run.log);
}

#[test]
fn removed_objects_are_rebuilt_with_their_identity() {
    let text = "function f(x) { a = new(); b = new(); a.other = b; b.other = a; same = a; a.n = 1;
          sum = x + 1; same.n = sum; return a.other.other.n; }
        function main() { i = 0; while (i < 20) { f(i); i = i + 1; } return f(\"s\"); }";
    let run = run(text, "CompilationThreshold=5");
    assert_eq!(run.behaviour.output, "s1\n");
    assert!(!graph(&run, "f", "Before lowering").contains("NewInstance"));
}

#[test]
fn redefinition_stops_code_that_is_running() {
    let text = "function value() { return 1; }
        function main() { sum = 0; i = 0;
          while (i < 60) { if (i / 20 * 20 == i) { defineFunction(\"function value() { return \" + i + \"; }\"); }
            sum = sum + value(); i = i + 1; } return sum; }";
    let run = run(text, "OSRCompilationThreshold=7 TraceAssumptions");
    assert_eq!(run.behaviour.output, "1200\n");
    assert_eq!(run.traces(&["assumption 'value' invalidated", "main<OSR@3>"]).len(), 2);
}

#[test]
fn recompiling_slows_down_and_old_code_is_freed() {
    let text = "function value() { return 1; } function caller() { return value(); }
        function main() { i = 0; while (i < 3000) { defineFunction(\"function value() { return 2; }\"); caller(); i = i + 1; } }";
    let run = run(text, "CompilationThreshold=1 CompileOnly=caller CompilationStatistics");
    let compilations = run.traces(&["opt done"]).len();
    assert!((10..25).contains(&compilations), "{compilations} compilations");
    assert_eq!(run.traces(&["Freed", &format!(": {}", compilations - 1)]).len(), 1, "{}", run.log);
}

#[test]
fn a_function_that_keeps_getting_new_code_is_compiled_less_readily() {
    let text = "function main() { i = 0; while (i < 50) { defineFunction(\"function f() {}\");
          n = 0; while (n < 20) { f(); n = n + 1; } i = i + 1; } }";
    assert_eq!(run(text, "CompilationThreshold=4 CompileOnly=f").traces(&["opt done"]).len(), 9);
}

#[test]
fn a_function_whose_frames_are_changed_or_looked_into_stops_deoptimising() {
    let programs = [
        "function main() { hello = 0; s = 0; i = 0;
           while (i < 900) { hello = i; if (i / 3 * 3 == i) { helloEqualsWorld(); } s = hello; i = i + 1; }
           println(s); helloEqualsWorld(); println(hello); }",
        "function f(n) { hello = n; helloEqualsWorld(); return hello + n; }
         function main() { i = 0; while (i < 900) { println(f(i)); i = i + 1; } }",
        "function look() { return stacktrace(); }
         function f(n) { o = new(); o.n = n; look(); return o.n; }
         function main() { i = 0; while (i < 900) { println(f(i)); i = i + 1; } }",
    ];
    for text in programs {
        let run =
            run(text, "CompilationThreshold=20 OSRCompilationThreshold=50 CompilationStatistics");
        assert!((8..20).contains(&run.statistic("Deoptimizations")), "{}", run.log);
        assert!(run.statistic("Compilations") < 8, "{}", run.log);
    }
}

#[test]
fn a_short_loop_is_not_handed_to_code_of_its_own() {
    let text = "function f(n) { i = 0; while (i < n) { i = i + 1; } }
        function main() { f(5000); n = 0; while (n < 2000) { f(3); n = n + 1; } f(99); }";
    let run = run(text, "CompilationThreshold=999999 CompilationStatistics");
    assert_eq!((run.statistic("Deoptimizations"), run.statistic("Ends of compiled loops")), (1, 1));
    assert_eq!(run.traces(&["opt done", "f<OSR"]).len(), 2);
}

#[test]
fn the_graph_of_a_function_with_many_variables_grows_only_as_the_function_does() {
    let loops: String = (0..400)
        .map(|k| format!("i{k} = 0; while (i{k} < x) {{ s = s + i{k}; i{k} = i{k} + 1; }}"))
        .collect();
    let text = format!(
        "function f(x) {{ s = 0; {loops} return s + i0; }} function main() {{ f(3); return f(4); }}"
    );
    let run = Program::new(&text)
        .run("CompileOnly=f TraceCompilation VerifyGraphs=false LoopPeeling=false");
    assert_eq!((&*run.behaviour.output, run.traces(&["opt done"]).len()), ("2404\n", 1));
}

#[test]
fn a_sum_that_starts_near_overflow_costs_one_recompilation() {
    let text = "function f(sum) { i = 0; while (i < 9) { sum = sum + i; i = i + 1; } return sum; }
        function main() { n = 0; while (n < 30) { f(4611686018427387000); n = n + 1; } return f(4611686018427387900); }";
    let run = run(text, "CompilationThreshold=20 CompileOnly=f");
    assert_eq!(run.behaviour.output, "4611686018427387936\n");
    assert_eq!(run.traces(&["opt deopt", "LoopLimit"]).len(), 1);
}

#[test]
fn a_converted_branch_never_resumes_on_the_side_that_was_not_meant() {
    let text = "function f(use, x) { n = 0; if (use) { n = x; x < 1; } return n; }
        function main() { i = 0; sum = 0; while (i < 100) { sum = sum + f(1 == 1, i) + f(1 == 0, f); i = i + 1; } return sum; }";
    let run = run(text, "CompilationThreshold=10 CompileOnly=f ForceGuardFailures=4");
    assert!(graph(&run, "f", "After phase IfConversion").contains("Conditional("));
    assert_eq!(run.behaviour.output, "4950\n");
}

#[test]
fn a_range_that_holds_in_one_branch_does_not_spread_to_an_equal_expression() {
    let text = "function f(t, log) { if (t < 20) { log.small = t / 9 + 1; } if (t / 9 + 1 > 3) { return 1; } return 0; }
        function main() { log = new(); log.small = 0; i = 0; sum = 0;
          while (i < 120) { sum = sum + f(i - i / 40 * 40, log); i = i + 1; } return sum; }";
    let run = run(text, "CompilationThreshold=50 CompileOnly=f");
    assert_eq!((&*run.behaviour.output, run.traces(&["opt done"]).len()), ("39\n", 1));
}

#[test]
fn each_caller_of_a_polymorphic_function_gets_a_copy() {
    let text = "function up(n) { return n + 1; } function down(n) { return n - 1; }
        function apply(f, n) { return f(n); }
        function main() { i = 0; while (i < 30) { apply(up, i); apply(down, i); i = i + 1; } }";
    let split = run(text, "CompilationThreshold=10 TraceSplitting");
    assert_eq!(split.traces(&["split  ", "apply <split-"]).len(), 2);
    assert_eq!(split.traces(&["opt done", "apply <split-", "Inlined   1Y"]).len(), 2);
    assert_eq!(
        run(text, "CompilationThreshold=10 Splitting=false")
            .traces(&["opt done", "apply", "Inlined   2Y"])
            .len(),
        1
    );
}

#[test]
fn the_inlining_trace_gives_each_decision_a_reason() {
    let text = "function fib(n) { if (n < 2) { return n; } return fib(n - 1) + fib(n - 2); } function main() { return fib(12); }";
    let run = run(text, "CompilationThreshold=200 TraceInlining InliningRecursionDepth=1");
    assert_eq!(run.traces(&["Inlined ", "fib", "Reason it is hot"]).len(), 2);
    assert_eq!(run.traces(&["Cutoff", "fib", "InliningRecursionDepth"]).len(), 4);
}

#[test]
fn compile_only_picks_and_excludes_by_name() {
    let text = "function alpha() {} function alphabet() {} function beta() {} function main() { alpha(); alphabet(); beta(); }";
    let run = run(text, "CompileImmediately CompileOnly=alpha,~bet");
    assert_eq!(run.traces(&["opt done"]), run.traces(&["opt done", " alpha "]));
    assert_eq!(run.traces(&["opt done"]).len(), 1);
}

#[test]
fn a_bailout_is_reported_and_the_function_goes_on() {
    let text = "function f(n) { return n * n + n * 3 + 1; } function main() { return f(1) + f(2) + f(3); }";
    let run = run(text, "CompileImmediately CompileOnly=f MaximumGraphSize=20");
    assert_eq!(run.traces(&["opt failed", "Graph too big"]).len(), 1);
}

#[test]
fn a_long_chain_of_tests_compiles() {
    let arms = (0..250).map(|arm| format!("if (x == {arm}) {{ s = x + {arm}; }} else {{"));
    let (chain, ends) = (arms.collect::<String>(), "}".repeat(250));
    let text = format!(
        "function f(x) {{ s = 0; {chain} {ends} return s; }}
        function main() {{ x = 260; while (x > 0) {{ x = x - 1; f(x); }} f(1); }}"
    );
    let run = run(&text, "BackgroundCompilation=false CompilationThreshold=261 CompileOnly=f");
    assert_eq!(run.traces(&["opt done"]).len(), 1);
}

#[test]
fn a_function_that_can_only_deoptimise_still_compiles() {
    let run = run(
        "function f(n) { return n - 1; } function main() { f(1); }",
        "CompilationThreshold=1 CompileOnly=f",
    );
    assert_eq!((run.traces(&["opt done"]).len(), run.traces(&["opt failed"]).len()), (1, 0));
}

#[test]
fn an_error_in_compiled_code_has_the_interpreters_stack() {
    let text = "function leaf(o) { return o.x; }\nfunction middle(n, o) { if (n > 0) { return middle(n - 1, o); } return leaf(o); }
        function main() { o = new(); o.x = 1; i = 0; while (i < 20) { middle(5, o); i = i + 1; } middle(5, new()); }";
    let run = run(text, EAGER);
    assert_eq!(run.behaviour.stack.len(), 8);
    assert_eq!(run.behaviour.stack[0], "leaf Some((1, 27))");
}

#[test]
fn the_deepest_expression_runs_and_is_left_to_the_interpreter() {
    let text = format!("function main() {{ x = 1; return x{}; }}", " + x".repeat(4900));
    let run = run(&text, AT_ONCE);
    assert_eq!(run.behaviour.output, "4901\n");
    assert_eq!(run.traces(&["opt failed", "nest too deeply"]).len(), 1);
}
