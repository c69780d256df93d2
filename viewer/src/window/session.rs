//! Brings a run's tabs back when it is opened, and keeps its notebooks up to date with them.
//!
//! A window replaces only the tabs that it restored or wrote itself, so another's stay.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use serde::Deserialize;
use serde_json::Value;

use super::pages::{Pages, RestoredTab};
use super::saved_tab::SavedTab;
use crate::jobs::{Job, Outcome};
use crate::state::{Shelf, Workspace};
use crate::widgets;

/// While the user is busy, tabs are written this often.
const PAUSE: Duration = Duration::from_secs(1);

/// Tabs as JSON, by their homes.
type Kept = BTreeMap<PathBuf, Vec<Value>>;

#[derive(Default)]
pub(super) struct Session {
    kept: Kept,
    /// How many paths were open when tabs were last looked for.
    paths_seen: usize,
    restoring: Option<Job<(Kept, Vec<RestoredTab>)>>,
    /// Whether the user has done anything since the run began to open. Tabs then stay behind.
    is_disturbed: bool,
    saved_at: Option<Instant>,
    has_failed: bool,
}

impl Session {
    pub(super) fn restore(
        &mut self,
        context: &egui::Context,
        workspace: &mut Workspace,
        pages: &mut Pages,
    ) {
        let (library, shelf) = (&workspace.library, workspace.notes.shelf().clone());
        let paths = library.paths().count();
        if paths == self.paths_seen && self.restoring.is_none() {
            return self.is_disturbed = false;
        }
        self.is_disturbed |=
            context.input(|it| it.pointer.any_pressed() || it.events.iter().any(is_key_press));
        match self.restoring.as_ref().map(Job::poll) {
            None if library.is_settled() && shelf.run == *library.run() => {
                let known = self.kept.clone();
                self.restoring = Some(workspace.jobs.spawn(move |_| find_tabs(&shelf, &known)));
                self.paths_seen = paths;
            }
            None | Some(Outcome::Running) => {}
            Some(Outcome::Died) => self.restoring = None,
            Some(Outcome::Done((found, tabs))) => {
                self.restoring = None;
                found
                    .into_iter()
                    .for_each(|(home, tabs)| self.kept.entry(home).or_default().extend(tabs));
                if !tabs.is_empty() {
                    workspace.news = news(&tabs);
                    pages.restore(tabs, !self.is_disturbed);
                }
            }
        }
    }

    /// Call it each frame. It asks for one more, so that the last change is written too.
    pub(super) fn save_soon(
        &mut self,
        context: &egui::Context,
        workspace: &mut Workspace,
        pages: &Pages,
    ) {
        match self.saved_at.and_then(|then| PAUSE.checked_sub(then.elapsed())) {
            _ if !workspace.notes.can_keep() => {}
            Some(wait) => context.request_repaint_after(wait + PAUSE / 10),
            None => self.save(workspace, pages, false),
        }
    }

    /// A window that closes writes its tabs even if they are unchanged: another may have restored
    /// the same ones, and replaced them since. After one failure it stops trying.
    pub(super) fn save(&mut self, workspace: &mut Workspace, pages: &Pages, is_closing: bool) {
        self.saved_at = Some(Instant::now());
        let shelf = workspace.notes.shelf().clone();
        let is_due = workspace.notes.can_keep() && self.restoring.is_none() && !self.has_failed;
        let mut now = Kept::new();
        for (position, page, standing) in pages.worth_keeping().filter(|_| is_due) {
            if let Some((home, mut tab)) = SavedTab::of(page, position, standing, &shelf) {
                tab.closed_at = is_closing.then(SystemTime::now);
                now.entry(home).or_default().push(serde_json::json!(tab));
            }
        }
        for home in shelf.notebooks.homes().filter(|_| is_due) {
            let (old, new) = (
                self.kept.entry(home.to_owned()).or_default(),
                now.remove(home).unwrap_or_default(),
            );
            if *old == new {
                continue;
            }
            if let Err(error) = shelf.notebooks.replace_tabs(home, old, &new) {
                self.has_failed = true;
                return workspace.report(format!("Tabs will not be remembered: {error}"));
            }
            *old = new;
        }
    }
}

fn is_key_press(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { pressed: true, .. })
}

/// A notebook that cannot be read is complained of with its notes.
fn find_tabs(shelf: &Shelf, known: &Kept) -> (Kept, Vec<RestoredTab>) {
    let (mut found, mut tabs, mut shown) = (Kept::new(), Vec::new(), Vec::new());
    for home in shelf.notebooks.homes() {
        let stored = shelf.notebooks.tabs(home).unwrap_or_default().into_iter();
        for json in stored.filter(|json| known.get(home).is_none_or(|known| !known.contains(json)))
        {
            let Ok(saved) = SavedTab::deserialize(&json) else { continue };
            let position = saved.position;
            if let Some(tab) = saved.restore(home, shelf) {
                let content = (home, SavedTab::what_it_shows(json.clone()));
                found.entry(home.to_owned()).or_default().push(json);
                if !shown.contains(&content) {
                    shown.push(content);
                    tabs.push((position, tab));
                }
            }
        }
    }
    tabs.sort_by_key(|(position, _)| *position);
    (found, tabs.into_iter().map(|(_, tab)| tab).collect())
}

fn news(tabs: &[RestoredTab]) -> String {
    let restored = format!("Restored {}", widgets::counted(tabs.len(), "tab"));
    match tabs.iter().filter(|tab| tab.is_renewed).count() {
        0 => restored,
        count => format!("{restored}, {count} with no selection since the run was made anew"),
    }
}
