//! Names for a function and a graph that mean something in a later process, and in a later run.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Notebooks;
use crate::compilations::{Compilation, GraphRef, plain_name};
use crate::dialect;
use crate::run::{Function, Run};
use crate::stack::Frame;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct FunctionKey {
    pub(super) name: String,
    file: Option<String>,
    line: Option<u32>,
    /// Then only its line tells it from the others.
    has_namesakes: bool,
}

impl FunctionKey {
    pub(super) fn of(function: &Function) -> Self {
        Self {
            name: function.name().to_owned(),
            file: function.place().map(|place| place.source().file_name().to_owned()),
            line: function.place().and_then(Frame::line),
            has_namesakes: function.label() != function.name(),
        }
    }

    pub(super) fn find<'a>(&self, run: &'a Run) -> Option<&'a Function> {
        let namesakes = run.functions().iter().filter(|it| it.name() == self.name);
        let in_file = namesakes
            .map(|it| (it, Self::of(it)))
            .filter(|(_, key)| key.file.is_none() || self.file.is_none() || key.file == self.file);
        let in_file: Vec<_> = in_file.collect();
        match &in_file[..] {
            [(only, _)] if !self.has_namesakes => Some(only),
            _ => in_file.iter().find(|(_, key)| key.line == self.line).map(|(it, _)| *it),
        }
    }
}

/// A graph, by where it is and by what it is of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphKey {
    /// From its home.
    file: String,
    index: usize,
    phase: String,
    nodes: usize,
    edges: usize,
    compilation: Option<u64>,
    /// The function itself, or one of its loops.
    target: String,
    tier: Option<u32>,
    pub(super) function: FunctionKey,
}

impl GraphKey {
    /// Nothing for a graph that is no longer in the run.
    pub fn new(notebooks: &Notebooks, run: &Run, graph: &GraphRef) -> Option<Self> {
        let (graph, compilation) = run.find(graph)?;
        Some(Self {
            file: notebooks.name_of(graph.dump().path())?,
            index: graph.index(),
            phase: graph.plain_phase(),
            nodes: graph.entry().nodes,
            edges: graph.entry().edges,
            compilation: compilation.id(),
            target: plain_name(compilation.function()),
            tier: compilation.tier(),
            function: FunctionKey::of(run.function_of(compilation)?),
        })
    }

    /// The graph in the folder where it was, and whether it is still the same one. After a rerun
    /// into that folder, it is that phase of the function's new code.
    pub fn find_in_place(
        &self,
        notebooks: &Notebooks,
        run: &Run,
        home: &Path,
    ) -> Option<(GraphRef, bool)> {
        let file = Path::new(&self.file);
        let name_of = |graph: &GraphRef| notebooks.name_of(graph.dump().path()).unwrap_or_default();
        let is_in_place = |graph: &GraphRef| name_of(graph) == self.file;
        if let Some(same) = self.same(notebooks, run, home).find(is_in_place) {
            return Some((same, true));
        }
        // A file that is still there, and is not open, has not been replaced.
        let is_replaced = !home.join(file).exists() && !home.is_file();
        let is_heir = |it: &GraphRef| {
            is_in_place(it) || (is_replaced && Path::new(&name_of(it)).parent() == file.parent())
        };
        self.alike(notebooks, run, home).into_iter().find(is_heir).map(|graph| (graph, false))
    }

    /// The graphs that cannot be told from it, with the one in its place first. A bundle moves files.
    pub(super) fn same(
        &self,
        notebooks: &Notebooks,
        run: &Run,
        home: &Path,
    ) -> impl Iterator<Item = GraphRef> + use<> {
        let is_it = |it: &&Compilation| it.id() == self.compilation && self.is_target(it);
        let graphs = run.compilations().iter().filter(is_it).flat_map(Compilation::graphs);
        let has_size =
            |it: &&GraphRef| (it.entry().nodes, it.entry().edges) == (self.nodes, self.edges);
        let mut graphs = self.of_phase(graphs.filter(has_size), notebooks, home);
        graphs.sort_by_cached_key(|it| {
            (
                notebooks.name_of(it.dump().path()).as_ref() != Some(&self.file),
                it.index() != self.index,
            )
        });
        graphs.into_iter()
    }

    /// Its phase in the function's compilations of its tier: the last code first.
    pub(super) fn alike(&self, notebooks: &Notebooks, run: &Run, home: &Path) -> Vec<GraphRef> {
        let Some(function) = self.function.find(run) else { return Vec::new() };
        let compilations = function.current().iter().chain(function.compilations().iter().rev());
        // A loop is named after its line, which an edit further up changes.
        let has_moved = !compilations.clone().any(|it| self.is_target(it));
        let is_it = |it: &&Compilation| self.is_target(it) || has_moved && self.may_be_target(it);
        let graphs = compilations.filter(is_it).flat_map(Compilation::graphs);
        let mut seen = rustc_hash::FxHashSet::default();
        self.of_phase(
            graphs.filter(|graph| seen.insert((graph.dump().path(), graph.index()))),
            notebooks,
            home,
        )
    }

    fn is_target(&self, compilation: &Compilation) -> bool {
        compilation.tier() == self.tier && plain_name(compilation.function()) == self.target
    }

    fn may_be_target(&self, compilation: &Compilation) -> bool {
        let (dialect, name) =
            (dialect::of(compilation.landing().entry()), plain_name(compilation.function()));
        compilation.tier() == self.tier
            && dialect.without_place(&name) == dialect.without_place(&self.target)
    }

    fn of_phase<'a>(
        &self,
        graphs: impl Iterator<Item = &'a GraphRef>,
        notebooks: &Notebooks,
        home: &Path,
    ) -> Vec<GraphRef> {
        let is_at_home = |it: &&GraphRef| notebooks.home_of(it.dump().path()) == Some(home);
        graphs.filter(is_at_home).filter(|it| it.plain_phase() == self.phase).cloned().collect()
    }
}
