//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that is being written under a hidden name, which is removed unless it is
/// [finished](Self::finish). So a failure leaves what was there before.
///
/// A link is followed. A pipe or a device is written to directly, since renaming would replace it.
#[derive(Debug)]
pub struct WholeFile {
    file: File,
    /// The hidden name, and the one to take.
    rename: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    /// Starts the file that is to be at `path`. One that it replaces hands its permissions on.
    pub fn create(path: &Path) -> io::Result<Self> {
        if Self::is_direct(path) {
            return Ok(Self { file: File::create(path)?, rename: None });
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // Made by `File`, it gets the user's usual permissions and not those of a secret.
        let (file, hidden) = (tempfile::Builder::new().prefix(".seaglass-").suffix(".part"))
            .make_in(path.parent().unwrap_or(&path), |hidden| File::create_new(hidden))?
            .into_parts();
        if let Ok(existing) = fs::metadata(&path) {
            // Some file systems have no permissions to set.
            _ = file.set_permissions(existing.permissions());
        }
        Ok(Self { file, rename: Some((hidden, path)) })
    }

    /// Writes all of a file at once.
    pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes)?;
        file.finish()
    }

    /// Whether `path` would be written to directly: it is no regular file, or is a link to nothing.
    pub fn is_direct(path: &Path) -> bool {
        fs::metadata(path).map_or(path.is_symlink(), |found| !found.is_file())
    }

    /// Gives the file its name.
    pub fn finish(self) -> io::Result<()> {
        drop(self.file);
        self.rename.map_or(Ok(()), |(hidden, path)| Ok(hidden.persist(path)?))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
