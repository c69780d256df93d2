//! Copies chosen graphs into one file, with what is needed to get the same answers from it.

use std::io::Write;
use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use seaglass_formats::{Error, ExportFormat, Exporter, GraphSelector, Group, Progress};

use super::Selection;
use crate::compilation::{Compilation, GraphRef};

/// What goes into an export.
///
/// A position means exactly that graph. A phase's name means compilations as they were in that
/// phase, so in BGV each also takes along its last call tree, its number, its tier and its failure.
#[derive(Debug)]
pub struct Export {
    format: ExportFormat,
    parts: Vec<Part>,
}

#[derive(Debug)]
struct Part {
    selection: Selection,
    /// Those of its file, if they are wanted as compilations.
    compilations: Vec<Compilation>,
}

impl Export {
    /// An export with nothing in it yet.
    pub fn new(format: ExportFormat) -> Self {
        Self { format, parts: Vec::new() }
    }

    /// Adds a file's graphs.
    pub fn add(&mut self, selection: Selection) {
        let Selection { dump, address, .. } = &selection;
        let is_excerpt = matches!(address.graph, Some(GraphSelector::Phase(_)))
            && address.subgraphs.is_empty()
            && self.format != ExportFormat::Json;
        let compilations = is_excerpt.then(|| Compilation::find_all(slice::from_ref(dump)));
        self.parts.push(Part { compilations: compilations.unwrap_or_default(), selection });
    }

    /// Writes it. JSON needs a buffered output.
    pub fn write(&self, output: impl Write, progress: &Progress) -> Result<(), Error> {
        let chosen: FxHashSet<_> = self.parts.iter().flat_map(Part::graphs).collect();
        progress.expect(self.parts.iter().flat_map(Part::graphs).map(|it| it.entry().size()).sum());
        let mut exporter = Exporter::new(output, self.format)?;
        for part in &self.parts {
            let Selection { dump, address, .. } = &part.selection;
            let mut reader = dump.reader();
            for graph in part.graphs() {
                let decoded = address.descend(dump, Arc::new(reader.graph(graph.index())?))?;
                let owner = part.compilations.iter().find(|it| it.phases().contains(&graph));
                match owner.and_then(|owner| noted_group(owner, &graph)) {
                    Some(group) => exporter.add_under(&group, dump, graph.index(), &decoded)?,
                    None => exporter.add(dump, graph.index(), &decoded)?,
                }
                let tree = owner.and_then(|owner| owner.call_trees().last());
                if let Some(tree) = tree.filter(|tree| !chosen.contains(tree)) {
                    exporter.add(dump, tree.index(), &reader.graph(tree.index())?)?;
                }
                progress.advance(graph.entry().size());
            }
        }
        exporter.finish().map(drop)
    }
}

impl Part {
    fn graphs(&self) -> impl Iterator<Item = GraphRef> {
        self.selection.graphs.iter().map(|&index| GraphRef::at(&self.selection.dump, index))
    }
}

fn noted_group(compilation: &Compilation, graph: &GraphRef) -> Option<Group> {
    let mut group = (*graph.dump().groups_of(graph.index()).first()?).clone();
    compilation.note_for_excerpt(&mut group);
    Some(group)
}
