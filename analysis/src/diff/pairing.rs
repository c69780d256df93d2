//! Pairs the compilations of two runs, whose numbers, splits and addresses all differ.

use std::collections::BTreeMap;

use crate::compilation::{Compilation, GraphRef};
use crate::pattern::without_run_specifics;

/// A compilation, and the graph of it that is compared.
pub(super) type Subject = (Compilation, GraphRef);

/// The compilations of one function in one tier, from each run, oldest first.
#[derive(Default)]
pub(super) struct Rivals<'a> {
    pub(super) old: Vec<&'a Subject>,
    pub(super) new: Vec<&'a Subject>,
}

/// One compilation on each side is a pair whatever its name.
pub(super) fn rivals<'a>(old: &'a [Subject], new: &'a [Subject]) -> Vec<Rivals<'a>> {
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
    let key = |(one, _): &Subject| {
        (without_run_specifics(one.function()).into_owned(), one.tier().filter(|_| by_tier))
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
pub(super) fn pair_off<const N: usize>(old: &[[u64; N]], new: &[[u64; N]]) -> Vec<(usize, usize)> {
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
