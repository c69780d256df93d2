//! Opening dumps: by address, by dropping, while they grow, and when they are damaged.

use std::io::Write;

use egui::{Key, Modifiers};
use seaglass_formats::{Address, DumpFolder, Listener};
use seaglass_viewer::Options;

use crate::driver::Driver;
use crate::{BEFORE_LOWERING, opening, sample_bytes, sample_file};

#[test]
fn an_address_opens_its_graph_and_node() {
    let address = Address::parse(format!("{}:mid tier:0", sample_file().display())).unwrap();
    let window = Driver::open(Options::default().address(address));
    window.get("Tab primesNext · After mid tier");
    window.get("Focused node 0 Start");
}

#[test]
fn an_empty_window_explains_itself_and_takes_a_typed_path() {
    let mut window = Driver::open(Options::default());
    window.get("How to get a dump");
    window.press(Modifiers::COMMAND, Key::O);
    window.type_text("/no/such/dump.bgv");
    window.key(Key::Enter);
    window.get("*/no/such/dump.bgv");
    window.press(Modifiers::COMMAND, Key::A);
    window.type_text(&format!("'{}' ", sample_file().display()));
    window.key(Key::Enter);
    window.get("Tab primesNext");
}

#[test]
fn a_dropped_file_opens() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("a dump is opened by its path".into())
        }
    }
    let mut window = Driver::open(Options::default());
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(sample_file())));
    window.settle();
    window.get("Tab primesNext");
}

#[test]
fn damaged_files_are_named_and_whole_graphs_still_show() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = sample_bytes();
    std::fs::write(folder.path().join("cut.bgv"), &bytes[..bytes.len() - 1_000]).unwrap();
    std::fs::write(folder.path().join("letter.bgv"), "Dear diary").unwrap();
    let mut window = Driver::open(opening(folder.path()));
    window.get("⚠ *cut.bgv");
    window.get("Graph After mid tier");
    assert!(window.find("Graph After low tier").is_none());
    window.click("Show all 2");
    window.get("*letter.bgv*BGV");
}

#[test]
fn a_folder_is_followed_as_its_files_come_grow_and_go() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = sample_bytes();
    let mut window = Driver::open(opening(folder.path()));
    window.get("No compilation in * yet");

    let path = folder.path().join("growing.bgv");
    let mut file = std::fs::File::create(&path).unwrap();
    let (start, rest) = bytes.split_at(bytes.len() - 1_000);
    file.write_all(start).unwrap();
    window.wait_for(&format!("Tab primesNext · {BEFORE_LOWERING}"));
    window.leave_report();
    file.write_all(rest).unwrap();
    window.wait_for("Graph After low tier");
    window.click("Graph After low tier");
    assert!(window.find("⚠ *growing.bgv").is_none());

    file.set_len(2).unwrap();
    window.wait_for("This graph is not in the run that is open");
    window.get("* nodes shown");
}

#[test]
fn what_a_listener_receives_appears() {
    let folder = tempfile::tempdir().unwrap();
    let listener = Listener::bind(0, DumpFolder::at(folder.path()).unwrap()).unwrap();
    let address = listener.address();
    let mut window = Driver::open(Options::default().listener(listener));
    window.get(&format!("Listening on {address}"));
    std::net::TcpStream::connect(address).unwrap().write_all(&sample_bytes()).unwrap();
    window.wait_for("Tab primesNext");
    window.leave_report();
    window.wait_for("Graph After low tier");
}

#[test]
fn damaged_settings_are_set_aside_with_a_message() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("settings.json");
    std::fs::write(&settings, "{").unwrap();
    let mut window = Driver::open(Options::default().settings_file(settings));
    window.get("⚠ *damaged*settings.json.damaged");
    window.click("Dismiss");
    assert!(window.find("⚠").is_none());
}

#[test]
fn the_window_warns_of_the_endings_that_commands_warn_of() {
    for (fixture, warning) in [
        ("failed", "*The compilation of work (tier 2) failed: "),
        ("stopped", "*ends at \"After mid tier\""),
        ("orphan", "*has no compiler graph"),
    ] {
        let window = Driver::open(opening(
            crate::sample_folder().join("../../tests/fixtures").join(fixture),
        ));
        window.get(warning);
        window.get("*1 warning");
    }
}
