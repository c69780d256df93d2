//! Turns a finished draft into the boxes, chips and edges of a [`Scene`].

use rustc_hash::FxHashMap;
use seaglass_formats::EdgeKind;

use super::draft::{Draft, Fate};
use super::{Chip, Counts, Scene, SceneEdge, SceneNode, Tie, names};
use crate::dialect::{Op, Role};

impl Draft<'_> {
    pub(super) fn finish(mut self, faint: &[bool]) -> Scene {
        let shown: Vec<usize> =
            (0..self.fates.len()).filter(|&node| self.fates[node] == Fate::Shown).collect();
        let mut box_of = vec![None; self.fates.len()];
        for (index, &node) in shown.iter().enumerate() {
            box_of[node] = Some(index);
        }
        let mut scene = Scene::default();
        for (&node, tie) in shown.iter().zip(self.ties(&shown, &box_of)) {
            let (title, kind) = (self.title(node), self.kind(node));
            let block = self.block(node);
            let remarks = self.remarks(node);
            let guise = self.guises.get_mut(&node).map(std::mem::take).unwrap_or_default();
            let chips = if guise.chips.is_empty() { remarks } else { guise.chips };
            let id = self.node(node).id();
            let rows = guise.rows;
            let fold = guise.fold;
            let faint = faint[node];
            scene.nodes.push(SceneNode { id, kind, title, chips, rows, faint, fold, tie, block });
        }
        self.add_edges_and_chips(&mut scene, &mut box_of);
        merge_parallel_labels(&mut scene.edges);

        let outermost = self.boxes();
        for (node, &outer) in self.graph.nodes().iter().zip(&outermost).rev() {
            scene.boxes.extend(box_of[outer].map(|index| (node.id(), index)));
        }
        let total = self.fates.len();
        let visible = outermost.iter().filter(|&&outer| box_of[outer].is_some()).count();
        let shown = scene.nodes.iter().map(|node| node.rows.len().max(1)).sum();
        scene.counts = Counts { total, shown, folded: visible - shown, hidden: total - visible };
        scene
    }

    fn ties(&self, shown: &[usize], box_of: &[Option<usize>]) -> Vec<Tie> {
        let position = |(index, &node): (usize, &usize)| Some((self.turn(node)?, index));
        let mut control: Vec<_> = shown.iter().enumerate().filter_map(position).collect();
        control.sort_unstable();
        let mut ties = vec![Tie::Floating; shown.len()];
        for (position, &(_, index)) in control.iter().enumerate() {
            ties[index] = Tie::Control(position);
        }
        for (index, &node) in shown.iter().enumerate() {
            let owner = match self.flow.op(node) {
                Op::Phi => self.linked(node, Role::Merge),
                Op::Proxy => self.linked(node, Role::LoopExit),
                _ => None,
            };
            if let Some(owner) = owner.and_then(|owner| box_of[owner])
                && matches!((ties[index], ties[owner]), (Tie::Floating, Tie::Control(_)))
            {
                ties[index] = Tie::Pinned(owner);
            }
        }
        ties
    }

    /// Also records the first box that each chip is in.
    fn add_edges_and_chips(&self, scene: &mut Scene, box_of: &mut [Option<usize>]) {
        let mut texts = FxHashMap::default();
        let mut operands = vec![0; self.fates.len()];
        for link in self.links.iter().filter(|link| self.fates[link.from] != Fate::Chip) {
            operands[link.to] += usize::from(link.kind == EdgeKind::Value);
        }
        for link in &self.links {
            let Some(to) = box_of[link.to].filter(|_| self.fates[link.to] == Fate::Shown) else {
                continue;
            };
            if self.fates[link.from] == Fate::Chip {
                box_of[link.from].get_or_insert(to);
                scene.nodes[to].chips.push(Chip {
                    id: Some(self.node(link.from).id()),
                    name: self.operand_name(link),
                    text: texts
                        .entry(link.from)
                        .or_insert_with(|| self.chip_text(link.from))
                        .clone(),
                });
            } else if let Some(from) = box_of[link.from] {
                let label = match &scene.nodes[to] {
                    _ if link.is_control() => self.control_label(link),
                    user if user.fold.is_some() => String::new(),
                    user => self.data_label(link, &user.title, operands[link.to]),
                };
                let name = names::bounded(&link.edge.label());
                scene.edges.push(SceneEdge { from, to, kind: link.kind, name, label });
            }
        }
    }
}

/// Data edges between the same two boxes are drawn as one line, so the first gets all the labels.
fn merge_parallel_labels(edges: &mut [SceneEdge]) {
    const LONGEST_LABEL: usize = 64;
    let mut firsts = FxHashMap::default();
    for index in 0..edges.len() {
        let edge = &edges[index];
        if edge.label.is_empty() || edge.kind == EdgeKind::Successor {
            continue;
        }
        let first = *firsts.entry((edge.from, edge.to)).or_insert(index);
        if first != index {
            let label = std::mem::take(&mut edges[index].label);
            let merged = &mut edges[first].label;
            if merged.len() < LONGEST_LABEL && merged.split(',').all(|known| known != label) {
                *merged += &format!(",{label}");
            }
        }
    }
}
