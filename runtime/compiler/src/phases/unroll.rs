//! Loop unrolling: a tiny loop runs several rounds, each with its own exit test, for each jump back.
//!
//! In a loop of a few instructions that jump, and the moves that go with it, are half of the time.

use super::copy_round::{self, Placement};
use crate::cfg::Loop;
use crate::ir::{Graph, Op, Weight};

/// The most fixed nodes that a loop may have, before each doubling.
const SIZE_LIMITS: [usize; 2] = [7, 10];

pub(crate) fn run(graph: &mut Graph) {
    for limit in SIZE_LIMITS {
        let limit = |graph: &Graph, unrolled: &Loop| if gains(graph, unrolled) { limit } else { 0 };
        copy_round::in_each_loop(graph, Placement::AfterRound, limit);
    }
}

/// Next to a call, a division or an inner loop, the jump does not matter.
fn gains(graph: &Graph, unrolled: &Loop) -> bool {
    let mut nodes = unrolled.blocks.iter().flat_map(|&block| graph[block].nodes()).skip(1);
    let is_slow = |op: &Op| op.weight() > Weight::Light || *op == Op::LoopBegin;
    graph[unrolled.header].predecessors.len() == 2 && !nodes.any(|node| is_slow(&graph[node].op))
}
