//! The steps of Enso's guide to IGV, on a dump of `samples/sieve.enso`.

use std::path::Path;

use egui::{Key, Modifiers};
use seaglass_dump::Dumper;
use seaglass_engine::{Engine, Options, Setup, Source};
use seaglass_enso::Enso;
use seaglass_formats::DumpFolder;

use crate::driver::Driver;
use crate::opening;

/// One round of 2,000 primes. The program's file is gone by the time that the window opens.
fn dump_of_the_sieve() -> tempfile::TempDir {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/sieve.enso");
    let text = std::fs::read_to_string(path).unwrap();
    let text = text.replace("99999", "1999").replace("up_to 20", "up_to 1");
    let home = tempfile::tempdir().unwrap();
    let program = Source::new("sieve.enso", Some(home.path().join("sieve.enso")), text);

    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.set("BackgroundCompilation", "false").unwrap();
    let mut setup = Setup::new(options);
    let dumper = Dumper::new(DumpFolder::at(folder.path()).unwrap(), |error| panic!("{error}"));
    setup.listener = Some(Box::new(dumper.only(vec!["Primes.next".to_owned()])));
    let run = |engine: &Engine| seaglass_enso::run(engine, &program);
    Engine::run(setup, || Enso::new(std::io::sink()), run).unwrap().unwrap();
    folder
}

#[test]
fn a_load_leads_to_its_rust_line_and_its_enso_line_and_that_line_back_to_its_nodes() {
    let folder = dump_of_the_sieve();
    let mut window = Driver::open(opening(folder.path()));
    window.click("Compilation Primes.next");
    window.click("Graph Before lowering");
    assert!(window.get("Tab Primes.next · Before lowering").is_selected);

    window.search("LoadField");
    window.click("Result * LoadField#At.candidates");
    window.get("class = LoadFieldNode");

    let line_of = |frame: &str| frame.rsplit(':').next().unwrap_or_default().to_owned();
    let rust_frame = window.get("Rust frame AtomField.read:").name;
    window.click(&rust_frame);
    let rust_line = window.get(&format!("atom_field.rs line {}:", line_of(&rust_frame)));
    assert!(rust_line.is_selected && rust_line.name.contains("m.load_member("), "{rust_line:?}");

    let enso_frame = window.get("enso frame sieve.enso:").name;
    window.click(&enso_frame);
    let enso_line = window.get(&format!("sieve.enso line {}:", line_of(&enso_frame)));
    assert!(enso_line.is_selected && enso_line.name.contains("self.candidates"), "{enso_line:?}");

    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.find("Focused node").is_none());
    window.click(&format!("sieve.enso line {}:", line_of(&enso_frame)));
    window.get(&format!("* from sieve.enso:{}", line_of(&enso_frame)));
    window.get("Focused node ");
    window.get(&enso_frame);
}
