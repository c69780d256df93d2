//! What the window says where a dump's lines are not what they seem.

use std::path::Path;

use crate::driver::Driver;
use crate::{opening, sample_folder};

fn window_on(fixture: &str) -> Driver {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures");
    Driver::open(opening(fixtures.join(fixture)))
}

#[test]
fn a_bytecode_function_is_not_marked_and_its_node_has_an_index() {
    let mut window = window_on("cold-loop");
    window.select("8097");
    window.get("python frame orders.py:31, bytecode 18 of orders.py:31 (inferred)");
    window.get("A bytecode interpreter puts every node on its function's first line");
    window.get("orders.py line 31: def total_tax");
    assert!(window.find("Marked ").is_none());
}

#[test]
fn all_instructions_fold_from_the_style_menu() {
    let mut window = window_on("cold-loop");
    let unfolded = window.counts();
    window.click("Style: simple");
    window.click("One node for each guest bytecode");
    let shown = |counts: String| counts.split(' ').next().unwrap().parse::<usize>().unwrap();
    assert!(shown(window.counts()) < shown(unfolded) / 2);
}

#[test]
fn a_search_says_why_it_finds_nothing() {
    let mut window = window_on("cold-loop");
    window.search("line:orders.py:34");
    window.get("⚠ A bytecode interpreter * cannot tell its lines apart");
    let mut window = Driver::open(opening(sample_folder()));
    window.search("stmap=i32");
    window.get("⚠ No node has a property `stmap`; did you mean `stamp`?");
}

#[test]
fn a_line_comes_from_the_offsets_where_the_dump_has_none() {
    let mut window = window_on("line-one");
    window.select("main");
    window.get("Marked main = half 84");
    window.get("enso frame Main.enso:3");
    assert!(window.find("⚠").is_none());
}
