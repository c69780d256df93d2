//! Guests that run on a bytecode interpreter: whole functions for lines, and inferred indices.

use serde_json::{Value, json};

use super::{ask, columns, rows};
use crate::common::{address, fixture, seaglass};

/// GraalPy 23.0 on `total_tax`. Its own disassembly has `FOR_ITER` at 7, `LOAD_METHOD` at 15 and
/// `CALL_METHOD` at 17, each with one byte of operand, and the loop's exit at 25.
fn python(rest: &str) -> String {
    address(&fixture("cold-loop/total_tax.bgv.gz"), rest)
}

fn ids(query: &str, graph: &str) -> Vec<String> {
    columns(&rows(&[&"search", &query, &graph]), &["id"])
}

#[test]
fn a_stack_has_the_function_and_its_index_but_no_expression() {
    let outcome = ask(&[&"stack", &python("0:8097"), &"--language", &"python"]).exits(0);
    assert!(outcome.stderr.contains("its function's first line"), "{outcome:?}");
    let frames = outcome.json_lines();
    assert_eq!(
        columns(&frames, &["line", "text", "expression", "whole_function"]),
        ["31 def total_tax(items): null true"]
    );
    let index = json!({"index": 18, "exact": true, "function": "orders.py:31", "inferred": true});
    assert_eq!(frames[0]["bytecode"], index);
    assert_eq!(rows(&[&"show", &python("0:8097")])[0]["bytecode"], index);
}

#[test]
fn every_command_that_shows_lines_says_what_they_are() {
    let graph = python("0");
    let moved = ["old", "new"].map(|run| fixture(&format!("moved-allocation/{run}.bgv.gz")));
    for outcome in [
        seaglass(&[&"search", &"is:call", &graph]),
        seaglass(&[&"flame", &graph]),
        seaglass(&[&"show", &python("0:8097")]),
        seaglass(&[&"diff", &moved[0], &moved[1]]),
    ] {
        let all = format!("{}{}", outcome.stdout, outcome.stderr);
        assert!(all.contains("its function's first line"), "{outcome:?}");
    }
}

#[test]
fn a_search_for_a_line_cannot_pass_for_clean() {
    for query in ["line:orders.py:34", "line:34 is:call", "is:call and line:orders.py:32-35"] {
        seaglass(&[&"search", &query, &python("0")]).fails_with("its function's first line");
    }
    let whole = seaglass(&[&"search", &"line:orders.py:31", &python("0")]).exits(0);
    assert_eq!(whole.stderr.matches("its function's first line").count(), 1);
    // The interpreter's own lines are as good as ever.
    ask(&[&"search", &"line:PBytecodeRootNode.java:1", &python("0")]).exits(1);
}

#[test]
fn nodes_are_found_by_their_instruction() {
    let graph = python("0");
    assert_eq!(ids("is:call bytecode:16", &graph), ["5006", "8967"]);
    assert_eq!(ids("is:call bytecode:orders.py:31:17-18", &graph).len(), 8);
    assert_eq!(ids("is:loop bytecode:7-25", &graph), ["8576", "8578"]);
    assert_eq!(ids("is:loop bytecode:18+", &graph), ["8577"]);
    // `BINARY_OP` at 19 has nodes, but left no state.
    seaglass(&[&"search", &"bytecode:19-20", &graph]).fails_with("leave a frame state");
    seaglass(&[&"search", &"bytecode:tax:18", &graph]).fails_with("only in: orders.py:31");
    seaglass(&[&"search", &"bytecode:18", &fixture("java")]).fails_with("no bytecode index");
}

#[test]
fn the_bytecode_dsl_has_indices_even_with_no_lines() {
    let graph = address(&fixture("no-lines/work.bgv.gz"), "1");
    let found = rows(&[&"search", &"4426 or 2301", &graph]);
    let indices: Vec<Value> = found.iter().map(|hit| hit["bytecode"].clone()).collect();
    assert_eq!(
        columns(&indices, &["function", "index", "exact"]),
        ["work 96 false", "work 412 true"]
    );
    seaglass(&[&"search", &"line:walk.sl:9", &graph]).fails_with("no guest lines");
}

#[test]
fn each_copy_of_an_instruction_folds_into_a_box() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("graph.dot");
    let boxes = |option: &str, value: &str| {
        seaglass(&[&"render", &python("0"), &option, &value, &"--out", &out]).succeeds();
        let text = std::fs::read_to_string(&out).unwrap();
        ["bytecode 16 of", "bytecode 18 of", "callBoundary"].map(|it| text.matches(it).count() > 0)
    };
    assert_eq!(boxes("--fold-bytecode", "5006"), [true, false, true]);
    assert_eq!(boxes("--with", "fold-bytecode"), [true, true, false]);
    seaglass(&[&"render", &python("0"), &"--fold-bytecode", &"8577", &"--out", &out])
        .fails_with("no frame state places node 8577");
}
