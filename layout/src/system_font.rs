//! Finds installed fonts for the letters that the bundled ones lack, such as Chinese.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use fontdb::{Database, ID, Stretch, Style, Weight};
use rustc_hash::FxHashMap;
use ttf_parser::Face;

/// Nothing is read until a letter is missed.
static INSTALLED: LazyLock<Mutex<Installed>> = LazyLock::new(|| Mutex::new(Installed::new()));

/// A font that is installed on this computer.
#[derive(Clone)]
pub struct SystemFont {
    name: String,
    bytes: Arc<[u8]>,
    index: u32,
}

impl SystemFont {
    /// The plainest font that has an outline for the letter, if any has.
    pub fn having(letter: char) -> Option<SystemFont> {
        INSTALLED.lock().unwrap_or_else(PoisonError::into_inner).having(letter)
    }

    /// Its PostScript name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its file.
    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    /// Which face of that file it is.
    pub fn index(&self) -> u32 {
        self.index
    }
}

struct Installed {
    database: Database,
    /// The faces whose letters are not in `owners` yet. The best is last.
    unread: Vec<ID>,
    owners: FxHashMap<u32, ID>,
    loaded: FxHashMap<ID, Option<SystemFont>>,
}

impl Installed {
    fn new() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        let mut faces: Vec<_> = database.faces().collect();
        faces.sort_by_key(|face| {
            let is_upright = face.style == Style::Normal && face.stretch == Stretch::Normal;
            let name = &face.post_script_name;
            (is_upright, face.weight == Weight::NORMAL, name.contains("Sans"), name)
        });
        let unread = faces.iter().map(|face| face.id).collect();
        Installed { database, unread, owners: FxHashMap::default(), loaded: FxHashMap::default() }
    }

    fn having(&mut self, letter: char) -> Option<SystemFont> {
        let code = u32::from(letter);
        while !self.owners.contains_key(&code) {
            let next = self.unread.pop()?;
            self.read_letters(next);
        }
        let (id, database) = (self.owners[&code], &self.database);
        let load = || {
            let name = database.face(id)?.post_script_name.clone();
            database.with_face_data(id, |bytes, index| SystemFont {
                name,
                bytes: bytes.into(),
                index,
            })
        };
        self.loaded.entry(id).or_insert_with(load).clone()
    }

    fn read_letters(&mut self, id: ID) {
        self.database.with_face_data(id, |bytes, index| {
            let Ok(face) = Face::parse(bytes, index) else { return };
            let tables = face.tables();
            let has_outlines = tables.glyf.is_some() || tables.cff.is_some();
            let maps = tables.cmap.into_iter().flat_map(|cmap| cmap.subtables);
            for map in maps.filter(|map| has_outlines && map.is_unicode()) {
                map.codepoints(|code| {
                    if map.glyph_index(code).is_some_and(|glyph| glyph.0 != 0) {
                        self.owners.entry(code).or_insert(id);
                    }
                });
            }
        });
    }
}
