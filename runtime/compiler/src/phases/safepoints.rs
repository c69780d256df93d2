//! Removes the safepoints that have nothing to wait for.
//!
//! The one at the entry catches a full stack, which only matters to a function that calls. Those
//! in loops catch a full heap, which only matters to a loop that allocates, and requests from other
//! threads, which only come if the engine was made interruptible.

use cranelift_entity::EntitySet;

use crate::Cfg;
use crate::ir::{BlockId, Graph, Op, Weight};

pub(crate) fn run(graph: &mut Graph, interruptible: bool) {
    let cfg = Cfg::new(graph);
    let grows = |graph: &Graph, blocks: &[BlockId]| {
        let mut steps = blocks.iter().flat_map(|&block| graph[block].steps());
        steps.any(|node| graph[node].op.weight() == Weight::Grows)
    };
    let mut needed = EntitySet::new();
    if grows(graph, &cfg.order) {
        needed.insert(graph.entry());
    }
    let polled = cfg.loops.iter().filter(|each| interruptible || grows(graph, &each.blocks));
    needed.extend(polled.map(|each| each.header));

    for &block in &cfg.order {
        // Peeling and inlining leave copies behind; only a block's first can be the needed one.
        let mut keep = needed.contains(block);
        let mut body = std::mem::take(&mut graph[block].body);
        body.retain(|&node| graph[node].op != Op::Safepoint || std::mem::take(&mut keep));
        graph[block].body = body;
    }
}
