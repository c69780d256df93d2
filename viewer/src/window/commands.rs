//! Runs the commands of the menus and the keys.

use seaglass_analysis::simplify::Direction;
use seaglass_layout::Step;

use super::Window;
use super::edits::{self, Edited};
use super::pages::Page;
use crate::command::Command;
use crate::dialogs::{Dialog, ExportDialog, NativeDialog, PathDialog};
use crate::reading::Reading;
use crate::settings::ThemeChoice;
use crate::state::{Aim, Purpose, Scene, Showing};

const ZOOM_STEP: f32 = 1.5;

impl Window {
    /// There is no catch-all here, so a command that does nothing does not compile.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn run(&mut self, context: &egui::Context, command: Command) {
        if self.pages.shows_report && self.panes.overview.run(context, &mut self.workspace, command)
        {
            return;
        }
        let page = self.pages.visible_mut();
        if page.is_some_and(|page| page.reader.run(context, &mut self.workspace, command)) {
            return;
        }
        let settings = &mut self.workspace.settings;
        match command {
            Command::OpenFiles => self.browse(Purpose::Files),
            Command::OpenFolder => self.browse(Purpose::Folder),
            Command::OpenPath => self.dialog = Some(Dialog::Path(PathDialog::new(Purpose::Files))),
            Command::Preferences => self.dialog = Some(Dialog::Preferences),
            Command::Rules => self.dialog = Some(Dialog::Rules),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Quit => context.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Search => self.panes.search.focus(context),
            Command::FilterCompilations => {
                self.shows_panes = true;
                self.panes.compilations.focus_filter(context);
            }
            Command::ToggleReport if self.workspace.library.paths().next().is_none() => {
                "Open a run first".clone_into(&mut self.workspace.news);
            }
            Command::ToggleReport => self.pages.shows_report ^= true,
            Command::ToggleMap => settings.show_map ^= true,
            Command::ToggleLegend => settings.show_legend ^= true,
            Command::TogglePanes => self.shows_panes ^= true,
            Command::ToggleTheme => {
                let is_dark = context.theme() == egui::Theme::Dark;
                settings.theme = if is_dark { ThemeChoice::Light } else { ThemeChoice::Dark };
            }
            Command::NewTab => self.pages.duplicate(),
            Command::CloseTab if self.pages.shows_report => self.pages.shows_report = false,
            Command::CloseTab => self.pages.close_active(),
            Command::NextTab => self.pages.activate_next(),
            Command::SideBySide => self.pages.toggle_side_by_side(),

            Command::ToggleListing => self.on_page(|page| page.reader.toggle(Reading::Listing)),
            Command::ToggleMachineCode => self.on_page(|page| page.reader.toggle(Reading::Machine)),
            Command::CopyListing => "Show the code first".clone_into(&mut self.workspace.news),
            Command::Undo => self.on_page(|page| page.tab.edit(Aim::IntoView).undo()),
            Command::Redo => self.on_page(|page| page.tab.edit(Aim::IntoView).redo()),
            Command::ZoomIn => self.on_page(|page| page.canvas.zoom_by(ZOOM_STEP)),
            Command::ZoomOut => self.on_page(|page| page.canvas.zoom_by(ZOOM_STEP.recip())),
            Command::ZoomToFit => self.on_page(|page| page.tab.aim(Aim::Fit)),
            Command::Centre => self.on_page(|page| page.tab.aim(Aim::Centre)),
            Command::PreviousPhase => self.step_phase(false),
            Command::NextPhase => self.step_phase(true),
            Command::ToggleDiff => self.toggle_diff(),
            Command::CompareRuns if self.pages.shows_report => {
                self.dialog = Some(Dialog::Path(PathDialog::new(Purpose::OtherRun)))
            }
            Command::CompareRuns => {
                self.open_dialog(|_| Dialog::Path(PathDialog::new(Purpose::OtherRun)))
            }
            Command::Export => self.open_dialog(|title| Dialog::Export(ExportDialog::new(title))),
            Command::ExportBundle => self.attempt(Self::export_bundle),
            Command::BookmarkNode => self.attempt(Self::bookmark_node),
            Command::BookmarkLine => self.attempt(Self::bookmark_line),
            Command::BookmarkFunction => self.attempt(Self::bookmark_function),
            Command::CopyMarkdown => self.attempt(Self::copy_markdown),
            Command::OpenInEditor => match self.panes.editor_action() {
                Some(action) => self.apply(context, action),
                None => self.workspace.news = "No source file is open".to_owned(),
            },

            Command::StepUp => self.edit_showing(|it, scene| edits::step(it, scene, Step::Up)),
            Command::StepDown => self.edit_showing(|it, scene| edits::step(it, scene, Step::Down)),
            Command::StepLeft => self.edit_showing(|it, scene| edits::step(it, scene, Step::Left)),
            Command::StepRight => {
                self.edit_showing(|it, scene| edits::step(it, scene, Step::Right))
            }
            Command::NextSelected => self.edit_showing(|it, _| edits::cycle(it, 1)),
            Command::PreviousSelected => self.edit_showing(|it, _| edits::cycle(it, -1)),
            Command::ClearSelection => self.edit_showing(edits::select_nothing),
            Command::Extract => self.edit_showing(edits::extract),
            Command::Hide => self.edit_showing(edits::hide),
            Command::ShowAll => self.edit_showing(edits::show_all),
            Command::ExpandInputs => {
                self.edit_showing(|it, scene| edits::expand(it, scene, Direction::Inputs))
            }
            Command::ExpandUsers => {
                self.edit_showing(|it, scene| edits::expand(it, scene, Direction::Users))
            }
            Command::FoldLoop => self.edit_showing(edits::fold_loop),
            Command::FoldCall => self.edit_showing(edits::fold_call),
            Command::UnfoldAll => self.edit_showing(edits::unfold_all),
            Command::NextStyle => self.edit_showing(edits::next_style),
        }
    }

    fn browse(&mut self, purpose: Purpose) {
        if !self.workspace.has_desktop {
            self.dialog = Some(Dialog::Path(PathDialog::new(purpose)));
        } else if self.native_dialog.is_none() {
            self.native_dialog = Some((purpose, NativeDialog::open(&self.workspace.jobs, purpose)));
        }
    }

    /// What the active tab shows. With none, it tells the user so.
    fn showing(&mut self) -> Option<Showing> {
        let showing = self.pages.visible_tab().map(|tab| tab.showing().clone());
        if showing.is_none() {
            "Open a graph first".clone_into(&mut self.workspace.news);
        }
        showing
    }

    fn on_page(&mut self, run: impl FnOnce(&mut Page)) {
        if let Some(page) = self.showing().and_then(|_| self.pages.active_mut()) {
            run(page);
        }
    }

    /// Opens a dialog about the active graph, given its title.
    fn open_dialog(&mut self, dialog: impl FnOnce(&str) -> Dialog) {
        if let Some(showing) = self.showing() {
            self.dialog = Some(dialog(&self.workspace.library.title_of(&showing.place)));
        }
    }

    fn edit_showing(&mut self, edit: impl FnOnce(&mut Showing, &Scene) -> Edited) {
        let Some(mut showing) = self.showing() else { return };
        let scene = self.pages.active_tab().and_then(|tab| tab.scene());
        match scene.ok_or("There is no picture yet").and_then(|scene| edit(&mut showing, scene)) {
            Ok(aim) => self.change(aim, |before| *before = showing),
            Err(reason) => reason.clone_into(&mut self.workspace.news),
        }
    }

    /// A diff goes along: it then shows what each phase did.
    fn step_phase(&mut self, forwards: bool) {
        let Some(showing) = self.showing() else { return };
        let neighbour =
            |place, forwards| self.panes.phases.neighbour(&self.workspace, place, forwards);
        if let Some(next) = neighbour(&showing.place, forwards) {
            let baseline = showing.baseline.as_ref().and_then(|_| neighbour(&next, false));
            self.show(next, baseline, None);
        }
    }

    fn toggle_diff(&mut self) {
        let Some(showing) = self.showing() else { return };
        let before = self.panes.phases.neighbour(&self.workspace, &showing.place, false);
        match (&showing.baseline, before) {
            (Some(_), _) => self.change(Aim::Hold, |showing| showing.baseline = None),
            (None, None) => {
                self.workspace.news = "No earlier phase differs from this one".to_owned()
            }
            (None, before) => self.change(Aim::Hold, |showing| showing.baseline = before),
        }
    }
}
