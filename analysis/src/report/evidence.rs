//! What the graphs add to a function's losses of code: the guards that failed, and what changed.

use std::collections::BTreeSet;

use seaglass_formats::Error;

use super::history::History;
use super::{Problem, ProblemKind};
use crate::compilations::{Compilation, Ending};
use crate::dialect::{self, Op};
use crate::diff::{RunChange, RunDiff};
use crate::numbers::how_often;
use crate::run::{EventKind, Function};

const MOST_CAUSES: usize = 4;
const MOST_CHANGES: usize = 3;

pub(super) fn add(
    problem: &mut Problem,
    function: &Function,
    history: &History,
) -> Result<(), Error> {
    match problem.kind {
        ProblemKind::Failed => {
            if let Some(guard) = problem.event.as_ref().and_then(|event| event.guard()) {
                problem.details.push(format!("it deoptimised {}", guard.finding.title()));
                problem.place = guard.finding.place().cloned().or(problem.place.take());
                (problem.graph, problem.node) = (Some(guard.graph), Some(guard.finding.node));
            }
        }
        ProblemKind::Recompiled | ProblemKind::Deoptimised => {
            add_causes(problem, history);
            if let Some((old, new)) = last_two_alike(function.compilations()) {
                problem.details.push(change_between(old, new)?);
            }
        }
        _ => {}
    }
    Ok(())
}

fn add_causes(problem: &mut Problem, history: &History) {
    let mut told = BTreeSet::new();
    for (rank, (event, count)) in history.causes.iter().take(MOST_CAUSES).enumerate() {
        let Some(guard) = event.guard().filter(|_| event.kind() == EventKind::Deoptimised) else {
            let is_new = told.insert(event.reason());
            problem
                .details
                .extend(is_new.then(|| format!("{}, {}", event.summary(), how_often(*count))));
            continue;
        };
        let (finding, line) = (&guard.finding, guard.finding.place_text());
        let at = if line.is_empty() { line } else { format!(" at {line}") };
        let condition = finding.condition().map(|condition| format!(" if {condition}"));
        let why = condition.clone().unwrap_or_else(|| format!(" ({})", finding.what));
        problem.details.push(format!("it deoptimised {}{why}{at}", how_often(*count)));
        if rank == 0 {
            let which = match (history.causes.len(), count) {
                (1, _) => "",
                (_, 1) => " last",
                _ => " mostly",
            };
            problem.text.extend(condition.map(|condition| format!(",{which}{condition}")));
            problem.place = finding.place().cloned().or(problem.place.take());
            (problem.graph, problem.node) = (Some(guard.graph.clone()), Some(finding.node));
        }
    }
}

/// The last two compilations of one split or loop in one tier, which is as high as can be.
fn last_two_alike(all: &[Compilation]) -> Option<(&Compilation, &Compilation)> {
    let mut whole: Vec<_> = all.iter().filter(|it| *it.ending() == Ending::Whole).collect();
    whole.sort_by_key(|it| (it.tier(), it.target()));
    let pairs = whole.windows(2).map(|pair| (pair[0], pair[1]));
    let alike = pairs.filter(|(old, new)| (old.tier(), old.target()) == (new.tier(), new.target()));
    alike.max_by_key(|(_, new)| (new.tier(), new.id()))
}

fn change_between(old: &Compilation, new: &Compilation) -> Result<String, Error> {
    let (diff, _) = RunDiff::of_graphs((old, old.landing()), (new, new.landing()))?;
    let telling = diff.changes().iter().filter(|change| !change.is_about_size());
    let told = |it: &RunChange| format!("{:+} {} {}", it.growth(), it.kind.name(), it.what);
    let mut changes: Vec<String> = telling.take(MOST_CHANGES).map(told).collect();
    if old.size() != new.size() {
        changes.push(format!("{} nodes became {}", old.size(), new.size()));
    }
    if changes.is_empty() {
        let [before, after] = [constants(old)?, constants(new)?];
        let only = |one: &BTreeSet<String>, other| {
            one.difference(other).take(MOST_CHANGES).cloned().collect::<Vec<_>>().join(", ")
        };
        changes.push(match (only(&before, &after), only(&after, &before)) {
            (gone, added) if gone.is_empty() || added.is_empty() => {
                "the same code again".to_owned()
            }
            (gone, added) => format!("the same code, with the constant {added} for {gone}"),
        });
    }
    let number = |it: &Compilation| it.id().map_or("one".to_owned(), |id| id.to_string());
    Ok(format!("from compilation {} to {}: {}", number(old), number(new), changes.join("; ")))
}

fn constants(compilation: &Compilation) -> Result<BTreeSet<String>, Error> {
    let analysis = compilation.landing().load()?;
    let dialect = dialect::of(&**analysis.graph());
    let nodes = analysis.graph().nodes().iter().filter(|node| Op::of(node) == Op::Constant);
    let texts = nodes.filter_map(|node| dialect.constant(node));
    Ok(texts.map(|text| dialect.without_run_specifics(&text).into_owned()).collect())
}
