//! Orders the reads and writes that float to one point.
//!
//! An edge says which write a read comes after, but none says which it comes before. That is any
//! write that replaces the memory which it reads, unless it needs that write for its address.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use seaglass_formats::{EdgeKind, NodeId};

use super::roles::{Roles, Sort};
use crate::flow::{Lists, Op};

/// Writes that all wait for reads which need them must not wait for ever.
const MOST_WAITS: usize = 2;

/// A block, and how many of its control nodes have run.
pub(super) type Point = (usize, usize);

/// Another order of the nodes with their inputs first, in which a write comes as late as it can,
/// and after the reads of the memory that it replaces.
pub(super) fn reads_before_writes(
    roles: &Roles<'_>,
    inputs_first: Vec<usize>,
    inputs: &Lists,
    points: &[Point],
) -> Vec<usize> {
    let is_write = |node: usize| roles.flow.op(node) == Op::FloatingWrite;
    if !inputs_first.iter().any(|&node| is_write(node)) {
        return inputs_first;
    }
    let memory_of = |node: usize| -> Option<(NodeId, Point)> {
        let mut edges = roles.graph.nodes()[node].inputs();
        Some((edges.find(|edge| edge.kind() == EdgeKind::Memory)?.from, points[node]))
    };
    let read_by = |node: usize| memory_of(node).filter(|_| roles.sorts[node] == Sort::Read);
    let mut turns = vec![None; points.len()];
    inputs_first.iter().enumerate().for_each(|(turn, &node)| turns[node] = Some(turn));
    let needs = inputs_first.iter().enumerate().flat_map(|(turn, &node)| {
        let earlier = inputs[node].iter().filter_map(|&input| turns[input]);
        earlier.filter(move |&it| it < turn).map(move |input| (input, turn))
    });
    let users = Lists::new(inputs_first.len(), needs.clone());
    let mut lacking = vec![0; inputs_first.len()];
    needs.for_each(|(_, user)| lacking[user] += 1);
    let mut readers = FxHashMap::<_, usize>::default();
    inputs_first
        .iter()
        .filter_map(|&node| read_by(node))
        .for_each(|it| *readers.entry(it).or_default() += 1);

    // A write that has had to wait for a read comes after those that have not.
    let key = |turn: usize, waits: usize| {
        Reverse((is_write(inputs_first[turn]), points[inputs_first[turn]], waits, turn))
    };
    let mut ready: BinaryHeap<_> =
        (0..lacking.len()).filter(|&it| lacking[it] == 0).map(|it| key(it, 0)).collect();
    let mut order = Vec::with_capacity(inputs_first.len());
    while let Some(Reverse((_, point, waits, turn))) = ready.pop() {
        let node = inputs_first[turn];
        let is_still_read =
            || memory_of(node).and_then(|it| readers.get(&it)).is_some_and(|&count| count > 0);
        let is_another_due = ready.peek().is_some_and(|Reverse((_, other, ..))| *other == point);
        if is_write(node) && is_another_due && waits < MOST_WAITS && is_still_read() {
            ready.push(key(turn, waits + 1));
            continue;
        }
        order.push(node);
        read_by(node).into_iter().for_each(|it| *readers.entry(it).or_default() -= 1);
        for &user in &users[turn] {
            lacking[user] -= 1;
            ready.extend((lacking[user] == 0).then(|| key(user, 0)));
        }
    }
    order
}
