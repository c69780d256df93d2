//! What the user leaves in a run: notes, and the window's tabs. It serves only Seaglass's own
//! commands, and is no part of the stable API.
//!
//! Notebooks lie beside the user's settings, so a run is never written to, and its notes outlive
//! it. Each is of one *home*: a folder of dumps, a bundle, or all the runs under one `graal_dumps`.

mod file;
mod keys;
mod locate;
mod note;
mod platform;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{Bundle, StoredFile};
use serde_json::Value;

pub use self::file::NotebookError;
use self::file::{Contents, NotebookFile};
pub use self::keys::GraphKey;
pub use self::locate::{Placed, Standing};
pub use self::note::Note;
pub use self::platform::settings_path;
use crate::run::Run;
use crate::source::{DUMPS_FOLDER, Sources};

/// The entry of a bundle that has its notes.
pub(crate) const BUNDLED: &str = "seaglass-notes.json";
/// The tabs of older runs make way for new ones.
const MOST_TABS: usize = 200;

/// The folder of notebooks that goes with a settings file.
pub fn folder_beside(settings: &Path) -> PathBuf {
    settings.with_file_name("notebooks")
}

/// The content of [`BUNDLED`].
pub(crate) fn bundled(notes: &[Note]) -> String {
    Contents { notes: notes.iter().map(Note::to_json).collect(), ..Contents::default() }.to_text()
}

/// The notebooks of a run's homes.
#[derive(Debug, Default)]
pub struct Notebooks {
    /// Without one, nothing can be kept.
    folder: Option<PathBuf>,
    homes: BTreeMap<PathBuf, Home>,
    /// For each folder of the run, its home and the way there from that.
    folders: FxHashMap<PathBuf, (PathBuf, PathBuf)>,
}

#[derive(Debug)]
struct Home {
    /// One of its files, from which sources can be looked for.
    anchor: PathBuf,
    bundle: Option<Arc<Bundle>>,
}

impl Notebooks {
    /// Those in `folder` that belong to a run. None is read yet.
    pub fn of(run: &Run, folder: Option<PathBuf>) -> Self {
        let mut notebooks = Self { folder, ..Self::default() };
        let dumps = run.files().dumps().map(|dump| StoredFile::from(&**dump));
        for file in dumps.chain(run.files().logs().map(|log| StoredFile::from(&**log))) {
            let Some(parent) = file.path().parent() else { continue };
            let (home, _) =
                notebooks.folders.entry(parent.into()).or_insert_with(|| home_of(&file));
            let new = || Home { anchor: file.path().to_owned(), bundle: file.bundle().cloned() };
            notebooks.homes.entry(home.clone()).or_insert_with(new);
        }
        notebooks
    }

    /// Those of the user.
    pub fn of_user(run: &Run) -> Self {
        Self::of(run, settings_path().as_deref().map(folder_beside))
    }

    /// The homes of the run's files.
    pub fn homes(&self) -> impl Iterator<Item = &Path> {
        self.homes.keys().map(PathBuf::as_path)
    }

    /// The home of a file of the run.
    pub fn home_of(&self, file: &Path) -> Option<&Path> {
        Some(&self.folders.get(file.parent()?)?.0)
    }

    /// A file's path from its home.
    fn name_of(&self, file: &Path) -> Option<String> {
        let (_, way) = self.folders.get(file.parent()?)?;
        Some(way.join(file.file_name()?).to_string_lossy().into_owned())
    }

    fn file(&self, home: &Path) -> Result<NotebookFile, NotebookError> {
        Ok(NotebookFile::new(self.folder.as_deref().ok_or(NotebookError::NoFolder)?, home))
    }

    fn read(&self, home: &Path) -> Result<Contents, NotebookError> {
        self.file(home).map_or_else(|_| Ok(Contents::default()), |file| file.read())
    }

    /// Every note, with what it means in the run as that is now. This decodes their graphs.
    pub fn notes(
        &self,
        run: &Run,
        sources: &Sources,
        mut complain: impl FnMut(NotebookError),
    ) -> Vec<Placed> {
        let mut placed = Vec::new();
        for (path, home) in &self.homes {
            let own = self.read(path).map_err(&mut complain).unwrap_or_default();
            let bundled = home.bundled().map_err(&mut complain).unwrap_or_default();
            let bundled = bundled.notes.iter().filter(|note| !own.dismissed.contains(note));
            let notes = bundled.chain(&own.notes).filter_map(Note::from_json);
            let search =
                locate::Search { notebooks: self, home: path, anchor: &home.anchor, run, sources };
            placed.extend(notes.map(|note| search.place(note)));
        }
        placed.sort_by_key(|it| it.standing == Standing::Gone);
        placed
    }

    /// Adds, changes or removes one note. If another window has changed `old` meanwhile, its text
    /// stays beside the new one.
    pub fn replace_note(
        &self,
        home: &Path,
        old: Option<&Note>,
        new: Option<&Note>,
    ) -> Result<(), NotebookError> {
        let is_old = |json: &Value| old.is_some() && Note::from_json(json).as_ref() == old;
        let bundled = self.homes.get(home).and_then(|home| home.bundled().ok()).unwrap_or_default();
        self.file(home)?.update(|Contents { notes, dismissed, .. }| {
            let place = notes.iter().position(is_old).unwrap_or(notes.len());
            notes.retain(|json| !is_old(json));
            dismissed.extend(bundled.notes.into_iter().filter(is_old));
            if let Some(new) = new.map(Note::to_json).filter(|new| !notes.contains(new)) {
                notes.insert(place, new);
            }
        })
    }

    /// The tabs that were left in a home, as the window wrote them.
    pub fn tabs(&self, home: &Path) -> Result<Vec<Value>, NotebookError> {
        self.read(home).map(|contents| contents.tabs)
    }

    /// Puts a window's tabs in the place of those that it had. Other windows' tabs stay.
    pub fn replace_tabs(
        &self,
        home: &Path,
        old: &[Value],
        new: &[Value],
    ) -> Result<(), NotebookError> {
        self.file(home)?.update(|Contents { tabs, .. }| {
            tabs.retain(|tab| !old.contains(tab) && !new.contains(tab));
            tabs.extend_from_slice(new);
            tabs.drain(..tabs.len().saturating_sub(MOST_TABS));
        })
    }
}

impl Home {
    fn bundled(&self) -> Result<Contents, NotebookError> {
        let Some(bundle) = &self.bundle else { return Ok(Contents::default()) };
        let bytes = bundle.read(BUNDLED)?;
        bytes.map_or(Ok(Contents::default()), |it| {
            Contents::parse(&it, &bundle.path().join(BUNDLED))
        })
    }
}

/// By its real path, so that a run has one home by whatever name it is opened.
fn home_of(file: &StoredFile) -> (PathBuf, PathBuf) {
    let real =
        |path: &Path| Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.into());
    let folder = file.path().parent().unwrap_or(file.path());
    let way = |from: &Path, to: &Path| to.strip_prefix(from).unwrap_or(to).to_owned();
    if let Some(bundle) = file.bundle() {
        return (real(bundle.path()), way(bundle.path(), folder));
    }
    let folder = real(folder);
    let home = folder.ancestors().find(|it| it.ends_with(DUMPS_FOLDER)).unwrap_or(&folder);
    (home.to_owned(), way(home, &folder))
}
