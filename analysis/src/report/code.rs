//! The problems in a function's code: what is left in its hot loops.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::suspects::{Suspect, Suspects};
use super::wording::problem;
use super::{Problem, ProblemKind};
use crate::run::Function;

/// A problem is estimated to take at least this part of its function's time.
const LEAST_PART: f64 = 0.08;
/// Its function has this share of the run, and has been seen to run compiled, unless it is surely hot.
const LEAST_SHARE: f64 = 0.02;
const LEAST_COMPILED: f64 = 0.002;
const SURELY_HOT: f64 = 0.1;
/// One that is in no loop takes this part, and its function this share of the run.
const LEAST_PART_OUTSIDE_LOOPS: f64 = 0.25;
const LEAST_SHARE_OUTSIDE_LOOPS: f64 = 0.05;

/// The problems of each function, by its position in the run.
pub(super) fn problems(
    examined: &[Suspects],
    functions: &[Function],
) -> FxHashMap<usize, Vec<Problem>> {
    let inlined: FxHashSet<usize> =
        examined.iter().flat_map(|it| it.inlined.iter().copied()).collect();
    let mut best = BTreeMap::<(usize, ProblemKind), (f64, Problem)>::new();
    for suspects in examined {
        let mut groups = BTreeMap::<(usize, ProblemKind), Vec<&Suspect>>::new();
        for suspect in &suspects.all {
            let function = &functions[suspect.owner];
            let is_hot = |least| {
                function.time().is_some_and(|time| {
                    let compiled = time.own - time.by_tier[0];
                    time.own >= least && (compiled >= LEAST_COMPILED || time.own >= SURELY_HOT)
                })
            };
            // Where a function is inlined, what it does outside loops may well be optimised away.
            let is_as_it_runs = suspect.owner != suspects.root || !inlined.contains(&suspect.owner);
            let is_result = suspect.finding.escape().is_some_and(|escape| escape.is_result());
            let counts = match suspect.finding.heat.per_round {
                None => is_hot(LEAST_SHARE_OUTSIDE_LOOPS) && is_as_it_runs && !is_result,
                Some(_) => function.time().is_none() || is_hot(LEAST_SHARE),
            };
            if counts {
                groups.entry((suspect.owner, suspect.kind)).or_default().push(suspect);
            }
        }
        for (key, mut group) in groups {
            group.sort_by(|left, right| right.cost.total_cmp(&left.cost));
            let part: f64 = group.iter().map(|suspect| suspect.part).sum();
            let least = if group[0].finding.heat.per_round.is_some() {
                LEAST_PART
            } else {
                LEAST_PART_OUTSIDE_LOOPS
            };
            if part >= least && best.get(&key).is_none_or(|(known, _)| part > *known) {
                best.insert(key, (part, problem(&group, part, suspects, functions)));
            }
        }
    }
    let mut problems = FxHashMap::<usize, Vec<Problem>>::default();
    for ((owner, _), (_, problem)) in best {
        problems.entry(owner).or_default().push(problem);
    }
    problems
}
