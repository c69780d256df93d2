//! Narrows a picture to the nodes that the user has chosen.

use std::collections::VecDeque;

use seaglass_formats::{Graph, NodeId};

use super::draft::{Draft, Fate};
use super::{Scene, View};
use crate::flow::{Flow, Lists};

impl View {
    /// Shows only these nodes and what is at most `edges` edges from them, either way. One that
    /// the style hides gets a box, unless it is folded.
    pub fn extract_around(&mut self, graph: &Graph, flow: &Flow, ids: &[NodeId], edges: usize) {
        let whole = Scene::new(graph, flow, self);
        for &id in ids {
            let shown_in = whole.boxes.get(&id).map(|&index| &whole.nodes[index]);
            if shown_in.is_none_or(|node| node.id != id && node.fold.is_none()) {
                self.reveal(id);
            }
        }
        self.extract(Scene::new(graph, flow, self).within(ids, edges));
    }
}

impl Scene {
    fn within(&self, ids: &[NodeId], edges: usize) -> Vec<NodeId> {
        let both_ways =
            self.edges.iter().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]);
        let neighbours = Lists::new(self.nodes.len(), both_ways);
        let mut pending: VecDeque<_> =
            ids.iter().filter_map(|id| Some((*self.boxes.get(id)?, 0))).collect();
        let mut seen = vec![false; self.nodes.len()];
        let mut found = Vec::new();
        while let Some((node, distance)) = pending.pop_front() {
            if distance <= edges && !std::mem::replace(&mut seen[node], true) {
                found.push(self.nodes[node].id);
                pending.extend(neighbours[node].iter().map(|&next| (next, distance + 1)));
            }
        }
        found
    }
}

impl Draft<'_> {
    pub(super) fn hide_by_request(&mut self) {
        let nodes = self.view.hidden.iter().filter_map(|&id| self.graph.index_of(id));
        self.hide(&nodes.collect::<Vec<_>>());
    }

    /// Keeps the extracted boxes and their neighbours, and says which are only neighbours.
    pub(super) fn extract(&mut self) -> Vec<bool> {
        let mut faint = vec![false; self.fates.len()];
        if self.view.extracted.is_empty() {
            return faint;
        }
        let boxes = self.boxes();
        let mut chosen = vec![false; self.fates.len()];
        for node in self.view.extracted.iter().filter_map(|&id| self.graph.index_of(id)) {
            chosen[boxes[node]] = self.fates[boxes[node]] == Fate::Shown;
        }
        let with_neighbours = self.view.faint_neighbours();
        self.links.retain(|link| match (chosen[link.from], chosen[link.to]) {
            _ if self.fates[link.from] == Fate::Chip => true,
            (from, to) => (from && to) || (with_neighbours && (from || to)),
        });
        for link in self.links.iter().filter(|link| self.fates[link.from] != Fate::Chip) {
            faint[link.from] = !chosen[link.from];
            faint[link.to] = !chosen[link.to];
        }
        for (node, fate) in self.fates.iter_mut().enumerate() {
            if *fate == Fate::Shown && !chosen[node] && !faint[node] {
                *fate = Fate::Hidden;
            }
        }
        faint
    }
}
