//! Keeps up with files and folders that a compiler is still writing.
//!
//! It polls sizes and times. Unlike change notifications, that also works on network and container
//! mounts, where dumps often are, and on a folder that does not exist yet.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::find::{find, is_dump};
use super::open::{Job, scan_all};
use crate::{Dump, Error, Progress};

/// What a [`Follower`] has seen happen.
#[derive(Debug)]
#[non_exhaustive]
pub enum Change {
    /// A file is new.
    Opened(Arc<Dump>),
    /// A file has grown. Its earlier graphs are the same, at the same positions.
    Grew(Arc<Dump>),
    /// A file now has other content.
    Replaced(Arc<Dump>),
    /// A file that had been opened is gone.
    Removed(PathBuf),
    /// A file cannot be read. It is tried again when it changes.
    Failed(PathBuf, Error),
}

/// The size and time of a file, or `None` if they cannot be had.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp_of(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    // A pipe can be read only once, whatever its time says.
    Some((metadata.len(), metadata.modified().ok().filter(|_| metadata.is_file())))
}

struct Known {
    stamp: Stamp,
    dump: Option<Arc<Dump>>,
}

/// Opens the dumps under some paths, and then finds what has changed each time it is asked.
///
/// Call [`poll`](Self::poll) a few times a second on a thread of its own. While a file is being
/// written, its dump may have a [`CutShort`](crate::WarningKind::CutShort) warning.
#[derive(Default)]
pub struct Follower {
    roots: Vec<PathBuf>,
    files: HashMap<PathBuf, Known>,
    /// Files in the folders that were found to be something else.
    others: HashMap<PathBuf, Stamp>,
}

impl Follower {
    /// Follows these files and folders.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { roots: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Follows one more file or folder.
    pub fn add(&mut self, path: impl Into<PathBuf>) {
        self.roots.push(path.into());
    }

    /// Scans what is new, in parallel, and reports each file as it is done. The first call opens
    /// everything. What a cancellation leaves undone, the next call does.
    pub fn poll(&mut self, progress: &Progress, mut changed: impl FnMut(Change)) {
        let present = self.present_files();
        self.forget_all_but(&present, &mut changed);
        let stale: Vec<_> = present
            .into_iter()
            .filter_map(|path| {
                let (stamp, known) = (stamp_of(&path), self.files.get(&path));
                let earlier = known.and_then(|known| known.dump.clone());
                known.is_none_or(|known| known.stamp != stamp).then_some((path, stamp, earlier))
            })
            .collect();
        let jobs: Vec<_> = stale
            .iter()
            .map(|(path, _, earlier)| Job { path, earlier: earlier.as_deref() })
            .collect();
        scan_all(&jobs, progress, |position, outcome| {
            let (path, stamp, earlier) = &stale[position];
            let outcome = outcome.map(Arc::new);
            let dump = outcome.as_ref().ok().cloned();
            self.files.insert(path.clone(), Known { stamp: *stamp, dump });
            match (outcome, earlier) {
                (Ok(dump), None) => changed(Change::Opened(dump)),
                (Ok(dump), Some(earlier)) if earlier.is_intact() => changed(Change::Grew(dump)),
                (Ok(dump), Some(_)) => changed(Change::Replaced(dump)),
                // A compiler creates a file some time before it writes to it.
                (Err(Error::Empty { .. }), None) if !self.roots.contains(path) => {}
                (Err(error), _) => changed(Change::Failed(path.clone(), error)),
            }
        });
    }

    fn present_files(&mut self) -> Vec<PathBuf> {
        let mut present = Vec::new();
        for root in &self.roots {
            // A path that was never there is an error to report; one that has gone is a removal.
            if self.files.get(root).is_some_and(|known| known.dump.is_some()) && !root.exists() {
                continue;
            }
            present.extend(find(root, |path| {
                if self.files.contains_key(path) {
                    return true;
                }
                let stamp = stamp_of(path);
                let is_dump = self.others.get(path) != Some(&stamp) && is_dump(path);
                if !is_dump {
                    self.others.insert(path.to_owned(), stamp);
                }
                is_dump
            }));
        }
        let mut seen = HashSet::new();
        present.retain(|path| seen.insert(path.clone()));
        present
    }

    fn forget_all_but(&mut self, present: &[PathBuf], changed: &mut impl FnMut(Change)) {
        let present: HashSet<_> = present.iter().collect();
        let gone: Vec<_> = self.files.extract_if(|path, _| !present.contains(path)).collect();
        for (path, known) in gone {
            if self.roots.contains(&path) {
                self.files.insert(path.clone(), Known { stamp: stamp_of(&path), dump: None });
            }
            if known.dump.is_some() {
                changed(Change::Removed(path));
            }
        }
    }
}
