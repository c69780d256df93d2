//! What holds for a run as a whole: its totals, what it lacks, and what may make its report mislead.

use rustc_hash::FxHashSet;

use crate::numbers::{bytes, counted, duration, percent};
use crate::run::{EventKind, Function, Run};

/// With fewer, a share of a few per cent is a matter of chance.
const ENOUGH_SAMPLES: u64 = 100;
/// A run that spends so much of its time below the last tier has not shown its top speed.
const MUCH_WARMING: f64 = 0.5;
const HOT: f64 = 0.05;

/// `15 s, 1093 samples, 55 compilations in 9.6 s, 130 kB of code`
pub(super) fn totals(run: &Run) -> String {
    let functions = || run.functions().iter();
    let count: usize = functions().map(Function::compilation_count).sum();
    let seconds = functions().filter_map(Function::compile_seconds).reduce(|one, sum| one + sum);
    let seconds = seconds.map(|it| format!(" in {}", duration(it))).unwrap_or_default();
    let code = functions().filter_map(Function::code_size).reduce(u64::saturating_add);
    let parts = [
        Some(counted(run.functions().len(), "function")),
        run.time().map(|time| counted(time.samples() as usize, "sample")),
        (count > 0).then(|| format!("{}{seconds}", counted(count, "compilation"))),
        code.map(|size| format!("{} of code", bytes(size))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(super) fn notes(run: &Run) -> Vec<String> {
    let mut notes = Vec::from_iter(run.note_on_bundle().into_iter().chain(lacks(run)));
    let processes: FxHashSet<_> =
        run.compilations().iter().map(|it| (it.target().0, it.target().1)).collect();
    if processes.len() > 1 {
        notes.push(format!("the dumps are of {} runs, which are taken together", processes.len()));
    }
    let is_joined = run.compilations().iter().any(|it| it.code_size().is_some());
    if !is_joined
        && !processes.is_empty()
        && run.functions().iter().any(|it| it.code_size().is_some())
    {
        notes.push("no line of the trace fits a dump: they may be of different runs".to_owned());
    }
    notes.extend(unexamined(run));
    if let Some(time) = run.time() {
        let [interpreted, first, _] = time.by_tier();
        if time.samples() < ENOUGH_SAMPLES {
            notes.push("with so few samples, the shares are rough".to_owned());
        }
        if interpreted + first >= MUCH_WARMING {
            let slow = percent(interpreted + first);
            notes.push(format!(
                "{slow} of the time is spent below the last tier: unless a problem explains that, the run was \
                 still warming up"
            ));
        }
    }
    notes
}

/// A function that ran compiled and has no dump must not pass for healthy.
pub(crate) fn unexamined(run: &Run) -> Option<String> {
    let is_missed = |it: &&Function| {
        it.time().is_some_and(|time| time.by_tier[2] >= HOT)
            && it.current().iter().all(|compilation| compilation.tier() == Some(1))
            && it
                .events()
                .any(|event| event.kind() == EventKind::Compiled && event.tier() != Some(1))
    };
    let names: Vec<&str> = run.functions().iter().filter(is_missed).map(Function::label).collect();
    (!names.is_empty() && !run.compilations().is_empty()).then(|| {
        format!(
            "the last tier's code was not dumped, and so not examined, for {}",
            names.join(", ")
        )
    })
}

fn lacks(run: &Run) -> Option<String> {
    let parts = [
        (run.time().is_none(), "profile", "what is hot"),
        (!run.has_trace(), "trace", "why code was lost"),
        (run.compilations().is_empty(), "dumps", "what is left in the code"),
    ];
    let (names, unknown): (Vec<_>, Vec<_>) = parts
        .into_iter()
        .filter(|(is_lacking, ..)| *is_lacking)
        .map(|(_, name, what)| (name, what))
        .unzip();
    (!names.is_empty() && !run.functions().is_empty()).then(|| {
        let (names, unknown) = (names.join(" and no "), unknown.join(" or "));
        format!(
            "this run has no {names}, so it does not tell {unknown}: `seaglass record` keeps all"
        )
    })
}
