//! The panes that answer questions: search, findings, differences, history and size.

use egui::{Event, Key, Modifiers};
use seaglass_analysis::glossary;

use crate::driver::Driver;
use crate::{BEFORE_LOWERING, opening, sample_at, sample_folder};

#[test]
fn the_filter_finds_a_compilation_by_what_it_inlined() {
    let mut window = Driver::open(opening(sample_folder()));
    window.press(Modifiers::COMMAND, Key::P);
    window.type_text("natural next");
    window.get("Compilation primesNext");
    window.type_text(" nonsense");
    window.get("No compilation matches");
}

#[test]
fn a_malformed_query_says_why() {
    let mut window = Driver::open(opening(sample_folder()));
    window.search("(LoadField and");
    let error = seaglass_analysis::query::Query::parse("(LoadField and").unwrap_err();
    window.get(&format!("*{}", &error.message()[1..]));
}

#[test]
fn a_wider_search_leads_to_another_phase() {
    let mut window = Driver::open(opening(sample_folder()));
    window.search("class=FloatingRead");
    window.get("0 results");
    window.click("This compilation");
    window.click("Result ");
    window.get("Tab primesNext · After * tier");
    window.get("class = FloatingReadNode");
}

#[test]
fn a_finding_selects_its_node_and_shows_how_it_escapes() {
    let mut window = Driver::open(opening(sample_folder()));
    window.click("Findings");
    window.click("* allocations");
    let finding = window.get("Finding * allocation SLObject").name;
    window.click(&finding);
    window.get(&format!("Focused node {}", finding.split(' ').nth(1).unwrap()));
    window.get("Node * Store");
}

#[test]
fn an_inlined_call_leads_to_the_call_tree() {
    let mut window = Driver::open(opening(sample_folder()));
    window.click("Inlining");
    window.click("Call *naturalNext Inlined");
    window.click("Show in the call tree");
    window.get("Focused node * naturalNext");
    window.click("Call primesNext");
    window.get("Focused node * primesNext");
    window.click("Call *naturalNext Inlined");
    window.get("Focused node * naturalNext");
    window.click("ir = Open");
    window.get("Tab primesNext · After Inline › *: ir");
    window.get("* nodes shown");
}

#[test]
fn a_pasted_id_lands_on_its_guard_in_a_phase_that_has_it() {
    let mut window = sample_at("FixedGuard");
    let guard = window.get("Focused node").name;
    window.click("Graph After low tier");
    window.key(Key::Escape);
    window.harness.event(Event::Paste(format!("{}\n", guard.split(' ').nth(2).unwrap())));
    window.settle();
    window.get(&format!("Tab primesNext · {BEFORE_LOWERING}"));
    window.get(&guard);
}

#[test]
fn a_pasted_trace_line_gives_the_condition_of_its_guard() {
    let mut window = Driver::open(opening(sample_folder()));
    window.click("Findings");
    window.click("* allocations");
    window.harness.event(Event::Paste("compile_id=2614 debug_id=597".into()));
    window.settle();
    window.get("Focused node 597 FixedGuard");
    window.get("if Invoke!* is null");
}

#[test]
fn a_node_that_was_lowered_leads_to_what_replaced_it() {
    let mut window = sample_at("LoadField");
    window.key(Key::CloseBracket);
    window.get("⚠ Node * is not in this phase");
    window.get("removed in After high tier");
    window.click("probably became * Read");
    window.get("Focused node * Read");
}

#[test]
fn a_diff_also_draws_the_nodes_that_were_removed() {
    let mut window = sample_at("LoadField");
    let removed = window.get("Focused node").name;
    window.click("Graph After high tier");
    assert!(window.find(&removed).is_none());
    window.key(Key::D);
    window.get(&format!("+* since primesNext · {BEFORE_LOWERING}"));
    window.get(&removed);
    window.click("List changes");
    window.get("* nodes in the diff");
}

#[test]
fn a_bar_of_the_flame_graph_selects_its_nodes() {
    let mut window = Driver::open(opening(sample_folder()));
    window.click("Size");
    let bar = window.get("*, * nodes").name;
    let (label, nodes) = bar.rsplit_once(", ").unwrap();
    window.click(&bar);
    window.get(&format!("{nodes} under {label}"));
}

#[test]
fn a_run_does_not_differ_from_itself() {
    let mut window = Driver::open(opening(sample_folder()));
    window.press(Modifiers::COMMAND, Key::D);
    window.type_text(sample_folder().to_str().unwrap());
    window.key(Key::Enter);
    window.get("The two runs do not differ");
}

#[test]
fn a_property_and_a_stamp_explain_themselves_on_hover() {
    let mut window = Driver::open(opening(sample_folder()));
    let hover = |window: &mut Driver, row: &str, explanation: &str| {
        window.harness.hover_at(window.get(row).rect.center());
        window.settle();
        window.get(explanation);
    };
    let size = glossary::explain_property("node-cost graph size").unwrap();
    hover(&mut window, "node-cost graph size = ", size);
    window.select("stamp=\"^a!# \"");
    let row = window.get("stamp = a!# ").name;
    hover(&mut window, &row, "a reference to exactly *, never null");
}

#[test]
fn a_function_opens_at_its_last_tier_with_the_earlier_one_under_it() {
    let window = Driver::open(opening(sample_folder().join("../graalvm-runs/first")));
    let rows = window.all("Compilation naturalNext");
    assert!(rows[0].is_selected && rows[0].name.contains("tier 2"), "{rows:?}");
    assert!(rows[1].name.contains("tier 1"), "{rows:?}");
}

#[test]
fn the_syntax_trees_of_a_twin_file_are_listed_with_the_phases() {
    let mut window = Driver::open(opening(sample_folder()));
    window.get("Graph After Inline");
    window.click("Graph root naturalNext");
    window.get("28 of 28 nodes shown");
}

#[test]
fn what_one_guest_call_became_can_be_isolated() {
    let mut window = Driver::open(opening(sample_folder()));
    let shown =
        |window: &Driver| window.counts().split(' ').next().unwrap().parse::<u32>().unwrap();
    let whole = shown(&window);
    window.click("Size");
    window.click("sieve.sl:41, * nodes");
    window.key(Key::X);
    assert!((10..whole / 2).contains(&shown(&window)), "{}", window.counts());
}

#[test]
fn a_warning_among_the_findings_is_wrapped_and_not_cut() {
    let mut window = Driver::open(opening(crate::orders()));
    window.click("Findings");
    let warning = window.get("A bytecode interpreter puts").rect;
    let row = window.get("Finding ").rect;
    assert!(warning.right() <= row.right() && warning.height() > 20.0, "{warning} {row}");
}
