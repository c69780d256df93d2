//! Why was this call not inlined, why does this escape, and why does it deoptimise?

use std::path::Path;

use super::constructed::{Ir, write_compilation};
use super::{ask, columns, rows};
use crate::common::{address, real_dump, sample, seaglass};

#[test]
fn findings_come_costliest_first_and_error_paths_are_not_hot() {
    let found = rows(&[&"findings", &real_dump(), &sample("graalvm-runs/first")]);
    assert!(found.is_sorted_by_key(|finding| -finding["cost"].as_f64().unwrap()));
    // The compiler gives each of these checks an even chance of failing.
    let errors = rows(&[&"findings", &real_dump(), &"--kind", &"call"]);
    assert!(errors.iter().all(|call| call["what"] == "SLUndefinedNameException.undefinedProperty"));
    assert!(errors.iter().any(|call| call["frequency"].as_f64().unwrap() > 0.5));
    assert!(errors.iter().all(|call| call["cost"].as_f64().unwrap() < 0.2), "{errors:?}");
    assert_eq!(columns(&found[..1], &["index", "loop_depth"]), ["3 2"]);
}

#[test]
fn a_real_call_boundary_leads_to_its_row_in_the_call_tree() {
    let calls = rows(&[&"findings", &sample("graalvm-runs/splits"), &"--kind", &"call"]);
    let guest_calls: Vec<_> =
        calls.into_iter().filter(|call| call["decision"].is_object()).collect();
    // Line 4 makes the calls. The dump cites the callees' lines first.
    assert_eq!(columns(&guest_calls, &["what", "guest_line"]), ["one 4", "two 4"]);
    let decision = &guest_calls[0]["decision"];
    assert_eq!((&decision["state"], &decision["inferred"]), (&"Cutoff".into(), &true.into()));
    assert!(guest_calls[0]["explanation"].as_str().unwrap().contains("a guess"));
}

fn findings_of(ir: &Ir, folder: &Path) -> crate::common::Outcome {
    ask(&[&"findings", &write_compilation(folder, "f", None, &[ir.graph("Before lowering")])])
        .exits(0)
}

#[test]
fn only_real_allocations_and_boxes_are_reported() {
    let mut ir = Ir::starting_at(0);
    let only_in_state = ir.at(2, "NewNode").virtual_object("toy.Frame");
    ir.value("FrameState", &[("values", &[only_in_state])]);
    ir.value("BoxNode$TrustedBoxedValue", &[]);
    let boxed = ir.at(3, "AddNode").value("BoxNode$AllocatingBoxNode", &[]);
    ir.set(boxed, "stamp", "a!# java.lang.Long");
    let object = ir.at(4, "NewNode").virtual_object("toy.Point");
    let point = ir.allocate(object, &[boxed]);
    ir.value("FrameState", &[("values", &[point])]);
    let cast = ir.value("PiNode", &[("object", &[point])]);
    let store = ir.at(5, "WriteNode").value("StoreFieldNode", &[("value", &[cast])]);

    let found = findings_of(&ir, tempfile::tempdir().unwrap().path()).json_lines();
    assert_eq!(
        columns(&found, &["kind", "what", "guest_line"]),
        ["allocation Point 4", "box Long 3"]
    );
    assert_eq!(found[1]["escape_path"], serde_json::json!([boxed, object, point, cast, store]));
    assert!(
        found[1]["explanation"].as_str().unwrap().contains("into the heap at StoreField (inferred")
    );
}

#[test]
fn each_object_of_one_commit_is_one_finding_though_they_hold_each_other() {
    let mut ir = Ir::starting_at(0);
    let [head, tail] = ["toy.Head", "toy.Tail"].map(|class| ir.at(2, "New").virtual_object(class));
    let both = [head, tail];
    let commit = ir.value("CommitAllocationNode", &[("virtualObjects", &both), ("values", &both)]);
    ir.set(commit, &format!("object({head})"), format!("Head[{tail}]"));
    ir.set(commit, &format!("object({tail})"), format!("Tail[{head}]"));
    let value =
        ir.value("AllocatedObjectNode", &[("virtualObject", &[head]), ("commit", &[commit])]);
    let exit = ir.value("ReturnNode", &[("result", &[value])]);

    let found = findings_of(&ir, tempfile::tempdir().unwrap().path()).json_lines();
    assert_eq!(
        columns(&found, &["what", "escape_path"]),
        [format!("Tail [{tail},{head},{value},{exit}]"), format!("Head [{head},{value},{exit}]")]
    );
}

#[test]
fn a_chain_of_casts_is_followed_only_so_far() {
    for (casts, escape, condition) in
        [(20, "escapes at Return", "if NewInstance is null"), (501, "first 500 uses", "node#")]
    {
        let mut ir = Ir::starting_at(0);
        let object = ir.value("NewInstanceNode", &[]);
        let cast = (0..casts).fold(object, |inner, _| ir.value("PiNode", &[("object", &[inner])]));
        let test = ir.value("IsNullNode", &[("value", &[cast])]);
        let guard = ir.value("FixedGuardNode", &[("condition", &[test])]);
        ir.set(guard, "negated", true);
        ir.value("ReturnNode", &[("result", &[cast])]);
        let found = findings_of(&ir, tempfile::tempdir().unwrap().path()).stdout;
        assert!(found.contains(escape) && found.contains(condition), "{found}");
    }
}

#[test]
fn a_deoptimisation_on_an_exception_names_the_call_and_its_line() {
    let found = rows(&[&"findings", &real_dump(), &"--deopt", &"596"]);
    let explanation = found[0]["explanation"].as_str().unwrap();
    assert!(explanation.contains("undefinedProperty throws"), "{explanation}");
    assert_eq!(found[0]["guest_line"], 41);
}

#[test]
fn a_condition_reads_through_casts() {
    let found = rows(&[&"findings", &real_dump(), &"--deopt", &"4854"]);
    let explanation = found[0]["explanation"].as_str().unwrap();
    assert!(explanation.contains("if P(1)[0].extRef[0] is not a SLObject"), "{explanation}");
}

#[test]
fn an_object_held_by_another_escapes_with_it() {
    let found = rows(&[&"findings", &real_dump(), &"--kind", &"allocation"]);
    let array =
        found.iter().find(|finding| finding["what"] == "int[4]" && finding["id"] == 5968).unwrap();
    assert_eq!(array["escape_path"], serde_json::json!([5610, 5647, 5969, 5295]));
}

#[test]
fn missing_data_names_the_option_that_supplies_it() {
    let mut ir = Ir::starting_at(0);
    ir.call("OptimizedCallTarget.callBoundary", &[]);
    let outcome = findings_of(&ir, tempfile::tempdir().unwrap().path());
    for option in ["compiler.NodeSourcePositions", "Dump=Truffle:1", "PrintGraphWithSchedule"] {
        assert!(outcome.stderr.contains(option), "{outcome:?}");
    }
    assert_eq!(
        columns(&outcome.json_lines(), &["guest_line", "frequency_estimated"]),
        ["null true"]
    );
}

#[test]
fn a_guard_that_the_open_phase_lacks_still_resolves() {
    let last_phase = address(&real_dump(), "after high tier");
    ask(&[&"search", &"597", &last_phase]).exits(1);
    let outcome = seaglass(&[&"findings", &last_phase, &"--deopt", &"597"]).succeeds();
    for part in ["Before phase HighTierLowering", "sieve.sl:41", "is null  would deoptimise"] {
        assert!(outcome.stdout.contains(part), "{}", outcome.stdout);
    }
    seaglass(&[&"findings", &last_phase, &"--deopt", &"99999"])
        .fails_with("dump at a higher level");
}

#[test]
fn a_trace_line_picks_its_compilation() {
    let folders = [sample("graalvm-runs/first"), sample("graalvm")];
    let locate = |line: &str| ask(&[&"findings", &folders[0], &folders[1], &"--deopt", &line]);
    let line = "compile_id=2614 (JVMCI: installed code name=root primesNext#2) debug_id=597";
    assert_eq!(columns(&locate(line).succeeds().json_lines(), &["id", "kind"]), ["597 guard"]);
    locate(&line.replace("2614", "77"))
        .fails_with("no compilation of root primesNext with number 77");
    locate("[engine] opt deopt  id=5  root primesNext |Src sieve.sl:39")
        .fails_with("TraceDeoptimization");
    locate("LoadField").fails_with("--deopt takes");
}

#[test]
fn a_guard_that_was_never_dumped_resolves_to_what_it_was_lowered_to() {
    let mut ir = Ir::starting_at(0);
    let deopt = ir.at(8, "IfNode").value("DeoptimizeNode", &[]);
    ir.set(deopt, "debugId", 345);
    let folder = tempfile::tempdir().unwrap();
    let path = write_compilation(folder.path(), "f", None, &[ir.graph("After low tier")]);
    let found = rows(&[&"findings", &path, &"--deopt", &"345"]);
    assert_eq!(columns(&found, &["id", "kind", "guest_line"]), [format!("{deopt} deopt 8")]);
}
