//! The run that is open, kept up to date in the background.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use seaglass_analysis::compilation::{Compilation, GraphRef};
use seaglass_analysis::machine::MachineCode;
use seaglass_analysis::markdown;
use seaglass_analysis::run::{Files, Run, Summary, summarise_all};
use seaglass_formats::{Address, Listener, Progress};

use super::Place;
use super::opened::{Arrival, Opened};
use super::watch::{Event, Watch};
use crate::jobs::{Derived, Jobs, Shared, Streamed};

/// Equal for as long as a compilation has the same graphs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct CompilationKey {
    landing: GraphRef,
    graphs: usize,
    revision: u64,
}

#[derive(Default)]
pub(crate) struct Library {
    opened: Vec<Opened>,
    pub(crate) listener: Option<Listener>,
    files: Files,
    /// Whether `files` has changed since `snapshot` was taken from it.
    is_stale: bool,
    snapshot: Shared<Files>,
    joining: Derived<Shared<Files>, Shared<Run>>,
    run: Shared<Run>,
    /// The runs that it has been compared with, by their folders. Tabs may show their graphs too.
    others: BTreeMap<PathBuf, Shared<Run>>,
    summaries: FxHashMap<CompilationKey, Result<Summary, String>>,
    summarising: Streamed<Shared<Run>, (CompilationKey, Result<Summary, String>)>,
    /// The run's warnings, and why compilations could not be summarised.
    problems: Vec<String>,
}

impl Library {
    pub(super) fn open(&mut self, addresses: Vec<Address>, jobs: &Jobs) -> std::io::Result<()> {
        let new = Opened::start(addresses, jobs)?;
        self.opened.retain(|opened| opened.paths != new.paths);
        self.opened.push(new);
        Ok(())
    }

    pub(super) fn update(&mut self, jobs: &Jobs) {
        for opened in &mut self.opened {
            for event in opened.watch.events() {
                match event {
                    Event::Changed(change) => {
                        self.files.take(change, opened.is_scanned);
                        self.is_stale = true;
                    }
                    Event::Scanned => opened.is_scanned = true,
                    Event::Settled => self.is_stale |= self.files.settle(),
                }
            }
        }
        // While files keep coming, each run is finished before the next is begun.
        self.join(jobs);
        if self.is_stale && self.joining.progress().is_none() {
            self.snapshot = Shared::new(self.files.clone());
            self.is_stale = false;
            self.join(jobs);
        }
    }

    fn join(&mut self, jobs: &Jobs) {
        let joined = self.joining.get(jobs, self.snapshot.clone(), |files, _| {
            Shared::new(Run::new(Files::clone(files).sorted()))
        });
        if let Some(run) = joined.filter(|run| **run != self.run).cloned() {
            self.run = run;
            self.gather_problems();
        }
    }

    fn gather_problems(&mut self) {
        let summary = |compilation| self.summaries.get(&self.key_of(compilation));
        let unreadable =
            self.run.compilations().iter().filter_map(|it| summary(it)?.as_ref().err());
        self.problems = self.run.warnings().iter().chain(unreadable).cloned().collect();
    }

    /// Counts the calls, allocations and guards of the compilations that are new.
    pub(crate) fn summarise(&mut self, jobs: &Jobs) {
        let new = self.summarising.take();
        let has_failure = new.iter().any(|(_, summary)| summary.is_err());
        self.summaries.extend(new);
        if has_failure {
            self.gather_problems();
        }
        if self.summarising.progress().is_some() || self.summarising.is_for(&self.run) {
            return;
        }
        let keyed = self
            .run
            .compilations()
            .iter()
            .map(|compilation| (self.key_of(compilation), compilation));
        let missing = keyed.filter(|(key, _)| !self.summaries.contains_key(key));
        let (mut keys, compilations): (FxHashMap<_, _>, Vec<_>) = missing
            .map(|(key, compilation)| ((key.landing.clone(), key), compilation.clone()))
            .unzip();
        self.summarising.get(jobs, self.run.clone(), move |_, emit| {
            summarise_all(&compilations, |compilation, summary| {
                let key = keys.remove(compilation.landing());
                let summary = summary.map_err(|error| error.to_string());
                key.map_or(std::ops::ControlFlow::Continue(()), |key| emit((key, summary)))
            });
        });
    }

    /// What has been opened and can now be shown, or why it cannot.
    pub(crate) fn take_arrivals(&mut self) -> Vec<Result<Arrival, String>> {
        let mut arrivals = Vec::new();
        if self.is_stale || self.joining.progress().is_some() {
            return arrivals;
        }
        for opened in self.opened.iter_mut().filter(|opened| opened.is_scanned) {
            opened.take_arrivals(&self.run, &mut arrivals);
        }
        arrivals
    }

    /// Whether the report should come to the front now: for a folder as soon as it has a row, and
    /// for files that turn out to be only traces and profiles.
    pub(crate) fn take_call_for_report(&mut self) -> bool {
        let (is_settled, run) = (self.is_settled(), &self.run);
        let mut is_called_for = false;
        for opened in &mut self.opened {
            is_called_for |= opened.take_call_for_report(run, is_settled);
        }
        is_called_for
    }

    /// Whether the run has all that its files hold for now.
    pub(crate) fn is_settled(&self) -> bool {
        self.scan().is_none() && !self.is_stale && self.joining.progress().is_none()
    }

    /// The user has found something to look at, so a folder that is still opening is not to take over.
    pub(crate) fn stop_awaiting(&mut self) {
        self.opened.iter_mut().for_each(Opened::stop_awaiting);
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.opened.iter().flat_map(|opened| &opened.paths).map(PathBuf::as_path)
    }

    /// What a copy as Markdown says of the graph that it is from.
    pub(crate) fn origin_of(&self, place: &Place) -> markdown::Origin {
        let holds_it = |open: &&Path| place.path().starts_with(open) && place.path() != *open;
        let run = self.paths().find(holds_it).map(|run| run.to_string_lossy().into_owned());
        markdown::Origin { run, graph: place.address().to_string(), title: self.title_of(place) }
    }

    /// The progress of a scan that is under way.
    pub(crate) fn scan(&self) -> Option<Progress> {
        self.opened.iter().find_map(|opened| {
            let progress = opened.watch.progress();
            let is_at_work = !opened.is_scanned || progress.done() < progress.total();
            (is_at_work && !progress.is_cancelled()).then_some(progress)
        })
    }

    /// Whether the user has cancelled a scan, so that some files are missing and none is followed.
    pub(crate) fn is_stopped(&self) -> bool {
        self.opened.iter().any(|opened| opened.watch.progress().is_cancelled())
    }

    pub(crate) fn resume(&mut self, jobs: &Jobs) -> std::io::Result<()> {
        for opened in self.opened.iter_mut().filter(|it| it.watch.progress().is_cancelled()) {
            opened.watch = Watch::start(opened.paths.clone(), jobs)?;
            opened.is_scanned = false;
        }
        Ok(())
    }

    pub(crate) fn problems(&self) -> &[String] {
        &self.problems
    }

    pub(crate) fn run(&self) -> &Shared<Run> {
        &self.run
    }

    pub(crate) fn remember_other_run(&mut self, folder: &Path, run: &Shared<Run>) {
        if self.others.get(folder) != Some(run) {
            self.others.insert(folder.to_owned(), run.clone());
        }
    }

    fn other_run_of(&self, place: &Place) -> Option<&Shared<Run>> {
        let has_it = |run: &&Shared<Run>| run.find(&place.graph).is_some();
        self.others.values().find(has_it).filter(|_| !has_it(&&self.run))
    }

    /// The run that a graph is of.
    pub(crate) fn run_of(&self, place: &Place) -> &Shared<Run> {
        self.other_run_of(place).unwrap_or(&self.run)
    }

    pub(crate) fn summary_count(&self) -> usize {
        self.summaries.len()
    }

    pub(crate) fn summary_of(&self, compilation: &Compilation) -> Option<&Summary> {
        self.summaries.get(&self.key_of(compilation))?.as_ref().ok()
    }

    pub(crate) fn key_of(&self, compilation: &Compilation) -> CompilationKey {
        let landing = compilation.landing().clone();
        let revision = self.run.revision_of(landing.dump().path());
        CompilationKey { landing, graphs: compilation.graphs().len(), revision }
    }

    pub(crate) fn revision_of(&self, path: &Path) -> u64 {
        self.run.revision_of(path)
    }

    pub(crate) fn compilation_of(&self, place: &Place) -> Option<&Compilation> {
        self.run_of(place).find(&place.graph).map(|(_, compilation)| compilation)
    }

    /// The machine code that was made of a graph of IR, or of a later phase of it.
    pub(crate) fn machine_code_of(&self, place: &Place) -> Option<&MachineCode> {
        let is_phase = |it: &&Compilation| it.phases().contains(&place.graph);
        self.compilation_of(place)
            .filter(|_| place.subgraphs.is_empty())
            .filter(is_phase)?
            .machine_code()
    }

    /// The same place, in the file as it is now.
    pub(crate) fn newest(&self, place: &Place) -> Place {
        let graph = self.run.find(&place.graph).map_or(&place.graph, |(graph, _)| graph);
        Place { graph: graph.clone(), subgraphs: place.subgraphs.clone() }
    }

    /// The first of the graphs along which a node of `place` keeps its id.
    pub(crate) fn lineage_of(&self, place: &Place) -> Place {
        if place.subgraphs.is_empty() {
            self.run_of(place).lineage_of(&place.graph).into()
        } else {
            place.clone()
        }
    }

    /// The function and the phase: `primesNext · Before lowering`.
    pub(crate) fn title_of(&self, place: &Place) -> String {
        match self.compilation_of(place) {
            Some(compilation) => {
                let whose = if self.other_run_of(place).is_some() { " (other run)" } else { "" };
                format!("{}{whose} · {}", compilation.name(), place.title())
            }
            None => {
                let file = place.path().file_name().unwrap_or_default().to_string_lossy();
                format!("{file} · {}", place.title())
            }
        }
    }
}
