//! Copies chosen graphs into one file, with what is needed to get the same answers from it.

use std::io::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Address, Error, ExportFormat, Exporter, GraphSelector, Group, Progress};

use super::{Run, Selection};
use crate::compilations::{Compilation, GraphRef};

/// What goes into an export.
///
/// A position means exactly that graph. A phase's name means compilations as they were in that
/// phase, so in BGV each also takes along its last call tree, and what its other graphs told of it.
#[derive(Debug)]
pub struct Export {
    format: ExportFormat,
    parts: Vec<Part>,
    /// The position in `parts` of each compilation's excerpt, by its landing graph.
    excerpts: FxHashMap<GraphRef, usize>,
}

/// Graphs of one file.
#[derive(Debug)]
struct Part {
    graphs: Vec<GraphRef>,
    /// It may go on into a subgraph.
    address: Address,
    excerpt_of: Option<Compilation>,
}

impl Export {
    /// An export with nothing in it yet.
    pub fn new(format: ExportFormat) -> Self {
        Self { format, parts: Vec::new(), excerpts: FxHashMap::default() }
    }

    /// Adds a file's graphs.
    pub fn add(&mut self, Selection { dump, graphs, address }: Selection) {
        let graphs = graphs.iter().map(|&index| GraphRef::at(&dump, index));
        let is_by_phase = matches!(address.graph, Some(GraphSelector::Phase(_)));
        if !is_by_phase || !address.subgraphs.is_empty() || self.format == ExportFormat::Json {
            return self.parts.push(Part { graphs: graphs.collect(), address, excerpt_of: None });
        }
        let run = Run::of_file(&dump);
        for graph in graphs {
            let owner = run.find(&graph).map(|(_, compilation)| compilation.clone());
            self.add_to_excerpt(graph, owner, &address);
        }
    }

    fn add_to_excerpt(&mut self, graph: GraphRef, owner: Option<Compilation>, address: &Address) {
        let excerpt_of = owner.filter(|owner| owner.phases().contains(&graph));
        let next = self.parts.len();
        let position = (excerpt_of.as_ref())
            .map_or(next, |owner| *self.excerpts.entry(owner.landing().clone()).or_insert(next));
        if position == next {
            self.parts.push(Part { graphs: Vec::new(), address: address.clone(), excerpt_of });
        }
        let graphs = &mut self.parts[position].graphs;
        if let Err(place) = graphs.binary_search_by_key(&graph.index(), GraphRef::index) {
            graphs.insert(place, graph);
        }
    }

    /// Writes it. JSON needs a buffered output.
    pub fn write(&self, output: impl Write, progress: &Progress) -> Result<(), Error> {
        progress.expect(self.parts.iter().flat_map(Part::graphs).map(|it| it.entry().size()).sum());
        let mut exporter = Exporter::new(output, self.format)?;
        for part in &self.parts {
            let Some(dump) = part.graphs.first().map(GraphRef::dump) else { continue };
            let (mut reader, group) = (dump.reader(), part.noted_group());
            for graph in part.graphs() {
                let decoded = part.address.descend(dump, Arc::new(reader.graph(graph.index())?))?;
                match &group {
                    Some(group) => exporter.add_under(group, dump, graph.index(), &decoded)?,
                    None => exporter.add(dump, graph.index(), &decoded)?,
                }
                progress.advance(graph.entry().size());
            }
        }
        exporter.finish().map(drop)
    }
}

impl Part {
    fn graphs(&self) -> impl Iterator<Item = &GraphRef> {
        let call_tree = self.excerpt_of.as_ref().and_then(|owner| owner.call_trees().last());
        self.graphs.iter().chain(call_tree)
    }

    fn noted_group(&self) -> Option<Group> {
        let (compilation, graph) = (self.excerpt_of.as_ref()?, self.graphs.first()?);
        let mut group = (*graph.dump().groups_of(graph.index()).first()?).clone();
        compilation.note_for_excerpt(&mut group);
        Some(group)
    }
}
