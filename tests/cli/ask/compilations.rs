//! Which of these files is my hot function?

use std::fs;

use seaglass_analysis::compilation::{Compilation, GraphRef, Row, RowMatch};
use seaglass_formats::{Dump, Graph, Group, Properties, Writer};

use super::constructed::{Ir, write_compilation};
use super::{columns, compilations_in, rows};
use crate::common::{address, real_dump, sample, seaglass};

#[test]
fn a_filter_finds_a_function_s_own_compilations_and_those_that_inlined_it() {
    let (first, other) = (sample("graalvm-runs/first"), sample("graalvm"));
    let found = rows(&[&"compilations", &first, &other, &"--filter", &"natural next"]);
    assert_eq!(
        columns(&found, &["function", "id", "tier", "latest"]),
        ["naturalNext 2597 2 true", "naturalNext 2346 1 false", "primesNext 2614 2 true"]
    );
    assert!(rows(&[&"compilations", &first, &"--filter", &"primes next"]).is_empty());
}

#[test]
fn the_filter_finds_inlined_functions_before_any_graph_is_decoded() {
    let row = Row::new(compilations_in(&sample("graalvm")).remove(0), None);
    assert_eq!(row.matches("primes next"), Some(RowMatch::Own));
    assert_eq!(row.matches("natural next"), Some(RowMatch::Inlined("naturalNext".into())));
    assert_eq!(row.matches("natural primes"), None);
}

#[test]
fn a_row_counts_what_is_left_before_lowering() {
    let found = rows(&[&"compilations", &real_dump()]);
    let keys = ["index", "size", "calls", "allocations", "boxes", "guards", "branches", "loops"];
    assert_eq!(columns(&found, &keys), ["3 700 8 13 4 66 12 2"]);
    let shown = seaglass(&[&"show", &address(&real_dump(), "3")]).succeeds().stdout;
    assert!(shown.contains("12 branches, 2 loops, 8 calls, 13 allocations, 4 boxes, 66 guards"));
}

#[test]
fn rows_sort_by_a_count_and_show_their_split() {
    let runs = [sample("graalvm-runs/first"), sample("graalvm-runs/splits")];
    let found = rows(&[&"compilations", &runs[0], &runs[1], &"--sort", &"calls"]);
    assert_eq!(
        columns(&found, &["function", "split", "calls"]),
        ["apply 28 2", "apply 29 2", "naturalNext null 1", "naturalNext null 0"]
    );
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
fn a_compilation_that_failed_lands_where_it_did() {
    let ir = Ir::starting_at(0);
    let failure =
        ir.graph("After bailout").with_properties(Properties::new().with("bailout", "why"));
    let folder = tempfile::tempdir().unwrap();
    let path = write_compilation(folder.path(), "f", None, &[ir.graph("Before lowering"), failure]);
    assert_eq!(columns(&rows(&[&"compilations", &path]), &["index", "bailout"]), ["1 why"]);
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
