//! Fills a run's `sources/`, so that it shows its lines after the program is edited or moved.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::{COPIES_FOLDER, Frame, Place, SourceName, Sources};

/// Copies each source file once, to the longest path that it will be looked for under.
#[derive(Debug)]
pub struct Copies {
    folder: PathBuf,
    started: SystemTime,
    sources: Sources,
    seen: FxHashSet<SourceName>,
    /// By their real paths, since one file may have several names.
    refused: FxHashSet<PathBuf>,
    /// How many files have been copied.
    pub count: usize,
    /// The files that are there but were not copied, each with the reason.
    pub failures: Vec<String>,
}

impl Copies {
    /// For the run in `folder`, whose program began at `started`. Classes are looked for in `roots` too.
    pub fn new(folder: &Path, started: SystemTime, roots: Vec<PathBuf>) -> Self {
        let (folder, sources) = (folder.join(COPIES_FOLDER), Sources::new(roots));
        Self {
            folder,
            started,
            sources,
            seen: FxHashSet::default(),
            refused: FxHashSet::default(),
            count: 0,
            failures: Vec::new(),
        }
    }

    /// Copies a file that the program named by this path.
    pub fn add_path(&mut self, path: &str) {
        let name = SourceName::from_uri(path);
        if self.seen.insert(name.clone()) {
            self.copy(&name, Path::new(name.path()), None);
        }
    }

    /// A guest's file is at its path or nowhere. That of a class has to be looked for.
    pub(crate) fn add_cited(&mut self, dump: &Path, frame: &Frame) {
        let name = frame.source();
        if name.is_in_memory() || !self.seen.insert(name.clone()) {
            return;
        }
        let dumped = fs::metadata(dump).and_then(|it| it.modified()).ok();
        if frame.is_guest() {
            self.copy(name, Path::new(name.path()), dumped);
        } else if let Ok(file) = self.sources.find_for(dump, frame, &[])
            && file.place().entry().is_none()
            && file.misfit(frame).is_none()
        {
            self.copy(name, file.place().path(), dumped);
        }
    }

    fn copy(&mut self, name: &SourceName, original: &Path, dumped: Option<SystemTime>) {
        let copy = name.suffixes().next().map(|suffix| self.folder.join(suffix));
        let (Some(copy), Ok(original)) = (copy, original.canonicalize()) else { return };
        if copy.exists() || !original.is_file() || self.refused.contains(&original) {
            return;
        }
        match self.write(&original, &copy, dumped) {
            Ok(()) => self.count += 1,
            Err(cause) => {
                self.failures.push(format!("{}: {cause}", original.display()));
                self.refused.insert(original);
            }
        }
    }

    fn write(
        &self,
        original: &Path,
        copy: &Path,
        dumped: Option<SystemTime>,
    ) -> Result<(), Box<dyn Error>> {
        let bytes = Place::file(original.to_owned()).read()?;
        let metadata = fs::metadata(original)?;
        // A program may write a file and then run it, so a new one is only suspect once it was compiled.
        let is_old = metadata.created().is_ok_and(|made| made < self.started);
        let loaded = if is_old { Some(self.started) } else { dumped };
        let changed = metadata.modified()?;
        if loaded.is_some_and(|loaded| loaded < changed) && changed <= SystemTime::now() {
            return Err("it was changed while the program ran".into());
        }
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Half a copy would pass for a source that has changed.
        Ok(fs::write(copy, bytes).inspect_err(|_| drop(fs::remove_file(copy)))?)
    }
}
