//! A graph part of the way to a [`Scene`](super::Scene), and the few edits that all
//! simplifications are made of.

use rustc_hash::FxHashMap;
use seaglass_formats::{Edge, EdgeKind, Graph, Node, NodeId};

use super::{Chip, Fold, Row, View};
use crate::dialect::{self, Dialect, Role};
use crate::flow::{Flow, Kind, Op};

/// What becomes of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Shown,
    Hidden,
    /// Written inside each of its users.
    Chip,
    /// Part of another node's box.
    Within(usize),
}

#[derive(Clone)]
pub(super) struct Link<'a> {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    /// The dump's edge that it began as.
    pub edge: Edge<'a>,
    /// A label that is always shown, such as a field's name.
    pub label: Option<String>,
}

impl Link<'_> {
    pub(super) fn is_control(&self) -> bool {
        self.kind == EdgeKind::Successor
    }
}

/// How a box differs from the plain box of its node.
#[derive(Default)]
pub(super) struct Guise {
    pub title: Option<String>,
    pub kind: Option<Kind>,
    pub chips: Vec<Chip>,
    pub rows: Vec<Row>,
    pub fold: Option<Fold>,
    /// The control node whose place it takes, and its turn among the boxes that share that place.
    pub place: Option<(usize, usize)>,
}

pub(super) struct Draft<'a> {
    pub graph: &'a Graph,
    pub dialect: &'static dyn Dialect,
    pub flow: &'a Flow,
    pub view: &'a View,
    pub fates: Vec<Fate>,
    pub links: Vec<Link<'a>>,
    pub guises: FxHashMap<usize, Guise>,
    pub revealed: Vec<bool>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(graph: &'a Graph, flow: &'a Flow, view: &'a View) -> Self {
        let links = flow.wires(graph).into_iter().map(|wire| Link {
            from: wire.from,
            to: wire.to,
            kind: if wire.control { EdgeKind::Successor } else { wire.edge.kind() },
            edge: wire.edge,
            label: None,
        });
        Draft {
            graph,
            dialect: dialect::of(graph),
            flow,
            view,
            fates: vec![Fate::Shown; graph.nodes().len()],
            links: links.collect(),
            guises: FxHashMap::default(),
            revealed: graph.nodes().iter().map(|node| view.revealed.contains(&node.id())).collect(),
        }
    }

    pub(super) fn node(&self, node: usize) -> &'a Node {
        &self.graph.nodes()[node]
    }

    pub(super) fn guise(&mut self, node: usize) -> &mut Guise {
        self.guises.entry(node).or_default()
    }

    pub(super) fn kind(&self, node: usize) -> Kind {
        self.guises.get(&node).and_then(|guise| guise.kind).unwrap_or(self.flow.kind(node))
    }

    pub(super) fn linked(&self, node: usize, role: Role) -> Option<usize> {
        self.graph.index_of(self.dialect.linked(self.node(node), role)?)
    }

    pub(super) fn ids_at(&self, node: usize, role: Role) -> &'a [NodeId] {
        self.dialect.ids_at(self.node(node), role)
    }

    /// The operand of a cast, a proxy or a tag.
    pub(super) fn passed_on(&self, node: usize) -> Option<usize> {
        self.graph.index_of(self.dialect.passed_on(self.node(node))?)
    }

    pub(super) fn role(&self, link: &Link) -> Role {
        self.dialect.role(&link.edge)
    }

    pub(super) fn is_control(&self, node: usize) -> bool {
        self.place(node).is_some()
    }

    /// The control node whose place a box takes, and its turn there.
    pub(super) fn place(&self, node: usize) -> Option<(usize, usize)> {
        let own = || self.flow.position(node).map(|_| (node, 0));
        self.guises.get(&node).and_then(|guise| guise.place).or_else(own)
    }

    /// The node whose block and source position a box has.
    pub(super) fn runs_at(&self, node: usize) -> usize {
        self.place(node).map_or(node, |(at, _)| at)
    }

    pub(super) fn block(&self, node: usize) -> Option<usize> {
        self.flow.block(self.runs_at(node))
    }

    /// A key that sorts the control boxes into program order.
    pub(super) fn turn(&self, node: usize) -> Option<(usize, usize)> {
        let (at, turn) = self.place(node)?;
        Some((self.flow.position(at)?, turn))
    }

    /// The nodes that pass a test and that a simplification may still take away.
    pub(super) fn removable(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_free = |node: usize| self.fates[node] == Fate::Shown && !self.revealed[node];
        (0..self.fates.len()).filter(|&node| is_free(node) && test(node)).collect()
    }

    pub(super) fn removable_of(&self, ops: &[Op]) -> Vec<usize> {
        self.removable(|node| ops.contains(&self.flow.op(node)))
    }

    /// Hides nodes with their edges, and joins control flow up round them.
    pub(super) fn hide(&mut self, nodes: &[usize]) {
        if nodes.is_empty() {
            return;
        }
        self.bypass(nodes);
        for &node in nodes {
            self.fates[node] = Fate::Hidden;
        }
        let hidden = |node: usize| self.fates[node] == Fate::Hidden;
        self.links.retain(|link| !hidden(link.from) && !hidden(link.to));
    }

    /// Sends control that came to one of these nodes on to its only successor.
    pub(super) fn bypass(&mut self, nodes: &[usize]) {
        if !nodes.iter().any(|&node| self.is_control(node)) {
            return;
        }
        let mut ways_on = vec![(0, 0); self.fates.len()];
        for link in self.links.iter().filter(|link| link.is_control()) {
            ways_on[link.from] = (ways_on[link.from].0 + 1, link.to);
        }
        let passed = nodes.iter().filter(|&&node| ways_on[node].0 == 1);
        let onward = last_of_chains(ways_on.len(), passed.map(|&node| (node, ways_on[node].1)));
        self.links.retain_mut(|link| {
            if link.is_control() {
                link.to = onward[link.to];
            }
            !link.is_control() || onward[link.from] == link.from
        });
    }

    /// Moves both ends of every link to the box that the end is now within. Links inside one box
    /// go, and of several between two boxes only one of each kind stays.
    pub(super) fn gather(&mut self, is_group: impl Fn(usize) -> bool) {
        let boxes = self.boxes();
        let mut seen = rustc_hash::FxHashSet::default();
        self.links.retain_mut(|link| {
            (link.from, link.to) = (boxes[link.from], boxes[link.to]);
            let touches_group = is_group(link.from) || is_group(link.to);
            !touches_group || (link.from != link.to && seen.insert((link.from, link.to, link.kind)))
        });
    }

    /// For each node, the node whose box it is in: itself, unless it is within another.
    pub(super) fn boxes(&self) -> Vec<usize> {
        let steps = self.fates.iter().enumerate().filter_map(|(node, fate)| match fate {
            Fate::Within(other) => Some((node, *other)),
            _ => None,
        });
        last_of_chains(self.fates.len(), steps)
    }
}

/// For each node, where following the steps from it ends. A cycle ends at one of its nodes.
pub(super) fn last_of_chains(
    count: usize,
    steps: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<usize> {
    let mut lasts: Vec<usize> = (0..count).collect();
    let find = |lasts: &mut [usize], mut node: usize| {
        while lasts[node] != node {
            lasts[node] = lasts[lasts[node]];
            node = lasts[node];
        }
        node
    };
    for (node, next) in steps {
        lasts[node] = find(&mut lasts, next);
    }
    for node in 0..count {
        lasts[node] = find(&mut lasts, node);
    }
    lasts
}
