//! Random access to the BGV bytes of a file, be it plain, gzip or zip.
//!
//! Content is fetched in chunks. A file is read, not mapped, so one that shrinks gives an error
//! and not a signal. A [`Source`] holds no file open: a folder may have thousands.

mod archive;
mod input;
mod stored;
mod unpack;

use std::path::Path;
use std::sync::Arc;

pub(crate) use input::Input;
pub(crate) use stored::Stored;
pub(crate) use unpack::Flaw;
use unpack::{Member, Packed};

use crate::Error;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const ZIP_MAGIC: &[u8] = b"PK";

/// A file as it was when it was opened, and how to get BGV out of it.
pub(crate) struct Source {
    pub(crate) stored: Stored,
    packed: Option<Packed>,
}

impl Source {
    /// Tells the container by its first bytes.
    pub(crate) fn new(stored: Stored) -> Result<Arc<Self>, Error> {
        let packed = if stored.starts_with(GZIP_MAGIC) {
            Some(Packed::new(vec![Member::gzip(0..stored.len())], Vec::new(), stored.len()))
        } else if stored.starts_with(ZIP_MAGIC) {
            let (members, flaws) = archive::members(&stored)?;
            Some(Packed::new(members, flaws, stored.len()))
        } else {
            None
        };
        Ok(Arc::new(Self { stored, packed }))
    }

    pub(crate) fn path(&self) -> &Path {
        self.stored.path()
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.packed.is_none()
    }

    /// What was wrong with the container, as far as it has been read.
    pub(crate) fn flaws(&self) -> Vec<Flaw> {
        self.packed.as_ref().map(Packed::flaws).unwrap_or_default()
    }
}
