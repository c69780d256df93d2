//! `VerifyBeliefs` stops at a wrong belief. The compiler is given some by builtins that lie to it.

use seaglass_engine::{
    Description, Effects, Engine, Flow, Kinds, Machine, Node, RuntimeFunction, Signature, Span,
    Tags, Value, Variable,
};

use crate::harness::{INTERPRETED, Program, Run};
use crate::loops;

/// Says that it returns a small integer, and returns its first argument.
static AS_SMALL: RuntimeFunction<2> =
    RuntimeFunction::new("asSmall", Effects::Pure, Kinds::SMALL, |_, [value, _]| Ok(value));

/// Says that it changes nothing, and sets the property `x`.
static SET_X: RuntimeFunction<2> =
    RuntimeFunction::new("setX", Effects::Pure, Kinds::NULL, |engine, [object, value]| {
        object.as_object().unwrap().set_named(engine.heap(), "x", value)?;
        Ok(Value::NULL)
    });

#[derive(Clone, Copy)]
enum Liar {
    Calls(&'static RuntimeFunction<2>),
    /// Whether a product is negative, with no test that it fits.
    IsProductNegative,
}

impl Node for Liar {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let arguments = [0, 1].map(|slot| m.read_local(slot));
        if let Self::Calls(function) = self {
            return m.call_runtime(function, arguments);
        }
        let [x, y] = arguments.map(|argument| m.untag(argument));
        let (product, zero) = (m.multiply(x, y), m.integer(0));
        let is_negative = m.less(product, zero);
        Ok(m.boolean(is_negative))
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}

fn define_liars(engine: &Engine) {
    let liars = [
        ("asSmall", Liar::Calls(&AS_SMALL)),
        ("setX", Liar::Calls(&SET_X)),
        ("isProductNegative", Liar::IsProductNegative),
    ];
    for (name, liar) in liars {
        let variables = ["x", "y"].map(|name| Variable::new(name, Span::default())).into();
        let signature = Signature::new(name, None, 2, variables);
        engine.define(signature, move |builder| builder.child(liar, Span::default(), Tags::ROOT));
    }
}

fn run(text: &str, options: &str) -> Run {
    Program { prepare: define_liars, ..Program::new(text) }.run(options)
}

/// Calls `f` with `honest` until it is compiled, and then with `lie`. Returns the reason for
/// stopping, with `N` for the node.
fn refutation(functions: &str, honest: &str, lie: &str) -> String {
    let text = format!(
        "function point() {{ o = new(); o.x = 1; return o; }} function other() {{ o = new(); o.y = 1; return o; }}
        {functions} function main() {{ i = 0; while (i < 40) {{ f({honest}); i = i + 1; }}
        println(\"honest\"); f({lie}); println(\"lied\"); }}"
    );
    let options = "CompilationThreshold=30 CompileOnly=f";
    assert_eq!(run(&text, options).behaviour.output, "honest\nlied\n", "unchecked, nothing shows");
    let run = run(&text, &format!("{options} VerifyBeliefs"));
    assert_eq!((&*run.behaviour.output, run.behaviour.status), ("honest\n", 70), "{}", run.log);
    let [line] = run.traces(&["opt wrong"])[..] else { panic!("{}", run.log) };
    let field = |name: &str| line.split('|').find_map(|field| field.strip_prefix(name)).unwrap();
    field("Reason: ").replace(&format!("node {} ", field("Node ")), "node N ")
}

#[test]
fn a_wrong_kind_is_caught() {
    assert_eq!(
        refutation("function f(v) { return isNull(asSmall(v)); }", "1", "1 == 1"),
        "PartialEvaluation took node N to be small, but it is true"
    );
}

#[test]
fn a_wrong_range_is_caught_though_the_branch_that_it_decided_is_gone() {
    let function =
        "function f(n) { if (n > 0) { if (isProductNegative(n, n)) { return 1; } } return 0; }";
    assert_eq!(
        refutation(function, "i", "4294967296"),
        "RangeAnalysis took node N to be in [1 - 4611686018427387903], but it is 0"
    );
}

#[test]
fn a_wrongly_forwarded_load_is_caught() {
    assert_eq!(
        refutation(
            "function f(o, n) { o.x = 1; setX(o, n); return o.x; }",
            "point(), 1",
            "point(), 2"
        ),
        "ReadElimination took node N (LoadField[x]) to be known as 1, but it is 2"
    );
}

#[test]
fn a_wrong_shape_is_caught() {
    let function = "function f(o, p) { o.y; setX(p, 1); return o.y; }";
    let reason = refutation(function, "other(), point()", "o = other(), o");
    assert!(reason.starts_with("ReadElimination took node N (LoadShape) to be known"), "{reason}");
}

#[test]
fn a_compiled_loop_stops_too_and_names_the_line() {
    let text = "function main() { values = new(); values[0] = 1; values[1] = main; i = 0;
        while (i < 50) {
          asSmall(values[i / 40]); i = i + 1; } }";
    assert_eq!(run(text, INTERPRETED).behaviour.status, 0);
    let run = run(text, "OSRCompilationThreshold=10 VerifyBeliefs KindProfiles=false");
    assert_eq!((run.behaviour.status, run.traces(&["opt wrong", "<OSR@2>"]).len()), (70, 1));
    assert!(run.log.contains("main(test.sl:3)"), "{}", run.log);
}

/// The branches, guards, calls and allocations that are left of the first compilation.
fn skeleton(text: &str, options: &str) -> Vec<String> {
    let options = format!("CompilationThreshold=40 CompileOnly=f {options}");
    let graphs = Program { keeps_graphs: true, ..Program::new(text) }.run(&options).graphs;
    let last = graphs.iter().find(|[_, title, _]| title == "Before lowering");
    let words = last.into_iter().flat_map(|[.., graph]| graph.split([' ', '(', '{']));
    let kept = ["If", "Guard", "GuardNot", "NewInstance"];
    words
        .filter(|word| kept.contains(word) || word.starts_with("Call["))
        .map(String::from)
        .collect()
}

#[test]
fn checks_seldom_change_what_the_phases_do() {
    let is_changed = |text: &String| skeleton(text, "") != skeleton(text, "VerifyBeliefs");
    let changed = (0..20).map(loops::program).filter(is_changed).count();
    assert!(changed <= 1, "{changed} of 20");
}
