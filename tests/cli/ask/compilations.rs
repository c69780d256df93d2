//! Which of these files is my hot function?

use seaglass_formats::Properties;

use super::constructed::{Ir, write_compilation};
use super::{columns, rows};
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
