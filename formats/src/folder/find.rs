//! Which files under a folder are dumps, and which may be logs.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::kind::Kind;
use crate::source::{Source, Stored};
use crate::{Bundle, is_folder};

/// The dumps in a folder and below it, ordered by name with numbers by value. For anything but a
/// folder, the path itself.
///
/// A file counts if its content is BGV or IGV's XML. So does one that is named like a dump, and a folder that
/// cannot be listed, so that opening it will say what is wrong.
pub fn dump_files(path: &Path) -> Vec<PathBuf> {
    find(path, |file| sort_of(file, path) == Sort::Dump)
}

/// [`dump_files`], with another way to judge the files in a folder.
pub(super) fn find(path: &Path, mut is_wanted: impl FnMut(&Path) -> bool) -> Vec<PathBuf> {
    if !is_folder(path) {
        return vec![path.to_owned()];
    }
    if let Ok(Some(bundle)) = Bundle::around(path) {
        let mut files: Vec<_> = bundle.files_under(path).filter(|file| is_wanted(file)).collect();
        files.sort_by_cached_key(|path| listing_order(path));
        return files;
    }
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(path).into_iter().filter_entry(|entry| !is_hidden(entry));
    let mut files: Vec<_> = entries
        .filter_map(|entry| match entry {
            Ok(entry) => Some(entry.into_path()).filter(|path| path.is_file() && is_wanted(path)),
            Err(error) => error.path().map(Path::to_owned),
        })
        .collect();
    files.sort_by_cached_key(|path| listing_order(path));
    files
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Dump,
    /// Text, which only reading it can show to have a trace or a profile.
    MaybeLog,
    /// A `.cfg` file.
    Code,
    Other,
}

/// What a file is that was found under a folder. A copy of a source is no log, whatever it says.
/// A bundle is a run of its own, and often a copy of the one that it lies in.
pub(super) fn sort_of(file: &Path, folder: &Path) -> Sort {
    if is_named_like_dump(file) {
        return Sort::Dump;
    } else if is_folder(file) {
        return Sort::Other;
    }
    let is_source =
        || file.strip_prefix(folder).is_ok_and(|it| it.iter().any(|it| it == "sources"));
    match Stored::open(file).and_then(Source::new).and_then(|source| source.kind()) {
        Ok(Kind::Bgv | Kind::GraphXml) => Sort::Dump,
        Ok(Kind::ControlFlow) if !is_source() => Sort::Code,
        Ok(kind) if kind.may_be_log() && !is_source() && !is_own_page(file) => Sort::MaybeLog,
        _ => Sort::Other,
    }
}

/// A bundle's notes and a report's page may quote a trace.
fn is_own_page(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.ends_with(".html")
        || (name.starts_with("seaglass-") && name.ends_with(".json") && !file.exists())
}

pub(super) fn is_named_like_dump(path: &Path) -> bool {
    Kind::claimed_by(&path.file_name().unwrap_or_default().to_string_lossy()).is_some()
}

/// A key that sorts paths as [`dump_files`] does.
pub fn listing_order(path: &Path) -> impl Ord + use<> {
    (natural_key(path), path.to_owned())
}

/// Puts each number's length in front of it, so that compilation 9 sorts before 10.
fn natural_key(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let mut key = Vec::new();
    for run in bytes.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend([b'0', run.len().try_into().unwrap_or(u8::MAX)]);
        }
        key.extend(run);
    }
    key
}
