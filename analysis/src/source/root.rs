//! An index of the files under a source root, by name.
//!
//! The index knows no build tool. Maven, Gradle, sbt and mx all keep a class in a path that ends in
//! its package, generated or not, so walking the whole tree and comparing ends finds them all.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::place::{Place, open_archive};

/// How many directory entries are looked at under a root that the user gave.
const MAX_ENTRIES: usize = 2_000_000;
/// The same under a root that was guessed, which may turn out to be a whole home folder.
const MAX_GUESSED_ENTRIES: usize = 100_000;
const SKIPPED_FOLDERS: [&str; 3] = [".git", ".hg", ".svn"];
const COMPILED_EXTENSIONS: [&str; 8] = ["class", "o", "rlib", "rmeta", "so", "pyc", "bgv", "gz"];
const SOURCE_ARCHIVE_ENDINGS: [&str; 4] = ["-sources.jar", "-src.jar", ".srcjar", "src.zip"];

type PlacesByName = FxHashMap<String, Vec<Place>>;

/// A folder, an archive or a single file. Nothing is read until the first question.
#[derive(Debug)]
pub(super) struct Root {
    path: PathBuf,
    max_entries: usize,
    tree: OnceLock<Tree>,
    archived: OnceLock<PlacesByName>,
}

#[derive(Debug, Default)]
struct Tree {
    files: PlacesByName,
    archives: Vec<PathBuf>,
    is_cut_short: bool,
}

impl Root {
    pub(super) fn given(path: PathBuf) -> Self {
        Self { path, max_entries: MAX_ENTRIES, tree: OnceLock::new(), archived: OnceLock::new() }
    }

    pub(super) fn guessed(path: PathBuf) -> Self {
        Self { max_entries: MAX_GUESSED_ENTRIES, ..Self::given(path) }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The plain files with this name.
    pub(super) fn files_named(&self, name: &str) -> &[Place] {
        self.tree().files.get(name).map_or(&[], Vec::as_slice)
    }

    /// The entries with this name in the root's source archives.
    pub(super) fn archived_named(&self, name: &str) -> &[Place] {
        let archived = self.archived.get_or_init(|| index_archives(&self.tree().archives));
        archived.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether it has more entries than were looked at.
    pub(super) fn is_cut_short(&self) -> bool {
        self.tree().is_cut_short
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| self.walk())
    }

    fn walk(&self) -> Tree {
        let mut tree = Tree::default();
        let mut entries = WalkDir::new(&self.path)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| !SKIPPED_FOLDERS.iter().any(|name| entry.file_name() == *name));
        let looked_at = entries.by_ref().take(self.max_entries).flatten();
        for entry in looked_at.filter(|entry| entry.file_type().is_file()) {
            let name = entry.file_name().to_string_lossy().into_owned();
            let extension = entry.path().extension().and_then(OsStr::to_str).unwrap_or_default();
            let is_given_archive = entry.depth() == 0 && matches!(extension, "jar" | "zip");
            if is_given_archive || SOURCE_ARCHIVE_ENDINGS.iter().any(|end| name.ends_with(end)) {
                tree.archives.push(entry.into_path());
            } else if !COMPILED_EXTENSIONS.contains(&extension) {
                tree.files.entry(name).or_default().push(Place::file(entry.into_path()));
            }
        }
        Tree { is_cut_short: entries.next().is_some(), ..tree }
    }
}

/// An archive that cannot be read holds no sources as far as a search is concerned.
fn index_archives(archives: &[PathBuf]) -> PlacesByName {
    let mut places = PlacesByName::default();
    for path in archives {
        let Ok(archive) = open_archive(path) else { continue };
        for entry in archive.file_names().flatten() {
            let name = entry.rsplit('/').next().unwrap_or(&entry);
            places.entry(name.to_owned()).or_default().push(Place::in_archive(path, &entry));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_knows_whether_it_was_searched_in_full() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.sl"), "").unwrap();
        // The folder itself is an entry.
        for (max_entries, found) in [(1, 0), (2, 1)] {
            let root = Root { max_entries, ..Root::given(folder.path().to_owned()) };
            assert_eq!((root.files_named("a.sl").len(), root.is_cut_short()), (found, found == 0));
        }
    }
}
