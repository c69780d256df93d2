//! Two runs, function by function: what each took, and which problems came and went.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::notes::unexamined;
use super::{Problem, Report, Row};
use crate::numbers::percent;
use crate::run::{Function, Run};

/// Shares of the time that are closer than this are as alike as two runs of one program.
const NOTABLE_SHIFT: f64 = 0.02;

/// How one function fared in two runs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FunctionChange {
    /// Its name, as [`Function::label`] gives it in the newer run that has it.
    pub label: String,
    /// The function in the old run.
    pub old: Option<Function>,
    /// The function in the new run.
    pub new: Option<Function>,
    /// The problems that only the old run has.
    pub gone: Vec<Problem>,
    /// The problems that only the new run has.
    pub appeared: Vec<Problem>,
    /// The problems that both have, as the new run has them.
    pub kept: Vec<Problem>,
}

impl FunctionChange {
    /// Pairs the rows of two reports. Functions whose problems differ come first, and then those
    /// whose share of the time moved the most.
    pub fn between(old: &Report, new: &Report) -> Vec<Self> {
        let mut namesakes = BTreeMap::<&str, [Vec<&Row>; 2]>::new();
        for (side, report) in [old, new].into_iter().enumerate() {
            for row in report.rows() {
                namesakes.entry(row.function.name()).or_default()[side].push(row);
            }
        }
        let mut changes: Vec<Self> = namesakes.into_values().flat_map(pair_namesakes).collect();
        changes.sort_by(|left, right| {
            (right.has_other_problems().cmp(&left.has_other_problems()))
                .then(right.shift().total_cmp(&left.shift()))
        });
        changes
    }

    /// Why a problem may seem to have come or gone when only the recordings differ.
    pub fn caveats(old: &Run, new: &Run) -> Vec<String> {
        let parts =
            |run: &Run| [run.time().is_some(), run.has_trace(), !run.compilations().is_empty()];
        let names = ["a profile", "a trace", "dumps"];
        let sides = parts(old).into_iter().zip(parts(new)).zip(names);
        (sides.filter(|((old, new), _)| old != new))
            .map(|((is_in_old, _), part)| {
                let side = if is_in_old { "older" } else { "newer" };
                format!(
                    "only the {side} run has {part}, so a problem may be in both and show in one"
                )
            })
            .chain(
                [("older", old), ("newer", new)].into_iter().filter_map(|(side, run)| {
                    Some(format!("in the {side} run, {}", unexamined(run)?))
                }),
            )
            .collect()
    }

    fn new(old: Option<&Row>, new: Option<&Row>) -> Self {
        let problems = |row: Option<&Row>| row.map(|row| row.problems.clone()).unwrap_or_default();
        let keys = |row| problems(row).iter().map(|it| it.kind).collect::<FxHashSet<_>>();
        let (old_keys, new_keys) = (keys(old), keys(new));
        let (kept, appeared) =
            problems(new).into_iter().partition(|problem| old_keys.contains(&problem.kind));
        let mut gone = problems(old);
        gone.retain(|problem| !new_keys.contains(&problem.kind));
        Self {
            label: new.or(old).map(|row| row.function.label().to_owned()).unwrap_or_default(),
            old: old.map(|row| row.function.clone()),
            new: new.map(|row| row.function.clone()),
            gone,
            appeared,
            kept,
        }
    }

    /// Whether a problem came or went.
    pub fn has_other_problems(&self) -> bool {
        !self.gone.is_empty() || !self.appeared.is_empty()
    }

    /// Whether its problems differ, or its share of the time by more than chance would explain.
    pub fn is_notable(&self) -> bool {
        self.has_other_problems() || self.shift() >= NOTABLE_SHIFT
    }

    /// Whether a filter of functions means it.
    pub fn is_named(&self, name: &str) -> bool {
        self.old.iter().chain(&self.new).any(|function| function.is_named(name))
    }

    /// Its own share of each run's time: none with no profile, or where the run lacks it.
    pub fn shares(&self) -> [Option<f64>; 2] {
        [&self.old, &self.new].map(|function| Some(function.as_ref()?.time()?.own))
    }

    /// `26% → 3%`, or nothing if neither run tells.
    pub fn time_text(&self) -> String {
        from_to(self.shares().map(|share| share.map(percent)))
    }

    /// How often it was compiled: `15 → 2`.
    pub fn compilations_text(&self) -> String {
        let count = |function: &Function| function.compilation_count().to_string();
        from_to([&self.old, &self.new].map(|function| function.as_ref().map(count)))
    }

    fn shift(&self) -> f64 {
        let [old, new] = self.shares().map(Option::unwrap_or_default);
        (new - old).abs()
    }
}

fn from_to(sides: [Option<String>; 2]) -> String {
    if sides.iter().all(Option::is_none) {
        return String::new();
    }
    sides.map(|side| side.unwrap_or_else(|| "-".to_owned())).join(" → ")
}

/// An edit moves lines but seldom reorders functions, so equally many are paired in their order.
/// Otherwise only those are paired that have stayed where they were.
fn pair_namesakes([mut old, mut new]: [Vec<&Row>; 2]) -> Vec<FunctionChange> {
    let place = |row: &&Row| {
        row.function.place().map(|place| (place.source().file_name().to_owned(), place.line()))
    };
    old.sort_by_key(place);
    new.sort_by_key(place);
    if old.len() == new.len() {
        let pairs = old.into_iter().zip(new);
        return pairs.map(|(old, new)| FunctionChange::new(Some(old), Some(new))).collect();
    }
    let mut changes = Vec::new();
    for row in old {
        let twin = new.binary_search_by_key(&place(&row), place).ok().map(|at| new.remove(at));
        changes.push(FunctionChange::new(Some(row), twin));
    }
    changes.extend(new.into_iter().map(|row| FunctionChange::new(None, Some(row))));
    changes
}
