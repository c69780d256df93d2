//! Asks for a path by having it typed, which works on every desktop and over SSH.

use std::path::PathBuf;

use egui::Ui;
use seaglass_formats::Address;

use super::{NativeDialog, complain, main_button};
use crate::jobs::{Jobs, Outcome};
use crate::state::{Action, Purpose, Workspace};
use crate::{platform, widgets};

/// A text field for a path, with a button for the desktop's dialog.
#[derive(Default)]
pub(super) struct PathField {
    pub(super) text: String,
    pub(super) complaint: Option<String>,
    native: Option<NativeDialog>,
    has_had_focus: bool,
}

impl PathField {
    pub(super) fn path(&self) -> PathBuf {
        platform::typed_path(&self.text)
    }

    /// Returns whether Enter was pressed.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        browse: impl FnOnce(&Jobs) -> NativeDialog,
    ) -> bool {
        self.take_native_answer();
        let mut was_entered = false;
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                let may_browse = workspace.has_desktop && self.native.is_none();
                if ui.add_enabled(may_browse, egui::Button::new("Browse…")).clicked() {
                    self.native = Some(browse(&workspace.jobs));
                }
                let field = widgets::text_field(&mut self.text, "Type or paste a path");
                let response =
                    ui.add(field.desired_width(ui.available_width())).accessible_name("Path");
                was_entered = widgets::was_entered(&response);
                // The first frame of a dialog only measures it, and cannot take the focus.
                self.has_had_focus |= response.has_focus();
                if !self.has_had_focus || was_entered {
                    response.request_focus();
                }
                self.complaint.take_if(|_| response.changed());
            });
        });
        if let Some(complaint) = &self.complaint {
            complain(ui, complaint);
        }
        was_entered
    }

    fn take_native_answer(&mut self) {
        match self.native.as_ref().map(NativeDialog::poll) {
            None | Some(Outcome::Running) => return,
            Some(Outcome::Died) => self.complaint = Some(NO_NATIVE_DIALOG.to_owned()),
            Some(Outcome::Done(paths)) => {
                if let Some(path) = paths.first() {
                    self.text = path.to_string_lossy().into_owned();
                    self.complaint = None;
                }
            }
        }
        self.native = None;
    }
}

const NO_NATIVE_DIALOG: &str =
    "this desktop has no file dialog (it takes xdg-desktop-portal or zenity), so type the path";

pub(crate) struct PathDialog {
    purpose: Purpose,
    field: PathField,
}

impl PathDialog {
    pub(crate) fn new(purpose: Purpose) -> Self {
        Self { purpose, field: PathField::default() }
    }

    pub(super) fn title(&self) -> &'static str {
        self.purpose.title()
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let purpose = self.purpose;
        let (explanation, verb) = match purpose {
            Purpose::Files | Purpose::Folder => {
                ("A dump, a folder, a bundle, or an address such as FILE:GRAPH:NODE.", "Open")
            }
            Purpose::SourceRoot => (
                "A project's folder, a sources jar or a src.zip. It is searched at any depth, and remembered.",
                "Add",
            ),
            Purpose::OtherRun => (
                "The folder or file of the older run. It is compared with everything that is open.",
                "Compare",
            ),
        };
        ui.weak(explanation);
        let was_entered = self.field.ui(ui, workspace, |jobs| NativeDialog::open(jobs, purpose));
        if (main_button(ui, verb).clicked() || was_entered) && !self.field.text.trim().is_empty() {
            let path = self.field.path();
            let check = match purpose {
                Purpose::Files | Purpose::Folder => {
                    Address::parse(&path).map(drop).map_err(|error| error.to_string())
                }
                _ => path
                    .metadata()
                    .map(drop)
                    .map_err(|error| format!("{}: {error}", path.display())),
            };
            self.field.complaint = check.err();
            if self.field.complaint.is_none() {
                workspace.ask(Action::UsePath(purpose, path));
                ui.close();
            }
        }
    }
}
