//! Where a source file is kept, and reading it from there within limits.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::SourceError;

/// The largest source file that is read, in bytes.
pub const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// A file on disk, or an entry of a `.jar` or `.zip`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    path: PathBuf,
    entry: Option<String>,
}

impl Place {
    pub(super) fn file(path: PathBuf) -> Self {
        Self { path, entry: None }
    }

    pub(super) fn in_archive(archive: &Path, entry: &str) -> Self {
        Self { path: archive.to_owned(), entry: Some(entry.to_owned()) }
    }

    /// The file, or the archive that holds it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name within the archive, if the file is in one.
    pub fn entry(&self) -> Option<&str> {
        self.entry.as_deref()
    }

    /// The innermost part of the path: what ends in the file's own name.
    pub(super) fn inner_path(&self) -> &Path {
        self.entry.as_deref().map_or(&self.path, Path::new)
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>, SourceError> {
        let Some(entry) = &self.entry else {
            let file = open_regular(&self.path).map_err(|error| self.unreadable(error))?;
            let size = file.metadata().map_err(|error| self.unreadable(error))?.len();
            return self.read_limited(file, size);
        };
        let mut archive = open_archive(&self.path).map_err(|error| self.unreadable(error))?;
        let file = archive.by_name(entry).map_err(|error| self.unreadable(error))?;
        let size = file.size();
        self.read_limited(file, size)
    }

    /// Reads no more than the stated size, which an archive or a device may understate.
    fn read_limited(&self, file: impl Read, size: u64) -> Result<Vec<u8>, SourceError> {
        if size > MAX_SOURCE_BYTES {
            return Err(SourceError::TooLarge { place: self.clone(), size });
        }
        let mut bytes = Vec::new();
        file.take(size).read_to_end(&mut bytes).map_err(|error| self.unreadable(error))?;
        Ok(bytes)
    }

    pub(super) fn unreadable(&self, cause: impl fmt::Display) -> SourceError {
        SourceError::Unreadable { place: self.clone(), cause: cause.to_string() }
    }
}

/// Shown as `path`, or as `archive!/entry` the way Java's tools do.
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        self.entry.iter().try_for_each(|entry| write!(formatter, "!/{entry}"))
    }
}

pub(super) fn open_archive(path: &Path) -> io::Result<ZipArchive<BufReader<File>>> {
    Ok(ZipArchive::new(BufReader::new(open_regular(path)?))?)
}

/// Looks before opening, because opening a pipe or a device can block for ever.
fn open_regular(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}
