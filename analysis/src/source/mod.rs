//! Finds and reads the source files that a dump names.
//!
//! The copy in a dump folder's `sources/` always wins. After it come the path itself, the roots
//! that the user gave, and then places that are guessed: the folder that the program ran in, the
//! dump's own, the current one, and the JDK's `src.zip`. Within a root the longest matching end of
//! the path wins. A file that still fits the dump's offsets is preferred to one that does not.

pub(crate) mod copies;
mod editor;
mod file;
pub(crate) mod frame;
mod jvm;
mod name;
mod place;
mod platform;
mod root;
mod text;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use seaglass_formats::Bundle;

pub use editor::{Editor, EditorError};
pub use file::{Misfit, SourceFile};
use frame::Frame;
pub use name::SourceName;
pub use place::{MAX_SOURCE_BYTES, Place};
use root::Root;
pub use text::SourceText;

/// The folder beside a dump that holds copies of its sources.
pub(crate) const COPIES_FOLDER: &str = "sources";
/// Dumps go to `graal_dumps/<time>/` under the folder that the program ran in.
pub(crate) const DUMPS_FOLDER: &str = "graal_dumps";
const JDK_VARIABLES: [&str; 2] = ["GRAALVM_HOME", "JAVA_HOME"];
/// How many files of the right name are read, under the given roots and again under the guessed
/// ones, in search of one that fits.
const MAX_CANDIDATES: usize = 32;

/// Why a frame's source cannot be shown.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// No root has the file. Adding one may help.
    #[error("{0} was not found: add the folder, .jar or .zip that holds it as a source root")]
    NotFound(SourceName),
    /// The file may be in the part of a root that was not searched.
    #[error("{name} was not found, and {} is too large to search in full", root.display())]
    RootTooLarge {
        /// The file.
        name: SourceName,
        /// The root.
        root: PathBuf,
    },
    /// The source was never a file.
    #[error("{0} is built into the language and has no file")]
    InMemory(SourceName),
    /// The file is over [`MAX_SOURCE_BYTES`].
    #[error("{place} has {size} bytes, more than the {MAX_SOURCE_BYTES} allowed for a source")]
    TooLarge {
        /// The file.
        place: Place,
        /// Its size in bytes.
        size: u64,
    },
    /// The file is there but cannot be read, or is not a regular file.
    #[error("cannot read {place}: {cause}")]
    Unreadable {
        /// The file.
        place: Place,
        /// What went wrong.
        cause: String,
    },
}

/// Looks for source files. Roots are indexed when first needed, so keep one of these, and make a
/// new one when the roots change.
#[derive(Debug, Default)]
pub struct Sources {
    given: Vec<Arc<Root>>,
    guessed: Mutex<FxHashMap<PathBuf, Arc<Root>>>,
}

impl Sources {
    /// Each root is a folder to search at any depth, a `.jar` or `.zip`, or one source file.
    pub fn new(roots: impl IntoIterator<Item = PathBuf>) -> Self {
        Self {
            given: roots.into_iter().map(Root::given).map(Arc::new).collect(),
            ..Self::default()
        }
    }

    /// The roots that were given.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.given.iter().map(|root| root.path())
    }

    /// Reads the file of a frame that came from the dump file at `dump`. The frames of its graph,
    /// `others`, show whether the file had other line ends or a byte order mark when compiled.
    pub fn find_for(
        &self,
        dump: &Path,
        frame: &Frame,
        others: &[Frame],
    ) -> Result<SourceFile, SourceError> {
        let name = frame.source();
        let citing: Vec<_> = others.iter().filter(|other| other.source() == name).collect();
        let dump = std::path::absolute(dump).unwrap_or_else(|_| dump.to_owned());
        let folder = dump.parent().unwrap_or(&dump);
        if let Some(copy) = probe(&folder.join(COPIES_FOLDER), name) {
            return SourceFile::read(copy, &citing);
        }
        let mut fallback = None;
        for place in self.candidates(&dump, name) {
            match SourceFile::read(place, &citing) {
                Ok(file) if is_namesake(&file, name) => {}
                Ok(file) if file.misfit(frame).is_none() => return Ok(file),
                outcome if !matches!(fallback, Some(Ok(_))) => fallback = Some(outcome),
                _ => {}
            }
        }
        fallback.unwrap_or_else(|| Err(self.why_missing(name.clone())))
    }

    fn why_missing(&self, name: SourceName) -> SourceError {
        match self.given.iter().find(|root| root.is_cut_short()) {
            _ if name.is_in_memory() => SourceError::InMemory(name),
            Some(root) => SourceError::RootTooLarge { name, root: root.path().to_owned() },
            None => SourceError::NotFound(name),
        }
    }

    /// Best first, and lazily: a root is only walked if nothing before it has the file.
    fn candidates(&self, dump: &Path, name: &SourceName) -> impl Iterator<Item = Place> {
        let itself = name.absolute_path().filter(|path| path.exists());
        let nearby = [dump.parent().map(Path::to_owned), std::env::current_dir().ok()];
        let nearby = nearby.into_iter().flatten().filter_map(|folder| probe(&folder, name));
        let guessed = self.guessed_roots(dump, name);
        (itself.map(|path| Place::file(path.to_owned())).into_iter())
            .chain(under_roots(self.given.clone(), name).take(MAX_CANDIDATES))
            .chain(under_roots(guessed, name).take(MAX_CANDIDATES))
            .chain(nearby)
    }

    fn guessed_roots(&self, dump: &Path, name: &SourceName) -> Vec<Arc<Root>> {
        let dumps_folder = dump.ancestors().find(|folder| folder.ends_with(DUMPS_FOLDER));
        let project = dumps_folder.and_then(Path::parent).map(Path::to_owned);
        let zipped = dump.extension().is_some_and(|end| end == "zip").then(|| dump.to_owned());
        let jdks = JDK_VARIABLES.into_iter().filter_map(std::env::var_os);
        let is_in_package =
            name.is_in_any_package() || name.package().is_some_and(|package| !package.is_empty());
        let jdks = jdks.map(|home| Path::new(&home).join("lib")).filter(|_| is_in_package);
        let mut guessed = self.guessed.lock().unwrap_or_else(PoisonError::into_inner);
        (zipped.into_iter().chain(project).chain(jdks))
            .filter(|_| !name.is_in_memory())
            .map(|path| {
                let root = guessed.entry(path);
                Arc::clone(root.or_insert_with_key(|path| Arc::new(Root::guessed(path.clone()))))
            })
            .collect()
    }
}

/// The file that the longest end of the name leads to from a folder.
fn probe(folder: &Path, name: &SourceName) -> Option<Place> {
    if let Ok(Some(bundle)) = Bundle::around(folder) {
        let inner = folder.strip_prefix(bundle.path()).ok()?;
        let entry = name.suffixes().map(|suffix| inner.join(suffix)).find(|it| bundle.has(it))?;
        return Some(Place::in_archive(bundle.path(), &entry.to_string_lossy().replace('\\', "/")));
    }
    name.suffixes().map(|suffix| folder.join(suffix)).find(|path| path.is_file()).map(Place::file)
}

/// Plain files before archived ones, and of each those that match the most of the name first.
fn under_roots(roots: Vec<Arc<Root>>, name: &SourceName) -> impl Iterator<Item = Place> {
    [Root::files_named, Root::archived_named].into_iter().flat_map(move |named| {
        let mut ranked = Vec::new();
        for (order, root) in roots.iter().enumerate() {
            ranked.extend(named(root, name.file_name()).iter().map(|place| {
                let path = place.inner_path();
                (Reverse(name.shared_suffix(path)), order, path.iter().count(), place.clone())
            }));
        }
        ranked.sort();
        ranked.into_iter().map(|(.., place)| place)
    })
}

/// Whether the file only shares its name with the wanted JVM class, and is of another package.
fn is_namesake(file: &SourceFile, name: &SourceName) -> bool {
    let Some(wanted) = name.package() else { return false };
    let declared = jvm::declared_package(file.text().as_str());
    // Scala may declare the rest of a package further down, as it does for a package object.
    let is_in_its_folder = name.shared_suffix(file.place().inner_path()) == name.part_count();
    let may_go_on = declared.is_empty() || wanted.starts_with(&format!("{declared}."));
    declared != wanted && !(is_in_its_folder && may_go_on)
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::io::Write;

    use seaglass_formats::{Class, Location, Method};
    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    #[test]
    fn java_resolves_in_source_archives() {
        let method = Method::new(Class::new("a.b.Add"), "run");
        let frame = Frame::interpreter(&method, Some(&Location::new("Java", "Add.java", 1)));
        for (archive, entry, root) in [
            ("m2/a/b/1.0/b-1.0-sources.jar", "a/b/Add.java", "m2"),
            ("jdk/lib/src.zip", "some.module/a/b/Add.java", "jdk"),
            ("any.zip", "a/b/Add.java", "any.zip"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(archive);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path.with_file_name("broken-sources.jar"), "not a zip").unwrap();
            let mut writer = ZipWriter::new(File::create(&path).unwrap());
            writer.start_file(entry, SimpleFileOptions::default()).unwrap();
            writer.write_all(b"archived").unwrap();
            writer.finish().unwrap();

            let sources = Sources::new([folder.path().join(root)]);
            let file = sources.find_for(&folder.path().join("dump.bgv"), &frame, &[]).unwrap();
            assert_eq!(file.line_of(&frame), Some("archived"));
            assert_eq!(file.place().to_string(), format!("{}!/{entry}", path.display()));
        }
    }
}
