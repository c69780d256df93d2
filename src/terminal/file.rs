//! Writes a command's `--out` file whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;

/// Lets `write` fill a hidden file beside `path`, which takes that name only if all went well.
/// A link is followed, and a pipe or a device is written to directly, since renaming would replace them.
pub(crate) fn write_file<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let cannot_write = || format!("cannot write {}", path.display());
    let existing = fs::metadata(path);
    if existing.as_ref().map_or(path.is_symlink(), |found| !found.is_file()) {
        let mut file = BufWriter::new(File::create(path).with_context(cannot_write)?);
        let result = write(&mut file)?;
        return file.flush().with_context(cannot_write).map(|()| result);
    }
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let partial = path.with_file_name(format!(".seaglass-{}.part", std::process::id()));
    let mut file = BufWriter::new(File::create_new(&partial).with_context(cannot_write)?);
    let outcome = write(&mut file).and_then(|result| {
        file.flush().with_context(cannot_write)?;
        drop(file);
        fs::rename(&partial, path).with_context(cannot_write)?;
        Ok(result)
    });
    if outcome.is_err() {
        // The first failure is the one to report.
        _ = fs::remove_file(&partial);
    }
    outcome
}
