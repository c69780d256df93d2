//! A bundle: a run in one zip file, which is read as if it were a folder.
//!
//! `run.zip/fib.bgv` is the path of an entry. Entries are read where they lie, and never unpacked
//! to a disk. A manifest tells a bundle from any other zip, whose dumps count as one file.

mod entry;
mod paths;

use std::collections::{BTreeMap, VecDeque};
use std::fs::{File, Metadata};
use std::io::{BufReader, Read};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use zip::ZipArchive;

pub(crate) use self::entry::Entry;
pub use self::paths::is_folder;
pub(crate) use self::paths::{exists, is_file};
use crate::kind::{Kind, without_bom};
use crate::{Error, limits};

const VERSION: u64 = 1;
/// Each of a bundle's files is opened by its path, so the indexes of the last few are kept.
const MOST_REMEMBERED: usize = 16;

/// The index of a bundle, as it was when it was opened.
#[derive(Debug)]
pub struct Bundle {
    path: PathBuf,
    entries: BTreeMap<PathBuf, Entry>,
    part: Option<BundlePart>,
}

/// What a bundle that has only part of its run says of the whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BundlePart {
    /// The functions whose compilations and events it has.
    pub functions: Vec<String>,
    /// The times of the whole trace's first and last events, in microseconds.
    pub clock: Option<[i64; 2]>,
}

/// A file's path, size and time.
type Stamp = (PathBuf, u64, Option<SystemTime>);

impl Bundle {
    /// The name of the entry that makes a zip a bundle.
    pub const MANIFEST: &str = "seaglass-bundle.json";

    /// The content of that entry.
    pub fn manifest(part: Option<&BundlePart>) -> String {
        format!("{:#}\n", serde_json::json!({ "version": VERSION, "part": part }))
    }

    /// The bundle that a path is, or leads into.
    pub fn around(path: &Path) -> Result<Option<Arc<Self>>, Error> {
        let existing = path.components().as_path().ancestors().find_map(|it| {
            let metadata = it.metadata().ok()?;
            Some((it, metadata))
        });
        match existing {
            Some((file, metadata)) if metadata.is_file() && may_be_zip(file) => {
                Self::remembered(file, &metadata)
            }
            _ => Ok(None),
        }
    }

    /// The zip file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Nothing if it holds a whole run.
    pub fn part(&self) -> Option<&BundlePart> {
        self.part.as_ref()
    }

    /// Whether it has an entry of this name.
    pub fn has(&self, name: &Path) -> bool {
        self.entries.contains_key(name)
    }

    /// The content of a small entry, if it has one of this name.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(entry) = self.entries.get(Path::new(name)) else { return Ok(None) };
        let path = self.path.join(name);
        if entry.size > limits::BUNDLED_JSON_BYTES {
            let reason = format!("it is larger than {} MiB", limits::BUNDLED_JSON_BYTES >> 20);
            return Err(Error::NotFound { path, reason });
        }
        entry.read().map(Some).map_err(Error::io(&path))
    }

    pub(crate) fn entry(&self, path: &Path) -> Option<&Entry> {
        self.entries.get(path.strip_prefix(&self.path).ok()?)
    }

    /// The paths of the entries below a path.
    pub(crate) fn files_under(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        folder.strip_prefix(&self.path).into_iter().flat_map(move |inner| {
            let later = self.entries.range::<Path, _>((Bound::Excluded(inner), Bound::Unbounded));
            later.map_while(move |(name, _)| name.starts_with(inner).then(|| self.path.join(name)))
        })
    }

    fn remembered(path: &Path, metadata: &Metadata) -> Result<Option<Arc<Self>>, Error> {
        static KNOWN: Mutex<VecDeque<(Stamp, Option<Arc<Bundle>>)>> = Mutex::new(VecDeque::new());
        let stamp = (path.to_owned(), metadata.len(), metadata.modified().ok());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, bundle)) = known.iter().find(|(other, _)| *other == stamp) {
            return Ok(bundle.clone());
        }
        let bundle = Self::open(path, metadata.len())?.map(Arc::new);
        known.truncate(MOST_REMEMBERED - 1);
        known.push_front((stamp, bundle.clone()));
        Ok(bundle)
    }

    /// A zip that cannot be read is no bundle, and is complained of when it is opened as a dump.
    fn open(path: &Path, size: u64) -> Result<Option<Self>, Error> {
        let file = BufReader::new(File::open(path).map_err(Error::io(path))?);
        let has_manifest = |it: &ZipArchive<_>| it.index_for_name(Self::MANIFEST).is_some();
        let Some(mut archive) = ZipArchive::new(file).ok().filter(has_manifest) else {
            return Ok(None);
        };
        let refused = |why: String| Error::NotFound {
            path: path.to_owned(),
            reason: format!("this bundle cannot be read: {why}"),
        };
        let entries = entry::index(&mut archive, path, size).map_err(refused)?;
        let mut bundle = Self { path: path.to_owned(), entries, part: None };
        bundle.part =
            part_in(&bundle.read(Self::MANIFEST)?.unwrap_or_default()).map_err(refused)?;
        Ok(Some(bundle))
    }
}

fn may_be_zip(file: &Path) -> bool {
    let mut start = [0; Kind::SIGNATURE_BYTES];
    Kind::claimed_by(&file.to_string_lossy()).is_none()
        && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && Kind::of(&start) == Kind::Zip
}

fn part_in(manifest: &[u8]) -> Result<Option<BundlePart>, String> {
    let damaged = |error| format!("{} is damaged ({error})", Bundle::MANIFEST);
    let json: serde_json::Value = serde_json::from_slice(without_bom(manifest)).map_err(damaged)?;
    match &json["version"] {
        version if *version == VERSION => Deserialize::deserialize(&json["part"]).map_err(damaged),
        version => Err(format!("it has version {version}, and this Seaglass reads {VERSION}")),
    }
}
