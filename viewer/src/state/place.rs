//! Which graph a tab shows.

use std::path::Path;
use std::sync::Arc;

use seaglass_analysis::Analysis;
use seaglass_analysis::compilation::GraphRef;
use seaglass_formats::{Address, GraphSelector, NodeId};

/// A graph of a dump, or a subgraph that a property of one of its nodes holds.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Place {
    pub(crate) graph: GraphRef,
    /// A node and a key for each step down.
    pub(crate) subgraphs: Vec<(NodeId, String)>,
}

impl From<&GraphRef> for Place {
    fn from(graph: &GraphRef) -> Self {
        Self { graph: graph.clone(), subgraphs: Vec::new() }
    }
}

impl Place {
    pub(crate) fn path(&self) -> &Path {
        self.graph.dump().path()
    }

    pub(crate) fn subgraph(&self, node: NodeId, key: &str) -> Self {
        let mut inner = self.clone();
        inner.subgraphs.push((node, key.to_owned()));
        inner
    }

    pub(crate) fn address(&self) -> Address {
        let mut address = Address::from(self.path().to_owned());
        address.graph = Some(GraphSelector::Index(self.graph.index()));
        address.subgraphs.clone_from(&self.subgraphs);
        address
    }

    /// The phase, then the way down: `After Inline › 3: ir`.
    pub(crate) fn title(&self) -> String {
        let steps = self.subgraphs.iter().map(|(node, key)| format!(" › {node}: {key}"));
        std::iter::once(self.graph.plain_phase()).chain(steps).collect()
    }

    pub(crate) fn load(&self) -> Result<Analysis, seaglass_formats::Error> {
        let (dump, index) = (self.graph.dump(), self.graph.index());
        let graph = self.address().descend(dump, Arc::new(dump.graph(index)?))?;
        Ok(Analysis::in_dump(graph, dump, index))
    }
}
