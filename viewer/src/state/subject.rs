//! A decoded graph, or the union of two that are being compared.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_analysis::Analysis;
use seaglass_analysis::diff::{GraphDiff, Status};
use seaglass_analysis::machine::{MachineCode, NodeTime};
use seaglass_analysis::run::Overlay;
use seaglass_formats::{Error, Graph, NodeId};

use super::Place;

/// Everything that decides which subject is loaded.
#[derive(Clone, PartialEq)]
pub(super) struct Recipe {
    pub(super) place: Place,
    pub(super) lineage: Place,
    /// The older graph of a diff, and its lineage.
    pub(super) baseline: Option<(Place, Place)>,
    /// Rises when the file is replaced.
    pub(super) revision: u64,
    /// The code that was made of it, if that has samples.
    pub(super) sampled_code: Option<MachineCode>,
}

pub(crate) struct Subject {
    pub(crate) place: Place,
    /// The same for all graphs along which a node keeps its id.
    lineage: Place,
    /// What is drawn. In a diff it also has the nodes that were removed.
    pub(crate) analysis: Arc<Analysis>,
    pub(crate) comparison: Option<Comparison>,
    pub(crate) time: Option<NodeTime>,
}

pub(crate) struct Comparison {
    pub(crate) baseline: Place,
    pub(crate) diff: GraphDiff,
    pub(crate) statuses: FxHashMap<NodeId, Status>,
    newer: Arc<Analysis>,
}

impl Subject {
    pub(super) fn load(recipe: &Recipe) -> Result<Self, Error> {
        let mut analysis = Arc::new(recipe.place.load()?);
        let time = recipe.sampled_code.as_ref().and_then(|code| code.node_time(&analysis));
        let mut comparison = None;
        if let Some((baseline, its_lineage)) = &recipe.baseline {
            let Overlay { merged, diff, statuses, .. } =
                Overlay::new(&baseline.load()?, &analysis, *its_lineage == recipe.lineage);
            let newer = std::mem::replace(&mut analysis, Arc::new(merged));
            comparison = Some(Comparison { baseline: baseline.clone(), diff, statuses, newer });
        }
        // Panes ask for these on the UI thread, so build them here.
        analysis.flow();
        analysis.has_bytecode_indices();
        if let Some(node) = analysis.graph().nodes().first() {
            analysis.graph().users(node.id()).next();
        }
        Ok(Self {
            place: recipe.place.clone(),
            lineage: recipe.lineage.clone(),
            analysis,
            comparison,
            time,
        })
    }

    pub(crate) fn graph(&self) -> &Graph {
        self.analysis.graph()
    }

    /// The graph at `place` alone, without what a diff has merged into it.
    pub(crate) fn own_analysis(&self) -> &Analysis {
        self.comparison.as_ref().map_or(&self.analysis, |comparison| &comparison.newer)
    }

    pub(crate) fn shares_ids_with(&self, other: &Self) -> bool {
        self.lineage == other.lineage
    }

    /// Whether it is compiler IR, and not an AST or a call tree.
    pub(crate) fn is_ir(&self) -> bool {
        !self.analysis.flow().is_tree()
    }
}
