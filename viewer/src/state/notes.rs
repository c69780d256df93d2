//! The notes on the open run, read again whenever they, the run or the sources may have changed.

use std::path::{Path, PathBuf};

use seaglass_analysis::notebook::{Note, NotebookError, Notebooks, Placed};
use seaglass_analysis::run::{Function, Run};
use seaglass_analysis::source::{SourceName, Sources};
use seaglass_formats::NodeId;

use super::{Library, Place};
use crate::jobs::{Derived, Jobs, Shared};

/// A run's notebooks, and their notes at one moment.
#[derive(Default)]
pub(crate) struct Shelf {
    pub(crate) run: Shared<Run>,
    pub(crate) notebooks: Notebooks,
    pub(crate) notes: Vec<Placed>,
    complaints: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Notes {
    folder: Option<PathBuf>,
    /// Rises when a notebook may have changed.
    revision: u64,
    reading: Derived<(Shared<Run>, Shared<Sources>, u64), Shared<Shelf>>,
    shelf: Shared<Shelf>,
}

impl Notes {
    /// With no folder of notebooks, there are only the notes that come in a bundle.
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    /// Returns what has newly gone wrong.
    pub(super) fn update(
        &mut self,
        jobs: &Jobs,
        library: &Library,
        sources: &Shared<Sources>,
    ) -> Vec<String> {
        if !library.is_settled() {
            return Vec::new();
        }
        let (key, folder) =
            ((library.run().clone(), sources.clone(), self.revision), self.folder.clone());
        let read = self.reading.get(jobs, key, |(run, sources, _), _| {
            let (notebooks, mut complaints) = (Notebooks::of(run, folder), Vec::new());
            let notes = notebooks.notes(run, sources, |error| complaints.push(error.to_string()));
            Shared::new(Shelf { run: run.clone(), notebooks, notes, complaints })
        });
        let Some(new) = read.filter(|it| **it != self.shelf) else { return Vec::new() };
        let old = std::mem::replace(&mut self.shelf, new.clone());
        new.complaints.iter().filter(|it| !old.complaints.contains(it)).cloned().collect()
    }

    /// Another window may have written meanwhile.
    pub(super) fn read_again(&mut self) {
        self.revision += 1;
    }

    pub(crate) fn can_keep(&self) -> bool {
        self.folder.is_some()
    }

    pub(crate) fn shelf(&self) -> &Shared<Shelf> {
        &self.shelf
    }

    pub(crate) fn all(&self) -> &[Placed] {
        &self.shelf.notes
    }

    pub(crate) fn replace(
        &mut self,
        home: &Path,
        old: Option<&Note>,
        new: Option<&Note>,
    ) -> Result<(), NotebookError> {
        self.read_again();
        self.shelf.notebooks.replace_note(home, old, new)
    }

    /// Each node with a note, in a graph or in another phase of its compilation.
    pub(crate) fn on_nodes(
        &self,
        library: &Library,
        place: &Place,
    ) -> impl Iterator<Item = (NodeId, &Placed)> {
        let lineage = library.lineage_of(place);
        let is_here = move |it: &&Placed| {
            it.graph.as_ref().is_some_and(|graph| library.lineage_of(&graph.into()) == lineage)
        };
        self.all().iter().filter(is_here).flat_map(|it| it.nodes.iter().map(move |&id| (id, it)))
    }

    pub(crate) fn on_line(&self, source: &SourceName, line: u32) -> Option<&Placed> {
        let mut on_lines = self.all().iter().filter(|it| it.note.kind() == "line");
        on_lines.find(|it| {
            it.place.as_ref().is_some_and(|place| {
                let (own, other) = (place.source(), source);
                place.line() == Some(line)
                    && (own.ends_with(other.path()) || other.ends_with(own.path()))
            })
        })
    }

    pub(crate) fn on_function(&self, function: &Function) -> Option<&Placed> {
        let mut on_functions = self.all().iter().filter(|it| it.note.kind() == "function");
        on_functions
            .find(|it| it.function.as_ref().is_some_and(|it| it.label() == function.label()))
    }
}
