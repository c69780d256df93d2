//! From a trace to the guard or the compilation that it names.

use std::fs;
use std::path::Path;

use super::constructed::{Ir, write_compilation};
use super::{ask, columns};
use crate::common::{Outcome, fixture, sample, seaglass};

fn trace(dumps: &Path, text: &str) -> Outcome {
    ask(&[&"findings", &dumps, &"--deopt", &text])
}

fn text_of(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

#[test]
fn a_cycle_leads_to_its_node_and_a_native_image_s_id_to_its_guard() {
    for (text, node) in [
        (&*text_of("cycle/line.txt"), "156 deopt"),
        ("deopt taken too many times: 156|Deopt", "156 deopt"),
        ("too many times: 156|Deopt", "156 deopt"),
        ("    debugId: 152  speculation: x", "152 guard"),
    ] {
        let found = trace(&fixture("cycle"), text).exits(0).json_lines();
        assert_eq!(columns(&found, &["id", "kind"]), [node]);
    }
}

#[test]
fn a_trap_in_the_host_is_not_taken_for_a_guard_with_the_same_id() {
    let (dump, line) = (fixture("host-trap/scaled.bgv.gz"), text_of("host-trap/line.txt"));
    trace(&dump, &line).fails_with("in Java's StringBuilder.append, and not in these");
    let in_guest =
        line.replace("java.lang.StringBuilder.append", "OptimizedCallTarget.profiledPERoot");
    let found = trace(&dump, &in_guest).exits(0).json_lines();
    assert_eq!(columns(&found, &["id", "compilation_inferred"]), ["147 true"]);
}

#[test]
fn each_trap_of_several_lines_is_answered_by_itself() {
    let lines = text_of("host-trap/four-lines.txt");
    for text in [lines.clone(), lines.replace('\n', "\r\n")] {
        let outcome = trace(&fixture("host-trap"), &text).exits(0);
        let keys = ["id", "compilation", "compilation_inferred"];
        assert_eq!(columns(&outcome.json_lines(), &keys), ["4886 7017 false"]);
        let host = "line 3: this trap is in Java's PBytecodeRootNode.bytecodeBinaryOpOOO";
        assert!(outcome.stderr.contains(host), "{outcome:?}");
    }
    trace(&sample("graalvm"), &lines).fails_with("no line of the trace leads");
}

#[test]
fn a_name_keeps_its_parentheses_and_does_not_cover_its_loops_or_splits() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["f", "f(resume_bci=12)", "block (2 levels) in f", "f <split-3>", "f<OSR@7>"];
    for name in names {
        let mut ir = Ir::starting_at(0);
        let guard = ir.value("FixedGuardNode", &[]);
        ir.set(guard, "reason", name);
        write_compilation(folder.path(), name, None, &[ir.graph("Before lowering")]);
    }
    for name in names {
        let line = format!("(JVMCI: installed code name={name}#2)  (@0x7f) debug_id=1");
        assert_eq!(columns(&trace(folder.path(), &line).exits(0).json_lines(), &["what"]), [name]);
    }
}

#[test]
fn an_invalidation_gives_its_reason_and_the_compilations_that_it_could_be_of() {
    let line =
        "[engine] opt inval. id=3  root naturalNext |Timestamp 3|Src a.sl:6|Reason Config.scale";
    let first = sample("graalvm-runs/first");
    assert_eq!(
        columns(&trace(&first, line).succeeds().json_lines(), &["kind", "compilation", "reason"]),
        ["invalidated 2597 Config.scale", "invalidated 2346 Config.scale"]
    );
    let shown = seaglass(&[&"findings", &first, &"--deopt", &line]).succeeds().stdout;
    assert!(shown.contains("Config.scale\nThe line does not say which of these 2"), "{shown}");
}

#[test]
fn an_id_of_zero_names_no_guard() {
    trace(&sample("graalvm"), "compile_id=2614 debug_id=0").fails_with("was not dumped");
}
