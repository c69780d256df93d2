//! Ends a program when the process that started it is gone, even if that was killed.
//!
//! The starter holds a lock on a file, which every system frees when a process ends.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;

use tempfile::NamedTempFile;

const VARIABLE: &str = "SEAGLASS_LIFELINE";
const PREFIX: &str = "seaglass-lifeline-";

/// The starter's end of it.
pub(crate) struct Lifeline {
    _locked: NamedTempFile,
}

impl Lifeline {
    /// Ties a `seaglass run` to this process.
    pub(crate) fn tie(command: &mut Command) -> io::Result<Self> {
        let file = NamedTempFile::with_prefix(PREFIX)?;
        file.as_file().lock()?;
        command.env(VARIABLE, file.path());
        Ok(Self { _locked: file })
    }
}

/// The program's end, if it was given one.
pub(super) fn follow() -> io::Result<()> {
    let Some(path) = std::env::var_os(VARIABLE) else { return Ok(()) };
    let Ok(file) = File::open(&path) else { return Ok(()) };
    // Its name is needed no more, and a starter that is killed could not take it away.
    if Path::new(&path).file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX)) {
        _ = std::fs::remove_file(path);
    }
    let watch = move || {
        if file.lock_shared().is_ok() {
            std::process::exit(1);
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
