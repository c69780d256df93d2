//! The files of a run, kept up to date as a compiler writes them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use seaglass_formats::{Change, CodeFile, Dump, Error, Log, Progress, WarningKind};

use crate::compilations::GraphRef;
use crate::dialect::{self, Extent};

/// What has been read of each file. A clone is a snapshot, from which a [`Run`](super::Run) is made.
#[derive(Debug, Clone, Default)]
pub struct Files {
    /// In the order in which they first came.
    files: Vec<File>,
    positions: FxHashMap<PathBuf, usize>,
    /// Those that may be being written, so that being cut short is no fault.
    growing: BTreeSet<PathBuf>,
    /// Shared by all snapshots, so that a syntax tree is decoded once however often the run changes.
    extents: Arc<Mutex<FxHashMap<GraphKey, Option<Extent>>>>,
}

/// A file, its revision, and a graph's position in it.
type GraphKey = (PathBuf, u64, usize);

#[derive(Debug, Clone)]
pub(super) enum Contents {
    Dump(Arc<Dump>),
    Log(Arc<Log>),
    Code(Arc<CodeFile>),
    Unreadable(Arc<Error>),
}

#[derive(Debug, Clone)]
struct File {
    path: PathBuf,
    /// Nothing once it is gone.
    contents: Option<Contents>,
    /// How often it has been replaced.
    revision: u64,
}

impl Files {
    /// Takes in what a follower has seen. `is_live` says that it happened just now, and was not
    /// found by the first look.
    pub fn take(&mut self, change: Change, is_live: bool) {
        let (path, contents, keeps_graphs) = match change {
            Change::Grew(dump) => (dump.path().to_owned(), Some(Contents::Dump(dump)), true),
            Change::Opened(dump) => {
                let known = self.file(dump.path()).and_then(File::dump);
                let is_intact = known.is_none_or(|known| known.is_intact());
                (dump.path().to_owned(), Some(Contents::Dump(dump)), is_intact)
            }
            Change::Replaced(dump) => (dump.path().to_owned(), Some(Contents::Dump(dump)), false),
            Change::Failed(path, error) => {
                (path, Some(Contents::Unreadable(Arc::new(error))), false)
            }
            Change::Logged(log) => (log.path().to_owned(), Some(Contents::Log(log)), false),
            Change::Code(code) => (code.path().to_owned(), Some(Contents::Code(code)), false),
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

    pub(super) fn put(&mut self, path: &Path, contents: Contents) {
        self.file_mut(path).contents = Some(contents);
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.file(path).is_some()
    }

    pub(crate) fn dumps(&self) -> impl Iterator<Item = &Arc<Dump>> {
        self.files.iter().filter_map(File::dump)
    }

    pub(crate) fn logs(&self) -> impl Iterator<Item = &Arc<Log>> {
        self.files.iter().filter_map(|file| match &file.contents {
            Some(Contents::Log(log)) => Some(log),
            _ => None,
        })
    }

    pub(crate) fn code_files(&self) -> impl Iterator<Item = &Arc<CodeFile>> {
        self.files.iter().filter_map(|file| match &file.contents {
            Some(Contents::Code(code)) => Some(code),
            _ => None,
        })
    }

    /// Adds the `.cfg` file beside each dump.
    pub(super) fn add_machine_code(&mut self, progress: &Progress) {
        let beside: Vec<_> = self.dumps().filter_map(|it| CodeFile::beside(it.path())).collect();
        for path in beside {
            match CodeFile::open(&path, progress) {
                Ok(code) => self.put(&path, Contents::Code(Arc::new(code))),
                Err(error) => self.put(&path, Contents::Unreadable(Arc::new(error))),
            }
        }
    }

    /// Where the function of a syntax tree is.
    pub(super) fn extent_of(&self, ast: &GraphRef) -> Option<Extent> {
        let path = ast.dump().path();
        let key = (path.to_owned(), self.revision_of(path), ast.index());
        let extents = || self.extents.lock().unwrap_or_else(PoisonError::into_inner);
        let known = extents().get(&key).cloned();
        known.unwrap_or_else(|| {
            let graph = ast.dump().graph(ast.index()).ok();
            let extent = graph.and_then(|graph| dialect::of(&graph).extent(&graph));
            extents().entry(key).or_insert(extent).clone()
        })
    }

    pub(super) fn failure_of(&self, path: &Path) -> Option<&Error> {
        if let Contents::Unreadable(error) = self.file(path)?.contents.as_ref()? {
            Some(error)
        } else {
            None
        }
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
            let is_real = |kind| !is_growing || kind != WarningKind::CutShort;
            match &file.contents {
                None => {}
                Some(Contents::Unreadable(error)) => {
                    let is_new = is_growing && matches!(**error, Error::Empty { .. });
                    warnings.extend((!is_new).then(|| error.to_string()));
                }
                Some(Contents::Dump(dump)) => {
                    let real = dump.warnings().iter().filter(|warning| is_real(warning.kind));
                    warnings.extend(real.map(ToString::to_string));
                }
                Some(Contents::Code(code)) => {
                    let real = code.warnings().into_iter().filter(|(kind, _)| is_real(*kind));
                    warnings.extend(real.map(|(_, message)| message));
                }
                Some(Contents::Log(log)) => {
                    let real = log.warnings().into_iter().filter(|(kind, _)| is_real(*kind));
                    warnings.extend(real.map(|(_, message)| message));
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
        if let Contents::Dump(dump) = self.contents.as_ref()? { Some(dump) } else { None }
    }
}
