//! What all tabs and panes share: the open dumps, the settings, and the way to ask for things.

use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use seaglass_analysis::source::Sources;
use seaglass_formats::{Address, Listener};
use seaglass_layout::paint::Theme;

use super::{Action, Library, Notes};
use crate::jobs::{Jobs, Shared};
use crate::settings::Settings;

pub(crate) struct Workspace {
    pub(crate) jobs: Jobs,
    pub(crate) settings: Settings,
    pub(crate) library: Library,
    pub(crate) notes: Notes,
    /// What went wrong, until the user dismisses it.
    pub(crate) errors: Vec<String>,
    /// The last thing that went right, for the status bar.
    pub(crate) news: String,
    /// Whether file dialogs and editors may be started.
    pub(crate) has_desktop: bool,
    context: egui::Context,
    failures: Receiver<String>,
    sources: Shared<Sources>,
    actions: Vec<Action>,
    /// What has been asked for in this frame.
    to_open: Vec<Address>,
}

impl Workspace {
    pub(crate) fn new(
        context: &egui::Context,
        settings: Settings,
        has_desktop: bool,
        notebooks: Option<PathBuf>,
    ) -> Self {
        let (jobs, failures) = Jobs::new(context.clone());
        Self {
            jobs,
            sources: Shared::new(Sources::new(settings.source_roots.iter().rev().cloned())),
            settings,
            library: Library::default(),
            notes: Notes::new(notebooks),
            errors: Vec::new(),
            news: String::new(),
            has_desktop,
            context: context.clone(),
            failures,
            actions: Vec::new(),
            to_open: Vec::new(),
        }
    }

    pub(crate) fn update(&mut self) {
        let mut failures: Vec<String> = self.failures.try_iter().collect();
        failures.extend(self.library.listener.iter().flat_map(Listener::take_problems));
        for failure in failures {
            self.report(failure);
        }
        let addresses = std::mem::take(&mut self.to_open);
        if !addresses.is_empty()
            && let Err(error) = self.library.open(addresses, &self.jobs)
        {
            self.report(format!("Cannot start reading: {error}"));
        }
        self.library.update(&self.jobs);
        if self.context.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.notes.read_again();
        }
        for complaint in self.notes.update(&self.jobs, &self.library, &self.sources) {
            self.report(complaint);
        }
    }

    pub(crate) fn copy_markdown(&mut self, what: &str, text: String) {
        self.context.copy_text(text);
        self.news = format!("Copied the {what} as Markdown");
    }

    pub(crate) fn open(&mut self, address: Address) {
        self.settings.remember_opened(&address.path);
        self.to_open.push(address);
    }

    pub(crate) fn resume_scans(&mut self) {
        if let Err(error) = self.library.resume(&self.jobs) {
            self.report(format!("Cannot start reading: {error}"));
        }
    }

    pub(crate) fn ask(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub(crate) fn ask_all(&mut self, actions: impl IntoIterator<Item = Action>) {
        self.actions.extend(actions);
    }

    pub(crate) fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    pub(crate) fn report(&mut self, error: impl ToString) {
        let error = error.to_string();
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    pub(crate) fn sources(&self) -> &Shared<Sources> {
        &self.sources
    }

    /// Looks for sources in `root` first, from now on and in later runs.
    pub(crate) fn add_source_root(&mut self, root: PathBuf) {
        if let Err(error) = root.metadata() {
            return self.report(format!("Cannot use {} as a source root: {error}", root.display()));
        }
        self.settings.remember_source_root(&root);
        let others = self.sources.roots().filter(|other| *other != root).map(PathBuf::from);
        self.sources = Shared::new(Sources::new(std::iter::once(root.clone()).chain(others)));
    }

    pub(crate) fn remove_source_root(&mut self, root: &std::path::Path) {
        let absolute = std::path::absolute(root).ok();
        self.settings.source_roots.retain(|stored| Some(stored) != absolute.as_ref());
        let others = self.sources.roots().filter(|other| *other != root).map(PathBuf::from);
        self.sources = Shared::new(Sources::new(others));
    }

    pub(crate) fn graph_theme(&self) -> Theme {
        if self.context.theme() == egui::Theme::Dark { Theme::Dark } else { Theme::Light }
    }
}
