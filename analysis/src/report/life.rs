//! The problems in a function's life: how it was compiled, or was not.

use rustc_hash::FxHashMap;

use super::history::History;
use super::{Problem, ProblemKind};
use crate::compilations::{Compilation, Ending};
use crate::dialect::{self, Failure};
use crate::numbers::{bytes, counted, duration, grouped, how_often, percent};
use crate::run::{Event, EventKind, Function, Run};

/// Warming up costs most functions their code once. From this many losses on, it is more than that.
const SOME_SETBACKS: usize = 2;
/// Within this first part of the run, a few more are still part of it.
const WARMING_UP: f32 = 0.25;
/// So many are a problem even in a function that takes no time, since they occupy the compiler.
const MANY_SETBACKS: usize = 5;
const MANY_DEOPTIMISATIONS: usize = 100;
/// A function with less of the time is not worth a look.
pub(super) const WARM: f64 = 0.01;
/// So much time outside the last tier is a problem, if the function never got there.
const SLOW: f64 = 0.05;
/// The same for one that mostly calls others, as a program's outermost functions do.
const SLOW_FOR_A_CALLER: f64 = 0.1;
/// The same for one that did get there. A sampler can take a small callee's code for the interpreter.
const SLOW_DESPITE_CODE: f64 = 0.2;
/// Code that came later in the run has had no chance to show.
const EARLY: f32 = 0.4;

const AFTER_WRONG_GUESSES: &str =
    "Give it the same types from the start, or warm it up with all that it will meet.";
const AFTER_CHANGES: &str = "Keep what changes out of what the compiler takes for a constant, such as a global or a class's attribute.";
const MANY_COPIES: usize = 16;
const MUCH_CODE: u64 = 250_000;

pub(super) fn problems(run: &Run, function: &Function, history: &History) -> Vec<Problem> {
    let cause = failed(function, history)
        .into_iter()
        .chain(recompiled(function, history).or_else(|| deoptimised(function, history)));
    let mut problems: Vec<_> = cause.collect();
    // Its time outside the last tier is the effect of those.
    for problem in &mut problems {
        problem.cost = function.time().map(|time| time.by_tier[0] + time.by_tier[1]);
    }
    if problems.is_empty() {
        problems.extend(interpreted(run, function, history));
    }
    problems.extend(flood(function, history));
    for problem in &mut problems {
        problem.place = function.place().cloned();
        let of_event = problem.event.as_ref().and_then(|event| event.compilation());
        let compilation = of_event.or(function.current().first());
        problem.graph = problem.graph.take().or(compilation.map(|it| it.landing().clone()));
    }
    problems
}

fn failed(function: &Function, history: &History) -> Option<Problem> {
    let dialect = dialect::ALL[0];
    let (dumped, reason, tier) = match &history.failure {
        Some((event, _)) => {
            (event.compilation(), event.topic().reason.as_deref().unwrap_or_default(), event.tier())
        }
        None => function.compilations().iter().rev().find_map(|it| match it.ending() {
            Ending::Failed(reason)
                if it.is_latest() && dialect.failure_of(reason) != Failure::Passing =>
            {
                Some((Some(it), reason.as_str(), it.tier()))
            }
            _ => None,
        })?,
    };
    let advice = match dialect.failure_of(reason) {
        Failure::TooBig => {
            "Split the function, or move its cold parts into functions of their own."
        }
        Failure::TooDeep => {
            "Put a boundary on the interpreter's method that recurses or unrolls without end."
        }
        Failure::Escape => {
            "An object that is marked as never to be allocated has escaped. Keep it out of fields and calls."
        }
        Failure::Cycle => {
            "Find why the same guard fails in each compilation: the interpreter does not learn from it."
        }
        _ => {
            "The reason names what the compiler could not do. It is usually a fault of the interpreter."
        }
    };
    let tier = if tier == Some(1) { " in the first tier" } else { "" };
    let why =
        Some(dialect.plain_reason(reason)).filter(|it| !it.is_empty()).map(|it| format!(": {it}"));
    let text = format!("fails to compile{tier}{}", why.unwrap_or_default());
    let mut problem = Problem::new(ProblemKind::Failed, text, advice);
    problem.graph = dumped.map(|compilation| compilation.landing().clone());
    problem.node = problem.graph.as_ref().and_then(|graph| graph.bailout_node());
    if let Some((event, count)) = &history.failure {
        problem
            .details
            .extend((*count > 1).then(|| format!("{} failed", counted(*count, "compilation"))));
        (problem.event, problem.size) = (Some(event.clone()), *count as f64);
    }
    Some(problem)
}

fn recompiled(function: &Function, history: &History) -> Option<Problem> {
    let (setbacks, late) = match history.last_compiled {
        Some(_) => (history.setbacks, history.late_setbacks),
        None => setbacks_in_dumps(function.compilations()),
    };
    let is_warm = function.time().is_none_or(|time| time.own >= WARM);
    let has_gone_on = history.last_setback.is_none_or(|at| at > WARMING_UP);
    if setbacks < MANY_SETBACKS
        && !(setbacks >= SOME_SETBACKS && late > 0 && is_warm && has_gone_on)
    {
        return None;
    }
    let cause = history.causes.first().map(|(event, _)| event);
    let is_only_reason =
        history.causes.iter().all(|(event, _)| event.reason() == cause.and_then(Event::reason));
    let often = if is_only_reason { "each time" } else { "most often" };
    let is_reason_of_guard = |reason: &str| {
        let mut guards =
            history.causes.iter().filter(|(event, _)| event.kind() == EventKind::Deoptimised);
        guards.any(|(event, _)| event.reason().as_deref() == Some(reason))
    };
    let (why, advice) = match cause.map(|event| (event.kind(), event.reason())) {
        Some((EventKind::Invalidated, Some(reason))) => (
            format!("its code is thrown away {often} for \"{reason}\""),
            // A guard of its own threw such code away, and not something that changed.
            if is_reason_of_guard(&reason) { AFTER_WRONG_GUESSES } else { AFTER_CHANGES },
        ),
        None if history.deoptimisations == 0 => (
            format!("it lost its code {}", how_often(setbacks)),
            "Record the run with its traces, which say why.",
        ),
        _ => (
            format!("it deoptimised {}", how_often(history.deoptimisations.max(setbacks))),
            AFTER_WRONG_GUESSES,
        ),
    };
    let text = format!("is compiled {}: {why}", how_often(function.compilation_count()));
    let mut problem = Problem::new(ProblemKind::Recompiled, text, advice);
    problem.size = setbacks as f64;
    problem.event = cause.or(history.last_compiled.as_ref()).cloned();
    if history.wasted_seconds > 0.0 {
        problem
            .details
            .push(format!("compiling it again took {}", duration(history.wasted_seconds)));
    }
    Some(problem)
}

/// With no trace: the compilations of one split or loop that are in no higher tier than the one
/// before, and how many of those followed the last tier.
fn setbacks_in_dumps(compilations: &[Compilation]) -> (usize, usize) {
    let mut targets = FxHashMap::<_, (Option<Option<u32>>, usize, usize)>::default();
    for compilation in compilations.iter().filter(|it| *it.ending() == Ending::Whole) {
        let (before, setbacks, late) = targets.entry(compilation.target()).or_default();
        if let Some(before) =
            before.replace(compilation.tier()).filter(|it| compilation.tier() <= *it)
        {
            *setbacks += 1;
            *late += usize::from(before != Some(1));
        }
    }
    targets.into_values().map(|(_, setbacks, late)| (setbacks, late)).max().unwrap_or_default()
}

fn deoptimised(function: &Function, history: &History) -> Option<Problem> {
    let count = history.deoptimisations;
    if count < MANY_DEOPTIMISATIONS.max(4 * function.compilation_count()) {
        return None;
    }
    let text =
        format!("goes back to the interpreter {}, from code that stays as it is", how_often(count));
    let advice =
        "Keep the path that deoptimises out of hot code: it is taken for rare, and is not.";
    let mut problem = Problem::new(ProblemKind::Deoptimised, text, advice);
    let last = || function.event(function.events().len() - 1);
    problem.event = history.causes.first().map(|(event, _)| event.clone()).or_else(last);
    problem.size = count as f64;
    Some(problem)
}

fn interpreted(run: &Run, function: &Function, history: &History) -> Option<Problem> {
    let time = function.time()?;
    let [in_interpreter, in_first, _] = time.by_tier;
    let slow = in_interpreter + in_first;
    let dumped = function.current().first().map(|it| it.tier().unwrap_or(2));
    let highest = history.highest_tier.max(dumped);
    let is_late =
        history.last_compiled.as_ref().and_then(Event::position).is_some_and(|at| at > EARLY);
    let (least, least_part) = match (highest, &history.waiting) {
        (Some(2..), _) | (Some(_), None) if is_late => return None,
        (Some(2..), _) => (SLOW_DESPITE_CODE, 0.95),
        (Some(_), None) if in_interpreter > in_first => (SLOW_DESPITE_CODE, 0.8),
        (None, None) if time.total > 2.0 * time.own => (SLOW_FOR_A_CALLER, 0.8),
        _ => (SLOW, 0.8),
    };
    if slow < least || slow < least_part * time.own {
        return None;
    }
    let tier = if in_first > in_interpreter { "in the first tier" } else { "in the interpreter" };
    let source = function.place().map(|place| place.source().file_name());
    let (why, advice) = match (highest, &history.waiting) {
        (None, None) if source.is_some_and(|it| dialect::ALL[0].is_evaluated(it)) => (
            ": it is text that the program evaluates, and is probably made anew each time",
            "Evaluate the text once, and keep the function. Code that is made anew never gets hot.",
        ),
        (Some(2..), _) => (
            ", although it was compiled",
            "A call that is under way only gets new code at a loop that is compiled for that. Call it more often, for less.",
        ),
        (_, Some(_)) => (
            ": it was still waiting for the compiler at the end",
            "Run for longer, or see in the timeline what keeps the compiler busy.",
        ),
        (Some(_), None) => (
            ": it was not called often enough for the last tier",
            "Run for longer, or move its hot part into a function that is called often.",
        ),
        (None, None) => (
            if run.has_trace() { ": it was never compiled" } else { "" },
            "If it is start-up work, run for longer. If not, move its hot part into a function that is called often.",
        ),
    };
    let text =
        format!("stays {tier} for {} of the run{why}", percent(in_interpreter.max(in_first)));
    let mut problem = Problem::new(ProblemKind::Interpreted, text, advice);
    problem.cost = Some(slow);
    problem.event = history.waiting.clone().or(history.last_compiled.clone());
    Some(problem)
}

fn flood(function: &Function, history: &History) -> Option<Problem> {
    let dumped = function.current().iter().filter(|it| it.split().is_some()).count();
    let (copies, size) = (history.copies.max(dumped), function.code_size());
    let mut problem = if copies >= MANY_COPIES {
        let code = size.map(|size| format!(", with {} of code", bytes(size))).unwrap_or_default();
        let text = format!("has {} copies{code}", grouped(copies));
        let advice = "Each copy warms up and is compiled by itself. Give its callers fewer types, or make it once.";
        Problem::new(ProblemKind::Splits, text, advice)
    } else {
        let text =
            format!("compiles to {} of machine code", bytes(size.filter(|it| *it >= MUCH_CODE)?));
        let advice = "Split it, or keep its large callees from being inlined.";
        Problem::new(ProblemKind::CodeSize, text, advice)
    };
    problem.size = size.unwrap_or(copies as u64) as f64;
    problem.event = history.last_split.clone().or(history.last_compiled.clone());
    problem
        .details
        .extend(function.compile_seconds().map(|it| format!("compiling it took {}", duration(it))));
    Some(problem)
}
