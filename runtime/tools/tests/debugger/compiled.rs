//! The debugger and the compiler: neither gets in the other's way.

use std::io;

use seaglass_engine::{Engine, Source};
use seaglass_sl::SimpleLanguage;
use seaglass_tools::debugger::{Debugger, HitCondition, Resume};

use crate::harness::{Shared, break_at, break_when, debug, evaluated, go_on, setup};

/// Compiled, `add` has both functions inlined and allocates no point.
const POINTS: &str = "\
function point(x) { self = new(); self.x = x; return self; }
function xOf(p) {
  return p.x;
}
function add(sum, i) {
  p = ensureVirtualized(point(i));
  x = xOf(p);
  return sum + x + p.x;
}
function main() {
  sum = 0; i = 0;
  while (i < 1000) { sum = add(sum, i); i = i + 1; }
  println(sum);
}";

/// The name, the inlining and the size of the first graph, of each compilation.
fn compilations(trace: &str) -> Vec<String> {
    assert!(!trace.contains("opt failed"), "{trace}");
    let done = trace.lines().filter(|line| line.contains("opt done"));
    let untimed = |line: &str| {
        let columns: Vec<&str> = line.split('|').collect();
        [columns[0], columns[4], columns[5].split('/').next().unwrap()].concat()
    };
    done.map(untimed).collect()
}

#[test]
fn an_idle_debugger_changes_no_compilation() {
    let trace = Shared::default();
    let language = || SimpleLanguage::new(io::empty(), io::sink());
    let run = |engine: &Engine| seaglass_sl::run(engine, &Source::new("test.sl", None, POINTS));
    Engine::run(setup(&trace), language, run).unwrap().unwrap();
    let alone = compilations(&trace.text());
    assert!(alone.iter().any(|each| each.contains("add")), "{alone:?}");

    let prepare = |debugger: &Debugger<'_>| {
        debugger.halt_on_entry();
        debugger.set_halting_on_errors(true);
        break_at(debugger, 3, |it| it.is_enabled = false);
    };
    assert_eq!(compilations(&debug(POINTS, prepare, go_on).trace), alone);
}

#[test]
fn a_halt_shows_inlined_frames_and_removed_objects_and_changes_to_them_last() {
    let after_many_hits = |debugger: &Debugger<'_>| {
        break_at(debugger, 3, |it| it.hit_condition = HitCondition::Exactly(901));
    };
    let run = debug(POINTS, after_many_hits, |debugger, _| {
        let stack = debugger.stack(usize::MAX);
        let frames: Vec<_> =
            stack.iter().map(|it| (&*it.name, it.place.line(), it.is_compiled)).collect();
        assert_eq!(frames, [("xOf", 3, true), ("add", 7, true), ("main", 12, true)]);
        assert_eq!(evaluated(debugger, 0, "p.x"), "900");
        assert_eq!(evaluated(debugger, 1, "p.x = p.x + 500"), "1400");
        Resume::Continue
    });
    assert_eq!((&*run.output, run.events.len()), ("1000000\n", 1));
    assert!(!compilations(&run.trace).is_empty());
}

#[test]
fn a_condition_stays_in_compiled_code_until_it_is_true() {
    let run = debug(
        POINTS,
        |it| break_when(it, 3, "p.x == 900"),
        |debugger, count| {
            assert!(count > 0 || evaluated(debugger, 1, "i") == "900");
            [Resume::StepOut, Resume::StepOver, Resume::Continue][count].clone()
        },
    );
    assert_eq!(run.events, ["Breakpoint xOf:3", "Returned(900) add:7", "Step add:8"]);
    // A call of the debugger would have no such guard to fail.
    let leaves_loop = |line: &str| line.contains("main<OSR") && line.contains("UnreachedCode");
    let is_at_condition = |line: &str| leaves_loop(line) && line.ends_with("test.sl:3");
    assert!(run.trace.lines().any(is_at_condition), "{}", run.trace);
    assert_eq!(run.output, "999000\n");
}

#[test]
fn a_condition_that_makes_an_object_escape_fails_no_compilation() {
    let run = debug(POINTS, |it| break_when(it, 7, "isNull(println(p))"), go_on);
    assert!(compilations(&run.trace).iter().any(|each| each.contains("add")));
    assert!(run.events.is_empty() && run.output.ends_with("Object\n999000\n"));
}

#[test]
fn a_call_that_is_stepped_over_is_compiled_as_ever() {
    let program = POINTS.replace("main", "work") + "\nfunction main() { work();\n println(0); }";
    let run = debug(&program, |it| it.halt_on_entry(), |_, _| Resume::StepOver);
    assert_eq!(run.events, ["Entry main:15", "Step main:16"]);
    let undisturbed = debug(&program, |_| {}, go_on);
    assert_eq!(compilations(&run.trace), compilations(&undisturbed.trace));
}
