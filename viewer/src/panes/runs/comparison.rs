//! Reads the other run and compares it with what is open. It all runs in the background.

use std::path::PathBuf;

use seaglass_analysis::compilation::Compilation;
use seaglass_analysis::diff::RunDiff;
use seaglass_analysis::run::Run;
use seaglass_formats::Progress;

use crate::jobs::Shared;

#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub(super) other_run: PathBuf,
    /// What was open when the user asked. A growing folder does not restart the work.
    pub(super) open: Shared<Run>,
    pub(super) other_is_newer: bool,
}

pub(super) struct Comparison {
    pub(super) diff: RunDiff,
    pub(super) entries: Vec<Entry>,
}

pub(super) enum Entry {
    Section(&'static str),
    /// A position in the diff's changes.
    Change(usize),
    Pair(usize),
    Unpaired(Compilation),
    Trouble(String),
}

impl Comparison {
    pub(super) fn new(request: &Request, progress: &Progress) -> Result<Self, String> {
        let other_run = Run::open(&request.other_run, progress);
        let (other, troubles) = (other_run.compilations(), other_run.warnings().to_vec());
        let open = request.open.compilations();
        let (old, new) = if request.other_is_newer { (open, other) } else { (other, open) };
        let diff = RunDiff::new(old, new, progress).map_err(|error| error.to_string())?;
        if other.is_empty() {
            let nothing = format!("{} holds no compilation", request.other_run.display());
            return Err(troubles.into_iter().next().unwrap_or(nothing));
        }
        let differing = (0..diff.pairs().len()).filter(|pair| diff.pairs()[*pair].differs());
        let unpaired = |run: &[Compilation]| run.iter().cloned().map(Entry::Unpaired).collect();
        let sections: [(_, Vec<Entry>); 5] = [
            (
                "Changes, the most telling first",
                (0..diff.changes().len()).map(Entry::Change).collect(),
            ),
            ("Only in the older run", unpaired(diff.only_old())),
            ("Only in the newer run", unpaired(diff.only_new())),
            ("Graphs that differ", differing.map(Entry::Pair).collect()),
            ("Problems in the other run", troubles.into_iter().map(Entry::Trouble).collect()),
        ];
        let filled = sections.into_iter().filter(|(_, entries)| !entries.is_empty());
        let entries =
            filled.flat_map(|(name, entries)| std::iter::once(Entry::Section(name)).chain(entries));
        Ok(Self { entries: entries.collect(), diff })
    }
}
