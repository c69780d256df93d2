//! A run: all that one execution left behind, and every decision about how it is presented.
//!
//! A command opens addresses once, with [`open_each`], into a [`Scope`]. The window follows
//! [`Files`] as they change. Both then have a [`Run`], and only show what it says.

mod endings;
mod export;
mod files;
mod open;
mod overlay;
mod scope;
mod summary;
mod table;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Address, Dump, Error, GraphSelector, Progress, dump_files, open_in_order};

pub use self::export::Export;
pub use self::files::Files;
pub use self::open::{OpenError, OpenGraph, Opened, Selection, open_each};
pub use self::overlay::Overlay;
pub use self::scope::Scope;
pub use self::summary::{Summary, summarise_all};
pub use self::table::{Column, Order, Row, RowMatch, sort_rows};
use crate::compilation::{Compilation, GraphRef};

/// Some files as they were at one moment, joined into compilations.
#[derive(Debug, Default)]
pub struct Run {
    files: Files,
    compilations: Vec<Compilation>,
    /// Each graph's position in `compilations`.
    owners: FxHashMap<GraphRef, usize>,
    warnings: Vec<String>,
}

impl Run {
    /// Joins what the files hold.
    pub fn new(files: Files) -> Self {
        let compilations = Compilation::find_all(&files.dumps().cloned().collect::<Vec<_>>());
        let owned = compilations.iter().enumerate().flat_map(|(position, compilation)| {
            compilation.graphs().iter().map(move |graph| (graph.clone(), position))
        });
        let mut run =
            Self { owners: owned.collect(), warnings: files.warnings(), files, compilations };
        let settled = run.compilations.iter().filter(|compilation| !run.is_growing(compilation));
        let endings = endings::warnings(settled);
        run.warnings.extend(endings);
        run
    }

    /// Reads a file or a folder once. What cannot be read is among the [`warnings`](Self::warnings).
    pub fn open(path: &Path, progress: &Progress) -> Self {
        let (paths, mut files) = (dump_files(path), Files::default());
        open_in_order(&paths, progress, |position, opened| {
            files.put(&paths[position], opened.map(Arc::new));
            ControlFlow::Continue(())
        });
        Self::new(files)
    }

    fn of_file(dump: &Arc<Dump>) -> Self {
        let mut files = Files::default();
        files.put(dump.path(), Ok(Arc::clone(dump)));
        Self::new(files)
    }

    /// Its compilations, in the order of the files.
    pub fn compilations(&self) -> &[Compilation] {
        &self.compilations
    }

    /// What is wrong with its files, and which compilations did not end as they should.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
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
        sort_rows(&mut rows, Column::default(), false);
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
