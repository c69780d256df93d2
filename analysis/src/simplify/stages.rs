//! The order in which a graph becomes a scene.

use seaglass_formats::Graph;

use super::draft::Draft;
use super::{Scene, Style, View};
use crate::flow::Flow;

impl Scene {
    /// Applies a view to a graph. `flow` must be that graph's.
    pub fn new(graph: &Graph, flow: &Flow, view: &View) -> Scene {
        let scene = Scene::as_asked(graph, flow, view);
        if !scene.nodes.is_empty() {
            return scene;
        }
        // The style hides all that was asked for, so the style gives way.
        let mut view = view.clone();
        let ids = graph.nodes().iter().map(|node| node.id()).filter(|id| !view.hidden.contains(id));
        let asked = ids.filter(|id| view.extracted.is_empty() || view.extracted.contains(id));
        view.revealed = asked.collect();
        Scene::as_asked(graph, flow, &view)
    }

    fn as_asked(graph: &Graph, flow: &Flow, view: &View) -> Scene {
        let mut draft = Draft::new(graph, flow, view);
        draft.simplify();
        draft.hide_by_request();
        draft.fold();
        if view.style() == Style::Blocks {
            draft.list_blocks();
        }
        let faint = draft.extract();
        draft.finish(&faint)
    }
}
