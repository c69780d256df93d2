//! Scans many files at once.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::scan::Index;
use crate::source::Stored;
use crate::{Dump, Error, Progress};

/// Opens files on all cores. As each is done, `opened` gets its position in `files` and the
/// outcome, on the calling thread. After a cancellation it is not called again.
pub fn open_all(
    files: &[PathBuf],
    progress: &Progress,
    opened: impl FnMut(usize, Result<Dump, Error>),
) {
    let jobs: Vec<_> = files.iter().map(|path| Job { path, earlier: None }).collect();
    scan_all(&jobs, progress, opened);
}

pub(super) struct Job<'a> {
    pub(super) path: &'a Path,
    /// The file as it was, whose index may spare some scanning.
    pub(super) earlier: Option<&'a Dump>,
}

impl Job<'_> {
    fn run(&self, progress: &Progress) -> Result<Dump, Error> {
        let stored = Stored::open(self.path)?;
        let known = self.earlier.map_or_else(Index::default, Dump::reusable_index);
        Dump::scan(stored, known, progress)
    }
}

pub(super) fn scan_all(
    jobs: &[Job<'_>],
    progress: &Progress,
    mut opened: impl FnMut(usize, Result<Dump, Error>),
) {
    let sizes = jobs.iter().filter_map(|job| job.path.metadata().ok());
    progress.expect(sizes.map(|metadata| metadata.len()).sum());
    let workers = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let next = &AtomicUsize::new(0);
    // Bounded, so that indexes do not pile up in front of a slow consumer.
    let (sender, finished) = mpsc::sync_channel(workers);
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers) {
            scope.spawn(move || {
                let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                positions
                    .take_while(|&position| position < jobs.len() && !progress.is_cancelled())
                    .all(|position| sender.send((position, jobs[position].run(progress))).is_ok())
            });
        }
        for (position, outcome) in finished.into_iter().take_while(|_| !progress.is_cancelled()) {
            opened(position, outcome);
        }
    });
}
