//! The folder's `sources/`: a copy of each file, made when a graph first cites it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_engine::{Section, Source, file_uri};
use seaglass_formats::Location;

pub(crate) struct SourceCopies {
    folder: PathBuf,
    /// The URI of each guest source, by its address. The weak reference keeps that unique.
    guest: FxHashMap<usize, (Weak<Source>, Arc<str>)>,
    interpreter: FxHashSet<Arc<str>>,
    /// How many copies have needed a number in their name.
    numbered: usize,
}

impl SourceCopies {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, guest: FxHashMap::default(), interpreter: FxHashSet::default(), numbered: 0 }
    }

    /// As in a JVM's dumps, offsets count UTF-16 units, of which a byte order mark is one.
    pub(crate) fn guest_location(
        &mut self,
        language: &str,
        section: &Section,
    ) -> io::Result<Location> {
        let source = &section.source;
        let key = Arc::as_ptr(&section.source).addr();
        if !self.guest.contains_key(&key) {
            let uri = self.copy_guest(language, source)?;
            if self.guest.len() == self.guest.capacity() {
                self.guest.retain(|_, (known, _)| known.strong_count() > 0);
                self.guest.reserve(self.guest.len());
            }
            self.guest.insert(key, (Arc::downgrade(source), uri.into()));
        }
        let first = i32::from(source.has_byte_order_mark());
        let [start, end] = [section.span.start, section.span.end]
            .map(|offset| first + source.utf16_offset(offset) as i32);
        Ok(Location {
            start,
            end,
            ..Location::new(language, Arc::clone(&self.guest[&key].1), section.line() as i32)
        })
    }

    /// A viewer finds the copy by the last part of the URI. So the URI is the original's if the
    /// copy could have its name, and the copy's own if not.
    fn copy_guest(&mut self, language: &str, source: &Source) -> io::Result<String> {
        let mark = if source.has_byte_order_mark() { "\u{feff}" } else { "" };
        let text = [mark, source.text()].concat();
        if let Some(original) = source.path()
            && let Some(name) = original.file_name()
            && write_once(&self.folder.join(name), &text)?
        {
            return absolute_uri(original);
        }
        let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
        let stem: String = stem.chars().filter(|c| c.is_alphanumeric()).collect();
        // A file of the language's library has a name but no path.
        let named = self.folder.join(format!("{stem}.{language}"));
        if named.file_name().is_some_and(|it| it == source.name()) && write_once(&named, &text)? {
            return absolute_uri(&named);
        }
        loop {
            self.numbered += 1;
            let copy = self.folder.join(format!("{stem}-{}.{language}", self.numbered));
            if write_once(&copy, &text)? {
                return absolute_uri(&copy);
            }
        }
    }

    pub(crate) fn copy_interpreter(&mut self, name: &str, text: &str) -> io::Result<Arc<str>> {
        if let Some(known) = self.interpreter.get(name) {
            return Ok(Arc::clone(known));
        }
        write_once(&self.folder.join(name), text)?;
        let name = Arc::from(name);
        self.interpreter.insert(Arc::clone(&name));
        Ok(name)
    }
}

/// Never overwrites. Says whether the file holds the text now.
fn write_once(path: &Path, text: &str) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    match File::create_new(path) {
        Ok(mut file) => {
            // Half a copy would pass for a source that has changed.
            let written = file.write_all(text.as_bytes());
            written.inspect_err(|_| drop(fs::remove_file(path))).map(|()| true)
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Ok(fs::read(path).is_ok_and(|old| old == text.as_bytes()))
        }
        Err(error) => Err(error),
    }
}

fn absolute_uri(path: &Path) -> io::Result<String> {
    Ok(file_uri(&std::path::absolute(path)?))
}
