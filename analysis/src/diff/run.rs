//! The difference between two runs of a program.

use seaglass_formats::{Error, Progress};

use super::inventory::{Inventory, Subject};
use super::pairing::Pairing;
use super::{Counts, GraphDiff, RunChange, tally};
use crate::Analysis;
use crate::compilations::{Compilation, GraphRef};
use crate::parallel::try_map_in_order;
use crate::stack::Frame;

/// A function with less of a run's time than this explains nothing.
const INCIDENTAL_SHARE: f64 = 0.01;

impl Compilation {
    /// Whether it says little about its run: by the profile if there is one, which counts only the
    /// code that a function ended with, and otherwise by being of the first tier.
    pub fn is_incidental(&self) -> bool {
        self.share().map_or(self.tier() == Some(1), |share| share < INCIDENTAL_SHARE)
    }
}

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
    /// The new one's title, with its function spelt as in the dump.
    pub title_as_dumped: String,
    /// Whether neither is code that matters to its run. See [`Compilation::is_incidental`].
    pub is_incidental: bool,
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
        let Pairing { pairs, only_old, only_new } = Pairing::of(old, new, progress)?;
        progress.expect(pairs.len() as u64);
        let mut whole = Self { only_old, only_new, ..Self::default() };
        let compare = |&(old, new): &(&Subject, &Subject)| {
            Self::of_pair(old, new, GraphDiff::by_content).map(|(part, _)| part)
        };
        try_map_in_order(&pairs, progress, compare, |part| whole.append(part))?;
        Ok(whole.sorted())
    }

    /// Compares two chosen graphs, each with the compilation that it belongs to. They may be two
    /// phases of one. The second result pairs their nodes.
    pub fn of_graphs(
        old: (&Compilation, &GraphRef),
        new: (&Compilation, &GraphRef),
    ) -> Result<(Self, GraphDiff), Error> {
        let shares_ids = [old.1, new.1].iter().all(|graph| old.0.phases().contains(graph));
        let pair_nodes = if shares_ids { GraphDiff::by_id } else { GraphDiff::by_content };
        let [old, new] =
            [old, new].map(|(compilation, graph)| (compilation.clone(), graph.clone()));
        Self::of_pair(&old, &new, pair_nodes).map(|(run, diff)| (run.sorted(), diff))
    }

    fn of_pair(
        old: &Subject,
        new: &Subject,
        pair_nodes: fn(&Analysis, &Analysis) -> GraphDiff,
    ) -> Result<(Self, GraphDiff), Error> {
        let before = Inventory::load(old)?;
        let after = Inventory::load(new)?;
        let diff = pair_nodes(&before.analysis, &after.analysis);
        let pair = Pair {
            title: new.0.title(),
            old: old.1.clone(),
            new: new.1.clone(),
            counts: diff.counts(),
            title_as_dumped: new.0.title_as_dumped(),
            is_incidental: old.0.is_incidental() && new.0.is_incidental(),
        };
        let mut changes = tally::changes(&before, &after, &diff);
        let removed_id = diff.removed_ids();
        for change in &mut changes {
            let old = change.old_nodes.iter().filter_map(|&id| diff.new_id(id).or(removed_id(id)));
            change.merged_nodes = change.new_nodes.iter().copied().chain(old).collect();
        }
        Ok((Self { changes, pairs: vec![pair], ..Self::default() }, diff))
    }

    fn append(&mut self, mut other: Self) {
        for change in &mut other.changes {
            change.pair += self.pairs.len();
        }
        self.changes.append(&mut other.changes);
        self.pairs.append(&mut other.pairs);
    }

    fn sorted(mut self) -> Self {
        // With nothing else to show, cold code and first tiers are what the runs are about.
        if self.pairs.iter().all(|pair| pair.is_incidental) {
            self.pairs.iter_mut().for_each(|pair| pair.is_incidental = false);
        }
        let is_incidental = |change: &RunChange| self.pairs[change.pair].is_incidental;
        self.changes.sort_by(|left, right| {
            is_incidental(left).cmp(&is_incidental(right)).then(left.most_telling_first(right))
        });
        self
    }

    /// The changes, the most telling first: objects that escape, calls, inlining, guards, size.
    /// Those of [incidental](Pair::is_incidental) pairs come after all others.
    pub fn changes(&self) -> &[RunChange] {
        &self.changes
    }

    /// Whether any change's line stands for a [whole function](Frame::is_whole_function).
    pub fn has_whole_functions(&self) -> bool {
        self.changes.iter().filter_map(|change| change.guest.as_ref()).any(Frame::is_whole_function)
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
