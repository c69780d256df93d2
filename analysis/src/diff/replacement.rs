//! Which nodes took the place of one that a phase removed.
//!
//! A dump does not say. The likely ones are those that took over the old node's edges, and new ones
//! from the same source position.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use seaglass_formats::{Edge, EdgeKind, Graph, Node, NodeId};

use crate::dialect;
use crate::flow::Kind;

const MAX_REPLACEMENTS: usize = 6;
/// Taking a node's place as an input outweighs sharing its position, which many nodes may do.
const TOOK_A_USER: u32 = 4;
const SHARES_POSITION: u32 = 2;
const FOLLOWS_IN_CONTROL: u32 = 1;

/// A node that probably took another's place.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replacement {
    /// Its id.
    pub id: NodeId,
    /// Its name.
    pub name: String,
}

/// The likeliest first.
pub(super) fn replacements(gone: &Node, before: &Graph, after: &Graph) -> Vec<Replacement> {
    let is_new = |id: NodeId| before.node(id).is_none();
    let mut scores = FxHashMap::<NodeId, u32>::default();
    let mut credit = |id, score| *scores.entry(id).or_default() |= score;
    for edge in before.users(gone.id()) {
        if let Some(heir) = heir_at(&edge, gone, before, after) {
            credit(heir, TOOK_A_USER);
        }
    }
    for edge in before.predecessors(gone.id()) {
        if let Some(heir) = heir_at(&edge, gone, before, after).filter(|&heir| is_new(heir)) {
            credit(heir, FOLLOWS_IN_CONTROL);
        }
    }
    let has_own_position = !is_at_root(gone, before);
    for node in after.nodes().iter().filter(|node| is_new(node.id())) {
        if dialect::of(node).lowered_guard(node) == Some(gone.id()) {
            credit(node.id(), TOOK_A_USER);
        } else if has_own_position && share_position(node, gone) && Kind::of(node) != Kind::Input {
            credit(node.id(), SHARES_POSITION);
        }
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_by_key(|&(id, score)| (Reverse(score), id));
    (ranked.into_iter().filter_map(|(id, _)| after.node(id)).take(MAX_REPLACEMENTS))
        .map(|node| Replacement { id: node.id(), name: node.name().into_owned() })
        .collect()
}

/// The node that the holder of an edge has gained for the one that is gone. What merely stands in
/// the same place is none: operands get swapped, and lists close up.
fn heir_at(edge: &Edge<'_>, gone: &Node, before: &Graph, after: &Graph) -> Option<NodeId> {
    let holder = if edge.kind() == EdgeKind::Successor { edge.from } else { edge.to };
    let (old, new) = (before.node(holder)?, after.node(holder)?);
    let (lost, gained) = (surplus(old, new, edge.kind()), surplus(new, old, edge.kind()));
    if let ([_], [only]) = (&lost[..], &gained[..]) {
        return Some(*only);
    }
    let (old_ids, new_ids) = (old.ids_at(edge.port.name()), new.ids_at(edge.port.name()));
    let heir = *new_ids.get(edge.index).filter(|_| old_ids.len() == new_ids.len())?;
    let is_like = |other: &Node| after.node(heir).is_some_and(|heir| share_position(heir, other));
    let is_anothers = !is_like(gone) && lost.iter().filter_map(|&id| before.node(id)).any(is_like);
    (gained.contains(&heir) && !is_anothers).then_some(heir)
}

/// The nodes that `one` has more edges of a kind to than `other` has.
fn surplus(one: &Node, other: &Node, kind: EdgeKind) -> Vec<NodeId> {
    let mut counts = FxHashMap::<NodeId, i32>::default();
    for (node, step) in [(one, 1), (other, -1)] {
        let ids = node.ports().filter(|(port, _)| port.kind() == kind).flat_map(|(_, ids)| ids);
        ids.filter(|&&id| id >= 0).for_each(|&id| *counts.entry(id).or_default() += step);
    }
    counts.into_iter().filter(|&(_, count)| count > 0).map(|(id, _)| id).collect()
}

fn share_position(one: &Node, other: &Node) -> bool {
    one.position().is_some() && one.position() == other.position()
}

/// All manner of nodes have the position of the compilation's root. In a guest's compilation that
/// is any place in the outermost method, and in the host's only its start.
fn is_at_root(node: &Node, graph: &Graph) -> bool {
    let is_guest = || dialect::of(graph).is_guest(&[], graph.properties());
    node.position().is_some_and(|at| at.caller().is_none() && (at.bci() <= 0 || is_guest()))
}
