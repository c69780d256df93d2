//! A graph's edges between nodes that exist, pointing the way that control or data flows.
//!
//! A dump stores two kinds of control edge as inputs: a merge lists its `End`s, and a `LoopEnd`
//! names its loop.

use seaglass_formats::{Edge, EdgeKind, Graph};

use crate::dialect::{self, Op, Role};

/// An edge between positions in [`Graph::nodes`].
#[derive(Clone, Copy)]
pub(crate) struct Wire<'a> {
    pub from: usize,
    pub to: usize,
    pub control: bool,
    pub edge: Edge<'a>,
}

pub(crate) fn wires<'a>(graph: &'a Graph, ops: &[Op]) -> Vec<Wire<'a>> {
    let dialect = dialect::of(graph);
    let mut wires = Vec::with_capacity(2 * ops.len());
    for (holder, node) in graph.nodes().iter().enumerate() {
        for edge in node.edges() {
            let is_successor = edge.kind() == EdgeKind::Successor;
            let other = if is_successor { edge.to } else { edge.from };
            let Some(other) = graph.index_of(other) else { continue };
            let (from, to, control) = match ops[holder] {
                _ if is_successor => (holder, other, true),
                Op::LoopEnd if dialect.role(&edge) == Role::LoopHeader => (holder, other, true),
                Op::Merge | Op::LoopBegin => (other, holder, dialect.role(&edge) == Role::Ends),
                _ => (other, holder, false),
            };
            wires.push(Wire { from, to, control, edge });
        }
    }
    wires
}
