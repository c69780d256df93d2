//! What differs between two compilations, in the terms of the source.
//!
//! Each side is a list of items: findings, inlining decisions and plain nodes. Items cancel in
//! pairs, first those whose nodes were matched, then those alike on one line, then those alike on
//! any line, since an edit shifts lines, and last those that only crossed the edge of a loop. What is left is counted by line and method.

use std::collections::BTreeMap;

use seaglass_formats::NodeId;

use super::inventory::{Inventory, Item, cancel};
use super::run_change::{Importance, rank};
use super::{ChangeKind, GraphDiff, RunChange, Status};
use crate::findings::FindingKind;

/// Frequencies that differ by less than this factor count as the same.
const LIKE_FREQUENCY: f64 = 1.5;

pub(super) fn changes(old: &Inventory, new: &Inventory, diff: &GraphDiff) -> Vec<RunChange> {
    let mut before = old.items.clone();
    let mut after = new.items.clone();
    let matched = |item: &Item, node: Option<NodeId>| {
        Some((node?, item.kind, item.what.clone(), item.is_in_loop))
    };
    cancel(
        (&mut before, |item| matched(item, diff.new_id(item.node?))),
        (&mut after, |item| matched(item, item.node)),
    );
    before.extend(old.other_nodes(diff.removed()));
    after.extend(new.other_nodes(diff.new_nodes(Status::Added)));
    let on_one_line = |item: &Item| Some((item.likeness(), item.line()));
    cancel((&mut before, on_one_line), (&mut after, on_one_line));
    let on_any_line = |item: &Item| Some(item.likeness());
    cancel((&mut before, on_any_line), (&mut after, on_any_line));
    cancel_as_frequent(&mut before, &mut after);
    place_inlining(&mut before, &after);
    place_inlining(&mut after, &before);

    let is_tree = new.analysis.flow().is_tree();
    let mut groups = BTreeMap::<_, [Vec<Item>; 2]>::new();
    for (side, items) in [before, after].into_iter().enumerate() {
        for item in items {
            // A finding that moved into a loop shows as one gone and one new, not as no change.
            // A tree's nodes are the program's own, so each sort of them is worth a row.
            let is_told_apart = item.kind != ChangeKind::Nodes || is_tree;
            let detail = is_told_apart.then(|| (item.sort(), side));
            groups.entry((item.line(), detail)).or_default()[side].push(item);
        }
    }
    let mut changes: Vec<_> = groups.values().flat_map(|[old, new]| rows(old, new)).collect();
    rank(&mut changes);
    changes
}

/// Escape analysis may allocate one object on some rounds of a loop, or once on the way out. Only
/// what runs every round stays apart: a loop's own frequency is often a guess, and far too low.
fn cancel_as_frequent(before: &mut Vec<Item>, after: &mut Vec<Item>) {
    let [mut old, mut new] = [&mut *before, &mut *after].map(|items| {
        let mut movable: Vec<_> = items.extract_if(.., |item| !item.runs_every_round).collect();
        movable.sort_by(|left, right| left.frequency.total_cmp(&right.frequency));
        movable.sort_by_cached_key(Item::sort);
        movable.into_iter().peekable()
    });
    while let (Some(one), Some(other)) = (old.peek(), new.peek()) {
        let (low, high) = (one.frequency.min(other.frequency), one.frequency.max(other.frequency));
        let order = one.sort().cmp(&other.sort());
        if order.is_eq() && high <= low * LIKE_FREQUENCY {
            old.next();
            new.next();
        } else if order.then(one.frequency.total_cmp(&other.frequency)).is_lt() {
            before.extend(old.next());
        } else {
            after.extend(new.next());
        }
    }
    before.extend(old);
    after.extend(new);
}

/// A call tree may give no lines. A call that only one run inlined is then where the other makes it.
fn place_inlining(items: &mut [Item], others: &[Item]) {
    let mut places = BTreeMap::new();
    for call in others.iter().filter(|item| item.kind == ChangeKind::Finding(FindingKind::Call)) {
        let place = places.entry(&call.what).or_insert(Some(call));
        *place = place.filter(|first| first.line() == call.line());
    }
    for item in items.iter_mut().filter(|it| it.kind == ChangeKind::Inlining && it.guest.is_none())
    {
        item.guest = places.get(&item.what).and_then(|&call| call?.guest.clone());
    }
}

/// Nodes that give way to as many others would sum up to nothing, so each side gets a row.
fn rows(old: &[Item], new: &[Item]) -> Vec<RunChange> {
    let sides =
        if old.len() == new.len() { vec![(old, &[][..]), (&[], new)] } else { vec![(old, new)] };
    sides.into_iter().filter_map(|(old, new)| summed_up(old, new)).collect()
}

fn summed_up(old: &[Item], new: &[Item]) -> Option<RunChange> {
    let larger = if new.len() >= old.len() { new } else { old };
    let mut votes = BTreeMap::<&str, (usize, &Item)>::new();
    for item in larger {
        votes.entry(&item.what).or_insert((0, item)).0 += 1;
    }
    let (_, typical) = votes.into_values().max_by_key(|(count, _)| *count)?;
    let nodes = |items: &[Item]| items.iter().filter_map(|item| item.node).collect();
    Some(RunChange {
        kind: typical.kind,
        what: typical.what.clone(),
        guest: typical.guest.clone(),
        interpreter: typical.interpreter.clone(),
        before: old.len(),
        after: new.len(),
        frequency: larger.iter().map(|item| item.frequency).fold(0.0, f64::max),
        is_in_loop: larger.iter().any(|item| item.is_in_loop),
        old_nodes: nodes(old),
        new_nodes: nodes(new),
        merged_nodes: Vec::new(),
        pair: 0,
        importance: Importance::Size,
    })
}
