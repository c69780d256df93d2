//! A view in a form that can be stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use seaglass_formats::NodeId;
use serde::{Deserialize, Serialize};

use super::fold::Target;
use super::{Fold, Switch, View};
use crate::Analysis;

/// A [`View`] as JSON can hold it. Names that are not known are passed over when it is restored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedView {
    style: String,
    /// The switches that are not as the style has them.
    flipped: Vec<String>,
    extracted: BTreeSet<NodeId>,
    hidden: BTreeSet<NodeId>,
    revealed: BTreeSet<NodeId>,
    folds: Vec<String>,
    no_neighbours: bool,
}

impl From<&View> for SavedView {
    fn from(view: &View) -> Self {
        let flipped = Switch::ALL.iter().filter(|&&it| view.is_on(it) != view.style().includes(it));
        Self {
            style: view.style().name().to_owned(),
            flipped: flipped.map(|switch| switch.name().to_owned()).collect(),
            extracted: view.extracted.clone(),
            hidden: view.hidden.clone(),
            revealed: view.revealed.clone(),
            folds: view.folds.iter().map(name_of).collect(),
            no_neighbours: !view.faint_neighbours(),
        }
    }
}

impl SavedView {
    /// Its style and switches, which mean the same in any graph.
    pub fn without_nodes(&self) -> View {
        let mut view = View::new(self.style.parse().unwrap_or_default());
        for switch in self.flipped.iter().filter_map(|name| name.parse().ok()) {
            view.set(switch, !view.style().includes(switch));
        }
        view.set_faint_neighbours(!self.no_neighbours);
        view
    }

    /// The view that it was. `load` gives its graph, and is only called if anything is folded.
    pub fn restore(&self, load: impl FnOnce() -> Option<Analysis>) -> View {
        let mut view = self.without_nodes();
        view.extracted.clone_from(&self.extracted);
        view.hidden.clone_from(&self.hidden);
        view.revealed.clone_from(&self.revealed);
        let analysis = (!self.folds.is_empty()).then(load).flatten();
        let mut wanted: FxHashSet<&str> = self.folds.iter().map(String::as_str).collect();
        view.folds =
            analysis.iter().flat_map(all_folds).filter(|it| wanted.remove(&*name_of(it))).collect();
        view
    }
}

fn all_folds(analysis: &Analysis) -> impl Iterator<Item = Fold> {
    let graph = &**analysis.graph();
    let mut sites = FxHashSet::default();
    let around = graph.nodes().iter().map(|node| node.id()).flat_map(move |id| {
        let loops = Fold::loops_around(graph, analysis.flow(), id).take(1);
        loops.chain(Fold::instruction_around(analysis, id)).chain(Fold::calls_around(graph, id))
    });
    around.filter(move |fold| match &fold.0 {
        Target::Call { site, .. } => sites.insert(Arc::as_ptr(site)),
        _ => true,
    })
}

/// A call is named by a digest of the stack that leads to it.
fn name_of(fold: &Fold) -> String {
    let Target::Call { site, .. } = &fold.0 else { return fold.to_string() };
    let mut digest = crc32fast::Hasher::new();
    for frame in site.frames() {
        digest.update(frame.method().name.as_bytes());
        digest.update(&frame.bci().to_le_bytes());
        for location in frame.locations() {
            digest.update(location.uri.as_bytes());
            digest.update(
                [location.line, location.start, location.end].map(i32::to_le_bytes).as_flattened(),
            );
        }
    }
    format!("call {:08x}", digest.finalize())
}
