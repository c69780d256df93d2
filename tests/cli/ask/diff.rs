//! What changed between the good run and the bad run?

use seaglass_formats::NodeId;
use serde_json::Value;

use super::constructed::{Ir, write_compilation};
use super::{ask, columns, compilations_in};
use crate::common::{fixture, sample, seaglass, write_dump};

#[derive(Clone, Copy, Default)]
struct Variant {
    first_id: NodeId,
    lines_added_above: i32,
    second_point_escapes: bool,
    has_boundary: bool,
}

/// Makes three points on lines 3 to 5, stores the first and the last, and adds on line 8.
fn program(variant: Variant) -> Ir {
    let line = |line: i32| line + variant.lines_added_above;
    let mut ir = Ir::starting_at(variant.first_id);
    for (own_line, escapes) in [(3, true), (4, variant.second_point_escapes), (5, true)] {
        let field =
            ir.at(line(own_line), "NewNode").value(&format!("ConstantNode C({own_line})"), &[]);
        let object = ir.virtual_object("toy.Point");
        if escapes {
            let point = ir.allocate(object, &[field]);
            ir.at(line(7), "WriteNode").value("StoreFieldNode", &[("value", &[point])]);
        }
    }
    let test = ir.at(line(8), "AddNode").value("calc.IsNullNode", &[]);
    ir.value("FixedGuardNode", &[("condition", &[test])]);
    if variant.has_boundary {
        let array = ir.virtual_object("java.lang.Object[]");
        let arguments = ir.allocate(array, &[]);
        ir.call("AddNode.slowAdd", &[arguments]);
    }
    ir
}

fn differences(old: Variant, new: Variant, status: i32) -> Vec<Value> {
    let folders = [old, new].map(|variant| {
        let folder = tempfile::tempdir().unwrap();
        let function = format!("work at {:x}", 0x4544c58 + variant.first_id);
        write_compilation(
            folder.path(),
            &function,
            None,
            &[program(variant).graph("Before lowering")],
        );
        write_compilation(
            folder.path(),
            "other",
            None,
            &[program(Variant::default()).graph("Before lowering")],
        );
        folder
    });
    ask(&[&"diff", &folders[0].path(), &folders[1].path()]).exits(status).json_lines()
}

const EDITED: Variant = Variant {
    first_id: 500,
    lines_added_above: 1,
    second_point_escapes: false,
    has_boundary: false,
};

#[test]
fn two_real_runs_of_one_program_do_not_differ() {
    let outcome =
        seaglass(&[&"diff", &sample("graalvm-runs/first"), &sample("graalvm-runs/second")]);
    assert_eq!(outcome.succeeds().stdout, "");
}

#[test]
fn other_ids_addresses_and_lines_are_no_difference() {
    assert_eq!(differences(Variant::default(), EDITED, 0), [] as [Value; 0]);
}

#[test]
fn an_object_that_starts_to_escape_heads_the_report_though_lines_have_shifted() {
    let found =
        differences(Variant::default(), Variant { second_point_escapes: true, ..EDITED }, 1);
    let keys = ["kind", "growth", "what", "guest_line", "method"];
    assert_eq!(columns(&found[..1], &keys), ["allocation 1 Point 5 toy.NewNode.execute"]);
    assert_eq!(found.iter().filter(|change| change["kind"] == "allocation").count(), 1);
}

#[test]
fn a_new_boundary_call_heads_the_report_before_its_arguments() {
    let bad = Variant { has_boundary: true, ..EDITED };
    let keys = ["kind", "growth", "what", "guest_line"];
    assert_eq!(
        columns(&differences(Variant::default(), bad, 1)[..2], &keys),
        ["call 1 AddNode.slowAdd 9", "allocation 1 Object[] 9"]
    );
    assert_eq!(
        columns(&differences(bad, Variant::default(), 1)[..1], &keys),
        ["call -1 AddNode.slowAdd 9"]
    );
}

#[test]
fn growth_with_no_new_finding_is_put_down_to_its_line_and_method() {
    let [old, new] = [0, 3].map(|extra_loads| {
        let mut ir = program(Variant::default());
        for _ in 0..extra_loads {
            ir.at(6, "ReadNode").value("LoadFieldNode", &[]);
        }
        let folder = tempfile::tempdir().unwrap();
        write_compilation(folder.path(), "work", None, &[ir.graph("Before lowering")]);
        folder
    });
    let found = ask(&[&"diff", &old.path(), &new.path()]).exits(1).json_lines();
    let keys = ["kind", "growth", "what", "guest_line", "method"];
    assert_eq!(columns(&found[..1], &keys), ["nodes 3 LoadField 6 toy.ReadNode.execute"]);
}

#[test]
fn splits_find_their_like_in_any_order_and_the_odd_one_is_left() {
    let plain = Variant::default();
    let calling = Variant { has_boundary: true, ..plain };
    let escaping = Variant { second_point_escapes: true, ..plain };
    let [old, new] = [&[plain, calling][..], &[calling, plain, escaping]].map(|variants| {
        let folder = tempfile::tempdir().unwrap();
        for (split, &variant) in variants.iter().enumerate() {
            let phases = [program(variant).graph("Before lowering")];
            write_compilation(folder.path(), &format!("f <split-{split}>"), None, &phases);
        }
        folder
    });
    let found = ask(&[&"diff", &old.path(), &new.path()]).exits(1).json_lines();
    assert_eq!(columns(&found, &["kind", "compilation"]), ["unpaired f <split-2> (tier 2)"]);
}

#[test]
fn two_splits_differ_in_their_callee() {
    let splits = compilations_in(&sample("graalvm-runs/splits"));
    let [old, new] = [0, 1].map(|split| splits[split].landing().dump().path());
    let found = ask(&[&"diff", &old, &new]).exits(1).json_lines();
    assert_eq!(columns(&found[..2], &["kind", "growth", "what"]), ["call 1 two", "call -1 one"]);
}

#[test]
fn a_compilation_that_one_run_lacks_is_a_difference() {
    let found =
        ask(&[&"diff", &sample("graalvm-runs/first"), &sample("graalvm")]).exits(1).json_lines();
    assert_eq!(
        columns(&found, &["kind", "compilation"]),
        [
            "unpaired naturalNext (tier 1)",
            "unpaired naturalNext (tier 2)",
            "unpaired primesNext (tier 2)"
        ]
    );
}

#[test]
fn an_object_that_is_allocated_as_often_elsewhere_is_no_change() {
    let [old, new] = ["old", "new"].map(|run| fixture(&format!("moved-allocation/{run}.bgv.gz")));
    let mut changes = ask(&[&"diff", &old, &new]).exits(1).json_lines();
    changes.retain(|change| change["kind"] == "allocation" || change["kind"] == "call");
    assert_eq!(
        columns(&changes, &["growth", "what"]),
        ["-1 byte[]", "-1 byte[]", "-3 TruffleString"]
    );
}

#[test]
fn nodes_that_share_one_class_are_named() {
    let outcome = ask(&[&"diff", &fixture("diff-names/old"), &fixture("diff-names/new")]).exits(1);
    assert_eq!(
        columns(&outcome.json_lines()[..2], &["growth", "what", "guest_line"]),
        ["1 Application.Prefix 1", "-1 Operator.Binary 1"]
    );
}

#[test]
fn a_loop_s_compilation_is_paired_though_an_edit_moved_it() {
    let [old, new] = [("ce9b9a9", 77, 11), ("55ec556", 78, 15)].map(|(hash, line, bci)| {
        let folder = tempfile::tempdir().unwrap();
        for name in [format!("While@{hash} a.js:{line}~ 'f'"), format!("g(resume_bci={bci})")] {
            let graph = program(Variant::default()).graph("Before lowering");
            write_dump(
                &folder.path().join(format!("{}.bgv", name.len())),
                &format!("TruffleIR.Tier2.{name}()"),
                &[graph],
            );
        }
        folder
    });
    ask(&[&"diff", &old.path(), &new.path()]).exits(0);
}

#[test]
fn a_hash_that_moves_the_cut_in_a_constant_s_text_is_no_change() {
    let [old, new] = ["Block@6402ae0e, While...", "Block@402ae0e, WhileN..."].map(|text| {
        let folder = tempfile::tempdir().unwrap();
        let mut ir = Ir::starting_at(0);
        ir.value(&format!("ConstantNode C(Node[2]{{{text})"), &[]);
        write_compilation(folder.path(), "f", None, &[ir.graph("Before lowering")]);
        folder
    });
    ask(&[&"diff", &old.path(), &new.path()]).exits(0);
}
