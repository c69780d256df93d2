//! Reads the other run and compares it with what is open. It all runs in the background.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::diff::RunDiff;
use seaglass_analysis::report::{FunctionChange, Problem, Report};
use seaglass_analysis::run::Run;
use seaglass_formats::Progress;

use crate::jobs::Shared;

#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub(super) other_run: PathBuf,
    /// What was open when the user asked. A growing folder does not restart the work.
    pub(super) open: Shared<Run>,
    pub(super) open_path: PathBuf,
    pub(super) other_is_newer: bool,
}

impl Request {
    /// The older and the newer run, each by as much of its path as tells them apart.
    pub(super) fn names(&self) -> [String; 2] {
        let paths = [&self.other_run, &self.open_path];
        let [other, open] = paths.map(|path| path.components().rev());
        let shared = other.zip(open).take_while(|(other, open)| other == open).count();
        let mut names = paths.map(|path| last_parts(path, shared + 1));
        if self.other_is_newer {
            names.reverse();
        }
        names
    }
}

fn last_parts(path: &Path, count: usize) -> String {
    let skipped = path.components().count().saturating_sub(count);
    path.components().skip(skipped).collect::<PathBuf>().to_string_lossy().into_owned()
}

pub(super) struct Comparison {
    pub(super) other: Shared<Run>,
    pub(super) diff: RunDiff,
    pub(super) caveats: Vec<String>,
    /// Each with the name by which the filter finds it.
    pub(super) sections: Vec<(&'static str, Vec<(String, Entry)>)>,
}

pub(super) enum Entry {
    Function(Box<FunctionChange>),
    Problem(Fate, Box<Problem>),
    /// A position in the diff's changes.
    Change(usize),
    Pair(usize),
    Unpaired(Compilation),
    Trouble(String),
}

#[derive(Clone, Copy)]
pub(super) enum Fate {
    New,
    Gone,
    Kept,
}

impl Comparison {
    pub(super) fn new(request: &Request, progress: &Progress) -> Result<Self, String> {
        let other = Run::open([&request.other_run], progress);
        if other.compilations().is_empty() && other.functions().is_empty() {
            let nothing = format!("{} holds no compilation", request.other_run.display());
            return Err(other.warnings().first().cloned().unwrap_or(nothing));
        }
        let open = &*request.open;
        let [old, new] = if request.other_is_newer { [open, &other] } else { [&other, open] };
        let diff = RunDiff::new(old.compilations(), new.compilations(), progress);
        let diff = diff.map_err(|error| error.to_string())?;

        let changes = |are_incidental: bool| {
            let pairs = diff.changes().iter().map(|change| &diff.pairs()[change.pair]).enumerate();
            (pairs.filter(|(_, pair)| pair.is_incidental == are_incidental))
                .map(|(position, pair)| (pair.title.clone(), Entry::Change(position)))
                .collect()
        };
        let differing = diff.pairs().iter().enumerate().filter(|(_, pair)| pair.differs());
        let differing =
            differing.map(|(position, pair)| (pair.title.clone(), Entry::Pair(position)));
        let unpaired = |run: &[Compilation]| {
            run.iter().map(|one| (one.title(), Entry::Unpaired(one.clone()))).collect()
        };
        let troubles = other.warnings().iter().map(|it| (it.clone(), Entry::Trouble(it.clone())));
        let sections = vec![
            ("Functions", function_entries([old, new], progress)),
            ("Changes, the most telling first", changes(false)),
            ("Less important changes", changes(true)),
            ("Only in the older run", unpaired(diff.only_old())),
            ("Only in the newer run", unpaired(diff.only_new())),
            ("Graphs that differ", differing.collect()),
            ("Problems in the other run", troubles.collect()),
        ];
        let caveats = FunctionChange::caveats(old, new);
        Ok(Self { other: Shared::new(other), diff, caveats, sections })
    }
}

fn function_entries(runs: [&Run; 2], progress: &Progress) -> Vec<(String, Entry)> {
    let [old, new] = runs.map(|run| Report::examine(run, progress, |_| ControlFlow::Continue(())));
    let mut entries = Vec::new();
    for change in FunctionChange::between(&old, &new).into_iter().filter(FunctionChange::is_notable)
    {
        entries.push((change.label.clone(), Entry::Function(Box::new(change.clone()))));
        let fates =
            [(Fate::New, change.appeared), (Fate::Gone, change.gone), (Fate::Kept, change.kept)];
        for (fate, problems) in fates {
            let entry = |problem| (change.label.clone(), Entry::Problem(fate, Box::new(problem)));
            entries.extend(problems.into_iter().map(entry));
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_folders_of_one_name_are_told_apart() {
        let names = |other: &str, open: &str, other_is_newer| {
            let (other_run, open_path) = (other.into(), open.into());
            Request { other_run, open: Shared::default(), open_path, other_is_newer }.names()
        };
        assert_eq!(names("/a/good", "/a/bad", false), ["good", "bad"]);
        let [new, old] =
            ["x/dumps", "y/dumps"].map(|end| Path::new(end).components().collect::<PathBuf>());
        assert_eq!(names("/a/x/dumps", "/a/y/dumps", true).map(PathBuf::from), [old, new]);
    }
}
