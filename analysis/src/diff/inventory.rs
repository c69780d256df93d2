//! What one side of a comparison holds: findings, inlining decisions and plain nodes.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Error, Node, NodeId};

use super::ChangeKind;
use super::peeling::peeled_blocks;
use crate::compilations::{Compilation, GraphRef};
use crate::findings::{CallTree, Report};
use crate::flow::Kind;
use crate::stack::Frame;
use crate::{Analysis, dialect};

type Sort = (ChangeKind, String, Option<String>);

/// A compilation, and the graph of it that is compared.
pub(super) type Subject = (Compilation, GraphRef);

#[derive(Clone)]
pub(super) struct Item {
    pub(super) kind: ChangeKind,
    pub(super) what: String,
    pub(super) node: Option<NodeId>,
    pub(super) guest: Option<Frame>,
    pub(super) interpreter: Option<Frame>,
    pub(super) frequency: f64,
    pub(super) is_in_loop: bool,
    pub(super) runs_every_round: bool,
}

impl Item {
    /// What it is and which method made it.
    pub(super) fn sort(&self) -> Sort {
        (self.kind, self.what.clone(), self.interpreter.as_ref().and_then(Frame::method))
    }

    pub(super) fn likeness(&self) -> (Sort, bool) {
        (self.sort(), self.is_in_loop)
    }

    pub(super) fn line(&self) -> Option<String> {
        self.guest.as_ref().or(self.interpreter.as_ref()).map(Frame::file_and_line)
    }
}

/// One graph, and the findings and inlining decisions that go with it.
pub(super) struct Inventory {
    pub(super) analysis: Analysis,
    pub(super) items: Vec<Item>,
    /// The nodes that are findings.
    reported: FxHashSet<NodeId>,
}

impl Inventory {
    pub(super) fn load((compilation, graph): &Subject) -> Result<Self, Error> {
        Ok(Self::new(graph.load()?, CallTree::load(compilation)?.as_ref()))
    }

    fn new(analysis: Analysis, tree: Option<&CallTree>) -> Self {
        let report = Report::new(&analysis, tree);
        let dialect = dialect::of(&**analysis.graph());
        let peeled = peeled_blocks(&analysis);
        let is_peeled = |id: NodeId| {
            let block = analysis.graph().index_of(id).and_then(|node| analysis.flow().block(node));
            block.is_some_and(|block| peeled[block])
        };
        let findings = report.findings().iter().map(|finding| Item {
            kind: ChangeKind::Finding(finding.kind),
            what: dialect.without_run_specifics(&finding.what).into_owned(),
            node: Some(finding.node),
            guest: finding.guest.clone(),
            interpreter: finding.interpreter.clone(),
            frequency: finding.frequency,
            is_in_loop: finding.loop_depth > 0,
            runs_every_round: runs_every_round(&analysis, finding.node),
        });
        let inlined = tree.into_iter().flat_map(CallTree::inlined).map(|row| Item {
            kind: ChangeKind::Inlining,
            what: dialect
                .without_run_specifics(&dialect.plain_function_name(&row.callee))
                .into_owned(),
            node: None,
            guest: row.guest.clone(),
            interpreter: None,
            frequency: row.frequency.unwrap_or(1.0),
            is_in_loop: false,
            runs_every_round: false,
        });
        let (mut copies, mut items): (Vec<_>, Vec<_>) =
            findings.partition(|item| item.node.is_some_and(is_peeled));
        let reported = copies.iter().chain(&items).filter_map(|item| item.node).collect();
        // What a loop and its peeled round both have is one thing in the program.
        let mut repeated: Vec<_> = items.iter().filter(|item| item.is_in_loop).cloned().collect();
        let place = |item: &Item| Some((item.sort(), item.line()));
        cancel((&mut copies, place), (&mut repeated, place));
        items.extend(copies.into_iter().chain(inlined));
        Self { items, reported, analysis }
    }

    /// What it holds, in an order that does not depend on ids, frequencies or lines.
    pub(super) fn contents(&self) -> impl Hash {
        let mut contents: Vec<_> = self.items.iter().map(Item::likeness).collect();
        contents.sort();
        contents
    }

    pub(super) fn other_nodes<'a>(
        &'a self,
        nodes: impl Iterator<Item = &'a Node>,
    ) -> impl Iterator<Item = Item> {
        let analysis = &self.analysis;
        let stacks = self.analysis.stacks();
        let dialect = dialect::of(&**analysis.graph());
        nodes.filter(move |node| !self.reported.contains(&node.id())).filter_map(move |node| {
            let index = analysis.graph().index_of(node.id())?;
            let is_bookkeeping =
                matches!(analysis.kind(index), Kind::State | Kind::Virtual | Kind::Allocation);
            (!is_bookkeeping).then(|| Item {
                kind: ChangeKind::Nodes,
                what: dialect.without_run_specifics(&dialect.sort_of_node(node)).into_owned(),
                node: Some(node.id()),
                guest: stacks.guest_frame(index).cloned(),
                interpreter: stacks.interpreter_frame(index).cloned(),
                frequency: analysis.flow().frequency(index),
                is_in_loop: false,
                runs_every_round: false,
            })
        })
    }
}

/// Removes items in pairs, one from each side, that have equal keys.
pub(super) fn cancel<K: Hash + Eq>(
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

/// Whether a node is in a loop, and no round of that can go by without it.
fn runs_every_round(analysis: &Analysis, id: NodeId) -> bool {
    let flow = analysis.flow();
    let Some(block) = analysis.graph().index_of(id).and_then(|node| flow.block(node)) else {
        return false;
    };
    flow.blocks()[block].innermost_loop.is_some_and(|inner| {
        let ways_in = flow.blocks()[flow.loops()[inner].header].predecessors.iter();
        ways_in.filter(|&&end| flow.loop_holds(inner, end)).all(|&end| flow.dominates(block, end))
    })
}
