//! The part of a run that some addresses mean.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use seaglass_formats::{Dump, Log, Progress};

use super::files::Contents;
use super::{Caveats, Files, OpenError, Run, Selection};
use crate::compilations::{Compilation, GraphRef};

/// A run, and which of its graphs were asked for.
#[derive(Debug, Default)]
pub struct Scope {
    files: Files,
    run: OnceLock<Run>,
    /// The graphs of the addresses that have no `:GRAPH`.
    implied: FxHashSet<GraphRef>,
    /// The graphs that an address names.
    named: FxHashSet<GraphRef>,
}

impl Scope {
    /// Takes in a file's graphs. An address that goes on to a node is refused.
    pub fn add(&mut self, Selection { dump, graphs, address }: Selection) -> Result<(), OpenError> {
        if address.node.is_some() || !address.subgraphs.is_empty() {
            return Err(OpenError::Node(Box::new(address)));
        }
        let chosen = graphs.iter().map(|&index| GraphRef::at(&dump, index));
        if address.graph.is_some() {
            self.named.extend(chosen);
        } else {
            self.implied.extend(chosen);
        }
        self.add_dump(&dump);
        Ok(())
    }

    /// Takes a file into its run, with none of its graphs asked for.
    pub fn add_dump(&mut self, dump: &Arc<Dump>) {
        if !self.files.has(dump.path()) {
            self.files.put(dump.path(), Contents::Dump(Arc::clone(dump)));
            self.run.take();
        }
    }

    /// Takes in a trace or a profile.
    pub fn add_log(&mut self, log: Log) {
        let log = Arc::new(log);
        self.files.put(log.path(), Contents::Log(Arc::clone(&log)));
        self.run.take();
    }

    /// Takes in the `.cfg` file beside each dump that it has.
    pub fn add_machine_code(&mut self, progress: &Progress) {
        self.files.add_machine_code(progress);
        self.run.take();
    }

    /// The whole of the files that it has a graph of.
    pub fn run(&self) -> &Run {
        self.run.get_or_init(|| Run::new(self.files.clone()))
    }

    /// Whether an address means this graph.
    pub fn includes(&self, graph: &GraphRef) -> bool {
        self.implied.contains(graph) || self.named.contains(graph)
    }

    /// Whether any address has a `:GRAPH`.
    pub fn names_graphs(&self) -> bool {
        !self.named.is_empty()
    }

    /// The compilations that have a graph in it.
    pub fn compilations(&self) -> Vec<Compilation> {
        let is_included = |it: &&Compilation| it.graphs().iter().any(|graph| self.includes(graph));
        self.run().compilations().iter().filter(is_included).cloned().collect()
    }

    /// The run's warnings of compilations that did not end as they should. Whoever names a graph
    /// has asked for that one, and is not warned.
    pub fn caveats(&self) -> Vec<String> {
        Caveats::of(self.implied_compilations()).warnings()
    }

    /// The same, where the other files of its run are in other scopes.
    pub fn add_caveats_to(&self, caveats: &mut Caveats) {
        self.run().compilations().iter().for_each(|it| caveats.expect_asts_of(it));
        self.implied_compilations().for_each(|it| caveats.note(it));
    }

    fn implied_compilations(&self) -> impl Iterator<Item = &Compilation> {
        self.run().compilations().iter().filter(|it| self.implied.contains(it.landing()))
    }

    /// The graphs that are named, and of each other compilation with IR the one before lowering.
    pub fn focus(&self) -> Vec<(Compilation, GraphRef)> {
        let mut focus = Vec::new();
        for compilation in self.run().compilations() {
            let is_in_focus = |graph: &&GraphRef| {
                let is_landing =
                    *graph == compilation.landing() && !compilation.phases().is_empty();
                self.named.contains(graph) || (is_landing && self.implied.contains(graph))
            };
            let graphs = compilation.graphs().iter().filter(is_in_focus);
            focus.extend(graphs.map(|graph| (compilation.clone(), graph.clone())));
        }
        focus
    }
}
