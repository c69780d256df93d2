//! Queries.

use std::collections::BTreeSet;

use super::{ask, columns, rows};
use crate::common::{address, real_dump, sample, seaglass};

#[test]
fn a_malformed_query_is_shown_with_its_fault_marked() {
    seaglass(&[&"search", &"Load and is:x", &real_dump()])
        .fails_with("  Load and is:x\n           ^^^^");
}

#[test]
fn search_prints_igv_s_names_and_exits_like_grep() {
    let graph = address(&real_dump(), "before lowering");
    let found = rows(&[&"search", &"LoadField", &graph]);
    assert_eq!(
        columns(&found[..1], &["index", "id", "name", "class"]),
        ["3 414 LoadField#DynamicObject.shape org.graalvm.compiler.nodes.java.LoadFieldNode"]
    );
    assert!(seaglass(&[&"search", &"414", &graph]).succeeds().stdout.contains("sieve.sl:41"));
    assert_eq!(ask(&[&"search", &"NoSuchNode", &graph]).exits(1).stdout, "");
    ask(&[&"search", &"*", &sample("missing.bgv")]).fails_with("missing.bgv");
}

#[test]
fn every_node_of_a_folder_is_found_once() {
    let folder = sample("graalvm-runs/first");
    let listed = rows(&[&"list", &folder]);
    let total: u64 = listed.iter().map(|graph| graph["nodes"].as_u64().unwrap()).sum();
    let found = columns(&rows(&[&"search", &"*", &folder]), &["file", "index", "id"]);
    assert_eq!(found.len() as u64, total);
    assert_eq!(found.iter().collect::<BTreeSet<_>>().len(), found.len());
}

#[test]
fn no_allocation_or_call_in_any_loop_of_a_function_is_one_command() {
    let (first, other) = (sample("graalvm-runs/first"), sample("graalvm"));
    let check = |function: &str, tests: &str| {
        let query = format!("function:{function} compilation:latest phase:optimized {tests}");
        ask(&[&"search", &query, &first, &other])
    };
    let in_loops = "in:loop (is:allocation or is:call)";
    let dirty = check("primesNext", in_loops).exits(0).json_lines();
    assert!(dirty.iter().all(|hit| hit["index"] == 3));
    check("naturalNext", in_loops).exits(1);
    // Only its first tier has a call.
    check("naturalNext", "is:call").exits(1);
    ask(&[&"search", &"compilation:2346 phase:\"before lowering\" is:call", &first]).exits(0);
    check("primesNxet", in_loops).fails_with("no graph passes");
}
