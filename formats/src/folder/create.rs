//! Makes dump folders and the files in them, named as Graal names them.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use chrono::{Local, TimeDelta};

use crate::platform;

const TIMESTAMP_FORMAT: &str = "%Y.%m.%d.%H.%M.%S.%3f";

/// A folder that new dumps go into. Nothing in it is ever overwritten.
#[derive(Clone, Debug)]
pub struct DumpFolder {
    path: PathBuf,
}

impl DumpFolder {
    /// Creates `base/graal_dumps/<yyyy.MM.dd.HH.mm.ss.SSS>`, in local time. The folder is new even
    /// if another process asks in the same millisecond.
    pub fn timestamped(base: impl AsRef<Path>) -> io::Result<Self> {
        let parent = base.as_ref().join("graal_dumps");
        fs::create_dir_all(&parent)?;
        let mut time = Local::now();
        loop {
            let path = parent.join(time.format(TIMESTAMP_FORMAT).to_string());
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    time += TimeDelta::milliseconds(1);
                }
                created => return created.map(|()| Self { path }),
            }
        }
    }

    /// Uses the given folder, creating it if need be.
    pub fn at(path: impl Into<PathBuf>) -> io::Result<Self> {
        let path = path.into();
        fs::create_dir_all(&path)?;
        Ok(Self { path })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates `<stem>.bgv`, or if that exists `<stem>_1.bgv`, and so on. Spaces, and whatever
    /// this platform forbids in a file name, become `_`.
    pub fn create_file(&self, stem: &str) -> io::Result<(PathBuf, File)> {
        self.create_with_ending(stem, "bgv")
    }

    pub(super) fn create_with_ending(
        &self,
        stem: &str,
        ending: &str,
    ) -> io::Result<(PathBuf, File)> {
        let stem = platform::file_stem(stem);
        let mut path = self.path.join(format!("{stem}.{ending}"));
        let mut clashes = 0_u64;
        loop {
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => clashes += 1,
                created => return created.map(|file| (path, file)),
            }
            path.set_file_name(format!("{stem}_{clashes}.{ending}"));
        }
    }
}
