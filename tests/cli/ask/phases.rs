//! Which phase introduced or removed this node?

use seaglass_formats::Graph;

use super::constructed::{Ir, write_compilation};
use super::{ask, columns, rows};
use crate::common::{address, fixture, real_dump, seaglass};

#[test]
fn each_phase_s_counts_add_up_to_its_size() {
    let steps = rows(&[&"phases", &real_dump()]);
    assert_eq!(columns(&steps, &["nodes"]), ["745", "700", "824", "1293", "2248"]);
    let mut size = 0;
    for step in &steps {
        size += step["added"].as_i64().unwrap() - step["removed"].as_i64().unwrap();
        assert_eq!(step["nodes"], size);
    }
}

#[test]
fn a_new_schedule_is_no_change_but_a_new_stamp_or_input_is() {
    let phase = |name, block, stamp, swap: bool| {
        let mut ir = Ir::starting_at(0);
        let mut operands = [ir.value("ParameterNode", &[]), ir.value("ConstantNode", &[])];
        operands.rotate_left(usize::from(swap));
        let sum = ir.value("calc.AddNode +", &[("x", &operands[..1]), ("y", &operands[1..])]);
        ir.set(sum, "stamp", stamp);
        ir.set(sum, "nodeToBlock", format!("B{block}"));
        ir.set(sum, "relativeFrequency", f64::from(block));
        ir.graph(name)
    };
    let phases = [
        phase("parsed", 1, "i32", false),
        phase("scheduled", 2, "i32", false),
        phase("folded", 2, "i32 [0 - 9]", true),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = write_compilation(folder.path(), "f", None, &phases);

    assert_eq!(columns(&rows(&[&"phases", &path]), &["changed"]), ["0", "0", "1"]);
    assert_eq!(ask(&[&"diff", &address(&path, "0"), &address(&path, "1")]).succeeds().stdout, "");
    let differences =
        ask(&[&"diff", &address(&path, "0"), &address(&path, "2")]).exits(1).json_lines();
    assert_eq!(columns(&differences, &["kind", "id"]), ["changed 3"]);
    assert_eq!(
        columns(&rows(&[&"phases", &address(&path, "0:3")]), &["name", "text"]),
        ["parsed appeared", "folded changed stamp: i32 -> i32 [0 - 9]; x: 1 -> 2; y: 2 -> 1"]
    );
}

#[test]
fn a_load_is_followed_to_the_read_that_it_is_lowered_to() {
    let history = rows(&[&"phases", &address(&real_dump(), "before lowering:414")]);
    assert_eq!(columns(&history, &["index", "event"]), ["2 appeared", "4 removed"]);
    assert!(history[1]["text"].as_str().unwrap().ends_with("(inferred)"));
    let heir = history[1]["replacements"][0].to_string();
    let found = rows(&[&"search", &heir, &address(&real_dump(), "4")]);
    assert_eq!(found[0]["name"], "Read#DynamicObject.shape");
}

#[test]
fn only_a_phase_s_nodes_have_a_history() {
    seaglass(&[&"phases", &address(&real_dump(), "0:1")]).fails_with("is not a phase");
    seaglass(&[&"phases", &address(&real_dump(), "3:99999")]).fails_with("has a node 99999");
}

#[test]
fn an_operand_that_was_only_swapped_is_no_replacement() {
    let events = rows(&[&"phases", &address(&fixture("java/work.bgv.gz"), "0:40")]);
    assert_eq!(columns(&events[1..], &["replacements"]), ["[55,54]"]);
}

#[test]
fn a_list_that_closes_up_replaces_nothing() {
    let phase = |name, keeps_first: bool| {
        let mut ir = Ir::starting_at(0);
        let values = [(); 2].map(|()| ir.value("ParameterNode", &[]));
        ir.value("ValuePhiNode", &[("values", &values[usize::from(!keeps_first)..])]);
        let nodes = ir.graph(name).nodes().to_vec().into_iter();
        Graph::new(name, nodes.filter(|node| keeps_first || node.id() != values[0]).collect())
    };
    let folder = tempfile::tempdir().unwrap();
    let dump = write_compilation(folder.path(), "f", None, &[phase("A", true), phase("B", false)]);
    let events = rows(&[&"phases", &address(&dump, "0:1")]);
    assert_eq!(columns(&events[1..], &["event", "replacements"]), ["removed []"]);
}
