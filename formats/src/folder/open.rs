//! Scans many files at once.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::parallel::{map_as_done, map_in_order};
use crate::{Dump, Error, Progress};

/// Opens files on all cores. As each is done, `opened` gets its position in `files` and the
/// outcome, on the calling thread. After a cancellation it is not called again.
pub fn open_all(
    files: &[PathBuf],
    progress: &Progress,
    opened: impl FnMut(usize, Result<Dump, Error>),
) {
    scan_all(&Job::all(files), progress, opened);
}

/// [`open_all`], but `opened` is called in the order of `files`, and may break.
pub fn open_in_order(
    files: &[PathBuf],
    progress: &Progress,
    mut opened: impl FnMut(usize, Result<Dump, Error>) -> ControlFlow<()>,
) {
    let jobs = Job::all(files);
    expect(&jobs, progress);
    let mut done = 0;
    map_in_order(
        &jobs,
        |job| job.run(progress),
        |_, outcome| {
            unless_cancelled(progress)?;
            done += 1;
            opened(done - 1, outcome)
        },
    );
}

pub(super) struct Job<'a> {
    pub(super) path: &'a Path,
    /// The file as it was, whose index may spare some scanning.
    pub(super) earlier: Option<&'a Dump>,
}

impl<'a> Job<'a> {
    fn all(files: &'a [PathBuf]) -> Vec<Self> {
        files.iter().map(|path| Self { path, earlier: None }).collect()
    }

    fn run(&self, progress: &Progress) -> Result<Dump, Error> {
        Dump::reopen(self.path, self.earlier, progress)
    }
}

pub(super) fn scan_all(
    jobs: &[Job<'_>],
    progress: &Progress,
    mut opened: impl FnMut(usize, Result<Dump, Error>),
) {
    expect(jobs, progress);
    map_as_done(
        jobs,
        |job| job.run(progress),
        |position, outcome| {
            unless_cancelled(progress)?;
            opened(position, outcome);
            ControlFlow::Continue(())
        },
    );
}

fn expect(jobs: &[Job<'_>], progress: &Progress) {
    let sizes = jobs.iter().filter_map(|job| job.path.metadata().ok());
    progress.expect(sizes.map(|metadata| metadata.len()).sum());
}

fn unless_cancelled(progress: &Progress) -> ControlFlow<()> {
    if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
