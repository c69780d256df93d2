//! Where each file lies in a bundle, and a handle that reads only that stretch.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use crate::limits;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    archive: Arc<Path>,
    start: u64,
    /// How many bytes of the archive it takes.
    pub(crate) len: u64,
    /// How many it unpacks to.
    pub(crate) size: u64,
    pub(crate) checksum: u32,
    pub(crate) is_deflated: bool,
}

/// An entry whose name would lead out of the bundle is left out.
pub(super) fn index(
    archive: &mut ZipArchive<impl Read + Seek>,
    path: &Path,
    size: u64,
) -> Result<BTreeMap<PathBuf, Entry>, String> {
    if archive.len() > limits::BUNDLED_FILES {
        return Err(format!("it has more than {} files", limits::BUNDLED_FILES));
    }
    let (mut entries, path, mut room) = (BTreeMap::new(), Arc::<Path>::from(path), size);
    for position in 0..archive.len() {
        let file = archive.by_index_raw(position).map_err(|error| error.to_string())?;
        let name = PathBuf::from(&*String::from_utf8_lossy(file.name_raw()));
        let is_inside = name.components().all(|part| matches!(part, Component::Normal(_)));
        if file.is_dir() || !is_inside || name.as_os_str().is_empty() {
            continue;
        }
        let is_deflated = file.compression() == CompressionMethod::DEFLATE;
        if file.encrypted() || !(is_deflated || file.compression() == CompressionMethod::STORE) {
            return Err(format!("{} is encrypted, or not compressed with deflate", name.display()));
        }
        let (start, len) = (file.data_start().unwrap_or_default(), file.compressed_size());
        room = room.checked_sub(len).ok_or("its files overlap")?;
        let (archive, size, checksum) = (Arc::clone(&path), file.size(), file.crc32());
        entries.insert(name, Entry { archive, start, len, size, checksum, is_deflated });
    }
    Ok(entries)
}

impl Entry {
    pub(crate) fn open(&self) -> io::Result<impl Read + Seek + Send + use<>> {
        // Asked before opening, which would block if a pipe had taken the file's place.
        if !self.archive.metadata()?.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut file = File::open(&self.archive)?;
        file.seek(SeekFrom::Start(self.start))?;
        Ok(file.take(self.len))
    }

    /// All of its content, which the caller knows to be small.
    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        let (stored, mut bytes) = (self.open()?, Vec::new());
        match self.is_deflated {
            true => DeflateDecoder::new(stored).take(self.size).read_to_end(&mut bytes)?,
            false => stored.take(self.size).read_to_end(&mut bytes)?,
        };
        if crc32fast::hash(&bytes) != self.checksum {
            return Err(io::Error::other("it is damaged: its checksum is wrong"));
        }
        Ok(bytes)
    }
}
