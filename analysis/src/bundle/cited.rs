//! The source files that the chosen graphs and functions cite.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Error, Progress};

use super::Choice;
use crate::compilations::{Compilation, GraphRef};
use crate::parallel::try_map_in_order;
use crate::source::{Place, SourceName, Sources};
use crate::stack::Frame;
use crate::{Analysis, dialect};

/// A source file that goes into a bundle.
#[derive(Debug, Clone)]
pub struct CitedSource {
    pub(super) place: Place,
    /// Each name by which it is cited, with the folder of the run that it is looked for from.
    pub(super) names: Vec<(PathBuf, SourceName)>,
    is_guest: bool,
}

impl CitedSource {
    /// Where it was found.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Whether these parts of a path, a file's name or a folder's, are in its own or in one that cites it.
    pub fn is_named(&self, parts: &Path) -> bool {
        let place = PathBuf::from(self.place.to_string());
        let cited = self.names.iter().map(|(_, name)| Path::new(name.path()));
        cited.chain([&*place]).flat_map(Path::ancestors).any(|path| path.ends_with(parts))
    }
}

/// Those that are found, the guest's first, and the names of the others. Copies of one file count
/// as one, so that it cannot be left out under one name and go along under another.
pub(super) fn find(
    choice: &Choice,
    sources: &Sources,
    progress: &Progress,
) -> Result<(Vec<CitedSource>, Vec<SourceName>), Error> {
    let (mut found, mut seen) = (FxHashMap::default(), FxHashSet::default());
    let mut missing = BTreeSet::new();
    let mut look_for = |anchor: &Path, frames: &[Frame]| {
        let folder = anchor.parent().unwrap_or(anchor);
        for frame in frames {
            let name = (folder.to_owned(), frame.source().clone());
            if !seen.insert(name.clone()) {
                continue;
            }
            let Ok(file) = sources.find_for(anchor, frame, frames) else {
                missing.extend(Some(name.1).filter(is_file));
                continue;
            };
            let (place, is_guest) = (file.place().clone(), frame.is_guest());
            let new = CitedSource { place, names: Vec::new(), is_guest };
            let content = (name.1.file_name().to_owned(), file.text().as_str().to_owned());
            found.entry(content).or_insert(new).names.push(name);
        }
    };
    progress.expect(choice.compilations.len() as u64);
    let cited =
        |it: &Compilation| Ok::<_, Error>((it.landing().dump().path().to_owned(), frames_in(it)));
    try_map_in_order(&choice.compilations, progress, cited, |(dump, frames)| {
        look_for(&dump, &frames)
    })?;
    if progress.is_cancelled() {
        return Err(Error::Cancelled);
    }
    for function in &choice.functions {
        look_for(function.anchor(), function.place().cloned().as_slice());
    }
    let mut found: Vec<_> = found.into_values().collect();
    found.sort_by_cached_key(|source| (!source.is_guest, source.place.clone()));
    Ok((found, Vec::from_iter(missing)))
}

fn is_file(name: &SourceName) -> bool {
    !name.is_in_memory() && !dialect::ALL[0].is_built_in(name.as_dumped())
}

/// A graph that cannot be decoded cites nothing, and still goes along.
fn frames_in(compilation: &Compilation) -> Vec<Frame> {
    let mut frames = FxHashSet::default();
    for analysis in GraphRef::load_each(compilation.graphs()).filter_map(|(_, loaded)| loaded.ok())
    {
        frames.extend(analysis.stacks().distinct_frames().iter().cloned());
        for (_, inner) in analysis.graph().nodes().iter().flat_map(|node| node.subgraphs()) {
            frames.extend(
                Analysis::new(Arc::clone(inner)).stacks().distinct_frames().iter().cloned(),
            );
        }
    }
    let mut frames = Vec::from_iter(frames);
    frames.sort();
    frames
}
