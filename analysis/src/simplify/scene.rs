//! The boxes and edges that are left to draw.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashMap;
use seaglass_formats::{EdgeKind, Graph, NodeId};

use super::draft::{Draft, Fate};
use super::{Fold, Style, View};
use crate::flow::{Flow, Kind, Lists, Op};

/// A graph as a [`View`] shows it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The boxes, in the order of their nodes in the dump.
    pub nodes: Vec<SceneNode>,
    /// The edges between them.
    pub edges: Vec<SceneEdge>,
    /// The box that each node shows in, even if only as a part. For a chip, the first such box.
    pub boxes: FxHashMap<NodeId, usize>,
    /// How much of the graph shows.
    pub counts: Counts,
}

/// A box.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneNode {
    /// The node that selecting it selects.
    pub id: NodeId,
    /// What it does.
    pub kind: Kind,
    /// Its name.
    pub title: String,
    /// Inputs that are folded into it, and remarks.
    pub chips: Vec<Chip>,
    /// The nodes that it lists, if it is a block.
    pub rows: Vec<Row>,
    /// Whether it only shows as the neighbour of an extract.
    pub faint: bool,
    /// The loop or call that it stands for.
    pub fold: Option<Fold>,
    /// How it is tied to control flow.
    pub tie: Tie,
    /// The block that it runs in.
    pub block: Option<usize>,
}

/// How a box is tied to control flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// Control passes through it. The number orders such boxes as [`Flow::position`] does.
    Control(usize),
    /// It belongs to this box, as a phi to its merge.
    Pinned(usize),
    /// It floats.
    Floating,
}

/// A few words inside a box.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chip {
    /// The folded input, or `None` for a remark.
    pub id: Option<NodeId>,
    /// Which operand it is.
    pub name: String,
    /// The input's name, or the remark.
    pub text: String,
}

impl Chip {
    pub(super) fn remark(text: String) -> Chip {
        Chip { id: None, name: String::new(), text }
    }
}

/// A node in the listing of a block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// Its id.
    pub id: NodeId,
    /// What it does.
    pub kind: Kind,
    /// Its name.
    pub title: String,
    /// The ids of its inputs, or the names of those that are folded.
    pub operands: Vec<String>,
}

/// An edge between two of [`Scene::nodes`], pointing the way that control or data flows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneEdge {
    /// The predecessor or input.
    pub from: usize,
    /// The successor or user.
    pub to: usize,
    /// [`EdgeKind::Successor`] for all control flow, however the dump stores it.
    pub kind: EdgeKind,
    /// The port that holds it in the dump.
    pub name: String,
    /// What to write beside it. It is empty where that would add nothing.
    pub label: String,
}

/// How many of a graph's nodes show. `Display` says so in words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All nodes of the graph: the sum of the other three.
    pub total: usize,
    /// Those with a box or a row of their own.
    pub shown: usize,
    /// Those that are part of another's box.
    pub folded: usize,
    /// The rest.
    pub hidden: usize,
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} of {} nodes shown", self.shown, self.total)?;
        for (count, state) in [(self.folded, "folded"), (self.hidden, "hidden")] {
            if count > 0 {
                write!(formatter, ", {count} {state}")?;
            }
        }
        Ok(())
    }
}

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

    /// The boxes that are at most `edges` edges from those of these nodes, either way.
    pub fn within(&self, ids: &[NodeId], edges: usize) -> Vec<NodeId> {
        let both_ways =
            self.edges.iter().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]);
        let neighbours = Lists::new(self.nodes.len(), both_ways);
        let mut pending: VecDeque<_> =
            ids.iter().filter_map(|id| Some((*self.boxes.get(id)?, 0))).collect();
        let (mut seen, mut found) = (vec![false; self.nodes.len()], Vec::new());
        while let Some((node, distance)) = pending.pop_front() {
            if distance <= edges && !std::mem::replace(&mut seen[node], true) {
                found.push(self.nodes[node].id);
                pending.extend(neighbours[node].iter().map(|&next| (next, distance + 1)));
            }
        }
        found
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

impl Draft<'_> {
    pub(super) fn kind(&self, node: usize) -> Kind {
        self.guises.get(&node).and_then(|guise| guise.kind).unwrap_or(self.flow.kind(node))
    }

    fn hide_by_request(&mut self) {
        let nodes = self.view.hidden.iter().filter_map(|&id| self.graph.index_of(id));
        self.hide(&nodes.collect::<Vec<_>>());
    }

    /// Keeps the extracted boxes and their neighbours, and says which are only neighbours.
    fn extract(&mut self) -> Vec<bool> {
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
            (faint[link.from], faint[link.to]) = (!chosen[link.from], !chosen[link.to]);
        }
        for (node, fate) in self.fates.iter_mut().enumerate() {
            if *fate == Fate::Shown && !chosen[node] && !faint[node] {
                *fate = Fate::Hidden;
            }
        }
        faint
    }

    fn finish(mut self, faint: &[bool]) -> Scene {
        let shown: Vec<usize> =
            (0..self.fates.len()).filter(|&node| self.fates[node] == Fate::Shown).collect();
        let mut box_of = vec![None; self.fates.len()];
        for (index, &node) in shown.iter().enumerate() {
            box_of[node] = Some(index);
        }
        let mut scene = Scene::default();
        for (&node, tie) in shown.iter().zip(self.ties(&shown, &box_of)) {
            let (title, kind) = (self.title(node).into_owned(), self.kind(node));
            let block = self.block(node);
            let remarks = self.remarks(node);
            let guise = self.guises.get_mut(&node).map(std::mem::take).unwrap_or_default();
            let chips = if guise.chips.is_empty() { remarks } else { guise.chips };
            let (id, rows, fold) = (self.node(node).id(), guise.rows, guise.fold);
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
                Op::Phi => self.linked(node, "merge"),
                Op::Proxy => self.linked(node, "loopExit"),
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
                let name = link.edge.label().into_owned();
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
