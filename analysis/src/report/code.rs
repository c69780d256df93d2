//! The problems in a function's code: what is left in its hot loops.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::suspects::{Suspect, Suspects};
use super::wording::{EACH_ROUND, problem};
use super::{Problem, ProblemKind};
use crate::dialect;
use crate::run::Run;

/// A problem is estimated to take at least this part of its function's time.
const LEAST_PART: f64 = 0.08;
/// Its function has this share of the run, and has been seen to run compiled, unless it is surely hot.
const LEAST_SHARE: f64 = 0.02;
const LEAST_COMPILED: f64 = 0.002;
const SURELY_HOT: f64 = 0.1;
/// In a function that is surely hot, this is enough of what is sure to run in a loop.
const LEAST_PART_IF_SURE: f64 = 0.015;
/// One that is in no loop takes this part, and its function this share of the run.
const LEAST_PART_OUTSIDE_LOOPS: f64 = 0.2;
const LEAST_SHARE_OUTSIDE_LOOPS: f64 = 0.05;

/// So many callees that are too rare to be compiled share the time of one hot call.
const MANY_CALLEES: usize = 6;

/// The problems of each function, by its position in the run.
pub(super) fn problems(examined: &[Suspects], run: &Run) -> FxHashMap<usize, Vec<Problem>> {
    let (functions, lent) = (run.functions(), time_in_small_callees(examined, run));
    let inlined: FxHashSet<usize> =
        examined.iter().flat_map(|it| it.inlined.iter().copied()).collect();
    // The time that a kind of problem is a part of, and how much of that is known to be compiled.
    let time = |owner: usize, kind: ProblemKind| {
        let is_call = !matches!(kind, ProblemKind::Allocation | ProblemKind::Box);
        let (time, lent) = (functions[owner].time()?, if is_call { lent[owner] } else { 0.0 });
        Some((time.own + lent, time.own - time.by_tier[0] + lent))
    };
    let mut best = BTreeMap::<(usize, ProblemKind), ((Option<f64>, f64), Problem)>::new();
    for suspects in examined {
        let mut groups = BTreeMap::<(usize, ProblemKind), Vec<&Suspect>>::new();
        for suspect in &suspects.all {
            let time = time(suspect.owner, suspect.kind);
            let is_hot = |least| {
                time.is_some_and(|(share, compiled)| {
                    share >= least && (compiled >= LEAST_COMPILED || share >= SURELY_HOT)
                })
            };
            // Where a function is inlined, what it does outside loops may well be optimised away.
            let is_as_it_runs = suspect.owner != suspects.root || !inlined.contains(&suspect.owner);
            let is_result = suspect.finding.escape().is_some_and(|escape| escape.is_result());
            let counts = match suspect.finding.heat.per_round {
                None => is_hot(LEAST_SHARE_OUTSIDE_LOOPS) && is_as_it_runs && !is_result,
                Some(_) => time.is_none() || is_hot(LEAST_SHARE),
            };
            if counts {
                groups.entry((suspect.owner, suspect.kind)).or_default().push(suspect);
            }
        }
        for (key, mut group) in groups {
            group.sort_by(|left, right| right.cost.total_cmp(&left.cost));
            let (heat, share) = (group[0].finding.heat, time(key.0, key.1).map(|(share, _)| share));
            let least = match heat.per_round {
                Some(rounds) if rounds >= EACH_ROUND && share >= Some(SURELY_HOT) => {
                    LEAST_PART_IF_SURE
                }
                Some(_) => LEAST_PART,
                None => LEAST_PART_OUTSIDE_LOOPS,
            };
            let part = group.iter().map(|suspect| suspect.part).sum::<f64>().min(1.0);
            let rank = (suspects.sampled_share, part);
            if part >= least && best.get(&key).is_none_or(|(known, _)| rank > *known) {
                let cost = share.map(|share| share * part);
                best.insert(key, (rank, Problem { cost, ..problem(&group, suspects, functions) }));
            }
        }
    }
    let mut problems = FxHashMap::<usize, Vec<Problem>>::default();
    for ((owner, _), (_, problem)) in best {
        problems.entry(owner).or_default().push(problem);
    }
    problems
}

/// For each function, the own time of those callees that do so little that it is the time of calling
/// them: builtins, functions with no loop that call nothing that shows, and a crowd of such
/// functions of which none got hot enough to be compiled.
fn time_in_small_callees(examined: &[Suspects], run: &Run) -> Vec<f64> {
    let loopless: FxHashSet<usize> =
        examined.iter().filter(|it| !it.has_loop).map(|it| it.root).collect();
    let is_built_in = |function: usize| {
        let place = run.functions()[function].place();
        place.is_none_or(|place| dialect::ALL[0].is_built_in(place.source().as_dumped()))
    };
    let (mut lent, mut callers) = (vec![0.0; run.functions().len()], Vec::new());
    let mut crowds = BTreeMap::<usize, BTreeMap<usize, f64>>::new();
    for bar in run.time().map_or(&[][..], |time| time.bars()) {
        callers.truncate(bar.depth);
        let own: f64 = bar.own_by_tier.iter().sum();
        if let Some(&caller) = callers.last().filter(|&&caller| caller != bar.function)
            && own > bar.width / 2.0
        {
            if loopless.contains(&bar.function) || is_built_in(bar.function) {
                lent[caller] += own;
            } else if run.functions()[bar.function].compilation_count() == 0 {
                *crowds.entry(caller).or_default().entry(bar.function).or_default() += own;
            }
        }
        callers.push(bar.function);
    }
    for (caller, crowd) in crowds.into_iter().filter(|(_, it)| it.len() >= MANY_CALLEES) {
        lent[caller] += crowd.values().sum::<f64>();
    }
    lent
}
