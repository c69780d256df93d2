//! Keeps up with files and folders that a compiler is still writing.
//!
//! It polls sizes and times. Unlike change notifications, that also works on network and container
//! mounts, where dumps often are, and on a folder that does not exist yet.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::find::{Sort, find, is_named_like_dump, sort_of};
use super::open::{expect, unless_cancelled};
use crate::bundle::{exists, is_file};
use crate::cfg::is_named_like_code;
use crate::kind::Kind;
use crate::parallel::map_as_done;
use crate::source::{Source, Stored};
use crate::{Bundle, CodeFile, Dump, Error, Log, Progress, limits};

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
    /// A file with a trace or a profile is new, or has changed.
    Logged(Arc<Log>),
    /// A `.cfg` file is new, or has changed.
    Code(Arc<CodeFile>),
}

/// The size and time of a file, or `None` if they cannot be had.
type Stamp = Option<(u64, Option<SystemTime>)>;

fn stamp_of(path: &Path) -> Stamp {
    let of_bundle = || Bundle::around(path).ok()??.path().metadata().ok();
    let metadata = path.metadata().ok().or_else(of_bundle)?;
    // A pipe can be read only once, whatever its time says.
    Some((metadata.len(), metadata.modified().ok().filter(|_| metadata.is_file())))
}

struct Known {
    stamp: Stamp,
    content: Option<Content>,
}

impl Known {
    fn was_reported(&self) -> bool {
        self.content.as_ref().is_some_and(Content::is_of_interest)
    }
}

#[derive(Clone)]
enum Content {
    Dump(Arc<Dump>),
    Log(Arc<Log>),
    Code(Arc<CodeFile>),
}

impl Content {
    fn is_of_interest(&self) -> bool {
        !matches!(self, Self::Log(log) if log.is_empty())
    }
}

/// A file to be read.
struct Stale {
    path: PathBuf,
    stamp: Stamp,
    /// The file as it was, which may spare some reading.
    earlier: Option<Content>,
    /// Whether the user named it, and it was not just found in a folder.
    is_named: bool,
}

impl Stale {
    fn read(&self, progress: &Progress) -> Result<Content, Error> {
        let source = Source::new(Stored::open_any(&self.path)?)?;
        let (dump, log) = match &self.earlier {
            Some(Content::Dump(dump)) => (Some(&**dump), None),
            Some(Content::Log(log)) => (None, Some(&**log)),
            Some(Content::Code(_)) | None => (None, None),
        };
        let kind = if is_named_like_dump(&self.path) { Kind::Bgv } else { source.kind()? };
        if kind == Kind::ControlFlow {
            return CodeFile::scan(source, progress).map(Arc::new).map(Content::Code);
        }
        if !kind.may_be_log() {
            return Dump::scan(source, dump, progress).map(Arc::new).map(Content::Dump);
        }
        let patience = if self.is_named { u64::MAX } else { limits::SEARCHED_TEXT_BYTES };
        Log::scan(source, log, patience, progress).map(Arc::new).map(Content::Log)
    }

    fn change(&self, outcome: Result<Content, Error>) -> Option<Change> {
        let path = self.path.clone();
        let earlier = self.earlier.as_ref().filter(|earlier| earlier.is_of_interest());
        Some(match (outcome, earlier) {
            (Ok(Content::Dump(dump)), None) => Change::Opened(dump),
            (Ok(Content::Dump(dump)), Some(Content::Dump(it))) if it.is_intact() => {
                Change::Grew(dump)
            }
            (Ok(Content::Dump(dump)), Some(_)) => Change::Replaced(dump),
            (Ok(Content::Code(code)), _) => Change::Code(code),
            (Ok(Content::Log(log)), _) if !log.is_empty() => Change::Logged(log),
            (Ok(Content::Log(_)), _) if self.is_named => {
                let reason = "it does not start with BIGV, and has no trace or profile in it";
                Change::Failed(path.clone(), Error::NotBgv { path, reason: reason.to_owned() })
            }
            (Ok(Content::Log(_)), earlier) => earlier.map(|_| Change::Removed(path))?,
            // A compiler creates a file some time before it writes to it.
            (Err(Error::Empty { .. }), None) if !self.is_named => return None,
            (Err(error), _) => Change::Failed(path, error),
        })
    }
}

/// Opens the dumps, the logs and the machine code under some paths, and then finds what has changed
/// each time it is asked. A dump that is named brings along the `.cfg` file beside it.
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
        let named: HashSet<_> = self.roots.iter().collect();
        let mut stale: Vec<_> = present
            .into_iter()
            .filter_map(|path| {
                let (stamp, known) = (stamp_of(&path), self.files.get(&path));
                let earlier = known.and_then(|known| known.content.clone());
                let is_named = named.contains(&path);
                let is_stale = known.is_none_or(|known| known.stamp != stamp);
                is_stale.then_some(Stale { path, stamp, earlier, is_named })
            })
            .collect();
        // Logs come first, since they tell which of the dumps matter.
        stale.sort_by_cached_key(|file| {
            (is_named_like_code(&file.path), is_named_like_dump(&file.path))
        });
        expect(stale.iter().map(|file| &file.path), progress);
        let read = |file: &Stale| file.read(progress);
        map_as_done(&stale, read, |position, outcome| {
            unless_cancelled(progress)?;
            let (file, content) = (&stale[position], outcome.as_ref().ok().cloned());
            self.files.insert(file.path.clone(), Known { stamp: file.stamp, content });
            file.change(outcome).into_iter().for_each(&mut changed);
            ControlFlow::Continue(())
        });
    }

    fn present_files(&mut self) -> Vec<PathBuf> {
        let mut present = Vec::new();
        for root in &self.roots {
            // A path that was never there is an error to report; one that has gone is a removal.
            if self.files.get(root).is_some_and(Known::was_reported) && !exists(root) {
                continue;
            }
            let beside = CodeFile::beside(root).filter(|_| is_file(root));
            present.extend(beside.filter(|code| sort_of(code, root) == Sort::Code));
            present.extend(find(root, |path| {
                if self.files.contains_key(path) {
                    return true;
                }
                let stamp = stamp_of(path);
                let is_wanted =
                    self.others.get(path) != Some(&stamp) && sort_of(path, root) != Sort::Other;
                if !is_wanted {
                    self.others.insert(path.to_owned(), stamp);
                }
                is_wanted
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
                self.files.insert(path.clone(), Known { stamp: stamp_of(&path), content: None });
            }
            if known.was_reported() {
                changed(Change::Removed(path));
            }
        }
    }
}
