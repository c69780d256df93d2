//! Does what the panes ask for.

use std::path::PathBuf;
use std::sync::Arc;

use seaglass_analysis::source::{Editor, SourceFile};
use seaglass_formats::Address;

use super::Window;
use super::pages::Pages;
use crate::dialogs::{Dialog, NoteDialog, PathDialog};
use crate::state::{Action, Aim, Library, Place, Purpose, Selection, Showing};

impl Window {
    pub(super) fn apply(&mut self, context: &egui::Context, action: Action) {
        match action {
            Action::Run(command) => self.run(context, command),
            Action::AskForPath(purpose) => {
                self.dialog = Some(Dialog::Path(PathDialog::new(purpose)))
            }
            Action::UsePath(purpose, path) => self.use_path(purpose, path),
            Action::Show(place, selection) => self.show(place, None, selection),
            Action::ShowDiff { old, new, selection } => self.show(new, Some(old), selection),
            Action::ShowInNewTab(place) => {
                let mut showing = self
                    .pages
                    .active_tab()
                    .map_or_else(|| Showing::new(place.clone()), |tab| tab.showing().clone());
                showing.go_to(place, &self.workspace.library);
                self.pages.open(showing);
            }
            Action::Select(selection, aim) => {
                self.change(aim, |showing| showing.selection = selection)
            }
            Action::SetView(view) => self.change(Aim::Hold, |showing| showing.view = view),
            Action::ToggleNode(id) => {
                self.change(Aim::Hold, |showing| showing.view.toggle(id));
                if let Some(page) = self.pages.active_mut() {
                    page.tab.let_focus_hide();
                }
            }
            Action::SetColouring(colouring) => {
                self.change(Aim::Hold, |showing| showing.colouring = colouring)
            }
            Action::ShowFrame(frame) => self.panes.show_frame(frame),
            Action::ShowFrameWhenReady(frame) => self.panes.awaited_frame = Some(frame),
            Action::ShowFunction(function) => {
                self.pages.shows_report = true;
                self.panes.overview.choose(&function);
            }
            Action::EditNote(placed) => {
                self.dialog = Some(Dialog::Note(Box::new(NoteDialog::editing(&placed))))
            }
            Action::Tell(news) => self.workspace.news = news,
            Action::Edit(file, line) => self.edit(&file, line),
            Action::ActivateTab(position) => self.pages.activate(position),
            Action::ShowReport => self.pages.shows_report = true,
            Action::CloseTab(position) => self.pages.close(position),
            Action::CloseDumps => {
                std::mem::take(&mut self.session).save(&mut self.workspace, &self.pages, true);
                self.pages = Pages::default();
                self.panes = crate::panes::Panes::default();
                self.workspace.library = Library::default();
            }
            Action::ResumeScans => self.workspace.resume_scans(),
            Action::ShowFindings => self.panes.show_findings(),
            Action::ShowProblems => self.dialog = Some(Dialog::Problems),
        }
    }

    /// Makes an undoable change to what the active tab shows.
    pub(super) fn change(&mut self, aim: Aim, change: impl FnOnce(&mut Showing)) {
        self.workspace.news.clear();
        if let Some(page) = self.pages.active_mut() {
            page.tab.edit(aim).change(change);
        }
    }

    pub(super) fn show(
        &mut self,
        place: Place,
        baseline: Option<Place>,
        selection: Option<Selection>,
    ) {
        self.workspace.news.clear();
        self.workspace.library.stop_awaiting();
        self.pages.shows_report = false;
        if self.pages.active().is_none() {
            self.pages.open(Showing::new(place.clone()));
        }
        let Some(page) = self.pages.active_mut() else { return };
        page.is_provisional = false;
        page.tab.edit(if selection.is_some() { Aim::Centre } else { Aim::Hold }).change(
            |showing| {
                // A jump to a node of the open graph leaves its diff up.
                if place != showing.place || selection.is_none() || baseline.is_some() {
                    showing.go_to(place, &self.workspace.library);
                    showing.baseline = baseline.filter(|baseline| *baseline != showing.place);
                }
                if let Some(selection) = selection {
                    showing.selection = selection;
                }
            },
        );
    }

    fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Files | Purpose::Folder => match Address::parse(&path) {
                Ok(address) => self.workspace.open(address),
                Err(error) => self.workspace.report(error),
            },
            Purpose::SourceRoot => self.workspace.add_source_root(path),
            Purpose::OtherRun => {
                self.shows_panes = true;
                self.panes.compare_with(path, &self.workspace);
            }
        }
    }

    fn edit(&mut self, file: &Arc<SourceFile>, line: u32) {
        if !self.workspace.has_desktop {
            return self.workspace.report("This window may not start other programs");
        }
        let editor = match self.workspace.settings.editor.trim() {
            "" => Editor::from_environment(),
            command => Editor::parse(command),
        };
        match editor.and_then(|editor| editor.open(file, line)) {
            Ok(()) => self.workspace.news = format!("Sent {}:{line} to the editor", file.place()),
            Err(error) => self.workspace.report(error),
        }
    }
}
