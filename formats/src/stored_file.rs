//! An open file of a run as a bundle takes it in: byte for byte.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use crate::kind::Kind;
use crate::source::Source;
use crate::{Bundle, CodeFile, Dump, Error, Log};

/// A file as it was when it was opened, wherever it is kept.
#[derive(Clone)]
pub struct StoredFile(Arc<Source>);

impl StoredFile {
    /// The path as it was given.
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The bundle that it is in.
    pub fn bundle(&self) -> Option<&Arc<Bundle>> {
        self.0.stored.bundle()
    }

    /// Its size.
    pub fn size(&self) -> u64 {
        self.0.stored.size()
    }

    /// Whether it is a gzip or zip file.
    pub fn is_compressed(&self) -> bool {
        !self.is_deflated() && matches!(self.0.stored.kind(), Kind::Gzip | Kind::Zip)
    }

    fn is_deflated(&self) -> bool {
        self.0.stored.entry().is_some_and(|entry| entry.is_deflated)
    }

    /// Writes its bytes.
    pub fn copy_to(&self, output: &mut impl Write) -> Result<(), Error> {
        let (source, mut chunk) = (&self.0, Vec::new());
        let mut handle = source.stored.reopen()?;
        if !self.is_deflated() {
            let copied =
                handle.rewind().and_then(|()| io::copy(&mut handle.take(self.size()), output));
            return copied.map(drop).map_err(Error::Write);
        }
        for index in 0.. {
            source.read_chunk(&mut *handle, index, &mut chunk).map_err(Error::io(self.path()))?;
            output.write_all(&chunk).map_err(Error::Write)?;
            if chunk.len() < source.chunk_bytes() {
                break;
            }
        }
        let flaw = source.flaws().pop();
        flaw.map_or(Ok(()), |it| {
            Err(Error::NotFound { path: self.path().into(), reason: it.message })
        })
    }
}

impl std::fmt::Debug for StoredFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("StoredFile").field(&self.path()).finish()
    }
}

impl From<&Dump> for StoredFile {
    fn from(dump: &Dump) -> Self {
        Self(Arc::clone(&dump.source))
    }
}

impl From<&Log> for StoredFile {
    fn from(log: &Log) -> Self {
        Self(Arc::clone(&log.source))
    }
}

impl From<&CodeFile> for StoredFile {
    fn from(code: &CodeFile) -> Self {
        Self(Arc::clone(&code.source))
    }
}
