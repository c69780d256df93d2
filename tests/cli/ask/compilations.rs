//! Which of these files is my hot function?

use std::collections::BTreeSet;
use std::path::PathBuf;

use seaglass_formats::Properties;

use super::constructed::{Ir, write_compilation};
use super::{ask, columns, rows};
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
fn a_row_counts_what_is_left_before_lowering() {
    let found = rows(&[&"compilations", &real_dump()]);
    let keys = ["index", "size", "calls", "allocations", "boxes", "guards", "branches", "loops"];
    assert_eq!(columns(&found, &keys), ["3 700 8 13 2 66 12 2"]);
    let shown = seaglass(&[&"show", &address(&real_dump(), "3")]).succeeds().stdout;
    assert!(shown.contains("12 branches, 2 loops, 8 calls, 13 allocations, 2 boxes, 66 guards"));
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
fn a_compilation_that_failed_lands_where_it_did() {
    let ir = Ir::starting_at(0);
    let failure =
        ir.graph("After bailout").with_properties(Properties::new().with("bailout", "why"));
    let folder = tempfile::tempdir().unwrap();
    let path = write_compilation(folder.path(), "f", None, &[ir.graph("Before lowering"), failure]);
    assert_eq!(columns(&rows(&[&"compilations", &path]), &["index", "bailout"]), ["1 why"]);
}

fn fixture(name: &str) -> PathBuf {
    sample("../tests/fixtures").join(name)
}

#[test]
fn a_compilation_that_graal_gave_up_is_marked_with_the_reason() {
    let found = rows(&[&"compilations", &fixture("failed")]);
    assert_eq!(columns(&found, &["function", "id", "ending"]), ["work 3052 failed"]);
    let reason = "GraphTooBigBailoutException: Graph too big to safely compile. Node count: 176.";
    assert!(found[0]["bailout"].as_str().unwrap().contains(reason));
    let table = seaglass(&[&"compilations", &fixture("failed")]).exits(0).stdout;
    assert!(table.contains("failed: jdk.graal.compiler.truffle.GraphTooBig"), "{table}");
    assert!(seaglass(&[&"findings", &fixture("failed")]).exits(0).stderr.contains(reason));
}

#[test]
fn a_dump_that_stops_after_lowering_does_not_pass_for_whole() {
    let listed = ask(&[&"compilations", &fixture("stopped")]).exits(0);
    assert_eq!(columns(&listed.json_lines(), &["id", "ending"]), ["3692 stopped", "3590 whole"]);
    assert!(listed.stderr.contains("ends at \"After mid tier\""), "{}", listed.stderr);
}

#[test]
fn the_second_tier_of_2022_is_known_by_its_own_flag() {
    let found = rows(&[&"compilations", &fixture("tier")]);
    assert_eq!(columns(&found, &["function", "tier", "tier_inferred"]), ["Cart#total 2 true"]);
}

#[test]
fn a_compilation_with_only_trees_has_its_name_and_no_size() {
    let alone = fixture("orphan/TruffleHotSpotCompilation-7083[checksum].bgv.gz");
    for path in [fixture("orphan"), alone] {
        let listed = ask(&[&"compilations", &path]).exits(0);
        assert_eq!(
            columns(&listed.json_lines(), &["function", "id", "size", "calls", "ending"]),
            ["<bytecode checksum at 4023d23f> 7083 null null no-ir"]
        );
        assert!(listed.stderr.contains("has no compiler graph"), "{}", listed.stderr);
        let searched = ask(&[&"search", &"is:allocation", &path]).exits(1);
        assert!(searched.stderr.contains("has no compiler graph"), "{}", searched.stderr);
    }
}

#[test]
fn an_export_by_phase_gives_the_same_answers() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.bgv");
    for run in [sample("graalvm-runs"), sample("graalvm"), fixture("tier"), fixture("stopped")] {
        seaglass(&[&"export", &address(&run, "before lowering"), &"--out", &out]).succeeds();
        let questions: [(&str, &[&str]); 2] = [
            ("compilations", &["function", "id", "tier", "latest", "ending", "size", "inlined"]),
            ("findings", &["id", "what", "explanation", "decision"]),
        ];
        for (command, keys) in questions {
            // Without syntax trees, functions of one name in two files sort as one.
            let sorted =
                |path: &PathBuf| BTreeSet::from_iter(columns(&rows(&[&command, path]), keys));
            let [before, after] = [&run, &out].map(sorted);
            assert_eq!(before, after, "{command} {run:?}");
        }
    }
}

#[test]
fn an_export_of_two_phases_keeps_each_compilation_in_one_piece() {
    let folder = tempfile::tempdir().unwrap();
    let (run, out) = (sample("graalvm-runs/first"), folder.path().join("out.bgv"));
    let [late, early] = ["before lowering", "after truffletier"].map(|it| address(&run, it));
    seaglass(&[&"export", &late, &early, &"--out", &out]).succeeds();
    let found = ask(&[&"compilations", &out]).succeeds().json_lines();
    assert_eq!(columns(&found, &["id", "index", "ending"]), ["2597 4 whole", "2346 1 whole"]);
}
