//! The files of a run, kept up to date as a compiler writes them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Change, Dump, Error, WarningKind};

/// What has been read of each file. A clone is a snapshot, from which a [`Run`](super::Run) is made.
#[derive(Debug, Clone, Default)]
pub struct Files {
    /// In the order in which they first came.
    files: Vec<File>,
    positions: FxHashMap<PathBuf, usize>,
    /// Those that may be being written, so that being cut short is no fault.
    growing: BTreeSet<PathBuf>,
}

#[derive(Debug, Clone)]
struct File {
    path: PathBuf,
    /// Nothing once it is gone.
    contents: Option<Result<Arc<Dump>, Arc<Error>>>,
    /// How often it has been replaced.
    revision: u64,
}

impl Files {
    /// Takes in what a follower has seen. `is_live` says that it happened just now, and was not
    /// found by the first look.
    pub fn take(&mut self, change: Change, is_live: bool) {
        let (path, contents, keeps_graphs) = match change {
            Change::Grew(dump) => (dump.path().to_owned(), Some(Ok(dump)), true),
            Change::Opened(dump) => {
                let known = self.file(dump.path()).and_then(File::dump);
                let is_intact = known.is_none_or(|known| known.is_intact());
                (dump.path().to_owned(), Some(Ok(dump)), is_intact)
            }
            Change::Replaced(dump) => (dump.path().to_owned(), Some(Ok(dump)), false),
            Change::Failed(path, error) => (path, Some(Err(Arc::new(error))), false),
            Change::Removed(path) => (path, None, false),
            _ => return,
        };
        let file = self.file_mut(&path);
        file.contents = contents;
        file.revision += u64::from(!keeps_graphs);
        self.growing.extend(is_live.then_some(path));
    }

    /// Takes every file to be finished. Returns whether any was not.
    pub fn settle(&mut self) -> bool {
        !std::mem::take(&mut self.growing).is_empty()
    }

    pub(super) fn put(&mut self, path: &Path, contents: Result<Arc<Dump>, Error>) {
        self.file_mut(path).contents = Some(contents.map_err(Arc::new));
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.file(path).is_some()
    }

    pub(super) fn dumps(&self) -> impl Iterator<Item = &Arc<Dump>> {
        self.files.iter().filter_map(File::dump)
    }

    pub(super) fn is_growing(&self, path: &Path) -> bool {
        self.growing.contains(path)
    }

    pub(super) fn revision_of(&self, path: &Path) -> u64 {
        self.file(path).map_or(0, |file| file.revision)
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for file in &self.files {
            let is_growing = self.is_growing(&file.path);
            match &file.contents {
                None => {}
                Some(Err(error)) if is_growing && matches!(**error, Error::Empty { .. }) => {}
                Some(Err(error)) => warnings.push(error.to_string()),
                Some(Ok(dump)) => {
                    let real = (dump.warnings().iter())
                        .filter(|warning| !is_growing || warning.kind != WarningKind::CutShort);
                    warnings.extend(real.map(ToString::to_string));
                }
            }
        }
        warnings
    }

    /// Puts them in the order of a folder's listing, whatever order they were read in.
    pub fn sorted(mut self) -> Self {
        self.files.sort_by_cached_key(|file| seaglass_formats::listing_order(&file.path));
        self.positions = self.files.iter().map(|file| file.path.clone()).zip(0..).collect();
        self
    }

    fn file(&self, path: &Path) -> Option<&File> {
        self.positions.get(path).map(|&position| &self.files[position])
    }

    fn file_mut(&mut self, path: &Path) -> &mut File {
        let position = *self.positions.entry(path.to_owned()).or_insert(self.files.len());
        if position == self.files.len() {
            self.files.push(File { path: path.to_owned(), contents: None, revision: 0 });
        }
        &mut self.files[position]
    }
}

impl File {
    fn dump(&self) -> Option<&Arc<Dump>> {
        self.contents.as_ref()?.as_ref().ok()
    }
}
