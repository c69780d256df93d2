//! All that depends on the operating system: what a file may be called, and how a path is cut.

use std::ffi::OsStr;
use std::path::Path;

/// Leaves room for a number and `.bgv` in the 255 bytes that file systems allow.
const MAX_STEM_BYTES: usize = 230;

const FORBIDDEN_ON_WINDOWS: &str = r#"<>:"\|?*"#;

/// The first `end` bytes, where `end` is at a colon or at the end.
#[cfg(unix)]
pub(crate) fn path_prefix(text: &OsStr, end: usize) -> Option<&Path> {
    use std::os::unix::ffi::OsStrExt;
    Some(Path::new(OsStr::from_bytes(&text.as_bytes()[..end])))
}

/// The first `end` bytes, where `end` is at a colon or at the end. Only Unicode can be cut.
#[cfg(not(unix))]
pub(crate) fn path_prefix(text: &OsStr, end: usize) -> Option<&Path> {
    if end == text.len() { Some(Path::new(text)) } else { text.to_str()?.get(..end).map(Path::new) }
}

/// A name for a file, less its ending, with `_` for spaces and for what this system forbids.
pub(crate) fn file_stem(wanted: &str) -> String {
    legal_stem(wanted, cfg!(windows))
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
