//! Makes dump folders and the files in them, named as Graal names them.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use chrono::{Local, TimeDelta};

const TIMESTAMP_FORMAT: &str = "%Y.%m.%d.%H.%M.%S.%3f";

/// Leaves room for a number and `.bgv` in the 255 bytes that file systems allow.
const MAX_STEM_BYTES: usize = 230;

const FORBIDDEN_ON_WINDOWS: &str = r#"<>:"\|?*"#;

/// A folder that new dumps go into. Nothing in it is ever overwritten.
#[derive(Clone, Debug)]
pub struct DumpFolder {
    path: PathBuf,
}

impl DumpFolder {
    /// Creates `base/graal_dumps/<yyyy.MM.dd.HH.mm.ss.SSS>`, in local time. The folder is new even
    /// if another process asks in the same millisecond.
    pub fn timestamped(base: impl AsRef<Path>) -> io::Result<Self> {
        let parent = base.as_ref().join("graal_dumps");
        fs::create_dir_all(&parent)?;
        let mut time = Local::now();
        loop {
            let path = parent.join(time.format(TIMESTAMP_FORMAT).to_string());
            match fs::create_dir(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    time += TimeDelta::milliseconds(1);
                }
                created => return created.map(|()| Self { path }),
            }
        }
    }

    /// Uses the given folder, creating it if need be.
    pub fn at(path: impl Into<PathBuf>) -> io::Result<Self> {
        let path = path.into();
        fs::create_dir_all(&path)?;
        Ok(Self { path })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates `<stem>.bgv`, or if that exists `<stem>_1.bgv`, and so on. Spaces, and whatever
    /// this platform forbids in a file name, become `_`.
    pub fn create_file(&self, stem: &str) -> io::Result<(PathBuf, File)> {
        let stem = legal_stem(stem, cfg!(windows));
        let mut path = self.path.join(format!("{stem}.bgv"));
        let mut clashes = 0_u64;
        loop {
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => clashes += 1,
                created => return created.map(|file| (path, file)),
            }
            path.set_file_name(format!("{stem}_{clashes}.bgv"));
        }
    }
}

fn legal_stem(stem: &str, for_windows: bool) -> String {
    let is_illegal = |character: char| {
        character == '/'
            || character.is_whitespace()
            || character.is_control()
            || for_windows && FORBIDDEN_ON_WINDOWS.contains(character)
    };
    let legal = stem[..stem.floor_char_boundary(MAX_STEM_BYTES)].replace(is_illegal, "_");
    let base = legal.split('.').next().unwrap_or_default();
    // With an empty base, the file would be hidden.
    if base.is_empty() || for_windows && is_windows_device(base) {
        format!("_{legal}")
    } else {
        legal
    }
}

fn is_windows_device(name: &str) -> bool {
    match name.to_ascii_uppercase().as_bytes() {
        b"CON" | b"PRN" | b"AUX" | b"NUL" => true,
        [b'C', b'O', b'M', digit] | [b'L', b'P', b'T', digit] => digit.is_ascii_digit(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::legal_stem;

    #[test]
    fn names_are_legal_on_each_platform() {
        let name = "Compilation-1[a.sl:9~<OSR> ../b]";
        assert_eq!(legal_stem(name, false), "Compilation-1[a.sl:9~<OSR>_.._b]");
        assert_eq!(legal_stem(name, true), "Compilation-1[a.sl_9~_OSR__.._b]");
        assert_eq!(legal_stem("com1.x", true), "_com1.x");
        assert_eq!(legal_stem("../up", false), "_.._up");
        assert_eq!(legal_stem(&"é".repeat(200), false).len(), 230);
    }
}
