//! Pairs the nodes of two graphs whose ids mean nothing to each other.
//!
//! Every node gets a series of ever vaguer fingerprints, from "this operation, from this stack and
//! line, among these neighbours" down to "this operation". Nodes whose fingerprint is unique on both
//! sides are paired, and each pair then pulls in its like neighbours along the edges. Source lines
//! count only in some rounds, because an edit shifts them. Each round is one pass over the graphs.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use seaglass_formats::Node;

use super::hash;
use crate::stack::Frame;
use crate::{Analysis, dialect};

/// How many edges away a neighbour still counts towards the sharpest fingerprint.
const NEIGHBOURHOOD: usize = 3;
/// How many of the fingerprints take neighbours into account.
const SHARP_FINGERPRINTS: usize = 3;

/// For each old node, by index, the index of its partner among the new.
pub(super) fn partners(old: &Analysis, new: &Analysis) -> Vec<Option<usize>> {
    let (old, new) = std::thread::scope(|scope| {
        let other = scope.spawn(|| Side::new(old));
        let new = Side::new(new);
        (other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
    });
    let mut matcher = Matcher {
        partners: vec![None; old.operations.len()],
        is_taken: vec![false; new.operations.len()],
        old: &old,
        new: &new,
    };
    let rounds: Vec<_> = old.fingerprints.iter().zip(&new.fingerprints).collect();
    // A unique neighbourhood is surer than one neighbour, so all of those go before any spreads.
    let (sharp, vague) = rounds.split_at(SHARP_FINGERPRINTS);
    let anchors = sharp.iter().flat_map(|(old, new)| matcher.pair_unique(old, new)).collect();
    matcher.spread(anchors);
    for (old, new) in vague {
        let anchors = matcher.pair_unique(old, new);
        matcher.spread(anchors);
    }
    for (old, new) in rounds {
        matcher.pair_in_order(old, new);
    }
    matcher.partners
}

/// An edge as one of its ends sees it.
#[derive(Clone, Copy)]
struct Link {
    /// A hash of the port, the place in it, and which end holds it.
    role: u64,
    other: usize,
}

/// One graph, reduced to hashes.
struct Side {
    /// What each node does. Only nodes that agree on this are ever paired.
    operations: Vec<u64>,
    /// The sharpest first.
    fingerprints: Vec<Vec<u64>>,
    links: Vec<Vec<Link>>,
}

impl Side {
    fn new(analysis: &Analysis) -> Self {
        let links = links(analysis);
        let operations: Vec<u64> = analysis.graph().nodes().iter().map(operation).collect();
        let by_methods = with_stacks(analysis, &operations, |frame| hash(frame.method()));
        let by_lines = with_stacks(analysis, &operations, |frame| hash(frame.to_string()));
        let in_context = |own: &[u64]| {
            (0..NEIGHBOURHOOD).fold(own.to_vec(), |inner, _| with_neighbours(&inner, &links))
        };
        let fingerprints = vec![
            in_context(&by_lines),
            in_context(&by_methods),
            with_neighbours(&by_methods, &links),
            by_lines,
            by_methods,
            operations.clone(),
        ];
        Self { operations, fingerprints, links }
    }
}

fn operation(node: &Node) -> u64 {
    let dialect = dialect::of(node);
    hash((node.class().simple_name(), dialect.without_run_specifics(&dialect.operation(node))))
}

fn with_stacks(analysis: &Analysis, own: &[u64], frame_hash: fn(&Frame) -> u64) -> Vec<u64> {
    let stacks = analysis.stacks();
    let frames: Vec<u64> = stacks.distinct_frames().iter().map(frame_hash).collect();
    let chains = stacks.hand_down(0, |outer, frame| hash((outer, frames[frame as usize])));
    let stack = |node| stacks.tip(node).map(|tip| chains[tip]);
    own.iter().enumerate().map(|(node, own)| hash((own, stack(node)))).collect()
}

/// Neighbours are summed, since the order of a node's users depends on their ids.
fn with_neighbours(own: &[u64], links: &[Vec<Link>]) -> Vec<u64> {
    let around = |links: &[Link]| {
        let each = links.iter().map(|link| hash((link.role, own[link.other], link.role)));
        each.fold(0, u64::wrapping_add)
    };
    own.iter().zip(links).map(|(own, links)| hash((own, around(links)))).collect()
}

fn links(analysis: &Analysis) -> Vec<Vec<Link>> {
    let graph = analysis.graph();
    let mut links = vec![Vec::new(); graph.nodes().len()];
    for edge in graph.edges() {
        if let (Some(from), Some(to)) = (graph.index_of(edge.from), graph.index_of(edge.to)) {
            let role = |is_outgoing: bool| hash((edge.port.name(), edge.index, is_outgoing));
            links[from].push(Link { role: role(true), other: to });
            links[to].push(Link { role: role(false), other: from });
        }
    }
    links
}

struct Matcher<'a> {
    old: &'a Side,
    new: &'a Side,
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matcher<'_> {
    fn pair_unique(&mut self, old: &[u64], new: &[u64]) -> VecDeque<(usize, usize)> {
        let groups = self.free_groups(old.iter().copied().zip(0..), new.iter().copied().zip(0..));
        groups.iter().filter_map(only_pair).filter(|&(old, new)| self.pair(old, new)).collect()
    }

    /// Nodes that nothing tells apart are paired as they come.
    fn pair_in_order(&mut self, old: &[u64], new: &[u64]) {
        let groups = self.free_groups(old.iter().copied().zip(0..), new.iter().copied().zip(0..));
        for (olds, news) in groups {
            let mut news = news.into_iter();
            for old in olds {
                if self.partners[old].is_none()
                    && let Some(new) = news.find(|&new| !self.is_taken[new])
                    && self.pair(old, new)
                {
                    self.spread([(old, new)].into());
                }
            }
        }
    }

    /// Pairs the neighbours of pairs, where just one on each side does the same in the same role.
    /// It goes breadth first, so that a node is claimed by the nearest pair.
    fn spread(&mut self, mut pending: VecDeque<(usize, usize)>) {
        while let Some((old, new)) = pending.pop_front() {
            fn around(side: &Side, node: usize) -> impl Iterator<Item = (u64, usize)> {
                let keyed =
                    |link: &Link| (hash((link.role, side.operations[link.other])), link.other);
                side.links[node].iter().map(keyed)
            }
            let groups = self.free_groups(around(self.old, old), around(self.new, new));
            let unique = groups.iter().filter_map(only_pair);
            pending.extend(unique.filter(|&(old, new)| self.pair(old, new)));
        }
    }

    /// The nodes that are not yet paired, grouped by key, in the order of the old ones.
    fn free_groups(
        &self,
        old: impl Iterator<Item = (u64, usize)>,
        new: impl Iterator<Item = (u64, usize)>,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let mut groups: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (key, node) in old.filter(|&(_, node)| self.partners[node].is_none()) {
            let position = *positions.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Default::default);
            groups[position].0.push(node);
        }
        for (key, node) in new.filter(|&(_, node)| !self.is_taken[node]) {
            if let Some(&position) = positions.get(&key) {
                groups[position].1.push(node);
            }
        }
        groups
    }

    fn pair(&mut self, old: usize, new: usize) -> bool {
        let is_free = self.partners[old].is_none() && !self.is_taken[new];
        if is_free {
            self.partners[old] = Some(new);
            self.is_taken[new] = true;
        }
        is_free
    }
}

fn only_pair((olds, news): &(Vec<usize>, Vec<usize>)) -> Option<(usize, usize)> {
    (olds.len() == 1 && news.len() == 1).then(|| (olds[0], news[0]))
}
