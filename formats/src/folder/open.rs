//! Scans many files at once.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::find::{Sort, find, sort_of};
use crate::bundle::{is_file, is_folder};
use crate::parallel::{map_as_done, map_in_order};
use crate::source::{Source, Stored};
use crate::{Bundle, Dump, Error, Log, Progress, limits};

/// Opens files on all cores. As each is done, `opened` gets its position in `files` and the
/// outcome, on the calling thread. After a cancellation it is not called again.
pub fn open_all(
    files: &[PathBuf],
    progress: &Progress,
    mut opened: impl FnMut(usize, Result<Dump, Error>),
) {
    expect(files, progress);
    map_as_done(
        files,
        |file| open_dump(file, progress),
        |position, outcome| {
            unless_cancelled(progress)?;
            opened(position, outcome);
            ControlFlow::Continue(())
        },
    );
}

/// [`open_all`], but `opened` is called in the order of `files`, and may break.
pub fn open_in_order(
    files: &[PathBuf],
    progress: &Progress,
    mut opened: impl FnMut(usize, Result<Dump, Error>) -> ControlFlow<()>,
) {
    expect(files, progress);
    let mut done = 0;
    map_in_order(
        files,
        |file| open_dump(file, progress),
        |_, outcome| {
            unless_cancelled(progress)?;
            done += 1;
            opened(done - 1, outcome)
        },
    );
}

/// The files in a folder and below it that have a trace or a profile, in the order of their names.
/// For a file, itself if it has one.
pub fn open_logs(path: &Path, progress: &Progress) -> Vec<Log> {
    let may_be_log = |file: &Path| is_file(file) && sort_of(file, path) == Sort::MaybeLog;
    let mut files = find(path, may_be_log);
    files.retain(|file| is_file(file) && (file != path || may_be_log(file)));
    let patience = if is_folder(path) { limits::SEARCHED_TEXT_BYTES } else { u64::MAX };
    expect(&files, progress);
    let open =
        |file: &PathBuf| Log::scan(Source::new(Stored::open(file)?)?, None, patience, progress);
    let mut logs = Vec::new();
    map_in_order(&files, open, |_, log| {
        logs.extend(log.ok().filter(|log| !log.is_empty()));
        unless_cancelled(progress)
    });
    logs
}

fn open_dump(path: &Path, progress: &Progress) -> Result<Dump, Error> {
    Dump::scan(Source::new(Stored::open(path)?)?, None, progress)
}

pub(super) fn expect<'a>(files: impl IntoIterator<Item = &'a PathBuf>, progress: &Progress) {
    let bundled = |file: &Path| Some(Bundle::around(file).ok()??.entry(file)?.len);
    let size = |file: &PathBuf| file.metadata().map(|it| it.len()).ok().or_else(|| bundled(file));
    progress.expect(files.into_iter().filter_map(size).sum());
}

pub(super) fn unless_cancelled(progress: &Progress) -> ControlFlow<()> {
    if progress.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
