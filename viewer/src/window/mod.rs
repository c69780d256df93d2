//! The window: takes input, draws every part, then does what the parts asked for.

mod actions;
mod commands;
mod edits;
mod pages;
mod saved_tab;
mod session;
mod sharing;

use std::path::PathBuf;

use egui::{Frame, Margin, Panel, Ui};
use seaglass_analysis::notebook;

use self::pages::Pages;
use self::session::Session;
use crate::Options;
use crate::chrome::status::Banners;
use crate::chrome::{menus, status, welcome};
use crate::command::Command;
use crate::dialogs::{Dialog, NativeDialog, PathDialog};
use crate::jobs::Outcome;
use crate::panes::{self, Panes};
use crate::reading::Reading;
use crate::settings::{SettingsFile, ThemeChoice};
use crate::state::{Action, Purpose, Workspace};
use crate::{theme, widgets};

const MENU_BAR_HEIGHT: f32 = 38.0;
const STATUS_BAR_HEIGHT: f32 = 24.0;

/// The whole viewer, drawn into an [`egui::Ui`]. [`open`](crate::open) gives it a real window.
pub struct Window {
    workspace: Workspace,
    pages: Pages,
    session: Session,
    panes: Panes,
    banners: Banners,
    dialog: Option<Dialog>,
    native_dialog: Option<(Purpose, NativeDialog)>,
    settings_file: SettingsFile,
    shows_panes: bool,
    /// Whether a menu was open or a field had the keyboard in the frame before. Escape has closed
    /// them by the time that we see it, and must not also clear the selection.
    was_engaged: bool,
    title: String,
}

impl Window {
    /// Sets `context` up and starts to open what `options` names. Draw it from the next frame on.
    pub fn new(context: &egui::Context, options: Options) -> Self {
        let (settings, complaint) = SettingsFile::load(options.settings_file.clone());
        Self::with_settings(context, options, settings, complaint)
    }

    pub(crate) fn with_settings(
        context: &egui::Context,
        options: Options,
        settings_file: SettingsFile,
        complaint: Option<String>,
    ) -> Self {
        theme::install(context);
        context.set_zoom_factor(settings_file.stored().interface_scale);
        let notebooks = options.settings_file.as_deref().map(notebook::folder_beside);
        let mut workspace =
            Workspace::new(context, settings_file.stored().clone(), options.has_desktop, notebooks);
        workspace.errors.extend(complaint);
        for root in options.source_roots.into_iter().rev() {
            workspace.add_source_root(root);
        }
        for address in options.addresses {
            workspace.open(address);
        }
        if let Some(listener) = options.listener {
            workspace.open(listener.folder().to_owned().into());
            workspace.library.listener = Some(listener);
        }
        Self {
            workspace,
            pages: Pages::default(),
            session: Session::default(),
            panes: Panes::default(),
            banners: Banners::default(),
            dialog: None,
            native_dialog: None,
            settings_file,
            shows_panes: true,
            was_engaged: false,
            title: String::new(),
        }
    }

    /// Whether background work is under way that will change what is drawn.
    pub fn is_busy(&self) -> bool {
        self.workspace.jobs.is_busy() || self.workspace.library.scan().is_some()
    }

    /// Draws one frame.
    pub fn ui(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.take_input(&context);
        self.act(&context);
        self.update(&context);

        self.bars_ui(ui);
        if self.shows_panes
            && !self.pages.shows_report
            && self.workspace.library.paths().next().is_some()
        {
            let is_split =
                self.pages.active().is_some_and(|it| it.reader.reading == Reading::Machine);
            self.panes.ui(ui, &mut self.workspace, self.pages.active_tab(), is_split);
        }
        panes::rest(ui, |ui| {
            self.banners.ui(
                ui,
                &mut self.workspace,
                self.pages.visible_tab(),
                self.pages.shows_report,
            );
            if self.pages.shows_report {
                self.panes.overview_ui(ui, &mut self.workspace);
            } else if self.pages.active_tab().is_some() {
                self.pages.ui(ui, &mut self.workspace, &self.panes.phases);
            } else {
                welcome::ui(ui, &mut self.workspace);
            }
        });
        self.dialog
            .take_if(|dialog| !dialog.ui(&context, &mut self.workspace, self.pages.active_tab()));
        welcome::drop_target_ui(&context);

        self.act(&context);
        self.was_engaged = context.text_edit_focused() || context.any_popup_open();
        self.remember(&context);
        self.session.save_soon(&context, &mut self.workspace, &self.pages);
    }

    pub(crate) fn open_paths(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.workspace.ask_all(paths.into_iter().map(|path| Action::UsePath(Purpose::Files, path)));
    }

    fn take_input(&mut self, context: &egui::Context) {
        let dropped = context.input(|input| input.raw.dropped_files.clone());
        self.open_paths(dropped.iter().map(|file| file.path().to_owned()));
        self.take_native_answer();
        if self.dialog.is_some() {
            return;
        }
        let is_typing = context.text_edit_focused();
        let commands = Command::take_pressed(context, is_typing).into_iter();
        let commands =
            commands.filter(|command| !(self.was_engaged && *command == Command::ClearSelection));
        self.workspace.ask_all(commands.map(Action::Run));
        if !is_typing {
            let is_paste = |event: &mut egui::Event| matches!(event, egui::Event::Paste(_));
            if let Some(egui::Event::Paste(text)) =
                context.input_mut(|input| input.events.extract_if(.., is_paste).last())
            {
                self.panes.search.paste(context, &text);
            }
        }
    }

    fn take_native_answer(&mut self) {
        let Some((purpose, dialog)) = &self.native_dialog else { return };
        match dialog.poll() {
            Outcome::Running => return,
            Outcome::Done(paths) => self
                .workspace
                .ask_all(paths.into_iter().map(|path| Action::UsePath(*purpose, path))),
            Outcome::Died => self.dialog = Some(Dialog::Path(PathDialog::new(*purpose))),
        }
        self.native_dialog = None;
    }

    fn update(&mut self, context: &egui::Context) {
        self.workspace.update();
        self.pages.shows_report |= self.workspace.library.take_call_for_report();
        for arrival in self.workspace.library.take_arrivals() {
            match arrival {
                Ok(arrival) => self.pages.arrive(arrival),
                Err(error) => self.workspace.report(error),
            }
        }
        self.session.restore(context, &mut self.workspace, &mut self.pages);
        context.set_theme(match self.workspace.settings.theme {
            ThemeChoice::System => egui::ThemePreference::System,
            ThemeChoice::Light => egui::ThemePreference::Light,
            ThemeChoice::Dark => egui::ThemePreference::Dark,
        });
        if self.pages.shows_report {
            self.panes.overview.update(&self.workspace);
        } else {
            self.pages.update(&self.workspace);
        }
        let tab = self.pages.visible_tab();
        tab.inspect(|tab| self.panes.update(&self.workspace, tab));
        let graph = tab.map(|tab| self.workspace.library.title_of(&tab.showing().place));
        let shown = graph.or(self.pages.shows_report.then(|| "Report".to_owned()));
        let title = shown.map_or("Seaglass".to_owned(), |shown| {
            format!("{} - Seaglass", widgets::one_line(&shown))
        });
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn bars_ui(&mut self, ui: &mut Ui) {
        let frame = |height| {
            Frame::NONE.fill(theme::colours(ui).chrome).inner_margin(Margin::symmetric(8, height))
        };
        let (top, bottom) = (frame(6), frame(3));
        Panel::top("menus").frame(top).exact_size(MENU_BAR_HEIGHT).show(ui, |ui| {
            ui.horizontal_centered(|ui| egui::MenuBar::new().ui(ui, |ui| self.menu_bar_ui(ui)));
        });
        Panel::bottom("status").frame(bottom).exact_size(STATUS_BAR_HEIGHT).show(ui, |ui| {
            let page = self
                .pages
                .active()
                .filter(|_| !self.pages.shows_report)
                .map(|page| (&page.tab, page.canvas.zoom()));
            status::bar_ui(ui, &mut self.workspace, page);
        });
    }

    fn menu_bar_ui(&mut self, ui: &mut Ui) {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 0.0;
        menus::ui(ui, &mut self.workspace);
        ui.reset_style();
        ui.add_space(14.0);
        widgets::from_right(ui, |ui| {
            // A search is of the graph behind the report, if there is one.
            self.pages.shows_report &=
                !self.panes.search.is_open() || self.pages.active().is_none();
            self.panes.search.ui(ui, &mut self.workspace, self.pages.active_tab());
            widgets::from_left(ui, |ui| self.pages.tabs_ui(ui, &mut self.workspace));
        });
    }

    fn act(&mut self, context: &egui::Context) {
        for action in self.workspace.take_actions() {
            self.apply(context, action);
            context.request_repaint();
        }
    }

    /// Stores the settings when they change, but not at every step of a drag.
    fn remember(&mut self, context: &egui::Context) {
        let settings = &mut self.workspace.settings;
        settings.interface_scale = context.zoom_factor();
        if !context.input(|input| input.pointer.any_down())
            && let Err(error) = self.settings_file.save(settings)
        {
            self.workspace.report(error);
        }
    }

    /// Stores the tabs and the size of the window as it closes. On macOS nothing is dropped after that.
    pub(crate) fn remember_size(&mut self, size: egui::Vec2) -> Result<(), String> {
        self.session.save(&mut self.workspace, &self.pages, true);
        self.workspace.settings.window_size = size.round().into();
        self.settings_file.save(&self.workspace.settings)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.session.save(&mut self.workspace, &self.pages, true);
    }
}
