//! Packs a run, or part of one, into a zip file from which all the same answers can be had.
//!
//! Files keep their bytes and their names under the run's folder, so an address changes only in its
//! start. Sources go into `sources/` beside the dumps, as in a recording.

mod choice;
mod cited;
mod write;

use std::path::{Path, PathBuf};

use seaglass_formats::{BundlePart, Error, Progress, StoredFile, TraceEvent};

pub use self::choice::{Choice, ChoiceError, paths_for};
pub use self::cited::CitedSource;
use crate::compilations::Compilation;
use crate::notebook::{Note, Placed};
use crate::numbers::counted;
use crate::run::{Function, Run};
use crate::source::{SourceName, Sources};

/// What is to go into a bundle.
#[derive(Debug, Clone)]
pub struct Packing {
    choice: Choice,
    /// The folder that the names in the bundle start from.
    base: PathBuf,
    files: Vec<write::Packed>,
    part: Option<BundlePart>,
    /// The source files that were found. Any may be taken out.
    pub sources: Vec<CitedSource>,
    /// The others that are cited.
    pub missing_sources: Vec<SourceName>,
    /// The notes that go along.
    pub notes: Vec<Note>,
}

impl Packing {
    /// Works out what the choice takes. `roots` are the paths that the run was opened by. This
    /// decodes each chosen graph, for the sources that it cites.
    pub fn new(
        run: &Run,
        roots: &[PathBuf],
        choice: Choice,
        sources: &Sources,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let (sources, missing_sources) = cited::find(&choice, sources, progress)?;
        Ok(Self {
            base: common_folder(roots),
            files: write::files(run, &choice),
            part: part(run, &choice),
            choice,
            sources,
            missing_sources,
            notes: Vec::new(),
        })
    }

    /// Takes the notes on the chosen functions and those in their files that belong to no function.
    pub fn take_notes(&mut self, notes: &[Placed]) {
        let is_chosen =
            |it: &Function| self.choice.functions.iter().any(|own| own.label() == it.label());
        let is_cited = |it: &Placed| {
            let names = self.sources.iter().flat_map(|source| &source.names);
            it.place
                .as_ref()
                .is_some_and(|place| names.clone().any(|(_, name)| name == place.source()))
        };
        let taken =
            notes.iter().filter(|it| it.function.as_ref().map_or_else(|| is_cited(it), is_chosen));
        self.notes = taken.map(|it| it.note.clone()).collect();
    }

    /// `12 compilations of 3 functions, machine code, the trace, the profile, 2 sources, 1 note`
    pub fn summary(&self) -> String {
        let Choice { compilations, functions, is_whole } = &self.choice;
        let has_code = compilations.iter().map(Compilation::machine_code).any(|it| it.is_some());
        let has_events = functions.iter().any(|it| it.events().len() > 0);
        let count = |count, noun| (count > 0).then(|| counted(count, noun));
        let parts = [
            count(functions.len(), "function"),
            count(compilations.len(), "compilation"),
            has_code.then(|| "machine code".to_owned()),
            has_events
                .then(|| if *is_whole { "the trace" } else { "their part of the trace" }.into()),
            functions.iter().any(|it| it.time().is_some()).then(|| "the profile".to_owned()),
            count(self.sources.len(), "source"),
            count(self.notes.len(), "note"),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The files of the run that it takes all or part of.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|it| it.file.bundle().map_or(it.file.path(), |bundle| bundle.path()))
    }
}

/// A part of a part is one too.
fn part(run: &Run, choice: &Choice) -> Option<BundlePart> {
    if choice.is_whole && run.parts().next().is_none() {
        return None;
    }
    let times = run.files().logs().flat_map(|log| log.trace().events());
    let earlier = run.parts().filter_map(|part| part.clock).flatten();
    let mut part = BundlePart::default();
    part.clock = (times.filter_map(TraceEvent::microseconds).chain(earlier))
        .map(|time| [time, time])
        .reduce(|[first, last], [time, _]| [first.min(time), last.max(time)]);
    part.functions = choice.functions.iter().filter(|it| !run.leaves_out(it)).map(key_of).collect();
    Some(part)
}

/// A label depends on the function's namesakes, which a part may lack.
fn key_of(function: &Function) -> String {
    let place = function.place().map(|place| format!(" ({})", place.file_and_line()));
    format!("{}{}", function.name(), place.unwrap_or_default())
}

fn common_folder(roots: &[PathBuf]) -> PathBuf {
    let folder_of = |root: &PathBuf| {
        let mut folder = std::path::absolute(root).unwrap_or_else(|_| root.clone());
        if !seaglass_formats::is_folder(root) {
            folder.pop();
        }
        folder
    };
    let common = roots.iter().map(folder_of).reduce(|common, folder| {
        let pairs = common.components().zip(folder.components());
        pairs.take_while(|(left, right)| left == right).map(|(part, _)| part).collect()
    });
    common.unwrap_or_default()
}

impl Run {
    /// What those of its bundles say that have only part of a run.
    pub(crate) fn parts(&self) -> impl Iterator<Item = BundlePart> + use<'_> {
        self.files().logs().filter_map(|log| StoredFile::from(&**log).bundle()?.part().cloned())
    }

    /// Whether a function is known only from the profile, because a bundle left the rest out.
    pub(crate) fn leaves_out(&self, function: &Function) -> bool {
        let is_unknown = function.compilations().is_empty() && function.events().len() == 0;
        let lacks_it = |part: BundlePart| !part.functions.contains(&key_of(function));
        is_unknown && self.parts().next().is_some() && self.parts().all(lacks_it)
    }

    /// What keeps the functions that a bundle left out from passing for healthy.
    pub(crate) fn note_on_bundle(&self) -> Option<String> {
        const MOST_NAMED: usize = 3;
        let names = self.parts().next()?.functions;
        let chosen = match names.len() {
            1..=MOST_NAMED => names.join(", "),
            count => counted(count, "function"),
        };
        Some(format!(
            "this bundle has the code and the events of only {chosen}, and others were not examined"
        ))
    }
}
