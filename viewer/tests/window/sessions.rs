//! What is there the next day: tabs, and notes.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::driver::Driver;
use crate::own_dumps::dump_into;
use crate::{opening, sample_folder};

const KEEP: &str = include_str!("../../../tests/fixtures/release/dump/sources/keep.sl");

/// A folder with the user's settings, and room for runs.
pub(crate) struct User(TempDir);

impl User {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn open(&self, run: &Path) -> Driver {
        Driver::at_first_screen(opening(run).settings_file(self.path("settings.json")))
    }

    /// Runs a program into a folder, in place of what was there.
    pub(crate) fn run(&self, folder: &str, text: &str) -> PathBuf {
        _ = fs::remove_dir_all(self.path(folder));
        dump_into(&self.path(folder), "keep.sl", text);
        self.path(folder)
    }

    /// A run with notes on a store in `keep`, on its line and on the function.
    pub(crate) fn noted_run(&self, folder: &str) -> Driver {
        self.noted_run_of(folder, KEEP)
    }

    fn noted_run_of(&self, folder: &str, text: &str) -> Driver {
        let mut window = self.open(&self.run(folder, text));
        window.leave_report();
        window.click("Compilation keep");
        window.select("StoreField#Object.last");
        for (modifiers, text) in
            [(Modifiers::NONE, "store"), (Modifiers::SHIFT, "nine"), (Modifiers::COMMAND, "hot")]
        {
            window.press(modifiers, Key::B);
            window.type_text(text);
            window.key(Key::Enter);
        }
        window
    }
}

impl Driver {
    pub(crate) fn notes(&mut self) -> Vec<String> {
        self.click("Notes");
        self.all("Note on ").into_iter().map(|row| row.name).collect()
    }

    fn tabs(&self) -> Vec<String> {
        self.all("Tab ")
            .into_iter()
            .map(|tab| format!("{} {}", tab.name, tab.is_selected))
            .collect()
    }
}

#[test]
fn a_run_comes_back_with_its_tabs_views_selection_folds_and_camera() {
    let user = User::new();
    let mut window = user.open(&sample_folder());
    window.leave_report();
    window.select("id=5042");
    window.key(Key::K);
    window.press(Modifiers::SHIFT, Key::A);
    window.press(Modifiers::COMMAND, Key::T);
    window.key(Key::K);
    window.press(Modifiers::SHIFT, Key::F);
    for key in [Key::S, Key::CloseBracket, Key::OpenBracket, Key::Minus] {
        window.key(key);
    }
    let seen = |window: &mut Driver| {
        let picture =
            (window.tabs(), window.counts(), window.get("Focused node 5042").rect.center());
        window.press(Modifiers::COMMAND, Key::PageDown);
        let folds: Vec<_> = window.all("Fold ").into_iter().map(|row| row.name).collect();
        assert!(window.find("Unfold *inlined").is_none() && !folds.is_empty());
        window.press(Modifiers::COMMAND, Key::PageDown);
        picture
    };
    let (tabs, counts, spot) = seen(&mut window);
    drop(window);

    let mut window = user.open(&sample_folder());
    window.get("Restored 2 tabs");
    let now = seen(&mut window);
    assert_eq!((now.0, now.1), (tabs, counts));
    assert!(now.2.distance(spot) < 2.0, "{spot} became {}", now.2);

    window.press(Modifiers::COMMAND, Key::W);
    window.press(Modifiers::COMMAND, Key::W);
    drop(window);
    assert!(user.open(&sample_folder()).find("Restored").is_none());
}

#[test]
fn two_windows_lose_neither_tabs_nor_notes() {
    let user = User::new();
    let run = user.run("run", KEEP);
    let mut windows = [user.open(&run), user.open(&run)];
    windows.iter_mut().for_each(|window| window.click("Graph of keep"));
    windows[1].select("StoreField#Object.last");
    for window in &mut windows {
        window.key(Key::B);
        window.key(Key::Enter);
    }
    drop(windows);
    let mut window = user.open(&run);
    assert_eq!(
        window.notes(),
        ["Note on function keep:", "Note on node StoreField#Object.last in keep:"]
    );
    assert_eq!(window.tabs().len(), 2);
}

#[test]
fn a_closed_window_s_tab_stays_when_another_changes_its_equal() {
    let user = User::new();
    let run = user.run("run", KEEP);
    user.open(&run).click("Graph of keep");
    let [first, mut second] = [user.open(&run), user.open(&run)];
    drop(first);
    second.select("StoreField#Object.last");
    drop(second);
    assert_eq!(user.open(&run).tabs().len(), 2);
}

#[test]
fn notes_follow_a_rerun_and_say_what_is_gone() {
    let user = User::new();
    let mut window = user.noted_run("graal_dumps/1");
    window.get("Bookmark on line 9");
    let store = "Note on node StoreField#Object.last in keep: store";
    assert_eq!(
        window.notes(),
        [store, "Note on line keep.sl:9: nine", "Note on function keep: hot"]
    );
    drop(window);

    let moved = format!(
        "// Moved.\n{}",
        KEEP.replace("  while (count", "  holder.first = count;\n  while (count")
    );
    let mut window = user.open(&user.run("graal_dumps/2", &moved));
    assert!(window.find("Restored").is_none());
    let notes = window.notes();
    assert!(
        notes[0].contains("of this run") && notes[1].ends_with("its text is now on line 11"),
        "{notes:?}"
    );
    window.click("Note on line");
    assert!(window.get("keep.sl line 11:").is_selected);
    window.click("Notes");
    window.click("Note on node");
    window.get("Focused node * StoreField#Object.last");
    drop(window);

    let mut window =
        user.open(&user.run("graal_dumps/2", &KEEP.replace("holder.last", "holder.other")));
    window.get("Restored 1 tab, 1 with no selection");
    assert!(window.find("Focused node").is_none());
    let gone = [
        format!("{store} its node is gone from this run"),
        "Note on line keep.sl:9: nine its line is gone from the file".into(),
    ];
    assert_eq!(window.notes()[1..], gone);
    window.click("Edit the note on keep.sl:9");
    window.click("Remove");
    assert_eq!(window.notes().len(), 2);
}

#[test]
fn a_tab_that_two_windows_have_comes_back_once() {
    let user = User::new();
    let run = user.run("run", KEEP);
    let mut windows = [user.open(&run), user.open(&run)];
    windows.iter_mut().for_each(|window| window.click("Graph of keep"));
    windows[1].key(Key::O);
    drop(windows);
    user.open(&run).get("Restored 1 tab");
}

#[test]
fn a_note_in_a_compiled_loop_outlasts_a_line_that_is_added_above() {
    let user = User::new();
    let looping = KEEP.replace("keep(holder, 3)", "keep(holder, 9000)").replace("< 400", "< 1");
    drop(user.noted_run_of("run", &looping));
    let notes = user.open(&user.run("run", &format!("// Moved.\n{looping}"))).notes();
    assert!(notes.len() == 3 && notes.iter().all(|note| !note.contains("no such")), "{notes:?}");
}

#[test]
fn a_note_that_cannot_be_kept_stays_in_its_dialog() {
    let user = User::new();
    fs::write(user.path("notebooks"), "not a folder").unwrap();
    let mut window = user.open(&sample_folder());
    window.key(Key::B);
    window.type_text("precious");
    window.key(Key::Enter);
    window.get("Cannot use the notebook");
    fs::remove_file(user.path("notebooks")).unwrap();
    window.click("Keep");
    assert_eq!(window.notes(), ["Note on function primesNext: precious"]);
}
