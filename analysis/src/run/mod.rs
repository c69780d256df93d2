//! A run: all that one execution left behind, and every decision about how it is presented.
//!
//! A command opens addresses once, with [`open_each`], into a [`Scope`]. The window follows
//! [`Files`] as they change. Both then have a [`Run`], and only show what it says.

mod caveats;
mod endings;
mod export;
mod files;
mod functions;
mod journal;
mod line_time;
mod open;
mod overlay;
mod scope;
mod summary;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Address, Dump, Error, Follower, GraphSelector, Progress};

pub use self::caveats::Caveats;
pub use self::export::Export;
use self::files::Contents;
pub use self::files::Files;
use self::functions::Functions;
pub use self::functions::{Function, Time, TimeBar, TimeTree};
pub use self::journal::{Event, EventKind};
pub use self::open::{OpenError, OpenGraph, Opened, Selection, open_each};
pub use self::overlay::Overlay;
pub use self::scope::Scope;
pub use self::summary::{Summary, summarise_all};
pub use self::table::{Column, Order, Row, RowMatch, has_every_word, sort_rows};
use crate::compilations::{Compilation, GraphRef, machine_code};
use crate::source::SourceName;

/// Some files as they were at one moment, joined into compilations and functions.
#[derive(Debug, Default)]
pub struct Run {
    files: Files,
    compilations: Vec<Compilation>,
    /// Each graph's position in `compilations`.
    owners: FxHashMap<GraphRef, usize>,
    functions: Functions,
    warnings: Vec<String>,
}

impl Run {
    /// Joins what the files hold.
    pub fn new(files: Files) -> Self {
        let compilations = Compilation::find_all(&files.dumps().cloned().collect::<Vec<_>>());
        machine_code::join(files.code_files(), &compilations);
        let owned = compilations.iter().enumerate().flat_map(|(position, compilation)| {
            compilation.graphs().iter().map(move |graph| (graph.clone(), position))
        });
        let (owners, functions) = (owned.collect(), Functions::new(&files, &compilations));
        let mut run = Self { owners, functions, warnings: files.warnings(), files, compilations };
        let settled = run.compilations.iter().filter(|compilation| !run.is_growing(compilation));
        let endings = Caveats::of(settled).warnings();
        run.warnings.extend(endings);
        run
    }

    /// Reads some files and folders once. What cannot be read is among the [`warnings`](Self::warnings).
    pub fn open(paths: impl IntoIterator<Item = impl Into<PathBuf>>, progress: &Progress) -> Self {
        let mut files = Files::default();
        Follower::new(paths).poll(progress, |change| files.take(change, false));
        Self::new(files.sorted())
    }

    fn of_file(dump: &Arc<Dump>) -> Self {
        let mut files = Files::default();
        files.put(dump.path(), Contents::Dump(Arc::clone(dump)));
        Self::new(files)
    }

    pub(crate) fn files(&self) -> &Files {
        &self.files
    }

    /// Its compilations, in the order of the files.
    pub fn compilations(&self) -> &[Compilation] {
        &self.compilations
    }

    /// Every function that a dump, a trace or a profile names.
    pub fn functions(&self) -> &[Function] {
        &self.functions.all
    }

    /// The function that one of its compilations is of.
    pub fn function_of(&self, compilation: &Compilation) -> Option<&Function> {
        Some(&self.functions.all[self.position_of_function(compilation)?])
    }

    pub(crate) fn position_of_function(&self, compilation: &Compilation) -> Option<usize> {
        Some(self.functions.of_compilations[*self.owners.get(compilation.landing())?])
    }

    /// The functions that start in a file.
    pub fn functions_in(&self, source: &SourceName) -> impl Iterator<Item = &Function> {
        let is_there =
            move |it: &&Function| it.place().is_some_and(|it| it.source().may_be(source));
        self.functions().iter().filter(is_there)
    }

    /// Where the time went, if there is a profile with any sample in it.
    pub fn time(&self) -> Option<&TimeTree> {
        self.functions.time.as_ref()
    }

    /// Whether a trace tells of any guest function.
    pub fn has_trace(&self) -> bool {
        self.functions().iter().any(|function| function.events().len() > 0)
            || self.parts().any(|part| part.clock.is_some())
    }

    /// The time from the trace's first event to its last, if it has a clock.
    pub fn seconds(&self) -> Option<f64> {
        self.functions.seconds
    }

    /// What is wrong with its files, and which compilations did not end as they should.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Why a file of it could not be read at all.
    pub fn failure_of(&self, path: &Path) -> Option<&Error> {
        self.files.failure_of(path)
    }

    /// Whether a compilation's dump may still be being written.
    pub fn is_growing(&self, compilation: &Compilation) -> bool {
        compilation.graphs().iter().any(|graph| self.files.is_growing(graph.dump().path()))
    }

    /// How often a file has been replaced while it was followed.
    pub fn revision_of(&self, path: &Path) -> u64 {
        self.files.revision_of(path)
    }

    /// This run's own handle on a graph, which may be of a longer file, and its compilation.
    pub fn find(&self, graph: &GraphRef) -> Option<(&GraphRef, &Compilation)> {
        let (graph, position) = self.owners.get_key_value(graph)?;
        Some((graph, &self.compilations[*position]))
    }

    /// The first of the graphs along which a node of this one keeps its id.
    pub fn lineage_of<'a>(&'a self, graph: &'a GraphRef) -> &'a GraphRef {
        let phases = self.find(graph).map(|(_, compilation)| compilation.phases());
        phases.filter(|phases| phases.contains(graph)).map_or(graph, |phases| &phases[0])
    }

    /// The graph to show for an address, or nothing while its path holds no compilation.
    ///
    /// Of a folder that is the table's first row with IR, or the first that has the phase named.
    pub fn resolve(&self, address: &Address) -> Option<Result<GraphRef, Error>> {
        let is_within = |graph: &&GraphRef| graph.dump().path().starts_with(&address.path);
        let within =
            self.compilations.iter().filter(|it| it.graphs().iter().any(|it| is_within(&it)));
        let mut rows: Vec<_> = within.map(|it| Row::new(it.clone(), None)).collect();
        let order = Order::usual_for(self);
        sort_rows(&mut rows, order.column, order.descending);
        let Some(selector) = &address.graph else {
            let first = rows.iter().min_by_key(|row| row.compilation.phases().is_empty())?;
            return Some(Ok(first.compilation.landing().clone()));
        };
        let graphs = rows.iter().flat_map(|row| row.compilation.graphs()).filter(is_within);
        let mut attempts = graphs.map(|graph| select(graph.dump(), selector));
        let first = attempts.next()?;
        Some(first.or_else(|error| attempts.find_map(Result::ok).ok_or(error)))
    }
}

fn select(dump: &Arc<Dump>, selector: &GraphSelector) -> Result<GraphRef, Error> {
    dump.find_graph(selector).map(|index| GraphRef::at(dump, index))
}
