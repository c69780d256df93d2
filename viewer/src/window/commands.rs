//! Runs the commands of the menus and the keys.

use seaglass_analysis::simplify::{Direction, Style};
use seaglass_layout::Step;

use super::Window;
use crate::action::Purpose;
use crate::command::Command;
use crate::dialogs::{Dialog, ExportDialog, NativeDialog, PathDialog};
use crate::settings::ThemeChoice;
use crate::state::{Aim, Scene, Selection, Showing};

const ZOOM_STEP: f32 = 1.5;

impl Window {
    pub(super) fn run(&mut self, context: &egui::Context, command: Command) {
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
            Command::ToggleMap => settings.show_map ^= true,
            Command::ToggleLegend => settings.show_legend ^= true,
            Command::TogglePanes => self.shows_panes ^= true,
            Command::ToggleTheme => {
                let is_dark = context.theme() == egui::Theme::Dark;
                settings.theme = if is_dark { ThemeChoice::Light } else { ThemeChoice::Dark };
            }
            Command::NewTab => self.pages.duplicate(),
            Command::CloseTab => self.pages.close_active(),
            Command::NextTab => self.pages.activate_next(),
            Command::SideBySide => self.pages.toggle_side_by_side(),
            _ => self.run_on_page(context, command),
        }
    }

    fn browse(&mut self, purpose: Purpose) {
        if !self.workspace.has_desktop {
            self.dialog = Some(Dialog::Path(PathDialog::new(purpose)));
        } else if self.native_dialog.is_none() {
            self.native_dialog = Some((purpose, NativeDialog::open(&self.workspace.jobs, purpose)));
        }
    }

    fn run_on_page(&mut self, context: &egui::Context, command: Command) {
        let Some(page) = self.pages.active_mut() else {
            return self.workspace.news = "Open a graph first".to_owned();
        };
        match command {
            Command::Undo => page.tab.edit(Aim::IntoView).undo(),
            Command::Redo => page.tab.edit(Aim::IntoView).redo(),
            Command::ZoomIn => page.canvas.zoom_by(ZOOM_STEP),
            Command::ZoomOut => page.canvas.zoom_by(ZOOM_STEP.recip()),
            Command::ZoomToFit => page.tab.aim(Aim::Fit),
            Command::Centre => page.tab.aim(Aim::Centre),
            Command::PreviousPhase => self.step_phase(false),
            Command::NextPhase => self.step_phase(true),
            Command::ToggleDiff => self.toggle_diff(),
            Command::CompareRuns => {
                self.dialog = Some(Dialog::Path(PathDialog::new(Purpose::OtherRun)))
            }
            Command::Export => {
                let title = self.workspace.library.title_of(&page.tab.showing().place);
                self.dialog = Some(Dialog::Export(ExportDialog::new(&title)));
            }
            Command::OpenInEditor => match self.panes.editor_action() {
                Some(action) => self.apply(context, action),
                None => self.workspace.news = "No source file is open".to_owned(),
            },
            _ => {
                let Some(scene) = page.tab.scene() else { return };
                let mut showing = page.tab.showing().clone();
                match change_showing(command, &mut showing, scene) {
                    Ok(aim) => self.change(aim, |before| *before = showing),
                    Err(reason) => reason.clone_into(&mut self.workspace.news),
                }
            }
        }
    }

    /// A diff goes along: it then shows what each phase did.
    fn step_phase(&mut self, forwards: bool) {
        let Some(showing) = self.pages.active_tab().map(|tab| tab.showing()) else { return };
        let neighbour =
            |place, forwards| self.panes.phases.neighbour(&self.workspace, place, forwards);
        if let Some(next) = neighbour(&showing.place, forwards) {
            let baseline = showing.baseline.as_ref().and_then(|_| neighbour(&next, false));
            self.show(next, baseline, None);
        }
    }

    fn toggle_diff(&mut self) {
        let Some(showing) = self.pages.active_tab().map(|tab| tab.showing()) else { return };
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

/// The commands that change the selection or the view. The error says why one cannot.
fn change_showing(
    command: Command,
    showing: &mut Showing,
    scene: &Scene,
) -> Result<Aim, &'static str> {
    let Showing { view, selection, .. } = showing;
    let focus = selection.focus().ok_or("Select a node first");
    let mut aim = Aim::Hold;
    match command {
        Command::StepUp => return step(selection, scene, Step::Up),
        Command::StepDown => return step(selection, scene, Step::Down),
        Command::StepLeft => return step(selection, scene, Step::Left),
        Command::StepRight => return step(selection, scene, Step::Right),
        Command::NextSelected => (*selection, aim) = (selection.cycled(1), Aim::IntoView),
        Command::PreviousSelected => (*selection, aim) = (selection.cycled(-1), Aim::IntoView),
        Command::ClearSelection => *selection = Selection::default(),
        Command::Extract => {
            focus?;
            view.extract(selection.ids());
            aim = Aim::Start;
        }
        Command::Hide => {
            focus?;
            view.hide(std::mem::take(selection).ids());
        }
        Command::ShowAll => view.show_all(),
        Command::ExpandInputs | Command::ExpandUsers => {
            focus?;
            let direction =
                if command == Command::ExpandInputs { Direction::Inputs } else { Direction::Users };
            let neighbours = scene.picture.neighbours(selection.ids(), direction);
            view.expand(neighbours.iter().copied());
            // Selecting them too lets the next press go one step further.
            *selection = Selection::many(selection.ids().chain(neighbours));
        }
        Command::FoldLoop => {
            let folded = scene.fold_at(focus?).filter(|fold| fold.is_loop()).cloned();
            let fold = folded.or(scene.loops_around(focus?).next());
            view.toggle_fold(fold.ok_or("That node is in no loop")?);
        }
        Command::FoldCall => {
            let folded = scene.fold_at(focus?).filter(|fold| !fold.is_loop()).cloned();
            let fold = folded.or(scene.calls_around(focus?).next());
            view.toggle_fold(fold.ok_or("That node is in no inlined call")?);
        }
        Command::UnfoldAll => view.unfold_all(),
        Command::NextStyle => {
            let later = Style::ALL.iter().skip_while(|style| **style != view.style()).nth(1);
            view.set_style(later.copied().unwrap_or_default());
        }
        _ => {}
    }
    Ok(aim)
}

/// With nothing to step from, any arrow goes to the start of the graph.
fn step(selection: &mut Selection, scene: &Scene, step: Step) -> Result<Aim, &'static str> {
    let next = match selection.focus().filter(|id| scene.picture.locate(*id).is_some()) {
        Some(id) => scene.picture.step(id, step),
        None => scene.first_node(),
    };
    *selection = Selection::one(next.ok_or("No node lies that way")?);
    Ok(Aim::IntoView)
}
