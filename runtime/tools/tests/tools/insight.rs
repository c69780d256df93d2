//! Insight scripts.

use seaglass_engine::{Setup, Source};
use seaglass_tools::insight::Insight;

use crate::harness::{
    COMPILED, EAGER, INTERPRETED, Transcript, assert_same, in_engine, load, run_main, setup,
};

const PROGRAM: &str = "function add(a, b) {
  s = a + b;
  return s;
}

function main() {
  x = add(1, 2);
  if (x > 0) {
    y = (x + 1) * 2;
    println(y);
  }
  o = new();
  o.p = x;
  println(add(x, o.p));
}
";

fn run(options: &str, program: &str, script: &str) -> String {
    run_in(setup(options), program, script)
}

fn run_in(setup: Setup, program: &str, script: &str) -> String {
    in_engine(setup, |engine, transcript| {
        let outcome =
            Insight::start(engine, &Source::new("hooks.js", None, script), transcript.clone());
        let closed = outcome.and_then(|insight| {
            load(engine, program);
            run_main(engine, transcript);
            insight.close(engine)
        });
        closed.unwrap_or_else(|error| transcript.say(format_args!("error: {error}")));
    })
}

/// The lines of `expected` may be indented.
#[track_caller]
fn check_on(program: &str, script: &str, expected: &str) {
    let expected: String =
        expected.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    assert_eq!(run(INTERPRETED, program, script), expected);
    for options in COMPILED {
        assert_same(&run(options, program, script), &expected, options);
    }
}

#[track_caller]
fn check(script: &str, expected: &str) {
    check_on(PROGRAM, script, expected);
}

#[test]
fn sources_roots_and_builtins() {
    check(
        "const at = c => `${c.name} ${c.line}:${c.column}-${c.endLine}:${c.endColumn} [${c.charIndex}+${c.charLength}]`;
         insight.on('Source', s => print(s.name, s.language, s.mimeType, s.uri, s.characters.length))
           .on('return', (c, f) => print(at(c), JSON.stringify(f), c.returnValue(f)),
               { roots: true, at: { sourceURI: 'file:///programs/test.sl' } })
           .on('enter', c => print(`${c}`), { roots: true, rootNameFilter: 'ne|new|rintln' })
           .on('close', () => print('close'));",
        "test.sl sl application/x-sl file:///programs/test.sl 190
         add 1:10-4:1 [9+38] {\"a\":1,\"b\":2} 3
         8
         new (SL builtin:1:1)
         add 1:10-4:1 [9+38] {\"a\":3,\"b\":3} 6
         6
         main 6:10-15:1 [58+131] {} null
         close",
    );
}

#[test]
fn a_frame_has_the_variables_that_are_written_and_in_scope() {
    check(
        "insight.on('return', (c, f) => {
           const names = [];
           for (name in f) names.push(`${name}=${f[name]}`);
           print(c.characters, '|', ...names, '|', c.returnValue(f));
         }, { statements: true, rootNameFilter: name => name == 'main', sourceFilter: s => s.name == 'test.sl' });",
        "x = add(1, 2) | x=3 | 3
         x > 0 | x=3 | true
         y = (x + 1) * 2 | y=8 x=3 | 8
         8
         println(y) | y=8 x=3 | 8
         o = new() | x=3 o=Object | Object
         o.p = x | x=3 o=Object | 3
         6
         println(add(x, o.p)) | x=3 o=Object | 6",
    );
}

#[test]
fn handlers_write_frames_return_early_and_leave() {
    check(
        "const add = { roots: true, rootNameFilter: 'add' };
         const line = line => ({ statements: true, at: { sourcePath: '.*test.sl', line } });
         let calls = 0;
         insight.on('enter', (ctx, frame) => {
           ctx.iterateFrames((at, vars) => print(`${at}`, JSON.stringify(vars)));
           if (++calls == 2) ctx.returnNow(99);
           frame.b = 10;
           try { frame.fresh = 1; } catch (error) { print(error); }
         }, add);
         insight.on('enter', ctx => calls == 2 ? ctx.returnNow(5) : print('second'), add);
         insight.on('enter', function once() { print('once'); insight.off('return', once); }, add);
         insight.on('return', (ctx, frame) => print('sees', ctx.returnValue(frame)), add);
         insight.on('enter', ctx => print('between functions'), line(5));
         insight.on('enter', ctx => print('nearest', ctx.characters), line(11));
         insight.on('enter', (ctx, frame) => { frame.y = 1000; }, line(10));",
        "add (test.sl:1:10) {\"a\":1,\"b\":2}
         main (test.sl:7:7) {}
         TypeError: no variable 'fresh' is here
         second
         once
         sees 11
         1000
         nearest o = new()
         add (test.sl:1:10) {\"a\":11,\"b\":11}
         main (test.sl:14:11) {\"x\":11,\"o\":{\"p\":11}}
         sees null
         99",
    );
}

#[test]
fn the_first_value_wins_across_enter_and_return_but_an_error_is_never_lost() {
    let program = "function price() { return 1; } function main() { println(price()); }";
    let on = |event: &str, body: &str| {
        format!(
            "insight.on('{event}', ctx => {{ {body} }}, {{ roots: true, rootNameFilter: 'price' }});"
        )
    };
    let (early, late) = (on("enter", "ctx.returnNow(50)"), on("return", "ctx.returnNow(99)"));
    check_on(program, &format!("{early} {late}"), "50");
    check_on(program, &format!("{late} {early}"), "50");
    check_on(program, &format!("{late} {}", on("return", "ctx.returnNow(7)")), "99");
    check_on(program, &format!("{} {late}", on("enter", "throw 'early'")), "99");
    let failing = format!("{early} {}", on("return", "throw 'late'"));
    check_on(program, &failing, "error: insight: hooks.js:1: late");
}

#[test]
fn a_script_that_steers_every_call_does_not_deoptimise_every_call() {
    let program = "function f(n) { return 1 / n; }
        function main() { i = 0; while (i < 6000) { f(i - i / 2 * 2); i = i + 1; } }";
    for (event, body) in
        [("enter", "frame.n = 1"), ("enter", "ctx.returnNow(1)"), ("return", "ctx.returnNow(1)")]
    {
        let script = format!(
            "insight.on('{event}', (ctx, frame) => {{ {body} }}, {{ roots: true, rootNameFilter: 'f' }});"
        );
        let (mut setup, log) = (
            setup(&format!("{EAGER} CompileOnly=f CompilationStatistics=true")),
            Transcript::default(),
        );
        setup.log = Box::new(log.clone());
        assert_eq!(run_in(setup, program, &script), "");
        let log = log.text();
        let row = log.lines().find(|line| line.contains("Deoptimizations")).unwrap();
        let count: u32 = row.rsplit_once(": ").unwrap().1.parse().unwrap();
        assert!((8..2000).contains(&count), "{script}: {log}");
    }
}

#[test]
fn reads_and_writes_name_their_variable() {
    check_on(
        "function f(a) { b = a + 1; } function main() { f(1); }",
        "insight.on('return', (c, f) => print(JSON.stringify(c.attributes), c.attrs.get('readVariableName'), c.returnValue(f)),
                    { reads: true, writes: true });
         insight.on('enter', c => print(c.attributes), { roots: true, rootNameFilter: 'f' });",
        "null
         {\"writeVariableName\":\"a\"} undefined 1
         {\"readVariableName\":\"a\"} a 1
         {\"writeVariableName\":\"b\"} undefined 2",
    );
}

#[test]
fn values_cross_in_both_directions() {
    check_on(
        "function id(v) { return v; } function twice(n) { return n + n; }
         function main() {
           o = new(); o.n = 1;
           id(o); println(id(o) == o); println(o.n);
           println(id(9007199254740993)); println(id(\"é\")); println(id(twice));
         }",
        "const seen = new Set();
         insight.on('enter', (ctx, { v }) => {
           if (typeof v == 'object') { seen.add(v); v.n += seen.size; ctx.returnNow(v); }
           ctx.returnNow(typeof v == 'function' ? v(2 ** 70) : v + v);
         }, { roots: true, rootNameFilter: 'id' });
         insight.on('enter', () => print('nested'), { roots: true, rootNameFilter: 'twice' });",
        "true
         3
         18014398509481986
         éé
         nested
         2361183241434822606848",
    );
}

#[test]
fn hooks_reach_code_that_is_defined_later_and_code_that_is_hot() {
    check_on(
        "function main() {
           i = 0;
           while (i < 30) { i = i + 1; if (i == 20) { defineFunction(\"function late() { 7; }\"); late(); } }
           println(i);
         }",
        "const show = (c, f) => { print(c.characters, f.i); if (f.i == 21) insight.off('enter', show); };
         insight.on('source', s => {
           if (s.name != 'test.sl') insight.on('enter', show, { statements: true });
         });",
        "late() 20
         7 undefined
         i < 30 20
         i = i + 1 20
         i == 20 21
         30",
    );
}

#[test]
fn an_object_that_only_the_script_holds_stays_alive() {
    check_on(
        "function make(n) { o = new(); o.n = \"n\" + n; return o; }
         function main() { i = 0; while (i < 9) { make(i); i = i + 1; } }",
        "const kept = [];
         insight.on('return', (c, f) => { const o = c.returnValue(f); if (f.n % 4 == 0) kept.push(o); },
                    { roots: true, rootNameFilter: 'make' });
         insight.on('close', () => print(kept.map(o => o.n)));",
        "n0,n4,n8",
    );
}

#[test]
fn a_handler_runs_at_the_bottom_of_a_deep_recursion() {
    let program = "function down(n) { if (n == 0) { return end(); } return down(n - 1); }
                   function end() {} function main() { down(1000000000); }";
    let script = "let deepest = 0;
        insight.on('enter', () => { deepest++; }, { roots: true });
        insight.on('close', () => print(deepest > 1000));";
    let said = run(INTERPRETED, program, script);
    assert!(said.starts_with("error: Resource exhausted") && said.ends_with("\ntrue\n"), "{said}");
}

#[test]
fn an_error_in_a_handler_unwinds_the_program() {
    check(
        "insight.on('return', (c, f) => print('return', c.returnValue(f)), { roots: true, rootNameFilter: 'add' });
         insight.on('close', () => print('close'));
         insight.on('enter', () => {
           throw 'enough';
         }, { roots: true, rootNameFilter: 'add' });",
        "return null
         error: insight: hooks.js:4: enough
         close",
    );
}

#[test]
fn a_rejection_that_is_handled_is_no_error() {
    check_on("function main() {}", "Promise.reject('caught').catch(print)", "caught");
}

#[test]
fn parameters_come_before_the_variables_of_the_body() {
    check_on(
        "function f(a) { b = 1; if (a) { c = 2; return; } } function main() { f(0 == 0); }",
        "insight.on('enter', (c, f) => c.characters == 'return' && print(Object.keys(f)), { statements: true });",
        "c,a,b",
    );
}

#[test]
fn a_handler_that_sets_itself_off_without_end_fails_briefly() {
    let script = "insight.on('enter', (c, { g }) => g(g), { roots: true, rootNameFilter: 'f' });";
    assert_eq!(
        run(INTERPRETED, "function f(g) {} function main() { f(f); }", script),
        "error: insight: hooks.js:1: RangeError: Maximum call stack size exceeded\n"
    );
}

#[test]
fn errors_name_the_script_and_the_line() {
    let on_enter = |body: &str| {
        format!("insight.on('enter', (ctx, frame) => {{ {body} }}, {{ roots: true }})")
    };
    for (script, cause) in [
        ("let = = 1", "SyntaxError"),
        ("throw 'no'", "no"),
        ("(async () => { throw new Error('later') })()", "later"),
        (
            "insight.on('enter', async () => { await 0; missing }, { roots: true })",
            "ReferenceError",
        ),
        (
            "insight.on('exit', print)",
            "Unknown event type 'exit'. Known types are: 'source', 'enter'",
        ),
        ("insight.on('enter', print, { roots: 1 })", "No elements specified to listen to"),
        ("insight.on('enter', print, new Map([['root', true]]))", "Unknown attribute root"),
        ("insight.on('enter', print, { roots: true, at: { line: 1 } })", "exactly one of"),
        ("insight.on('enter', print, { roots: true, rootNameFilter: '(' })", "SyntaxError"),
        ("insight.on('enter', print, { roots: true, rootNameFilter: n => n.x.y })", "TypeError"),
        ("insight.on('source', () => missing)", "ReferenceError"),
        ("insight.on('close', () => missing)", "ReferenceError"),
        (&on_enter("ctx.returnNow(1.5)"), "1.5 is not an integer"),
        (&on_enter("ctx.returnNow({})"), "cannot hold a JavaScript object"),
        (&on_enter("(function again() { again(); })()"), "stack"),
    ] {
        let said = run(INTERPRETED, PROGRAM, &format!("// A comment.\n{script}"));
        assert!(
            said.contains("error: insight: hooks.js:2: ") && said.contains(cause),
            "{script}: {said}"
        );
    }
}
