//! Puts the needed nodes of each block in an order that they could run in.
//!
//! A dump's own schedule is taken if it is complete. Otherwise a guard that floats goes as early as
//! its inputs allow, as Graal puts it. A pure value goes just before its first use. A read that
//! floats does too, but never past anything that may write. A write that floats goes as early as it can.

use seaglass_formats::EdgeKind;

use super::memory::{Point, reads_before_writes};
use super::roles::{Roles, Sort};
use crate::flow::{Lists, Op};

/// How many blocks a floating read is followed down.
const FARTHEST_SINKING: usize = 64;

/// For each block, the nodes that run in it.
pub(super) fn blocks(roles: &Roles<'_>) -> Vec<Vec<usize>> {
    let flow = roles.flow;
    let count = roles.sorts.len();
    let floats = |node: usize| {
        flow.position(node).is_none()
            && roles.phrases[node].is_some()
            && roles.sorts[node] != Sort::Constant
    };
    let mut order: Vec<Vec<usize>> =
        flow.blocks().iter().map(|block| block.nodes.clone()).collect();
    if flow.blocks().first().is_some_and(|start| flow.dumped_place(start.first()).is_some()) {
        for node in (0..count).filter(|&node| floats(node)) {
            flow.block(node).into_iter().for_each(|block| order[block].push(node));
        }
        for (nodes, block) in order.iter_mut().zip(flow.blocks()) {
            nodes.sort_by_key(|&node| (node == block.last(), flow.dumped_place(node)));
        }
        return order;
    }
    let (mut points, inputs_first, inputs) = earliest(roles);
    let inputs_first = reads_before_writes(roles, inputs_first, &inputs, &points);
    let floating: Vec<usize> = inputs_first.into_iter().filter(|&node| floats(node)).collect();
    let first_points = points.clone();
    sink(roles, &floating, &mut points);
    let is_sunk_read =
        |node: usize| roles.sorts[node] == Sort::Read && points[node] != first_points[node];
    let has_sunk: Vec<bool> = (0..count).map(is_sunk_read).collect();
    let homes = Lists::new(order.len(), floating.iter().map(|&node| (points[node].0, node)));
    let mut is_waiting = vec![false; count];
    for (index, nodes) in order.iter_mut().enumerate() {
        homes[index].iter().for_each(|&node| is_waiting[node] = true);
        *nodes = interleaved(roles, nodes, &homes[index], (&points, &has_sunk), &mut is_waiting);
    }
    order
}

/// The first point at which each node has all its inputs, the nodes with their inputs first, and
/// those inputs.
fn earliest(roles: &Roles<'_>) -> (Vec<Point>, Vec<usize>, Lists) {
    let (graph, flow, count) = (roles.graph, roles.flow, roles.sorts.len());
    let mut points: Vec<Point> = vec![(0, 1); count];
    let mut is_pinned = vec![false; count];
    for (index, block) in flow.blocks().iter().enumerate() {
        for (place, &node) in block.nodes.iter().enumerate() {
            // What a call gives is only there on its way on.
            let next = block
                .successors
                .first()
                .filter(|_| node == block.last() && block.successors.len() > 1);
            (points[node], is_pinned[node]) =
                (next.map_or((index, place + 1), |&next| (next, 1)), true);
        }
    }
    let edges = graph.nodes().iter().enumerate().filter(|(node, _)| !is_pinned[*node]).flat_map(
        |(node, it)| {
            // A phi is there as soon as its merge is.
            let (is_phi, is_free) = (flow.op(node) == Op::Phi, flow.op(node) == Op::Bookkeeping);
            let is_needed = move |kind| {
                if is_phi {
                    kind == EdgeKind::Association
                } else {
                    kind != EdgeKind::State && !is_free
                }
            };
            let inputs = it.inputs().filter(move |edge| is_needed(edge.kind()));
            inputs.filter_map(move |edge| Some((node, graph.index_of(edge.from)?)))
        },
    );
    let inputs = Lists::new(count, edges);
    let mut order = Vec::new();
    let roots = (0..count).filter(|&node| !is_pinned[node] && roles.phrases[node].is_some());
    inputs.post_order(roots, |node| {
        if !is_pinned[node] {
            // The inputs' blocks lie on one path from the start, along which blocks are in order.
            points[node] = inputs[node].iter().map(|&input| points[input]).max().unwrap_or((0, 1));
            order.push(node);
        }
    });
    (points, order, inputs)
}

/// Moves values and reads down to the last block that comes before all their uses.
fn sink(roles: &Roles<'_>, floating: &[usize], points: &mut [Point]) {
    let flow = roles.flow;
    let mut latest: Vec<Option<usize>> = vec![None; points.len()];
    let note_uses = |latest: &mut [Option<usize>], user: usize, block: usize| {
        for &operand in &roles.operands[user] {
            latest[operand] = Some(
                latest[operand].map_or(block, |it| flow.common_dominator(it, block).unwrap_or(0)),
            );
        }
    };
    let mut last_writes = Vec::new();
    for (index, block) in flow.blocks().iter().enumerate() {
        block.nodes.iter().for_each(|&node| note_uses(&mut latest, node, index));
        last_writes.push(block.nodes.iter().rposition(|&node| roles.may_write(node)));
    }
    for &write in floating.iter().filter(|&&node| flow.op(node) == Op::FloatingWrite) {
        last_writes[points[write].0] = Some(usize::MAX);
    }
    for &node in floating.iter().rev() {
        let (first, place) = points[node];
        let mut target = latest[node]
            .filter(|&it| roles.sorts[node] != Sort::Effect && flow.dominates(first, it));
        if let (Sort::Read, Some(last)) = (roles.sorts[node], target) {
            let path = std::iter::successors(Some(last), |&block| {
                flow.dominator(block).filter(|_| block != first)
            });
            let path: Vec<usize> = path.take(FARTHEST_SINKING).collect();
            let is_clear =
                |from: usize| last_writes[from].is_none_or(|write| from == first && write < place);
            let steps = path.windows(2).rev().filter(|_| path.last() == Some(&first));
            let safe = steps.take_while(|step| {
                is_clear(step[1]) && flow.blocks()[step[0]].predecessors.len() == 1
            });
            target = safe.last().map(|step| step[0]);
        }
        points[node] =
            target.filter(|&block| block != first).map_or(points[node], |block| (block, 1));
        note_uses(&mut latest, node, points[node].0);
    }
}

fn interleaved(
    roles: &Roles<'_>,
    fixed: &[usize],
    floating: &[usize],
    (points, has_sunk): (&[Point], &[bool]),
    is_waiting: &mut [bool],
) -> Vec<usize> {
    let mut order = Vec::with_capacity(fixed.len() + floating.len());
    // A node goes after those of its operands that are still waiting.
    let mut put = |root: usize, is_fixed: bool| {
        let mut path = Vec::from_iter(
            (std::mem::take(&mut is_waiting[root]) || is_fixed).then_some((root, 0)),
        );
        while let Some((node, next)) = path.last_mut() {
            let Some(&operand) = roles.operands[*node].get(*next) else {
                order.extend(path.pop().map(|(node, _)| node));
                continue;
            };
            *next += 1;
            path.extend(std::mem::take(&mut is_waiting[operand]).then_some((operand, 0)));
        }
    };
    let mut anchored: Vec<usize> = floating
        .iter()
        .copied()
        .filter(|&it| matches!(roles.sorts[it], Sort::Effect | Sort::Read))
        .collect();
    // A read that has sunk from another block comes before all of this one's writes.
    anchored.sort_by_key(|&node| (points[node].1, !has_sunk[node]));
    let (mut anchored, mut reads) = (anchored.into_iter().peekable(), Vec::new());
    for (place, &node) in fixed.iter().enumerate() {
        let is_last = place + 1 == fixed.len();
        while let Some(due) = anchored.next_if(|&it| points[it].1 <= place || is_last) {
            if roles.sorts[due] == Sort::Read {
                reads.push(due);
                continue;
            }
            if roles.may_write(due) {
                reads.drain(..).for_each(|read| put(read, false));
            }
            put(due, false);
        }
        if roles.may_write(node) {
            reads.drain(..).for_each(|read| put(read, false));
        }
        if is_last {
            // What has a name anyway comes first, so that the last node's own operands stay next to it.
            let shared = floating
                .iter()
                .filter(|it| roles.uses[**it] > 1 && roles.sorts[**it] != Sort::Repeated);
            shared.for_each(|&it| put(it, false));
        }
        put(node, true);
    }
    let last = order.pop();
    order.extend(floating.iter().copied().filter(|&node| std::mem::take(&mut is_waiting[node])));
    order.extend(last);
    order
}
