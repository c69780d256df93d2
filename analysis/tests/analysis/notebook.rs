//! Notebooks as files: several writers, damage, and later versions.

use std::fs;
use std::path::{Path, PathBuf};

use seaglass_analysis::bundle::{Choice, Packing};
use seaglass_analysis::notebook::{Note, Notebooks};
use seaglass_analysis::run::Run;
use seaglass_analysis::source::Sources;
use seaglass_formats::Progress;
use tempfile::TempDir;

use crate::support::fixture;

struct Shelf {
    folder: TempDir,
    run: Run,
}

impl Shelf {
    fn new() -> Self {
        let trace =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/orders/trace.log.gz");
        Self { folder: tempfile::tempdir().unwrap(), run: Run::open([trace], &Progress::default()) }
    }

    fn notebooks(&self) -> Notebooks {
        Notebooks::of(&self.run, Some(self.folder.path().into()))
    }

    fn replace(&self, old: Option<&str>, new: &str) -> Result<(), String> {
        let note = |text: &str| {
            let mut note = Note::on_function(&self.run.functions()[0]);
            text.clone_into(&mut note.text);
            note
        };
        let notebooks = self.notebooks();
        let home = notebooks.homes().next().unwrap();
        notebooks
            .replace_note(home, old.map(note).as_ref(), Some(&note(new)))
            .map_err(|it| it.to_string())
    }

    /// The complaints, and then the notes.
    fn texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        let notes =
            self.notebooks().notes(&self.run, &Sources::default(), |it| texts.push(it.to_string()));
        texts.into_iter().chain(notes.into_iter().map(|it| it.note.text)).collect()
    }

    fn file(&self) -> PathBuf {
        let mut files = fs::read_dir(self.folder.path()).unwrap().map(|it| it.unwrap().path());
        files.find(|it| it.extension() == Some("json".as_ref())).unwrap()
    }
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let shelf = &Shelf::new();
    std::thread::scope(|scope| {
        for writer in 0..3 {
            scope.spawn(move || {
                (0..8).for_each(|note| shelf.replace(None, &format!("{writer} {note}")).unwrap())
            });
        }
    });
    assert_eq!(shelf.texts().len(), 24);
}

#[test]
fn two_edits_of_one_note_both_stay() {
    let shelf = Shelf::new();
    for (old, new) in [(None, "first"), (Some("first"), "mine"), (Some("first"), "theirs")] {
        shelf.replace(old, new).unwrap();
    }
    assert_eq!(shelf.texts(), ["mine", "theirs"]);
}

#[test]
fn what_cannot_be_understood_is_never_overwritten() {
    let shelf = Shelf::new();
    shelf.replace(None, "first").unwrap();
    let file = shelf.file();

    fs::write(&file, "\u{feff}{\"version\": 1,\r\n\"notes\": [{\"on\": \"block\"}], \"hats\": 3}")
        .unwrap();
    shelf.replace(None, "second").unwrap();
    let kept = fs::read_to_string(&file).unwrap();
    assert!(
        kept.contains("\"block\"") && kept.contains("\"hats\"") && shelf.texts() == ["second"],
        "{kept}"
    );

    fs::write(&file, r#"{"version": 2, "notes": 7}"#).unwrap();
    assert!(shelf.replace(None, "third").unwrap_err().contains("has version 2"));
    assert_eq!(fs::read_to_string(&file).unwrap(), r#"{"version": 2, "notes": 7}"#);

    fs::write(&file, "{\"notes\": [").unwrap();
    assert!(shelf.texts()[0].contains("is damaged"));
    shelf.replace(None, "fourth").unwrap();
    assert_eq!(shelf.texts(), ["fourth"]);
    assert_eq!(
        fs::read_to_string(file.with_added_extension("damaged-1")).unwrap(),
        "{\"notes\": ["
    );
}

#[test]
fn a_bundle_of_one_function_has_no_notes_on_another_of_its_file() {
    let (folder, progress, sources) =
        (tempfile::tempdir().unwrap(), Progress::default(), Sources::default());
    let paths = [fixture("orders")];
    let run = Run::open(&paths, &progress);
    let notebooks = Notebooks::of(&run, Some(folder.path().into()));
    for function in run.functions().iter().filter(|it| ["total_tax", "scaled"].contains(&it.name()))
    {
        let home = notebooks.homes().next().unwrap();
        notebooks.replace_note(home, None, Some(&Note::on_function(function))).unwrap();
    }
    let notes = notebooks.notes(&run, &sources, |error| panic!("{error}"));
    let choice = Choice::of_functions(&run, |it| it.name() == "total_tax");
    let mut packing = Packing::new(&run, &paths, choice, &sources, &progress).unwrap();
    packing.take_notes(&notes);
    assert!(
        notes.len() == 2 && packing.summary().ends_with("1 source, 1 note"),
        "{}",
        packing.summary()
    );
}
