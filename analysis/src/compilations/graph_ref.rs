//! A handle on one graph of an open dump.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use seaglass_formats::{Dump, Error, GraphEntry, NodeId};

use crate::Analysis;
use crate::dialect::{self, Shows};

/// A graph that can be loaded. Two are equal if their paths and positions are, so a handle still
/// equals its successor after the dump has grown. `Display` gives its address, `FILE:GRAPH`.
#[derive(Clone)]
pub struct GraphRef {
    dump: Arc<Dump>,
    index: usize,
}

impl GraphRef {
    /// The graph at a position in the dump, if there is one.
    pub fn new(dump: &Arc<Dump>, index: usize) -> Option<Self> {
        (index < dump.graphs().len()).then(|| Self { dump: Arc::clone(dump), index })
    }

    /// The graph at a position that the dump itself gave.
    pub(crate) fn at(dump: &Arc<Dump>, index: usize) -> Self {
        debug_assert!(index < dump.graphs().len());
        Self { dump: Arc::clone(dump), index }
    }

    /// Every graph of the dump, in order.
    pub fn all(dump: &Arc<Dump>) -> impl Iterator<Item = Self> {
        (0..dump.graphs().len()).map(|index| Self { dump: Arc::clone(dump), index })
    }

    /// The dump that holds it.
    pub fn dump(&self) -> &Arc<Dump> {
        &self.dump
    }

    /// Its position in the dump, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// What the dump's index knows of it.
    pub fn entry(&self) -> &GraphEntry {
        &self.dump.graphs()[self.index]
    }

    /// What went wrong, if that is why this graph was dumped. Whether its compilation failed
    /// for it, [`Compilation::ending`](super::Compilation::ending) says.
    pub fn bailout(&self) -> Option<&str> {
        dialect::of(self.entry()).failure(self.entry())
    }

    /// The node to blame for the [`bailout`](Self::bailout), if the dump names one.
    pub fn bailout_node(&self) -> Option<NodeId> {
        dialect::of(self.entry()).failed_node(self.entry())
    }

    /// Its phase's name without the words that nearly all of them start with, for a narrow list.
    pub fn short_phase(&self) -> &str {
        dialect::of(self.entry()).short_phase(self.entry())
    }

    /// Its phase's name, or for a syntax tree that is named after its function, that function's.
    pub fn plain_phase(&self) -> String {
        match self.shows() {
            Shows::Ast | Shows::InlinedAst => super::plain_name(&self.entry().phase),
            Shows::Ir | Shows::CallTree => self.entry().phase.clone(),
        }
    }

    /// Whether it is one of the compiler's phases, and not a syntax tree or a call tree.
    pub fn is_phase(&self) -> bool {
        self.shows() == Shows::Ir
    }

    pub(crate) fn shows(&self) -> Shows {
        dialect::of(self.entry()).shows(&self.dump, self.entry())
    }

    /// Decodes it.
    pub fn load(&self) -> Result<Analysis, Error> {
        self.dump.graph(self.index).map(|graph| Analysis::in_dump(graph, &self.dump, self.index))
    }

    /// Decodes graphs in turn, which for neighbours in one dump is quicker than one by one.
    pub(crate) fn load_each<'a>(
        graphs: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = (&'a Self, Result<Analysis, Error>)> {
        let mut open = None;
        graphs.into_iter().map(move |graph| {
            open.take_if(|(dump, _)| !Arc::ptr_eq(*dump, &graph.dump));
            let (_, reader) = open.get_or_insert_with(|| (&graph.dump, graph.dump.reader()));
            let decoded = reader.graph(graph.index);
            (graph, decoded.map(|decoded| Analysis::in_dump(decoded, &graph.dump, graph.index)))
        })
    }
}

impl PartialEq for GraphRef {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.dump.path() == other.dump.path()
    }
}

impl Eq for GraphRef {}

impl Hash for GraphRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.dump.path(), self.index).hash(state);
    }
}

impl fmt::Display for GraphRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.dump.path().display(), self.index)
    }
}

impl fmt::Debug for GraphRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
