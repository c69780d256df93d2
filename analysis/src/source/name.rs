//! What a dump says about a source file, turned into the path to look for.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::dialect::ANY_FOLDER;

/// A source file as a dump names it. Equal names mean the same file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceName {
    /// With `/` between its parts. For a JVM class: the package's folders, then the file name.
    path: Arc<str>,
    dumped: Arc<str>,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Kind {
    Path,
    JvmClass,
    /// Such as `truffle:<hash>/name`: a source that the runtime held in memory.
    InMemory,
}

impl SourceName {
    /// The file that a URI or a plain path names.
    pub(crate) fn from_uri(uri: &str) -> Self {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (path, kind) = match split_scheme(uri) {
            Some(("file", rest)) => (decode(path_of_file_uri(rest)), Kind::Path),
            Some(("truffle", rest)) => {
                (decode(rest.split_once('/').map_or(rest, |(_hash, name)| name)), Kind::InMemory)
            }
            Some((_, rest)) => {
                let in_archive = rest.rsplit("!/").next().unwrap_or(rest);
                (decode(in_archive.trim_start_matches('/')), Kind::Path)
            }
            None => (uri.replace('\\', "/"), Kind::Path),
        };
        Self { path: path.into(), dumped: uri.into(), kind }
    }

    /// The file of a JVM class, given the file name that its class file records, if any.
    pub(crate) fn of_class(class: &str, recorded: Option<&str>) -> Self {
        let outermost = class.split('$').next().unwrap_or(class);
        let (package, simple_name) = outermost.rsplit_once('.').unwrap_or(("", outermost));
        let file = match recorded.map(file_name_of) {
            Some(file) if file.contains('.') => file.to_owned(),
            _ => format!("{simple_name}.java"),
        };
        let dumped = recorded.filter(|name| !name.is_empty()).unwrap_or(&file).into();
        let folders = package.replace('.', "/");
        let path = if folders.is_empty() { file } else { format!("{folders}/{file}") };
        Self { path: path.into(), dumped, kind: Kind::JvmClass }
    }

    /// The path as far as the dump knows it.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The URI or the file name just as the dump has it.
    pub fn as_dumped(&self) -> &str {
        &self.dumped
    }

    /// The last part of the path.
    pub fn file_name(&self) -> &str {
        // A source in memory may be named after its text, as a regular expression is.
        let last = file_name_of(&self.path);
        if self.is_in_memory() && !last.contains('.') { &self.path } else { last }
    }

    /// Whether the source only ever existed inside the runtime, as a builtin's does.
    pub(crate) fn is_in_memory(&self) -> bool {
        self.kind == Kind::InMemory
    }

    /// Whether the path ends in `suffix`, taking only whole parts of it.
    pub fn ends_with(&self, suffix: &str) -> bool {
        Path::new(self.path()).ends_with(suffix)
    }

    /// Whether both may be one file, of which one may know less of the path.
    pub(crate) fn may_be(&self, other: &Self) -> bool {
        self.ends_with(other.path()) || other.ends_with(self.path())
    }

    pub(super) fn absolute_path(&self) -> Option<&Path> {
        Some(Path::new(self.path())).filter(|path| path.is_absolute() && !self.is_in_memory())
    }

    /// The package that a JVM source file must declare. The default package is empty.
    pub(super) fn package(&self) -> Option<String> {
        let (folders, _) = self.path.rsplit_once('/').unwrap_or_default();
        (self.kind == Kind::JvmClass && !self.is_in_any_package())
            .then(|| folders.replace('/', "."))
    }

    /// Whether it is a JVM class's file, and the dump does not tell the package.
    pub(super) fn is_in_any_package(&self) -> bool {
        self.kind == Kind::JvmClass && self.dumped.starts_with(ANY_FOLDER)
    }

    /// Whether it is the file of a class that is written in Java.
    pub(super) fn is_java(&self) -> bool {
        self.kind == Kind::JvmClass && self.path.ends_with(".java")
    }

    /// The path's ends, longest first. None can lead out of a folder that it is joined to.
    pub(crate) fn suffixes(&self) -> impl Iterator<Item = PathBuf> {
        let parts: Vec<_> = self.parts_from_the_end().collect();
        (1..=parts.len()).rev().map(move |length| parts[..length].iter().rev().collect())
    }

    /// How many parts this path has in common with another, counting from the end.
    pub(super) fn shared_suffix(&self, other: &Path) -> usize {
        let pairs = self.parts_from_the_end().zip(other.iter().rev());
        pairs.take_while(|(ours, theirs)| theirs == ours).count()
    }

    pub(super) fn part_count(&self) -> usize {
        self.parts_from_the_end().count()
    }

    fn parts_from_the_end(&self) -> impl Iterator<Item = &str> {
        /// Keeps the work on an absurd path small.
        const MAX_PARTS: usize = 64;
        let is_drive = |part: &str| part.len() == 2 && part.ends_with(':');
        (self.path.rsplit('/'))
            .filter(|part| !matches!(*part, "" | "."))
            .take_while(move |part| *part != ".." && !is_drive(part) && !part.contains('\\'))
            .take(MAX_PARTS)
    }
}

impl fmt::Display for SourceName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.path)
    }
}

fn file_name_of(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// One letter before a colon is a Windows drive, not a scheme.
fn split_scheme(uri: &str) -> Option<(&str, &str)> {
    uri.split_once(':').filter(|(scheme, _)| {
        scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+')
    })
}

/// Drops the host, and the slash before a Windows drive.
fn path_of_file_uri(after_scheme: &str) -> &str {
    let path = match after_scheme.strip_prefix("//") {
        Some(rest) => rest.find('/').map_or(rest, |host_end| &rest[host_end..]),
        None => after_scheme,
    };
    match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => &path[1..],
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uris_become_paths() {
        for (uri, path) in [
            ("file:///srv/my%20app/a.sl", "/srv/my app/a.sl"),
            ("file:/srv/a.sl", "/srv/a.sl"),
            ("file:///C:/work/a.rb", "C:/work/a.rb"),
            (r"C:\work\100%.rb", "C:/work/100%.rb"),
            ("jar:file:///lib/std.jar!/Base/Main.enso", "Base/Main.enso"),
            ("truffle:e3b0c442/SL%20builtin", "SL builtin"),
            ("runtime/sl/src/nodes/add.rs", "runtime/sl/src/nodes/add.rs"),
        ] {
            assert_eq!(SourceName::from_uri(uri).path(), path);
        }
    }

    #[test]
    fn the_name_of_a_source_in_memory_is_not_a_path() {
        assert_eq!(SourceName::from_uri("truffle:e3b0//a%5Cd/g").file_name(), r"/a\d/g");
        assert_eq!(SourceName::from_uri("truffle:e3b0/lib/a.js").file_name(), "a.js");
    }

    #[test]
    fn a_class_is_in_its_package_under_its_recorded_name() {
        assert_eq!(SourceName::of_class("a.b.C$D", Some("E.scala")).path(), "a/b/E.scala");
        assert_eq!(SourceName::of_class("a.b.C$D", None).path(), "a/b/C.java");
        assert_eq!(SourceName::of_class("Fib", Some("Fib.java")).path(), "Fib.java");
    }

    #[test]
    fn suffixes_never_climb() {
        let suffixes: Vec<_> = SourceName::from_uri("/a/../../b/c.js").suffixes().collect();
        assert_eq!(suffixes, [Path::new("b/c.js"), Path::new("c.js")]);
    }
}
