//! From a node to its source lines, and back.

use std::collections::BTreeMap;

use egui::{Key, Modifiers};
use seaglass_analysis::Analysis;
use seaglass_formats::Dump;

use crate::driver::{Driver, walk_through};
use crate::{BEFORE_LOWERING, opening, sample_at, sample_file, sample_folder};

/// A Maven tree with a stand-in, long enough, for each Java file that the sample cites.
fn java_sources() -> tempfile::TempDir {
    let dump = Dump::open(sample_file()).unwrap();
    let analysis = Analysis::new(dump.graph(dump.find_phase("before lowering").unwrap()).unwrap());
    let mut lengths = BTreeMap::<&str, u32>::new();
    for frame in analysis.stacks().distinct_frames().iter().filter(|frame| !frame.is_guest()) {
        let length = lengths.entry(frame.source().path()).or_default();
        *length = frame.line().unwrap_or(0).max(*length);
    }
    let root = tempfile::tempdir().unwrap();
    for (path, length) in lengths {
        let path = root.path().join("language/src/main/java").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "x;\n".repeat(length as usize)).unwrap();
    }
    root
}

#[test]
fn the_walk_through_works_on_a_graalvm_dump() {
    let java = java_sources();
    let mut window = Driver::open(opening(sample_folder()).source_root(java.path()));
    walk_through(&mut window, BEFORE_LOWERING, "Java", "java");
}

#[test]
fn a_missing_file_offers_to_add_a_root_and_then_shows() {
    let java = java_sources();
    let mut window = sample_at("LoadField");
    window.click("Add a source root");
    window.type_text(java.path().to_str().unwrap());
    window.key(Key::Enter);
    assert!(window.all("*.java line ").iter().any(|line| line.is_selected));
}

#[test]
fn the_stack_narrows_to_one_language() {
    let mut window = sample_at("LoadField");
    window.get("Java frame");
    let button = window.widgets().into_iter().find(|widget| widget.name == "sl").unwrap();
    window.click_at(button.rect.center(), 1, Modifiers::NONE);
    window.settle();
    window.get("sl frame");
    assert!(window.find("Java frame").is_none());
}

#[test]
fn an_expression_selects_fewer_nodes_than_its_line() {
    let mut window = sample_at("line:sieve.sl:18");
    let count = |window: &Driver, what: &str| -> usize {
        window
            .get(&format!("* node* from {what}sieve.sl:18"))
            .name
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    };
    window.click("sieve.sl line 18:");
    let of_line = count(&window, "");
    let first_operand = window.get("sieve.sl line 18:").rect.left_center() + egui::vec2(235.0, 0.0);
    window.click_at(first_operand, 2, Modifiers::NONE);
    window.settle();
    assert!((1..of_line).contains(&count(&window, "an expression at ")));
}

#[test]
fn a_file_that_has_changed_since_the_dump_gets_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(sample_file(), folder.path().join("primesNext.bgv.gz")).unwrap();
    let program = std::fs::read_to_string(sample_folder().join("sieve.sl")).unwrap();
    std::fs::write(folder.path().join("sieve.sl"), format!("\n\n\n{program}")).unwrap();
    Driver::open(opening(folder.path())).get("⚠ *sieve.sl");
}

#[cfg(unix)]
#[test]
fn the_editor_gets_the_file_and_the_line_with_no_shell() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("settings.json");
    let editor = format!("cp {{file}} '{}/$HOME; line {{line}}'", folder.path().display());
    std::fs::write(&settings, serde_json::json!({ "editor": editor }).to_string()).unwrap();
    let options = seaglass_viewer::Options::for_user().settings_file(settings);
    let mut window = Driver::open(options.address(sample_folder().into()));
    window.click("sieve.sl line 41:");
    window.key(Key::E);
    let copy = folder.path().join("$HOME; line 41");
    let program = std::fs::read(sample_folder().join("sieve.sl")).ok();
    window.wait_until(|_| std::fs::read(&copy).ok() == program);
    assert_eq!(std::fs::read(copy).ok(), program);
}
