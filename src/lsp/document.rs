//! A file that is open in the editor.

use std::path::PathBuf;

use lsp_types::Uri;
use percent_encoding::percent_decode_str;

pub(super) struct Document {
    /// Nothing for a text that is in no file.
    pub(super) path: Option<PathBuf>,
    #[cfg_attr(not(feature = "runtime"), expect(dead_code, reason = "only a parser asks"))]
    pub(super) language: String,
    pub(super) version: i32,
    pub(super) text: String,
}

impl Document {
    pub(super) fn new(uri: &Uri, language: String, version: i32, text: String) -> Self {
        let path = path_of(uri).map(|path| path.canonicalize().unwrap_or(path));
        Self { path, language, version, text }
    }

    /// Whether it is this text, however its lines end.
    pub(super) fn reads(&self, other: &str) -> bool {
        let plain =
            |text: &str| text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n");
        plain(&self.text) == plain(other)
    }
}

pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    let has_drive =
        matches!(path.as_bytes(), [b'/', letter, b':', ..] if letter.is_ascii_alphabetic());
    Some(path[usize::from(has_drive)..].into())
}

/// The column of a byte in its line, as the protocol counts.
pub(super) fn column_of(line: &str, byte: usize) -> u32 {
    line[..line.floor_char_boundary(byte)].encode_utf16().count() as u32
}
