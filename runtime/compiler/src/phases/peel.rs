//! Loop peeling: runs a loop's first round as a copy before the loop.
//!
//! This is how invariant code leaves a loop. The copy's guards and loads dominate the loop, so
//! conditional elimination and read elimination remove their twins inside it. Nothing moves to
//! where it might fail for no reason. And every variable enters the loop with the kind of value
//! that the loop gives it, which unboxing and escape analysis need.

use super::copy_round::{self, Placement};
use crate::cfg::Loop;
use crate::ir::{Graph, Op};

/// The most fixed nodes that an innermost loop may have.
const LARGEST_INNER_LOOP: usize = 600;
/// The same for a loop around others, which is only peeled for the sake of its allocations.
const LARGEST_OUTER_LOOP: usize = 300;

pub(crate) fn run(graph: &mut Graph) {
    copy_round::in_each_loop(graph, Placement::BeforeLoop, size_limit);
}

fn size_limit(graph: &Graph, peeled: &Loop) -> usize {
    let mut steps = peeled.blocks.iter().flat_map(|&block| graph[block].steps());
    if !peeled.blocks[1..].iter().any(|&block| graph.is_loop_header(block)) {
        LARGEST_INNER_LOOP
    } else if steps.any(|node| matches!(graph[node].op, Op::NewInstance(_))) {
        LARGEST_OUTER_LOOP
    } else {
        0
    }
}
