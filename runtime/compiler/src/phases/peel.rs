//! Loop peeling: runs a loop's first round as a copy before the loop.
//!
//! This is how invariant code leaves a loop. The copy's guards and loads dominate the loop, so
//! conditional elimination and read elimination remove their twins inside it. Nothing moves to
//! where it might fail for no reason. And every variable enters the loop with the kind of value
//! that the loop gives it, which unboxing and escape analysis need.

use rustc_hash::FxHashSet;

use super::copy_round::{self, Placement};
use crate::cfg::Loop;
use crate::ir::{BlockId, Graph, Op};
use crate::{Cfg, Frequencies};

/// The most fixed nodes that an innermost loop may have.
const LARGEST_INNER_LOOP: usize = 600;
/// The same for a loop around others, which is only peeled for the sake of its allocations.
const LARGEST_OUTER_LOOP: usize = 300;

/// A loop with more fixed nodes than this is left alone if a round runs only a small share of them,
/// as an interpreter's does. Little of the copy would come before every later round.
const LARGEST_BRANCHY_LOOP: usize = 200;
const LEAST_SHARE_RUN: f64 = 0.25;

pub(crate) fn run(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    let frequencies = Frequencies::new(graph, &cfg);
    let is_branchy = |each: &&Loop| {
        let sizes = || {
            each.blocks.iter().map(|&block| (graph.work(block).count() as f64, frequencies[block]))
        };
        let all: f64 = sizes().map(|(size, _)| size).sum();
        let run: f64 = sizes().map(|(size, frequency)| size * frequency).sum();
        run < all * frequencies[each.header] * LEAST_SHARE_RUN
    };
    let branchy: FxHashSet<BlockId> =
        cfg.loops.iter().filter(is_branchy).map(|each| each.header).collect();
    copy_round::in_each_loop(graph, Placement::BeforeLoop, |graph, peeled| {
        let most = if branchy.contains(&peeled.header) { LARGEST_BRANCHY_LOOP } else { usize::MAX };
        size_limit(graph, peeled).min(most)
    });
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
