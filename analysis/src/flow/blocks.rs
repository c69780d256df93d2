//! Cuts the control flow into basic blocks, numbered in reverse post-order.

use super::wires::Wire;
use super::{Block, Lists, Op};

/// The blocks, and the block of each node that control passes through.
pub(super) fn find(ops: &[Op], wires: &[Wire]) -> (Vec<Block>, Vec<Option<usize>>) {
    let count = ops.len();
    let control = || wires.iter().filter(|wire| wire.control);
    let successors = Lists::new(count, control().map(|wire| (wire.from, wire.to)));
    let predecessors = Lists::new(count, control().map(|wire| (wire.to, wire.from)));

    let mut blocks: Vec<Block> = Vec::new();
    let mut block_of: Vec<Option<usize>> = vec![None; count];
    for node in reverse_post_order(ops, wires, &predecessors) {
        let continued = match predecessors[node] {
            [only] if successors[only].len() == 1 && ops[node] != Op::LoopExit => block_of[only],
            _ => None,
        };
        let block = continued.unwrap_or_else(|| {
            blocks.push(Block::default());
            blocks.len() - 1
        });
        blocks[block].nodes.push(node);
        block_of[node] = Some(block);
    }

    for source in 0..blocks.len() {
        let targets = &successors[blocks[source].last()];
        for target in targets.iter().filter_map(|&node| block_of[node]) {
            blocks[source].successors.push(target);
            blocks[target].predecessors.push(source);
        }
    }
    (blocks, block_of)
}

/// The control nodes. Parts that the start does not reach come before what they lead to.
fn reverse_post_order(ops: &[Op], wires: &[Wire], predecessors: &Lists) -> Vec<usize> {
    let count = ops.len();
    // Walked last to first, so that the first successor ends up first.
    let control = wires.iter().rev().filter(|wire| wire.control);
    let successors = Lists::new(count, control.map(|wire| (wire.from, wire.to)));
    let starts = (0..count).filter(|&node| ops[node] == Op::Start);
    let sources = (0..count).filter(|&node| !successors[node].is_empty());
    let entries = sources.clone().rev().filter(|&node| predecessors[node].is_empty());

    let mut order = Vec::new();
    successors.post_order(starts.chain(entries).chain(sources), |node| order.push(node));
    order.reverse();
    order
}
