//! Moving about a graph, and choosing what of it to see.

use egui::{Event, Key, Modifiers, PointerButton, vec2};

use crate::driver::Driver;
use crate::{opening, sample_at, sample_folder};

#[test]
fn the_selected_node_keeps_its_pixel_across_phases_and_styles() {
    let mut window = sample_at("LoopBegin");
    let before = window.get("Focused node");
    for key in [Key::OpenBracket, Key::CloseBracket, Key::CloseBracket, Key::S, Key::S] {
        let counts = window.counts();
        window.key(key);
        assert_ne!(window.counts(), counts);
        let after = window.get(&before.name);
        assert!(after.rect.center().distance(before.rect.center()) < 0.5, "{key:?}: {after:?}");
    }
}

#[test]
fn double_click_isolates_a_node_and_undo_goes_back() {
    let mut window = sample_at("LoadField");
    let whole = window.counts();
    window.click_at(window.get("Focused node").rect.center(), 2, Modifiers::NONE);
    window.settle();
    let isolated = window.counts();
    assert_ne!(isolated, whole);
    window.key(Key::I);
    assert!(![&isolated, &whole].contains(&&window.counts()));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.counts(), isolated);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.counts(), whole);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.counts(), isolated);
    window.click("Show all");
    assert_eq!(window.counts(), whole);
}

#[test]
fn selecting_a_hidden_node_reveals_it() {
    let mut window = sample_at("class=FrameState");
    let node = window.get("Focused node").name;
    window.key(Key::H);
    assert!(window.find("Focused node").is_none());
    window.search(node.split(' ').nth(2).unwrap());
    window.key(Key::Enter);
    window.get(&node);
}

#[test]
fn loops_and_inlined_calls_fold_and_unfold() {
    let mut window = sample_at("LoadField line:sieve.sl:18 in:loop");
    let whole = window.counts();
    for modifiers in [Modifiers::NONE, Modifiers::SHIFT] {
        window.press(modifiers, Key::F);
        assert_ne!(window.counts(), whole);
        window.press(modifiers, Key::F);
        assert_eq!(window.counts(), whole);
    }
}

#[test]
fn arrows_walk_along_control_flow() {
    let mut window = Driver::open(opening(sample_folder()));
    window.key(Key::ArrowDown);
    let start = window.get("Focused node * Start");
    window.key(Key::ArrowDown);
    assert!(window.get("Focused node").rect.top() > start.rect.bottom());
    window.key(Key::ArrowUp);
    window.get(&start.name);
}

#[test]
fn zoom_is_about_the_pointer_and_a_band_selects() {
    let mut window = sample_at("LoadField");
    let before = window.get("Focused node").rect;
    window.harness.hover_at(before.left_top());
    window.harness.event(Event::Zoom(0.5));
    window.settle();
    let after = window.get("Focused node").rect;
    assert!(after.left_top().distance(before.left_top()) < 0.5);
    assert!((after.width() - before.width() / 2.0).abs() < 0.5);

    let band = after.expand2(vec2(200.0, 150.0));
    window.drag(PointerButton::Primary, [band.min, band.max], Modifiers::SHIFT);
    window.settle();
    window.get("* nodes selected");
}

#[test]
fn side_by_side_each_graph_has_its_own_phase() {
    let mut window = Driver::open(opening(sample_folder()));
    window.press(Modifiers::COMMAND, Key::Backslash);
    window.key(Key::CloseBracket);
    let tabs: Vec<_> =
        window.all("Tab ").into_iter().map(|tab| (tab.name, tab.is_selected)).collect();
    assert_eq!(
        (tabs[0].1, &tabs[1]),
        (false, &("Tab primesNext · After high tier".to_owned(), true))
    );
    let canvases = window.all("Graph canvas");
    window.click_at(canvases[0].rect.center(), 1, Modifiers::NONE);
    window.press(Modifiers::COMMAND, Key::W);
    assert_eq!(
        (canvases.len(), window.all("Tab ").len(), window.all("Graph canvas").len()),
        (2, 1, 1)
    );
    window.get("Tab primesNext · After high tier");
}

#[test]
fn rules_theme_and_recent_files_are_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("new folder/settings.json");
    let mut window = Driver::open(opening(sample_folder()).settings_file(&settings));
    let whole = window.counts();
    window.key(Key::T);
    window.key(Key::R);
    window.click("Add a rule");
    window.click("Query of rule 1");
    window.type_text("is:guard");
    window.click("Hide");
    let without_guards = window.counts();
    assert_ne!(without_guards, whole);

    let mut window = Driver::open(seaglass_viewer::Options::default().settings_file(&settings));
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Light);
    window.click("*samples/graalvm");
    window.leave_report();
    assert_eq!(window.counts(), without_guards);
}

#[test]
fn export_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("picture.svg");
    std::fs::write(&picture, "precious").unwrap();
    let mut window = sample_at("LoadField");
    window.press(Modifiers::COMMAND, Key::E);
    window.press(Modifiers::COMMAND, Key::A);
    window.type_text(picture.to_str().unwrap());
    window.key(Key::Enter);
    assert_eq!(std::fs::read_to_string(&picture).unwrap(), "precious");
    window.click("The selected nodes");
    window.click("Replace");
    let svg = std::fs::read_to_string(&picture).unwrap();
    assert!(svg.contains("LoadField") && !svg.contains("Return"));
}

#[test]
fn an_idle_window_asks_for_no_more_frames() {
    let mut window = sample_at("LoadField");
    window.key(Key::Questionmark);
    window.get("Next phase: ]");
    window.key(Key::Escape);
    window.get("Focused node");
    window.harness.run_steps(20);
    let output = &window.harness.output().viewport_output[&egui::ViewportId::ROOT];
    assert_eq!(
        output.repaint_delay,
        std::time::Duration::MAX,
        "{:?}",
        window.harness.ctx.repaint_causes()
    );
}

#[test]
fn every_format_is_exported_and_another_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = sample_at("LoadField");
    window.key(Key::X);
    let formats = [
        ("PNG", "png", "PNG"),
        ("PDF", "pdf", "%PDF"),
        ("DOT", "dot", "digraph"),
        ("Mermaid", "mmd", "flowchart"),
    ];
    for (name, extension, sign) in formats {
        let path = folder.path().join("picture.gif");
        window.press(Modifiers::COMMAND, Key::E);
        window.press(Modifiers::COMMAND, Key::A);
        window.type_text(path.to_str().unwrap());
        window.key(Key::Enter);
        window.get("Cannot tell the format");
        window.click(name);
        window.click("Path");
        window.key(Key::Enter);
        let bytes = std::fs::read(path.with_extension(extension)).unwrap();
        assert!(String::from_utf8_lossy(&bytes[..16]).contains(sign), "{name}");
    }
}
