//! Pairs the compilations of two runs, whose numbers, splits and addresses all differ.

use std::collections::BTreeMap;

use seaglass_formats::{Error, Progress};

use super::hash;
use super::inventory::{Inventory, Subject};
use crate::compilations::Compilation;
use crate::dialect;
use crate::parallel::try_map_in_order;

/// What a compilation's like would share with it, from the most to the least exact.
type Likeness = [u64; 4];

/// Which compilation of the old run is to be compared with which of the new.
#[derive(Default)]
pub(super) struct Pairing<'a> {
    pub(super) pairs: Vec<(&'a Subject, &'a Subject)>,
    pub(super) only_old: Vec<Compilation>,
    pub(super) only_new: Vec<Compilation>,
}

impl<'a> Pairing<'a> {
    /// Graphs are decoded only where there is a choice, and none is kept: one function may have
    /// thousands of splits. If `progress` is cancelled, the result covers only some.
    pub(super) fn of(
        old: &'a [Subject],
        new: &'a [Subject],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let rivals = rivals(old, new);
        let undecided: Vec<_> =
            rivals.iter().filter(|rivals| rivals.has_choice()).flat_map(Rivals::all).collect();
        progress.expect(undecided.len() as u64);
        let mut likenesses = Vec::new();
        try_map_in_order(
            &undecided,
            progress,
            |one| likeness(one),
            |found| likenesses.push(found),
        )?;

        let mut pairing = Self::default();
        let mut unused = &likenesses[..];
        for rivals in &rivals {
            let positions = if rivals.has_choice() {
                let Some(own) = unused.split_off(..rivals.all().count()) else { break };
                let (old, new) = own.split_at(rivals.old.len());
                pair_off(old, new)
            } else {
                (0..rivals.old.len()).zip(0..rivals.new.len()).collect()
            };
            pairing.add(rivals, &positions);
        }
        Ok(pairing)
    }

    fn add(&mut self, rivals: &Rivals<'a>, positions: &[(usize, usize)]) {
        let mut free_old: Vec<_> = rivals.old.iter().copied().map(Some).collect();
        let mut free_new: Vec<_> = rivals.new.iter().copied().map(Some).collect();
        for &(old, new) in positions {
            self.pairs.extend(free_old[old].take().zip(free_new[new].take()));
        }
        self.only_old.extend(free_old.into_iter().flatten().map(|(one, _)| one.clone()));
        self.only_new.extend(free_new.into_iter().flatten().map(|(one, _)| one.clone()));
    }
}

fn likeness(subject: &Subject) -> Result<Likeness, Error> {
    let (compilation, graph) = subject;
    let name = dialect::of(graph.entry()).without_run_specifics(compilation.function());
    let contents = hash(Inventory::load(subject)?.contents());
    let is_split = compilation.split().is_some();
    Ok([hash((contents, compilation.size())), contents, hash((name, is_split)), is_split.into()])
}

/// The compilations of one function in one tier, from each run, oldest first.
#[derive(Default)]
struct Rivals<'a> {
    old: Vec<&'a Subject>,
    new: Vec<&'a Subject>,
}

impl<'a> Rivals<'a> {
    fn has_choice(&self) -> bool {
        self.old.len() * self.new.len() > 1
    }

    fn all(&self) -> impl Iterator<Item = &'a Subject> {
        self.old.iter().chain(&self.new).copied()
    }
}

/// One compilation on each side is a pair whatever its name.
fn rivals<'a>(old: &'a [Subject], new: &'a [Subject]) -> Vec<Rivals<'a>> {
    let [old, new] = [old, new].map(|all| {
        let mut oldest_first: Vec<_> = all.iter().collect();
        oldest_first.sort_by_key(|(one, _)| one.id());
        oldest_first
    });
    if old.len() == 1 && new.len() == 1 {
        return vec![Rivals { old, new }];
    }
    // Older GraalVMs give no way to tell the tier.
    let knows_tiers = |all: &[&Subject]| all.iter().any(|(one, _)| one.tier().is_some());
    let by_tier = knows_tiers(&old) && knows_tiers(&new);
    let key = |(one, graph): &Subject| {
        let dialect = dialect::of(graph.entry());
        let function = dialect.without_run_specifics(one.function());
        (dialect.without_place(&function).into_owned(), one.tier().filter(|_| by_tier))
    };
    let mut groups = BTreeMap::<_, Rivals<'a>>::new();
    for one in old {
        groups.entry(key(one)).or_default().old.push(one);
    }
    for one in new {
        groups.entry(key(one)).or_default().new.push(one);
    }
    groups.into_values().collect()
}

/// Pairs positions by each of several hashes in turn, the latest first, and then what is left from
/// the latest backwards. So splits find their like, and of recompilations the last ones meet.
fn pair_off<const N: usize>(old: &[[u64; N]], new: &[[u64; N]]) -> Vec<(usize, usize)> {
    let mut free_old: Vec<usize> = (0..old.len()).rev().collect();
    let mut free_new: Vec<usize> = (0..new.len()).collect();
    let mut pairs = Vec::new();
    for round in 0..=N {
        free_old.retain(|&left| {
            let is_like = |&right: &usize| old[left].get(round) == new[right].get(round);
            let found = free_new.iter().rposition(is_like).map(|found| free_new.remove(found));
            pairs.extend(found.map(|right| (left, right)));
            found.is_none()
        });
    }
    pairs.sort_unstable();
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_finds_like_and_the_rest_pair_from_the_last() {
        assert_eq!(pair_off(&[[1], [2]], &[[2], [1]]), [(0, 1), (1, 0)]);
        assert_eq!(pair_off(&[[1], [2], [3]], &[[1], [9]]), [(0, 0), (2, 1)]);
    }
}
