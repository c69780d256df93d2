//! What differs between two compilations, in the terms of the source.
//!
//! Each side is a list of items: findings, inlining decisions and plain nodes. Items cancel in
//! pairs, first those whose nodes were matched, then those alike on one line, then those alike on
//! any line, since an edit shifts lines. What is left is counted by line and method.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Error, Node, NodeId};

use super::pairing::Subject;
use super::run_change::{Importance, rank};
use super::{ChangeKind, GraphDiff, RunChange, Status};
use crate::Analysis;
use crate::compilation::plain_function_name;
use crate::findings::{CallTree, Report};
use crate::flow::Kind;
use crate::pattern::without_run_specifics;
use crate::stack::Frame;

#[derive(Clone)]
struct Item {
    kind: ChangeKind,
    what: String,
    node: Option<NodeId>,
    guest: Option<Frame>,
    interpreter: Option<Frame>,
    frequency: f64,
    is_in_loop: bool,
}

impl Item {
    fn likeness(&self) -> (ChangeKind, String, bool, Option<String>) {
        let method = self.interpreter.as_ref().and_then(Frame::method);
        (self.kind, self.what.clone(), self.is_in_loop, method)
    }

    fn line(&self) -> Option<String> {
        self.guest.as_ref().or(self.interpreter.as_ref()).map(Frame::file_and_line)
    }
}

/// One graph, and the findings and inlining decisions that go with it.
pub(super) struct Inventory {
    pub(super) analysis: Analysis,
    items: Vec<Item>,
}

impl Inventory {
    pub(super) fn load((compilation, graph): &Subject) -> Result<Self, Error> {
        Ok(Self::new(graph.load()?, CallTree::load(compilation)?.as_ref()))
    }

    fn new(analysis: Analysis, tree: Option<&CallTree>) -> Self {
        let report = Report::new(&analysis, tree);
        let findings = report.findings().iter().map(|finding| Item {
            kind: ChangeKind::Finding(finding.kind),
            what: without_run_specifics(&finding.what).into_owned(),
            node: Some(finding.node),
            guest: finding.guest.clone(),
            interpreter: finding.interpreter.clone(),
            frequency: finding.frequency,
            is_in_loop: finding.loop_depth > 0,
        });
        let inlined = tree.into_iter().flat_map(CallTree::inlined).map(|row| Item {
            kind: ChangeKind::Inlining,
            what: without_run_specifics(&plain_function_name(&row.callee)).into_owned(),
            node: None,
            guest: row.guest.clone(),
            interpreter: None,
            frequency: row.frequency.unwrap_or(1.0),
            is_in_loop: false,
        });
        Self { items: findings.chain(inlined).collect(), analysis }
    }

    /// What it holds, in an order that does not depend on ids, frequencies or lines.
    pub(super) fn contents(&self) -> impl Hash {
        let mut contents: Vec<_> = self.items.iter().map(Item::likeness).collect();
        contents.sort();
        contents
    }

    fn other_nodes<'a>(
        &'a self,
        nodes: impl Iterator<Item = &'a Node>,
    ) -> impl Iterator<Item = Item> {
        let analysis = &self.analysis;
        let stacks = self.analysis.stacks();
        let reported: FxHashSet<_> = self.items.iter().filter_map(|item| item.node).collect();
        nodes.filter(move |node| !reported.contains(&node.id())).filter_map(move |node| {
            let index = analysis.graph().index_of(node.id())?;
            let is_bookkeeping =
                matches!(analysis.kind(index), Kind::State | Kind::Virtual | Kind::Allocation);
            (!is_bookkeeping).then(|| Item {
                kind: ChangeKind::Nodes,
                what: node.class().short_name().to_owned(),
                node: Some(node.id()),
                guest: stacks.guest_frame(index).cloned(),
                interpreter: stacks.interpreter_frame(index).cloned(),
                frequency: analysis.flow().frequency(index),
                is_in_loop: false,
            })
        })
    }
}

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

    let mut groups = BTreeMap::<_, [Vec<Item>; 2]>::new();
    for (side, items) in [before, after].into_iter().enumerate() {
        for item in items {
            // A finding that moved into a loop shows as one gone and one new, not as no change.
            let (kind, what, _, method) = item.likeness();
            let detail = (kind != ChangeKind::Nodes).then_some((kind, what, method, side));
            groups.entry((item.line(), detail)).or_default()[side].push(item);
        }
    }
    let mut changes: Vec<_> =
        groups.values().filter_map(|[old, new]| summed_up(old, new)).collect();
    rank(&mut changes);
    changes
}

/// Removes items in pairs, one from each side, that have equal keys.
fn cancel<K: Hash + Eq>(
    (before, old_key): (&mut Vec<Item>, impl Fn(&Item) -> Option<K>),
    (after, new_key): (&mut Vec<Item>, impl Fn(&Item) -> Option<K>),
) {
    let mut unpaired = FxHashMap::<K, usize>::default();
    for key in before.iter().filter_map(&old_key) {
        *unpaired.entry(key).or_default() += 1;
    }
    let mut paired = FxHashMap::<K, usize>::default();
    after.retain(|item| {
        let Some(key) = new_key(item).filter(|key| take_one(&mut unpaired, key)) else {
            return true;
        };
        *paired.entry(key).or_default() += 1;
        false
    });
    before.retain(|item| !old_key(item).is_some_and(|key| take_one(&mut paired, &key)));
}

/// Counts a key down, and says whether there was one left to take.
fn take_one<K: Hash + Eq>(counts: &mut FxHashMap<K, usize>, key: &K) -> bool {
    let Some(count @ 1..) = counts.get_mut(key) else { return false };
    *count -= 1;
    true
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
        old_nodes: nodes(old),
        new_nodes: nodes(new),
        pair: 0,
        importance: Importance::Size,
    })
}
