//! Writes a command's `--out` file whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Context;

/// Lets `write` fill a hidden file beside `path`, which takes that name only if all went well.
pub(crate) fn write_file<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let cannot_write = || format!("cannot write {}", path.display());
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
