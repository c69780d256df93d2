//! The bytes of a file as they are stored, and a way to tell that they are still the same.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::bundle::Entry;
use crate::kind::Kind;
use crate::{Bundle, Error, limits};

/// How much of each end of a file goes into its fingerprint.
const SAMPLE_BYTES: u64 = 4096;

/// An open file, or bytes in memory.
pub(crate) trait Handle: Read + Seek + Send {}

impl<T: Read + Seek + Send> Handle for T {}

#[derive(Clone)]
struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// The first `len` bytes of a file. What is appended later is no part of it.
pub(crate) struct Stored {
    path: PathBuf,
    keeping: Keeping,
    len: u64,
    sample: Sample,
}

enum Keeping {
    File,
    Memory(SharedBytes),
    Bundled(Entry, Arc<Bundle>),
}

#[derive(Default, PartialEq)]
struct Sample {
    kind: Kind,
    checksum: u32,
}

impl Stored {
    /// Opens what should be a dump.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Self::open_for(path, Kind::may_hold_dump)
    }

    /// Opens what may be a dump, a log or machine code.
    pub(crate) fn open_any(path: &Path) -> Result<Self, Error> {
        Self::open_for(path, |kind| {
            kind.may_hold_dump() || kind.may_be_log() || kind == Kind::ControlFlow
        })
    }

    fn open_for(path: &Path, is_wanted: fn(Kind) -> bool) -> Result<Self, Error> {
        if !path.exists()
            && let Some(bundle) = Bundle::around(path)?
            && let Some(entry) = bundle.entry(path)
        {
            return Self::of_entry(path, entry, Arc::clone(&bundle));
        }
        let open = || {
            let mut file = File::open(path)?;
            let metadata = file.metadata()?;
            if !metadata.is_file() {
                return Self::in_memory(path.to_owned(), drain(file, is_wanted)?);
            }
            let sample = Sample::take(&mut file, metadata.len())?;
            Ok(Self { path: path.to_owned(), keeping: Keeping::File, len: metadata.len(), sample })
        };
        open().map_err(Error::io(path))
    }

    pub(crate) fn in_memory(path: PathBuf, bytes: Vec<u8>) -> io::Result<Self> {
        let len = bytes.len() as u64;
        let sample = Sample::take(&mut Cursor::new(&bytes), len)?;
        Ok(Self { path, keeping: Keeping::Memory(SharedBytes(Arc::new(bytes))), len, sample })
    }

    fn of_entry(path: &Path, entry: &Entry, bundle: Arc<Bundle>) -> Result<Self, Error> {
        let sample = entry.open().and_then(|mut handle| Sample::take(&mut handle, entry.len));
        let (sample, keeping) =
            (sample.map_err(Error::io(path))?, Keeping::Bundled(entry.clone(), bundle));
        Ok(Self { path: path.to_owned(), keeping, len: entry.len, sample })
    }

    pub(crate) fn entry(&self) -> Option<&Entry> {
        if let Keeping::Bundled(entry, _) = &self.keeping { Some(entry) } else { None }
    }

    pub(crate) fn bundle(&self) -> Option<&Arc<Bundle>> {
        if let Keeping::Bundled(_, bundle) = &self.keeping { Some(bundle) } else { None }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// Of the file, which in a bundle takes less room.
    pub(crate) fn size(&self) -> u64 {
        self.entry().map_or(self.len, |entry| entry.size)
    }

    pub(crate) fn kind(&self) -> Kind {
        self.sample.kind
    }

    /// Whether the file still starts with the same bytes.
    pub(crate) fn is_intact(&self) -> bool {
        self.reopen().is_ok()
    }

    pub(crate) fn reopen(&self) -> Result<Box<dyn Handle>, Error> {
        let io_error = Error::io(&self.path);
        let changed = || Error::Changed { path: self.path.clone() };
        let mut handle: Box<dyn Handle> = match &self.keeping {
            Keeping::Memory(bytes) => return Ok(Box::new(Cursor::new(bytes.clone()))),
            Keeping::Bundled(entry, _) => Box::new(entry.open().map_err(&io_error)?),
            Keeping::File => {
                // Asked before opening, which would block if a pipe had taken the file's place.
                let metadata = self.path.metadata().map_err(&io_error)?;
                if !metadata.is_file() || metadata.len() < self.len {
                    return Err(changed());
                }
                Box::new(File::open(&self.path).map_err(&io_error)?)
            }
        };
        let sample = Sample::take(&mut handle, self.len).map_err(&io_error)?;
        if sample == self.sample { Ok(handle) } else { Err(changed()) }
    }
}

impl Sample {
    fn take(file: &mut (impl Read + Seek), len: u64) -> io::Result<Self> {
        let count = len.min(SAMPLE_BYTES);
        let mut bytes = Vec::with_capacity(2 * count as usize);
        for start in [0, len - count] {
            file.seek(SeekFrom::Start(start))?;
            file.take(count).read_to_end(&mut bytes)?;
        }
        let kind = Kind::of(&bytes[..bytes.len().min(count as usize)]);
        Ok(Self { kind, checksum: crc32fast::hash(&bytes) })
    }
}

/// Reads a pipe or a device. One that is plainly not wanted, and may be endless, is left early.
fn drain(mut pipe: File, is_wanted: fn(Kind) -> bool) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (&mut pipe).take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
    if !is_wanted(Kind::of(&bytes)) {
        return Ok(bytes);
    }
    // Left to itself, the vector would double once more at the limit.
    loop {
        let room = bytes.len().min(limits::PIPE_BYTES - bytes.len());
        bytes.try_reserve_exact(room)?;
        if room == 0 || (&mut pipe).take(room as u64).read_to_end(&mut bytes)? < room {
            break;
        }
    }
    if bytes.len() == limits::PIPE_BYTES && pipe.read(&mut [0])? > 0 {
        let mebibytes = limits::PIPE_BYTES >> 20;
        return Err(io::Error::other(format!("a pipe may bring {mebibytes} MiB; use a file")));
    }
    Ok(bytes)
}
