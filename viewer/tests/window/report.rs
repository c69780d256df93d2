//! A run's first screen, and the ways from it to a node, a line and an event.

use std::fs;
use std::io::Write;

use egui::Key;

use crate::driver::Driver;
use crate::{opening, orders};

#[test]
fn each_problem_leads_in_one_click_to_its_node_its_line_or_its_event() {
    let mut window = Driver::at_first_screen(opening(orders()));
    let names: Vec<_> = window.all("Function ").into_iter().map(|row| row.name).take(5).collect();
    assert_eq!(
        names,
        ["histogram", "total_tax", "window", "checksum", "scaled"]
            .map(|it| format!("Function {it}"))
    );
    assert!(window.get("Problem total_tax indirect-call").is_selected);

    window.click("Line of window allocation");
    assert!(window.get("orders.py line 44:").is_selected);
    window.click("Event of scaled recompiled");
    assert!(window.all("Event invalidated: Config.scale").iter().any(|row| row.is_selected));
    window.get("[engine] opt inval. id=3661");
    window.click("Node of total_tax indirect-call");
    window.get("Focused node 8097");

    window.key(Key::O);
    window.click("Event of checksum recompiled");
    window.click("Show the guard");
    window.get("Focused node 5783");
}

#[test]
fn the_timeline_and_the_flame_graph_choose_a_function() {
    let mut window = Driver::at_first_screen(opening(orders()));
    window.click("Timeline");
    window.click("Life of scaled");
    window.get("Event queued in tier 1");
    window.click("Flame graph");
    window.click("Time in window, 17%");
    assert!(window.get("orders.py line 44:").is_selected);
}

#[test]
fn a_trace_alone_is_reported_and_followed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    fs::write(&path, "[engine] opt done id=1 f |Tier 1|Timestamp 1000|Src a.js:1\n").unwrap();
    let mut window = Driver::at_first_screen(opening(&path));
    window.get("This run has no profile and no dumps");
    assert!(window.find("Problem f").is_none());
    let mut file = fs::File::options().append(true).open(&path).unwrap();
    writeln!(file, "[engine] opt failed id=1 f |Tier 2|Reason: Too big|Timestamp 9000|Src a.js:1")
        .unwrap();
    window.wait_for("Problem f failed: fails to compile: Too big");
}
