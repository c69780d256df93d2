//! The window on dumps that Seaglass's own runtime makes during the test.

use std::path::Path;

use egui::{Key, Modifiers};
use seaglass_dump::Dumper;
use seaglass_engine::{Engine, Options, Setup, Source};
use seaglass_formats::DumpFolder;
use seaglass_sl::SimpleLanguage;

use crate::driver::{Driver, walk_through};
use crate::opening;

/// Runs a program of `samples/`, cut down to a few rounds of 2,000 primes if it is the sieve.
fn dump_of(sample: &str) -> tempfile::TempDir {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(sample);
    let text = std::fs::read_to_string(&path)
        .unwrap()
        .replace("< 100000", "< 2000")
        .replace("round <= 20", "round <= 2");
    let folder = tempfile::tempdir().unwrap();
    dump_into(folder.path(), &path.file_name().unwrap().to_string_lossy(), &text);
    folder
}

pub(crate) fn dump_into(folder: &Path, name: &str, text: &str) {
    // The program's file is gone by the time that the window opens.
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join(name), text).unwrap();
    let program = Source::new(name, Some(home.path().join(name)), text);

    let mut options = Options::default();
    options.set("BackgroundCompilation", "false").unwrap();
    let mut setup = Setup::new(options);
    let dumper = Dumper::new(DumpFolder::at(folder).unwrap(), |error| panic!("{error}"));
    setup.listener = Some(Box::new(dumper));
    let language = || SimpleLanguage::new(std::io::empty(), std::io::sink());
    assert!(
        Engine::run(setup, language, |engine| seaglass_sl::run(engine, &program).is_ok()).unwrap()
    );
}

#[test]
fn the_walk_through_works_with_nothing_but_the_dump_folder() {
    let folder = dump_of("sieve.sl");
    let mut window = Driver::open(opening(folder.path()));
    walk_through(&mut window, "Before lowering", "Rust", "rs");
    // Here the syntax trees are a group in the compilation's own file.
    window.click("Graph naturalNext");
    window.get("Tab primesNext · naturalNext");
}

#[test]
fn one_click_leads_from_a_recursive_call_to_its_inlining_decision() {
    let folder = dump_of("investigations/recursion.sl");
    let mut window = Driver::open(opening(folder.path()));
    window.click("Findings");
    window.click("Finding * call");
    window.click("Show the inlining decision");
    let chosen = window.all("Call ").into_iter().find(|row| row.is_selected).unwrap();
    assert!(!chosen.name.ends_with("Inlined"), "{chosen:?}");
    window.get("depth *, recursion depth");
}

#[test]
fn an_object_that_now_escapes_heads_the_comparison_of_two_runs() {
    let good = dump_of("investigations/good.sl");
    let bad = dump_of("investigations/bad.sl");
    let mut window = Driver::open(opening(bad.path()));
    window.press(Modifiers::COMMAND, Key::D);
    window.type_text(good.path().to_str().unwrap());
    window.key(Key::Enter);
    let first = window.get("Change ").name;
    assert!(first.contains("allocation") && first.contains("bad.sl:9"), "{first}");
    window.click(&first);
    window.get("+* since *distance");
    window.get("sl frame bad.sl:9");

    window.click("Swap");
    let first = window.get("Change ").name;
    window.click(&first);
    window.get("*distance* (other run) · Before lowering");
    window.get("Graph After TruffleTier");
}
