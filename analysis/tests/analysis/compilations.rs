//! Sorting graphs into compilations.

use std::fs;

use seaglass_analysis::compilation::{Compilation, GraphRef, Row, RowMatch};
use seaglass_formats::{Dump, Graph, Group, Writer};

use crate::constructed::{Ir, write_compilation};
use crate::support::{compilations_in, sample};

#[test]
fn the_filter_finds_inlined_functions_before_any_graph_is_decoded() {
    let row = Row::new(compilations_in(&sample("graalvm")).remove(0), None);
    assert_eq!(row.matches("primes next"), Some(RowMatch::Own));
    assert_eq!(row.matches("natural next"), Some(RowMatch::Inlined("naturalNext".into())));
    assert_eq!(row.matches("natural primes"), None);
}

#[test]
fn twins_are_paired_by_content_whatever_their_names() {
    for folder in ["first", "second", "splits"] {
        let found = compilations_in(&sample(&format!("graalvm-runs/{folder}")));
        let shape: Vec<_> =
            found.iter().map(|one| (one.asts().len(), one.phases().len())).collect();
        assert_eq!(shape, [(1, 5), (1, 5)], "{folder}");
    }
}

#[test]
fn an_ast_may_also_be_a_group_among_the_phases() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::new(fs::File::create(folder.path().join("f.bgv")).unwrap()).unwrap();
    writer.begin_group(&Group::new("TruffleIR.Tier2.f()")).unwrap();
    let phase = Ir::starting_at(0).graph("After TruffleTier");
    for group in ["Call Tree", "AST"] {
        writer.write_graph(&phase).unwrap();
        writer.begin_group(&Group::new(group)).unwrap();
        writer.write_graph(&phase).unwrap();
        writer.end_group().unwrap();
    }
    writer.finish().unwrap();
    let [found] = &compilations_in(folder.path())[..] else { panic!("not one compilation") };
    let indices = |graphs: &[GraphRef]| graphs.iter().map(GraphRef::index).collect::<Vec<_>>();
    let roles = [found.phases(), found.call_trees(), found.asts()].map(indices);
    assert_eq!(roles, [vec![0, 2], vec![1], vec![3]]);
}

#[test]
fn a_function_is_known_by_its_plain_name_in_any_language() {
    for (target, name) in [
        ("<bytecode __init__ at 36a775d7>", "__init__"),
        ("<bytecode_work_at_36a775d7>", "work"),
        ("Object#work <split-1f>", "work"),
        ("work~<OSR@12>", "work"),
        ("Toy.Root@1701a57c", "root"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let phases = [Ir::starting_at(0).graph("Before lowering")];
        let found = compilations_in(&write_compilation(folder.path(), target, None, &phases));
        assert!(found[0].is_of(name) && found[0].is_of(target), "{target}");
        assert!(!found[0].is_of(&name[1..]), "{target}");
    }
}

#[test]
fn the_ast_of_a_compilation_that_bailed_out_stands_alone() {
    let folder = tempfile::tempdir().unwrap();
    let name = |id: u32, end: &str| {
        format!("TruffleHotSpotCompilation-{id}[root_naturalNext]{end}.bgv.gz")
    };
    let first = sample("graalvm-runs/first");
    fs::copy(first.join(name(2346, "")), folder.path().join(name(2346, ""))).unwrap();
    fs::copy(first.join(name(2597, "_1")), folder.path().join(name(2597, ""))).unwrap();
    let found = compilations_in(folder.path());
    let shape: Vec<_> =
        found.iter().map(|one| (one.id(), one.asts().len(), one.is_latest())).collect();
    assert_eq!(shape, [(Some(2346), 0, true), (Some(2597), 1, false)]);
}

#[test]
fn the_landing_phase_is_the_last_before_lowering_at_any_dump_level() {
    for (phases, landing) in [
        (
            &["After parsing", "Before phase Lowering", "After subphase X", "After phase Lowering"]
                [..],
            1,
        ),
        (&["After phase Escape", "After subphase X", "After phase HighTierLowering"], 0),
        (&["After TruffleTier", "After high tier", "After low tier"], 0),
        (&["parsed", "optimised"], 1),
    ] {
        let graphs: Vec<_> = phases.iter().map(|phase| Ir::starting_at(0).graph(phase)).collect();
        let folder = tempfile::tempdir().unwrap();
        let found = compilations_in(&write_compilation(folder.path(), "f", None, &graphs));
        assert_eq!(found[0].landing().index(), landing, "{phases:?}");
    }
}

#[test]
fn trees_of_inlined_functions_after_the_phases_are_not_taken_for_them() {
    let mut writer = Writer::new(Vec::new()).unwrap();
    writer.begin_group(&Group::new("Truffle::f")).unwrap();
    for (group, title) in [("Graal Graphs", "Before phase Lowering"), ("Inlined ASTs", "g")] {
        writer.begin_group(&Group::new(group)).unwrap();
        writer.write_graph(&Graph::new(title, Vec::new())).unwrap();
        writer.end_group().unwrap();
    }
    let dump = Dump::from_bytes("f", writer.finish().unwrap()).unwrap();
    let [compilation] = &Compilation::find_all(&[dump.into()])[..] else { panic!() };
    assert_eq!((compilation.landing().index(), compilation.asts().len()), (0, 1));
}

#[test]
fn ids_go_upwards_and_counts_downwards_until_a_second_click() {
    use seaglass_analysis::run::{Column, Order};
    let found = compilations_in(&sample("graalvm-runs/first"));
    let ids = |order: Order| -> Vec<_> {
        let rows = found.iter().map(|it| Row::new(it.clone(), None)).collect();
        order.arrange(rows, "").iter().filter_map(|(row, _)| row.compilation.id()).collect()
    };
    let by_id = Order::default().toggled(Column::Id);
    assert_eq!((ids(by_id), ids(by_id.toggled(Column::Id))), (vec![2346, 2597], vec![2597, 2346]));
    assert_eq!(ids(Order::by(Column::Tier)), [2597, 2346]);
}
