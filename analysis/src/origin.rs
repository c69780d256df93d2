//! Which node's stack says where a node came from.
//!
//! It is usually the node's own. But Graal gives a `CommitAllocation` the position of the
//! compilation's root, and a guard that it made from a branch often has none.

use seaglass_formats::{Graph, Node};

use crate::dialect::{self, Role};

/// The nodes, by index, whose stacks may say more than this one's: its objects or its condition.
pub(crate) fn stand_ins<'a>(graph: &'a Graph, node: &'a Node) -> impl Iterator<Item = usize> {
    let dialect = dialect::of(graph);
    let objects = dialect.ids_at(node, Role::VirtualObjects);
    let allocated = (!objects.is_empty()).then(|| graph.users(node.id()));
    let allocated =
        allocated.into_iter().flatten().filter(move |edge| dialect.role(edge) == Role::Commit);
    (allocated.map(|edge| edge.to))
        .chain(objects.iter().copied())
        .chain(dialect.linked(node, Role::Condition))
        .filter_map(|id| graph.index_of(id))
}

/// The node itself, by index, unless only a stand-in has a guest location.
pub(crate) fn origin(graph: &Graph, index: usize) -> usize {
    let nodes = graph.nodes();
    let has_guest = |index: &usize| {
        nodes[*index]
            .position()
            .is_some_and(|it| !dialect::of(graph).split_locations(it).1.is_empty())
    };
    std::iter::once(index).chain(stand_ins(graph, &nodes[index])).find(has_guest).unwrap_or(index)
}
