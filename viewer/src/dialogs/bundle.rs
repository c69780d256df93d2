//! Writes the run, a function or a compilation into a bundle, with the sources that the user leaves ticked.

use std::collections::BTreeSet;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use egui::{RichText, Ui};
use seaglass_analysis::bundle::{Choice, Packing};
use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::run::{Function, Run};
use seaglass_analysis::source::Place;
use seaglass_formats::{Progress, WholeFile};

use super::path::PathField;
use super::{NativeDialog, complain, main_button};
use crate::jobs::{Derived, Job, Outcome, Shared};
use crate::state::Workspace;
use crate::{theme, widgets};

const SOURCES_IN_VIEW: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Run,
    Function,
    Compilation,
}

pub(crate) struct BundleDialog {
    /// As it was when the dialog opened, so that what is listed is what is written.
    run: Shared<Run>,
    function: Option<Function>,
    compilation: Option<Compilation>,
    extent: Extent,
    packing: Derived<Extent, Result<Packing, String>>,
    left_out: BTreeSet<Place>,
    takes_notes: bool,
    field: PathField,
    /// The existing file that the user has been warned about.
    warned_about: Option<PathBuf>,
    writing: Option<Job<Result<String, String>>>,
}

impl BundleDialog {
    pub(crate) fn new(
        workspace: &Workspace,
        function: Option<Function>,
        compilation: Option<Compilation>,
    ) -> Self {
        let name =
            workspace.library.paths().last().and_then(Path::file_name).unwrap_or("run".as_ref());
        let mut field = PathField::default();
        let path =
            std::env::current_dir().unwrap_or_default().join(name).with_added_extension("zip");
        field.text = path.to_string_lossy().into_owned();
        Self {
            run: workspace.library.run().clone(),
            function,
            compilation,
            extent: Extent::Run,
            packing: Derived::default(),
            left_out: BTreeSet::new(),
            takes_notes: true,
            field,
            warned_about: None,
            writing: None,
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.weak("One file with the graphs, the trace, the profile and the machine code. It opens like a folder.");
        self.extents_ui(ui);
        let mut packing = self.packing(workspace);
        // As one widget, so that the field below keeps its id, and the keyboard, when this changes.
        ui.vertical(|ui| match &mut packing {
            None => widgets::awaiting(ui, "Finding the sources…", &mut self.packing),
            Some(Err(error)) => complain(ui, error),
            Some(Ok(packing)) => self.contents_ui(ui, workspace, packing),
        });
        let path = self.field.path();
        let was_entered =
            self.field.ui(ui, workspace, |jobs| NativeDialog::save(jobs, path.clone()));
        if self.writing.is_some() {
            return self.writing_ui(ui, workspace);
        }
        let is_warned = self.warned_about.as_ref() == Some(&path);
        let packing = packing.and_then(Result::ok);
        let verb = if is_warned { "Replace" } else { "Export" };
        let is_asked =
            ui.add_enabled_ui(packing.is_some(), |ui| main_button(ui, verb).clicked()).inner;
        let Some(packing) = packing.filter(|_| is_asked || was_entered) else { return };
        let is_input = |input: &Path| {
            input.canonicalize().is_ok_and(|it| path.canonicalize().ok() == Some(it))
        };
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
            self.field.complaint = Some("a bundle's name must end in .zip".to_owned());
        } else if path.exists() && packing.inputs().any(is_input) {
            self.field.complaint = Some("that file is open, so it is not overwritten".to_owned());
        } else if path.exists() && !is_warned {
            self.field.complaint = Some("that file exists".to_owned());
            self.warned_about = Some(path);
        } else {
            self.writing = Some(workspace.jobs.spawn(move |progress| {
                write(&packing, &path, progress)
                    .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
                Ok(format!("Exported {}: {}", path.display(), packing.summary()))
            }));
        }
    }

    fn extents_ui(&mut self, ui: &mut Ui) {
        ui.radio_value(&mut self.extent, Extent::Run, "The whole run");
        let offers = [
            self.function
                .as_ref()
                .map(|it| (Extent::Function, format!("Only the function {}", it.label()))),
            self.compilation.as_ref().map(|it| {
                (Extent::Compilation, format!("Only this compilation of {}", it.title()))
            }),
        ];
        for (extent, text) in offers.into_iter().flatten() {
            ui.radio_value(&mut self.extent, extent, widgets::one_line(&text));
        }
    }

    fn packing(&mut self, workspace: &Workspace) -> Option<Result<Packing, String>> {
        let (run, function, compilation) =
            (self.run.clone(), self.function.clone(), self.compilation.clone());
        let (sources, roots) = (
            workspace.sources().clone(),
            Vec::from_iter(workspace.library.paths().map(Into::into)),
        );
        let packing = self.packing.get(&workspace.jobs, self.extent, move |extent, progress| {
            let choice = match extent {
                Extent::Run => Choice::whole(&run),
                Extent::Function => Choice::of_functions(&run, |it| {
                    function.as_ref().map(Function::label) == Some(it.label())
                }),
                Extent::Compilation => Choice::of_compilations(&run, Vec::from_iter(compilation)),
            };
            Packing::new(&run, &roots, choice, &sources, progress)
                .map_err(|error| error.to_string())
        });
        packing.cloned()
    }

    /// Takes out of `packing` what the user has unticked.
    fn contents_ui(&mut self, ui: &mut Ui, workspace: &Workspace, packing: &mut Packing) {
        packing.take_notes(workspace.notes.all());
        if !packing.notes.is_empty() {
            ui.checkbox(
                &mut self.takes_notes,
                format!("With {}", widgets::counted(packing.notes.len(), "note")),
            );
        }
        if !packing.sources.is_empty() {
            self.sources_ui(ui, packing);
        }
        if !packing.missing_sources.is_empty() {
            let missing = widgets::counted(packing.missing_sources.len(), "cited source file");
            ui.label(
                RichText::new(format!("Not found, and so left out: {missing}.")).small().weak(),
            );
        }
        packing.notes.retain(|_| self.takes_notes);
        packing.sources.retain(|source| !self.left_out.contains(source.place()));
    }

    fn sources_ui(&mut self, ui: &mut Ui, packing: &Packing) {
        let places = || packing.sources.iter().map(|source| source.place());
        let (ticked, all) =
            (places().filter(|it| !self.left_out.contains(it)).count(), packing.sources.len());
        let text = format!("With {ticked} of {}", widgets::counted(all, "source file"));
        let mut any = ticked > 0;
        if ui
            .add(egui::Checkbox::new(&mut any, text).indeterminate((1..all).contains(&ticked)))
            .changed()
        {
            self.left_out = places().filter(|_| !any).cloned().collect();
        }
        let list = widgets::List::new("sources of the bundle", all).at_most(SOURCES_IN_VIEW);
        egui::Frame::NONE
            .fill(theme::colours(ui).well)
            .corner_radius(4)
            .inner_margin(egui::Margin::symmetric(8, 2))
            .show(ui, |ui| {
                list.show(ui, |ui, index| self.source_ui(ui, packing.sources[index].place()));
            });
    }

    fn source_ui(&mut self, ui: &mut Ui, place: &Place) {
        let (path, mut is_ticked) = (place.to_string(), !self.left_out.contains(place));
        let (size, layout) = (
            egui::vec2(ui.available_width(), widgets::ROW_HEIGHT),
            egui::Layout::left_to_right(egui::Align::Center),
        );
        ui.allocate_ui_with_layout(size, layout, |ui| {
            let tick = ui.add(egui::Checkbox::without_text(&mut is_ticked));
            if tick.accessible_name(format!("Source {path}")).changed()
                && !self.left_out.remove(place)
            {
                self.left_out.insert(place.clone());
            }
            let (rect, response) = ui.allocate_exact_size(
                egui::vec2(ui.available_width(), size.y),
                egui::Sense::hover(),
            );
            let colours = theme::colours(ui);
            widgets::Line::new(ui, rect)
                .left_keeping_end(&path, if is_ticked { colours.text } else { colours.faint });
            response.on_hover_text(widgets::paragraph(&path));
        });
    }

    fn writing_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(job) = &self.writing else { return };
        match job.poll() {
            Outcome::Running => {
                ui.horizontal(|ui| {
                    ui.weak("Writing…");
                    widgets::from_right(ui, |ui| widgets::progress(ui, job.progress()));
                });
                return;
            }
            Outcome::Done(Ok(news)) => {
                workspace.news = news;
                ui.close();
            }
            Outcome::Done(Err(error)) => self.field.complaint = Some(error),
            Outcome::Died => ui.close(),
        }
        self.writing = None;
        ui.ctx().request_repaint();
    }
}

fn write(
    packing: &Packing,
    path: &Path,
    progress: &Progress,
) -> Result<(), Box<dyn std::error::Error>> {
    let mut file = BufWriter::new(WholeFile::create(path)?);
    packing.write(&mut file, progress)?;
    Ok(file.into_inner()?.finish()?)
}
