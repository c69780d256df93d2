//! A notebook's file. Each change reads it anew under a lock, and replaces it in one step.
//!
//! Notes and tabs stay JSON here, so that what a later version has added is written back as it was.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use seaglass_formats::WholeFile;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u64 = 1;
const MOST_BYTES: u64 = 16 << 20;
/// Another window holds the lock for milliseconds, unless it has been stopped.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(2);

/// Why notes cannot be read or kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum NotebookError {
    #[error("notes cannot be kept, since there is no folder for settings")]
    NoFolder,
    #[error("cannot use the notebook {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("the notebook {} is damaged ({cause}); it will be set aside when something is next kept", path.display())]
    Damaged { path: PathBuf, cause: serde_json::Error },
    #[error("the notebook {} has version {version}, and this Seaglass reads {VERSION}; it is left as it is", path.display())]
    Newer { path: PathBuf, version: u64 },
    #[error(transparent)]
    Bundle(#[from] seaglass_formats::Error),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Contents {
    pub(super) notes: Vec<Value>,
    /// Notes of a bundle that the user has changed or removed.
    pub(super) dismissed: Vec<Value>,
    pub(super) tabs: Vec<Value>,
    #[serde(flatten)]
    pub(super) others: serde_json::Map<String, Value>,
}

impl Contents {
    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self, NotebookError> {
        let damaged = |cause| NotebookError::Damaged { path: path.to_owned(), cause };
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let json: Value = serde_json::from_slice(bytes).map_err(damaged)?;
        match json["version"].as_u64() {
            Some(version) if version > VERSION => {
                Err(NotebookError::Newer { path: path.into(), version })
            }
            _ => serde_json::from_value(json).map_err(damaged),
        }
    }

    pub(super) fn to_text(&self) -> String {
        let mut json = serde_json::json!(self);
        json["version"] = VERSION.into();
        format!("{json:#}\n")
    }
}

pub(super) struct NotebookFile {
    path: PathBuf,
    home: String,
}

impl NotebookFile {
    pub(super) fn new(folder: &Path, home: &Path) -> Self {
        const MOST_LETTERS: usize = 40;
        let name = home.file_name().unwrap_or_default().to_string_lossy();
        let name: String =
            name.chars().filter(char::is_ascii_alphanumeric).take(MOST_LETTERS).collect();
        let digest = crc32fast::hash(home.as_os_str().as_encoded_bytes());
        let path = folder.join(format!("{name}-{digest:08x}.json"));
        Self { path, home: home.to_string_lossy().into_owned() }
    }

    fn failed(&self, cause: io::Error) -> NotebookError {
        NotebookError::Io { path: self.path.clone(), cause }
    }

    pub(super) fn read(&self) -> Result<Contents, NotebookError> {
        let bytes = self.path.metadata().and_then(|metadata| match metadata.len() {
            _ if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
            size if size > MOST_BYTES => Err(too_large()),
            _ => fs::read(&self.path),
        });
        match bytes {
            Ok(bytes) => Contents::parse(&bytes, &self.path),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Contents::default()),
            Err(error) => Err(self.failed(error)),
        }
    }

    pub(super) fn update(&self, change: impl FnOnce(&mut Contents)) -> Result<(), NotebookError> {
        let _lock = self.lock().map_err(|error| self.failed(error))?;
        let mut contents = match self.read() {
            Err(NotebookError::Damaged { .. }) => {
                self.set_aside().map_err(|error| self.failed(error))?;
                Contents::default()
            }
            outcome => outcome?,
        };
        change(&mut contents);
        contents.others.insert("home".to_owned(), self.home.clone().into());
        let text = contents.to_text();
        if text.len() as u64 > MOST_BYTES {
            return Err(self.failed(too_large()));
        }
        WholeFile::write(&self.path, text.as_bytes()).map_err(|error| self.failed(error))
    }

    /// The notebook itself is replaced by each change, so a file that stays is locked in its place.
    fn lock(&self) -> io::Result<File> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file =
            File::options().create(true).append(true).open(self.path.with_file_name(".lock"))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) if started.elapsed() < PATIENCE => {
                    std::thread::sleep(PAUSE)
                }
                Err(TryLockError::WouldBlock) => {
                    return Err(io::Error::other("another window is holding it"));
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    fn set_aside(&self) -> io::Result<()> {
        let names = (1..).map(|number| self.path.with_added_extension(format!("damaged-{number}")));
        names
            .into_iter()
            .find(|name| !name.exists())
            .map_or(Ok(()), |aside| fs::rename(&self.path, aside))
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("a notebook may have {} MiB", MOST_BYTES >> 20))
}
