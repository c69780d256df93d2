//! Writes the picture, or the selected nodes and their neighbours, to a file.

use std::path::{Path, PathBuf};

use egui::Ui;
use seaglass_formats::WholeFile;
use seaglass_layout::Picture;
use seaglass_layout::export::{self, Format};

use super::path::PathField;
use super::{NativeDialog, main_button};
use crate::jobs::{Job, Outcome};
use crate::state::{Scene, Tab, Workspace, narrowed_by_rules};
use crate::widgets;

/// In characters, of up to four bytes. File systems allow 255 bytes.
const LONGEST_STEM: usize = 60;

pub(crate) struct ExportDialog {
    field: PathField,
    only_selection: bool,
    is_curved: bool,
    /// The existing file that the user has been warned about.
    warned_about: Option<PathBuf>,
    writing: Option<Job<Result<Exported, String>>>,
}

struct Exported {
    path: PathBuf,
    shortcoming: Option<String>,
}

impl ExportDialog {
    pub(crate) fn new(title: &str) -> Self {
        let words: Vec<&str> = title
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem: String = words.join("-").chars().take(LONGEST_STEM).collect();
        let folder = std::env::current_dir().unwrap_or_default();
        let mut field = PathField::default();
        field.text = folder.join(stem + ".svg").to_string_lossy().into_owned();
        Self { field, only_selection: false, is_curved: false, warned_about: None, writing: None }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: Option<&Tab>) {
        let Some((tab, scene)) = tab.and_then(|tab| Some((tab, tab.scene()?))) else {
            return ui.close();
        };
        ui.radio_value(&mut self.only_selection, false, "The picture as it is shown");
        ui.add_enabled_ui(tab.selection().focus().is_some(), |ui| {
            ui.radio_value(
                &mut self.only_selection,
                true,
                "The selected nodes, with their neighbours",
            );
        });
        ui.checkbox(&mut self.is_curved, "Curved edges, for slides (small pictures only)");
        let path = self.field.path();
        ui.horizontal(|ui| self.formats_ui(ui, &path));
        let was_entered =
            self.field.ui(ui, workspace, |jobs| NativeDialog::save(jobs, path.clone()));

        if let Some(outcome) = self.writing.as_ref().map(Job::poll) {
            return self.writing_ui(ui, workspace, outcome);
        }
        let is_warned = self.warned_about.as_ref() == Some(&path);
        if !(main_button(ui, if is_warned { "Replace" } else { "Export" }).clicked() || was_entered)
        {
            return;
        }
        match Format::of_path(&path) {
            Err(error) => self.field.complaint = Some(error.to_string()),
            Ok(_) if path.exists() && !is_warned => {
                self.field.complaint = Some("that file exists".to_owned());
                self.warned_about = Some(path);
            }
            Ok(format) => {
                self.writing = Some(self.start(workspace, tab, scene.clone(), format, path));
            }
        }
    }

    fn formats_ui(&mut self, ui: &mut Ui, path: &Path) {
        for &format in Format::ALL {
            let is_chosen = Format::of_path(path).is_ok_and(|typed| typed == format);
            if ui.selectable_label(is_chosen, format.name()).clicked() {
                let path = path.with_extension(format.extension());
                self.field.text = path.to_string_lossy().into_owned();
                self.field.complaint = None;
            }
        }
    }

    fn start(
        &self,
        workspace: &Workspace,
        tab: &Tab,
        scene: Scene,
        format: Format,
        path: PathBuf,
    ) -> Job<Result<Exported, String>> {
        let chosen = self.only_selection.then(|| tab.selection().clone());
        let view = tab.showing().view.clone();
        let rules = workspace.settings.rules.clone();
        let is_curved = self.is_curved;
        workspace.jobs.spawn(move |_| {
            let graph = scene.subject.graph();
            let flow = scene.subject.analysis.flow();
            let mut view = narrowed_by_rules(&view, &scene.subject, &rules);
            if let Some(selection) = &chosen {
                view.extract_around(graph, flow, selection.nodes(), 0);
                view.set_faint_neighbours(true);
            }
            let picture = if is_curved {
                Some(Picture::curved(graph, flow, &view).map_err(|error| error.to_string())?)
            } else {
                chosen.map(|_| Picture::new(graph, flow, &view))
            };
            let picture = picture.as_ref().unwrap_or(&scene.picture);
            export::to_bytes(picture, &scene.fills, format)
                .and_then(|bytes| WholeFile::write(&path, &bytes))
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
            Ok(Exported { path, shortcoming: export::shortcoming(picture, &scene.fills, format) })
        })
    }

    fn writing_ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        outcome: Outcome<Result<Exported, String>>,
    ) {
        match outcome {
            Outcome::Running => return widgets::working(ui, "Writing…"),
            Outcome::Done(Ok(Exported { path, shortcoming })) => {
                workspace.news = format!("Exported {}", path.display());
                if let Some(shortcoming) = shortcoming {
                    workspace.report(format!("{}, but {shortcoming}", workspace.news));
                }
                ui.close();
            }
            Outcome::Done(Err(error)) => self.field.complaint = Some(error),
            Outcome::Died => ui.close(),
        }
        self.writing = None;
        ui.ctx().request_repaint();
    }
}
