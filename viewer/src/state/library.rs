//! The dumps that are open: their files, their compilations, and what is wrong with them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_analysis::compilation::{Compilation, GraphRef, Summary, summarise_all};
use seaglass_formats::{Address, Change, Dump, Error, Listener, NodeId, Progress, WarningKind};

use super::catalogue::Snapshot;
use super::watch::{Event, Watch};
use super::{Catalogue, Place};
use crate::jobs::{Derived, Jobs, Shared, Streamed};

/// Equal for as long as a compilation has the same graphs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct CompilationKey {
    landing: GraphRef,
    graphs: usize,
    revision: u64,
}

/// Paths that the user opened together. They share a thread, since a shell's `*` can name thousands.
struct Opened {
    paths: Vec<PathBuf>,
    watch: Watch,
    is_scanned: bool,
    /// What is still to be shown in a tab.
    awaited: Vec<Address>,
}

/// A graph that was asked for by its address, with the node that the address names.
pub(crate) struct Arrival {
    pub(crate) place: Place,
    pub(crate) node: Option<NodeId>,
    /// Whether the user named this very graph.
    pub(crate) is_named: bool,
}

#[derive(Default)]
pub(crate) struct Library {
    opened: Vec<Opened>,
    pub(crate) listener: Option<Listener>,
    files: BTreeMap<PathBuf, Result<Arc<Dump>, Error>>,
    /// Files that may be being written, so that being cut short is no fault.
    growing: BTreeSet<PathBuf>,
    /// How often each file has been replaced.
    revisions: FxHashMap<PathBuf, u64>,
    /// Whether `files` has changed since `snapshot` was taken from it.
    is_stale: bool,
    snapshot: Shared<Snapshot>,
    cataloguing: Derived<Shared<Snapshot>, Shared<Catalogue>>,
    catalogue: Shared<Catalogue>,
    problems: Vec<String>,
    /// Nothing where a compilation cannot be read.
    summaries: FxHashMap<CompilationKey, Option<Summary>>,
    summarising: Streamed<Shared<Catalogue>, (CompilationKey, Option<Summary>)>,
}

impl Library {
    pub(super) fn open(&mut self, mut addresses: Vec<Address>, jobs: &Jobs) -> std::io::Result<()> {
        for address in &mut addresses {
            // One spelling for each file, or opening it twice would list it twice.
            address.path = std::path::absolute(&address.path)?;
        }
        let paths: Vec<PathBuf> = addresses.iter().map(|address| address.path.clone()).collect();
        let watch = Watch::start(paths.clone(), jobs)?;
        self.opened.retain(|opened| opened.paths != paths);
        self.opened.push(Opened { paths, watch, is_scanned: false, awaited: addresses });
        Ok(())
    }

    pub(super) fn update(&mut self, jobs: &Jobs) {
        let mut events = Vec::new();
        for opened in &mut self.opened {
            for event in opened.watch.events() {
                opened.is_scanned |= matches!(event, Event::Scanned);
                events.push((event, opened.is_scanned));
            }
        }
        let has_news = !events.is_empty();
        for (event, is_live) in events {
            self.take(event, is_live);
        }
        if has_news {
            self.problems = self.find_problems();
        }
        // While files keep coming, each catalogue is finished before the next is begun.
        self.build_catalogue(jobs);
        if self.is_stale && self.cataloguing.progress().is_none() {
            let dumps = self.files.values().flatten().cloned().collect();
            self.snapshot = Shared::new(Snapshot { dumps, revisions: self.revisions.clone() });
            self.is_stale = false;
            self.build_catalogue(jobs);
        }
        self.summarise(jobs);
    }

    fn take(&mut self, event: Event, is_live: bool) {
        let change = match event {
            Event::Changed(change) => change,
            Event::Scanned => return,
            Event::Settled => return self.growing.clear(),
        };
        let (path, file, keeps_graphs) = match change {
            Change::Grew(dump) => (dump.path().to_owned(), Some(Ok(dump)), true),
            Change::Opened(dump) => {
                let known = self.files.get(dump.path()).and_then(|known| known.as_ref().ok());
                let is_intact = known.is_none_or(|known| known.is_intact());
                (dump.path().to_owned(), Some(Ok(dump)), is_intact)
            }
            Change::Replaced(dump) => (dump.path().to_owned(), Some(Ok(dump)), false),
            Change::Failed(path, error) => (path, Some(Err(error)), false),
            Change::Removed(path) => (path, None, false),
            _ => return,
        };
        if !keeps_graphs {
            *self.revisions.entry(path.clone()).or_default() += 1;
        }
        self.growing.extend(is_live.then(|| path.clone()));
        match file {
            Some(file) => self.files.insert(path, file),
            None => self.files.remove(&path),
        };
        self.is_stale = true;
    }

    fn find_problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for (path, file) in &self.files {
            let is_growing = self.growing.contains(path);
            match file {
                Err(Error::Empty { .. }) if is_growing => {}
                Err(error) => problems.push(error.to_string()),
                Ok(dump) => {
                    let warnings = dump.warnings().iter();
                    let real = warnings
                        .filter(|warning| !is_growing || warning.kind != WarningKind::CutShort);
                    problems.extend(real.map(ToString::to_string));
                }
            }
        }
        problems
    }

    fn build_catalogue(&mut self, jobs: &Jobs) {
        let built = self
            .cataloguing
            .get(jobs, self.snapshot.clone(), |snapshot, _| Shared::new(Catalogue::new(snapshot)));
        if let Some(catalogue) = built {
            self.catalogue = catalogue.clone();
        }
    }

    /// Counts the calls, allocations and guards of the compilations that are new.
    fn summarise(&mut self, jobs: &Jobs) {
        self.summaries.extend(self.summarising.take());
        if self.summarising.progress().is_some() || self.summarising.is_for(&self.catalogue) {
            return;
        }
        let keyed = self
            .catalogue
            .compilations()
            .iter()
            .map(|compilation| (self.key_of(compilation), compilation));
        let missing = keyed.filter(|(key, _)| !self.summaries.contains_key(key));
        let (mut keys, compilations): (FxHashMap<_, _>, Vec<_>) = missing
            .map(|(key, compilation)| ((key.landing.clone(), key), compilation.clone()))
            .unzip();
        self.summarising.get(jobs, self.catalogue.clone(), move |_, emit| {
            summarise_all(&compilations, |compilation, summary| {
                let key = keys.remove(compilation.landing());
                key.map_or(std::ops::ControlFlow::Continue(()), |key| emit((key, summary.ok())))
            });
        });
    }

    /// What has been opened and can now be shown, or why it cannot.
    pub(crate) fn take_arrivals(&mut self) -> Vec<Result<Arrival, String>> {
        let mut arrivals = Vec::new();
        if self.is_stale || self.cataloguing.progress().is_some() {
            return arrivals;
        }
        for opened in self.opened.iter_mut().filter(|opened| opened.is_scanned) {
            // Each graph that is named gets a tab, and of the plain paths only the first.
            let (named, plain): (Vec<_>, Vec<_>) =
                opened.awaited.drain(..).partition(|address| address.graph.is_some());
            let arrival = |address: &Address| {
                let (node, is_named) = (address.node, address.graph.is_some());
                Some(self.catalogue.resolve(address)?.map(|place| Arrival {
                    place,
                    node,
                    is_named,
                }))
            };
            match plain.iter().find_map(arrival) {
                Some(first) => arrivals.push(first),
                None => opened.awaited = plain,
            }
            for address in named {
                match arrival(&address) {
                    Some(found) => arrivals.push(found),
                    None => opened.awaited.push(address),
                }
            }
        }
        arrivals
    }

    /// The user has found something to look at, so a folder that is still opening is not to take over.
    pub(crate) fn stop_awaiting(&mut self) {
        for opened in &mut self.opened {
            opened.awaited.retain(|address| address.graph.is_some());
        }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.opened.iter().flat_map(|opened| &opened.paths).map(PathBuf::as_path)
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

    pub(crate) fn catalogue(&self) -> &Shared<Catalogue> {
        &self.catalogue
    }

    pub(crate) fn summary_count(&self) -> usize {
        self.summaries.len()
    }

    pub(crate) fn summary_of(&self, compilation: &Compilation) -> Option<&Summary> {
        self.summaries.get(&self.key_of(compilation))?.as_ref()
    }

    pub(crate) fn key_of(&self, compilation: &Compilation) -> CompilationKey {
        let landing = compilation.landing().clone();
        let revision = self.catalogue.revision_of(landing.dump().path());
        CompilationKey { landing, graphs: compilation.graphs().len(), revision }
    }

    pub(crate) fn revision_of(&self, path: &Path) -> u64 {
        self.catalogue.revision_of(path)
    }

    pub(crate) fn compilation_of(&self, place: &Place) -> Option<&Compilation> {
        self.catalogue.find(&place.graph).map(|(_, compilation)| compilation)
    }

    /// The same place, in the file as it is now.
    pub(crate) fn newest(&self, place: &Place) -> Place {
        let graph = self.catalogue.find(&place.graph).map_or(&place.graph, |(graph, _)| graph);
        Place { graph: graph.clone(), subgraphs: place.subgraphs.clone() }
    }

    /// The first of the graphs along which a node of `place` keeps its id.
    pub(crate) fn lineage_of(&self, place: &Place) -> Place {
        let compilation = self.compilation_of(place).filter(|_| place.subgraphs.is_empty());
        let phases =
            compilation.map(Compilation::phases).filter(|phases| phases.contains(&place.graph));
        phases.and_then(<[_]>::first).map_or_else(|| place.clone(), Place::from)
    }

    /// The function and the phase: `primesNext · Before lowering`.
    pub(crate) fn title_of(&self, place: &Place) -> String {
        match self.compilation_of(place) {
            Some(compilation) => format!("{} · {}", compilation.function(), place.title()),
            None => {
                let file = place.path().file_name().unwrap_or_default().to_string_lossy();
                format!("{file} · {}", place.title())
            }
        }
    }
}
