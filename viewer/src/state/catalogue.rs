//! The compilations of the open dumps, at one moment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_analysis::compilation::{Column, Compilation, GraphRef, Row, sort_rows};
use seaglass_formats::{Address, Dump, GraphSelector};

use super::Place;

/// The open files.
#[derive(Default)]
pub(super) struct Snapshot {
    pub(super) dumps: Vec<Arc<Dump>>,
    /// How often each has been replaced.
    pub(super) revisions: FxHashMap<PathBuf, u64>,
}

#[derive(Default)]
pub(crate) struct Catalogue {
    revisions: FxHashMap<PathBuf, u64>,
    compilations: Vec<Compilation>,
    /// Each graph's position in `compilations`.
    owners: FxHashMap<GraphRef, usize>,
}

impl Catalogue {
    pub(super) fn new(snapshot: &Snapshot) -> Self {
        let compilations = Compilation::find_all(&snapshot.dumps);
        let owned = compilations.iter().enumerate().flat_map(|(position, compilation)| {
            compilation.graphs().iter().map(move |graph| (graph.clone(), position))
        });
        Self { revisions: snapshot.revisions.clone(), owners: owned.collect(), compilations }
    }

    pub(super) fn revision_of(&self, path: &Path) -> u64 {
        self.revisions.get(path).copied().unwrap_or(0)
    }

    pub(crate) fn compilations(&self) -> &[Compilation] {
        &self.compilations
    }

    /// This catalogue's own handle on a graph, with its compilation.
    pub(super) fn find(&self, graph: &GraphRef) -> Option<(&GraphRef, &Compilation)> {
        let (graph, position) = self.owners.get_key_value(graph)?;
        Some((graph, &self.compilations[*position]))
    }

    /// The graph to show for an address, or nothing while its path holds no compilation.
    ///
    /// Of a folder that is the table's first row, or the first that has the phase named.
    pub(super) fn resolve(&self, address: &Address) -> Option<Result<Place, String>> {
        let is_within = |graph: &GraphRef| graph.dump().path().starts_with(&address.path);
        let within = self
            .compilations
            .iter()
            .filter(|compilation| compilation.graphs().iter().any(is_within));
        let mut rows: Vec<Row> =
            within.map(|compilation| Row::new(compilation.clone(), None)).collect();
        sort_rows(&mut rows, Column::default(), false);
        let Some(selector) = &address.graph else {
            return Some(Ok(rows.first()?.compilation.landing().into()));
        };
        let graphs =
            rows.iter().flat_map(|row| row.compilation.graphs()).filter(|graph| is_within(graph));
        let mut attempts = graphs.map(|graph| select(graph.dump(), selector));
        let first = attempts.next()?;
        let graph = first.or_else(|error| attempts.find_map(Result::ok).ok_or(error));
        Some(graph.map(|graph| Place { graph, subgraphs: address.subgraphs.clone() }))
    }
}

fn select(dump: &Arc<Dump>, selector: &GraphSelector) -> Result<GraphRef, String> {
    let index = dump.find_graph(selector).map_err(|error| error.to_string())?;
    GraphRef::new(dump, index)
        .ok_or_else(|| format!("{} has no graph {index}", dump.path().display()))
}
