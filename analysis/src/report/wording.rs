//! Puts what is left in a function's code into words, with what one usually does about it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::suspects::{Suspect, Suspects};
use super::{Problem, ProblemKind};
use crate::dialect::{self, Errand};
use crate::run::Function;
use crate::stack::Frame;

/// What runs in so many of a loop's rounds is said to run in each. The last round may leave early.
pub(super) const EACH_ROUND: f64 = 0.7;
const MOST_NAMES: usize = 3;
const MOST_DETAILS: usize = 4;

/// `group` is of one kind and one function, the costliest first.
pub(super) fn problem(group: &[&Suspect], within: &Suspects, functions: &[Function]) -> Problem {
    let Suspect { kind, finding, owner, cost, .. } = group[0];
    let mut seen = FxHashSet::default();
    let is_new = |it: &&Suspect| seen.insert((it.finding.title(), it.finding.place_text()));
    let notable: Vec<_> =
        group.iter().copied().filter(|it| it.cost >= cost / 4.0).filter(is_new).collect();
    let names = listed(
        notable.iter().flat_map(|it| it.holder.clone().into_iter().chain([it.finding.title()])),
    );
    let caller = (*owner != within.root).then(|| functions[within.root].label());
    let when = when(&notable, &lines(&notable, functions[*owner].place()), caller);
    let (text, advice) = match kind {
        ProblemKind::IndirectCall => (
            format!("makes an indirect call {when}"),
            "Too many callees meet at one call, so none is inlined. Give it fewer, or replace them with data.",
        ),
        ProblemKind::Call => {
            let errand = leading_errand(notable.iter().filter_map(|it| it.finding.errand()));
            let (guess, advice) = about_errand(errand);
            let text = match finding.slow_path() {
                Some(reason) => format!("calls the runtime's {names} {when}: {reason}"),
                None => format!("calls {names} {when}{guess}"),
            };
            (text, advice)
        }
        ProblemKind::NotInlined => (
            format!("calls {names} {when}, without inlining"),
            "Make the callee or the caller smaller, or raise the inlining budget.",
        ),
        ProblemKind::Box => (
            format!("boxes {names} {when}"),
            "Keep each variable, field and array to one type of number.",
        ),
        _ if dialect::ALL[0].errand(&finding.title()) == Some(Errand::Error) => {
            let (guess, advice) = about_errand(Some(Errand::Error));
            (format!("allocates {names} {when}{guess}"), advice)
        }
        _ => (
            format!("allocates {names} {when}"),
            "Reuse the object, or keep it out of fields, calls and the next round, so that it need not exist.",
        ),
    };
    let mut problem = Problem::new(*kind, text, advice);
    let detail = |Suspect { finding: it, .. }: &&Suspect| {
        let place =
            Some(it.place_text()).filter(|place| !place.is_empty()).map(|it| format!(" at {it}"));
        format!(
            "node {}, {}{}: {}",
            it.node,
            it.title(),
            place.unwrap_or_default(),
            it.explanation()
        )
    };
    problem.details = notable.iter().take(MOST_DETAILS).map(detail).collect();
    problem.nodes =
        group.iter().filter(|it| it.cost >= cost / 4.0).map(|it| it.finding.node).collect();
    problem.size = group.iter().map(|suspect| suspect.cost).sum();
    problem.place = finding.place().or(functions[*owner].place()).cloned();
    (problem.graph, problem.node) = (Some(within.graph.clone()), Some(finding.node));
    problem
}

/// That of the costliest call, except that strings beside an exception are taken for its message.
fn leading_errand(mut costliest_first: impl Iterator<Item = Errand>) -> Option<Errand> {
    match costliest_first.next()? {
        Errand::Text if costliest_first.any(|it| it == Errand::Error) => Some(Errand::Error),
        first => Some(first),
    }
}

fn about_errand(errand: Option<Errand>) -> (&'static str, &'static str) {
    match errand {
        Some(Errand::Error) => (
            ", probably for an exception",
            "Test for the case first, and keep exceptions for what is rare.",
        ),
        Some(Errand::Definition) => (
            ", probably to define a class or a method",
            "Define it once. What is defined anew is a new type each time, so no cache keeps up with it.",
        ),
        Some(Errand::Lookup) => (
            ", probably to look up a property",
            "Too many shapes of object, or keys, meet at one place. Give the objects the same fields in the same order.",
        ),
        Some(Errand::BigNumber) => (
            ", probably for big numbers",
            "Keep the numbers within a machine word, or take the remainder sooner.",
        ),
        Some(Errand::Growth) => {
            ("", "Fill the elements from 0 upwards with no gaps, and reuse the object.")
        }
        Some(Errand::Text) => {
            (", probably for strings", "Build or convert the string once, outside the loop.")
        }
        None | Some(Errand::Clock) => (
            "",
            "The compiler cannot see into such a call. Move the work out of the loop, or use a simpler operation.",
        ),
    }
}

/// ` (lines 3 and 8)`. A line that is not in the file where the function begins has its file's name.
fn lines(all: &[&Suspect], home: Option<&Frame>) -> String {
    let places =
        all.iter().filter_map(|it| it.finding.place()).filter(|it| !it.is_whole_function());
    let located = |place: &Frame| {
        let is_away = home.is_some_and(|home| !home.source().may_be(place.source()));
        Some((is_away.then(|| place.source().file_name().to_owned()), place.line()?))
    };
    let lines: BTreeSet<(Option<String>, u32)> = places.filter_map(located).collect();
    let word = match lines.iter().filter(|(file, _)| file.is_none()).count() {
        _ if lines.is_empty() => return String::new(),
        0 => "",
        1 => "line ",
        _ => "lines ",
    };
    let text = |(file, line): (Option<String>, u32)| {
        file.map_or_else(|| line.to_string(), |file| format!("{file}:{line}"))
    };
    format!(" ({word}{})", listed(lines.into_iter().map(text)))
}

fn when(all: &[&Suspect], line: &str, caller: Option<&str>) -> String {
    let looping = match caller {
        Some(caller) => format!("a loop{line}, inlined in {caller}"),
        None => format!("its loop{line}"),
    };
    let is_always = all
        .iter()
        .all(|it| it.finding.heat.per_round.unwrap_or(it.finding.heat.frequency) >= EACH_ROUND);
    match (all[0].finding.heat.per_round.is_some(), is_always) {
        (true, true) => format!("in each round of {looping}"),
        (true, false) => format!("in {looping}"),
        (false, true) => format!("in each call{line}"),
        (false, false) => format!("in some calls{line}"),
    }
}

/// `a, b, c and 2 more`
fn listed(names: impl Iterator<Item = String>) -> String {
    let mut seen = FxHashSet::default();
    let mut names: Vec<String> = names.filter(|name| seen.insert(name.clone())).collect();
    // An array is mostly the inside of an object, which says more.
    names.sort_by_key(|name| name.ends_with(']'));
    if names.len() > MOST_NAMES {
        let more = format!("{} more", names.len() - MOST_NAMES + 1);
        names.splice(MOST_NAMES - 1.., [more]);
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::{Errand, leading_errand};

    #[test]
    fn an_exception_s_message_is_not_a_problem_of_strings() {
        let leading = |errands: [Errand; 2]| leading_errand(errands.into_iter());
        assert_eq!(leading([Errand::Text, Errand::Error]), Some(Errand::Error));
        assert_eq!(leading([Errand::Text, Errand::Lookup]), Some(Errand::Text));
        assert_eq!(leading([Errand::Lookup, Errand::Error]), Some(Errand::Lookup));
    }
}
