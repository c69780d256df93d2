//! Random access to the content of a file, be it plain, gzip or zip.
//!
//! Content is fetched in chunks. A file is read, not mapped, so one that shrinks gives an error
//! and not a signal. A [`Source`] holds no file open: a folder may have thousands.

mod archive;
mod stored;
mod unpack;

use std::io::{self, SeekFrom};
use std::path::Path;
use std::sync::Arc;

pub(crate) use stored::{Handle, Stored};
pub(crate) use unpack::Flaw;
use unpack::{Member, Packed, Packing};

use crate::Error;
use crate::kind::Kind;

/// Small enough to stay in the processor's cache, and to make a jump cheap.
const PLAIN_CHUNK_BYTES: usize = 64 << 10;

/// A file as it was when it was opened, and how to get its content out of it.
pub(crate) struct Source {
    pub(crate) stored: Stored,
    packed: Option<Packed>,
}

impl Source {
    pub(crate) fn new(stored: Stored) -> Result<Arc<Self>, Error> {
        let packed = match stored.kind() {
            _ if let Some(entry) = stored.entry().filter(|entry| entry.is_deflated) => {
                let packing = Packing::Deflated { checksum: entry.checksum };
                Some((vec![Member { bytes: 0..stored.len(), packing }], Vec::new()))
            }
            Kind::Gzip => Some((vec![Member::gzip(0..stored.len())], Vec::new())),
            Kind::Zip => Some(archive::members(&stored)?),
            _ => None,
        };
        let packed = packed.map(|(members, flaws)| Packed::new(members, flaws, stored.len()));
        Ok(Arc::new(Self { stored, packed }))
    }

    pub(crate) fn path(&self) -> &Path {
        self.stored.path()
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.packed.is_none()
    }

    /// What the content is, once it is unpacked.
    pub(crate) fn kind(&self) -> Result<Kind, Error> {
        if self.is_plain() {
            return Ok(self.stored.kind());
        }
        let mut start = Vec::new();
        let read = self.read_chunk(&mut *self.stored.reopen()?, 0, &mut start);
        read.map(|_| Kind::of(&start)).map_err(Error::io(self.path()))
    }

    /// The length of every chunk but the last.
    pub(crate) fn chunk_bytes(&self) -> usize {
        if self.is_plain() { PLAIN_CHUNK_BYTES } else { unpack::CHUNK_BYTES }
    }

    /// Fills `chunk` with content, and gives how far into the file that reaches.
    pub(crate) fn read_chunk(
        &self,
        handle: &mut dyn Handle,
        index: usize,
        chunk: &mut Vec<u8>,
    ) -> io::Result<u64> {
        if let Some(packed) = &self.packed {
            return packed.read_chunk(handle, index, chunk);
        }
        let start = index as u64 * PLAIN_CHUNK_BYTES as u64;
        let length = self.stored.len().saturating_sub(start).min(PLAIN_CHUNK_BYTES as u64);
        chunk.resize(length as usize, 0);
        handle.seek(SeekFrom::Start(start))?;
        handle.read_exact(chunk)?;
        Ok(start + length)
    }

    /// What was wrong with the container, as far as it has been read.
    pub(crate) fn flaws(&self) -> Vec<Flaw> {
        self.packed.as_ref().map(Packed::flaws).unwrap_or_default()
    }
}
