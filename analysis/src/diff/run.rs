//! The difference between two runs of a program.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use rustc_hash::FxBuildHasher;
use seaglass_formats::{Error, Progress};

use super::pairing::{Rivals, Subject, pair_off, rivals};
use super::tally::{self, Inventory};
use super::{Counts, GraphDiff, RunChange};
use crate::compilation::{Compilation, GraphRef};
use crate::findings::CallTree;
use crate::parallel::map_in_order;

/// Two graphs that were compared.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Pair {
    /// The title of the new one's compilation.
    pub title: String,
    /// The old run's graph.
    pub old: GraphRef,
    /// The new run's graph.
    pub new: GraphRef,
    /// How many nodes differ. Nodes that are only `changed` mostly differ in their profiles.
    pub counts: Counts,
}

impl Pair {
    /// Whether either graph has a node that the other lacks.
    pub fn differs(&self) -> bool {
        self.counts.added + self.counts.removed > 0
    }
}

/// What changed from one run to another.
#[derive(Debug, Default)]
pub struct RunDiff {
    changes: Vec<RunChange>,
    pairs: Vec<Pair>,
    only_old: Vec<Compilation>,
    only_new: Vec<Compilation>,
}

impl RunDiff {
    /// Pairs the compilations by function and tier, and compares each pair just before lowering.
    /// If `progress` is cancelled, the result covers only some.
    pub fn new(
        old: &[Compilation],
        new: &[Compilation],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let [old, new] = [old, new].map(|all| {
            let with_ir = all.iter().filter(|one| !one.phases().is_empty());
            with_ir.map(|one| (one.clone(), one.landing().clone())).collect::<Vec<_>>()
        });
        Self::at_graphs(&old, &new, progress)
    }

    /// The same, with a chosen graph of each compilation.
    pub fn at_graphs(
        old: &[(Compilation, GraphRef)],
        new: &[(Compilation, GraphRef)],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let rivals = rivals(old, new);
        progress.expect(rivals.len() as u64);
        let mut whole = Ok(Self::default());
        map_in_order(&rivals, Self::among, |_, part| {
            progress.advance(1);
            match (&mut whole, part) {
                (Ok(whole), Ok(part)) => whole.append(part),
                (_, failure) => whole = failure,
            }
            let is_over = whole.is_err() || progress.is_cancelled();
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        whole.map(Self::sorted)
    }

    /// Compares two chosen graphs, each with the compilation that it belongs to. They may be two
    /// phases of one. The second result pairs their nodes.
    pub fn of_graphs(
        old: (&Compilation, &GraphRef),
        new: (&Compilation, &GraphRef),
    ) -> Result<(Self, GraphDiff), Error> {
        let shares_ids = [old.1, new.1].iter().all(|graph| old.0.phases().contains(graph));
        let (old, new) = (Side::load(old.0, old.1)?, Side::load(new.0, new.1)?);
        let pair_nodes = if shares_ids { GraphDiff::by_id } else { GraphDiff::by_content };
        let diff = pair_nodes(&old.inventory.analysis, &new.inventory.analysis);
        Ok((Self::of_pair(&old, &new, &diff).sorted(), diff))
    }

    fn among(rivals: &Rivals<'_>) -> Result<Self, Error> {
        let mut result = Self::default();
        let mut pairs = Vec::new();
        if !rivals.old.is_empty() && !rivals.new.is_empty() {
            let (old, new) = (Side::load_all(&rivals.old)?, Side::load_all(&rivals.new)?);
            let hashes = |sides: &[Side<'_>]| sides.iter().map(Side::hashes).collect::<Vec<_>>();
            pairs = pair_off(&hashes(&old), &hashes(&new));
            for (old, new) in pairs.iter().map(|&(left, right)| (&old[left], &new[right])) {
                let diff = GraphDiff::by_content(&old.inventory.analysis, &new.inventory.analysis);
                result.append(Self::of_pair(old, new, &diff));
            }
        }
        let (paired_old, paired_new): (Vec<usize>, Vec<usize>) = pairs.into_iter().unzip();
        let unpaired = |all: &[&Subject], paired: Vec<usize>| {
            let left = (0..all.len()).filter(|position| !paired.contains(position));
            left.map(|position| all[position].0.clone()).collect()
        };
        result.only_old = unpaired(&rivals.old, paired_old);
        result.only_new = unpaired(&rivals.new, paired_new);
        Ok(result)
    }

    fn of_pair(old: &Side<'_>, new: &Side<'_>, diff: &GraphDiff) -> Self {
        let pair = Pair {
            title: new.compilation.title(),
            old: old.graph.clone(),
            new: new.graph.clone(),
            counts: diff.counts(),
        };
        let changes = tally::changes(&old.inventory, &new.inventory, diff);
        Self { changes, pairs: vec![pair], ..Self::default() }
    }

    fn append(&mut self, mut other: Self) {
        for change in &mut other.changes {
            change.pair += self.pairs.len();
        }
        self.changes.append(&mut other.changes);
        self.pairs.append(&mut other.pairs);
        self.only_old.append(&mut other.only_old);
        self.only_new.append(&mut other.only_new);
    }

    fn sorted(mut self) -> Self {
        self.changes.sort_by(RunChange::most_telling_first);
        self
    }

    /// The changes, the most telling first: objects that escape, calls, inlining, guards, size.
    pub fn changes(&self) -> &[RunChange] {
        &self.changes
    }

    /// The graphs that were compared, alike or not.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The compilations that only the old run has.
    pub fn only_old(&self) -> &[Compilation] {
        &self.only_old
    }

    /// The compilations that only the new run has.
    pub fn only_new(&self) -> &[Compilation] {
        &self.only_new
    }

    /// Whether both runs compiled the same functions to the same nodes.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
            && self.only_old.is_empty()
            && self.only_new.is_empty()
            && !self.pairs.iter().any(Pair::differs)
    }
}

struct Side<'a> {
    compilation: &'a Compilation,
    graph: &'a GraphRef,
    inventory: Inventory,
}

impl<'a> Side<'a> {
    fn load(compilation: &'a Compilation, graph: &'a GraphRef) -> Result<Self, Error> {
        let inventory = Inventory::new(graph.load()?, CallTree::load(compilation)?.as_ref());
        Ok(Self { compilation, graph, inventory })
    }

    fn load_all(subjects: &[&'a Subject]) -> Result<Vec<Self>, Error> {
        subjects.iter().map(|(compilation, graph)| Self::load(compilation, graph)).collect()
    }

    /// What its like would share with it, from the most to the least exact.
    fn hashes(&self) -> [u64; 3] {
        let contents = FxBuildHasher.hash_one(self.inventory.contents());
        let is_split = u64::from(self.compilation.split().is_some());
        [FxBuildHasher.hash_one((contents, self.compilation.size())), contents, is_split]
    }
}
