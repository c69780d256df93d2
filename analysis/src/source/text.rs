//! The text of a source file: its lines, and the offsets that a JVM counts in it.

use std::ops::Range;

use encoding_rs::UTF_8;

/// Decoded text with an index of its lines.
#[derive(Debug)]
pub struct SourceText {
    text: String,
    lines: Vec<Line>,
    /// The offset just past the end, in UTF-16 units.
    end_unit: usize,
}

#[derive(Debug, Clone)]
struct Line {
    /// Without its line end.
    bytes: Range<usize>,
    /// Its length in UTF-16 units, likewise.
    units: usize,
    first_unit: usize,
}

/// How the file that was compiled was saved, in all that moves offsets but not the text. This copy
/// may differ from it, as a checkout on Windows does from one on Linux.
#[derive(Debug, Clone, Copy)]
pub(super) struct Saving {
    /// A JVM counts UTF-8's byte order mark as a character.
    has_mark: bool,
    /// The length of every line end, unless they are as in this copy.
    line_end: Option<usize>,
}

impl Saving {
    /// How this copy is saved.
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self { has_mark: bytes.starts_with("\u{feff}".as_bytes()), line_end: None }
    }

    /// The plainest first.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        [None, Some("\n".len()), Some("\r\n".len())]
            .into_iter()
            .flat_map(|line_end| [false, true].map(|has_mark| Self { has_mark, line_end }))
    }
}

impl SourceText {
    /// Decodes UTF-8, or what a byte order mark says. A malformed byte becomes one character, as
    /// it does for a JVM, so the offsets after it still fit.
    pub(super) fn decode(bytes: &[u8]) -> Self {
        let text = UTF_8.decode(bytes).0.into_owned();
        let mut decoded = Self { lines: lines_of(&text), text, end_unit: 0 };
        decoded.count_as(Saving::of(bytes));
        decoded
    }

    /// Makes offsets mean what they would in the file if it were saved that way.
    pub(super) fn count_as(&mut self, saving: Saving) {
        let mut unit = usize::from(saving.has_mark);
        for position in 0..self.lines.len() {
            let next =
                self.lines.get(position + 1).map_or(self.text.len(), |next| next.bytes.start);
            let line = &mut self.lines[position];
            let own_end = next - line.bytes.end;
            line.first_unit = unit;
            unit += line.units + saving.line_end.filter(|_| own_end > 0).unwrap_or(own_end);
        }
        self.end_unit = unit;
    }

    /// The whole text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The number of lines, at least 1.
    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line_range(&self, line: u32) -> Option<Range<usize>> {
        Some(self.lines.get((line as usize).checked_sub(1)?)?.bytes.clone())
    }

    /// The text of a line, counted from 1, without its line end.
    pub fn line(&self, line: u32) -> Option<&str> {
        self.line_range(line).map(|bytes| &self.text[bytes])
    }

    /// The line, counted from 1, that holds a byte.
    pub(super) fn line_of_byte(&self, byte: usize) -> u32 {
        self.lines.partition_point(|line| line.bytes.start <= byte) as u32
    }

    /// The bytes between two offsets in UTF-16 units, or `None` if they are not in the text.
    pub(crate) fn bytes_of(&self, units: Range<u32>) -> Option<Range<usize>> {
        let start = self.byte_of_unit(units.start)?;
        let end = self.byte_of_unit(units.end)?;
        (start <= end).then_some(start..end)
    }

    /// The offset in UTF-16 units of the character that holds a byte.
    pub(crate) fn unit_of_byte(&self, byte: usize) -> u32 {
        let line = &self.lines[self.line_of_byte(byte) as usize - 1];
        let before = &self.text[line.bytes.start..self.text.floor_char_boundary(byte)];
        (line.first_unit + before.encode_utf16().count()) as u32
    }

    fn byte_of_unit(&self, unit: u32) -> Option<usize> {
        let wanted = unit as usize;
        if wanted > self.end_unit {
            return None;
        }
        let position = self.lines.partition_point(|line| line.first_unit <= wanted);
        let line = &self.lines[position.saturating_sub(1)];
        let column = wanted.saturating_sub(line.first_unit);
        // A minified file is one huge line, and mostly ASCII, where a unit is a byte.
        if line.units == line.bytes.len() {
            return Some(line.bytes.start + column.min(line.units));
        }
        let mut passed = 0;
        for (offset, character) in self.text[line.bytes.clone()].char_indices() {
            if passed >= column {
                return Some(line.bytes.start + offset);
            }
            passed += character.len_utf16();
        }
        Some(line.bytes.end)
    }
}

/// There is always one line, and no empty one after the last line end.
fn lines_of(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut start = 0;
    while lines.is_empty() || start < text.len() {
        let end = text[start..].find(['\n', '\r']).map_or(text.len(), |length| start + length);
        let units = text[start..end].encode_utf16().count();
        lines.push(Line { bytes: start..end, units, first_unit: 0 });
        start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: impl AsRef<[u8]>) -> SourceText {
        SourceText::decode(bytes.as_ref())
    }

    fn slice(text: &SourceText, units: Range<u32>) -> Option<&str> {
        text.bytes_of(units).map(|bytes| &text.as_str()[bytes])
    }

    #[test]
    fn offsets_count_utf16_units() {
        let text = decoded("é = \"🦀\";\nx = y;");
        assert_eq!(slice(&text, 4..8), Some("\"🦀\""));
        assert_eq!(slice(&text, 10..15), Some("x = y"));
        assert_eq!(text.unit_of_byte(text.as_str().find('y').unwrap()), 14);
        assert_eq!(slice(&text, 10..17), None);
    }

    #[test]
    fn lines_end_in_any_of_three_ways() {
        let text = decoded("a\r\nb\rc\n\nd\n");
        let lines: Vec<_> = (0..=6).map(|line| text.line(line)).collect();
        assert_eq!(lines, [None, Some("a"), Some("b"), Some("c"), Some(""), Some("d"), None]);
        assert_eq!(decoded("").line(1), Some(""));
    }

    #[test]
    fn files_decode_as_people_save_them() {
        let with_mark = decoded("\u{feff}né");
        assert_eq!((with_mark.as_str(), slice(&with_mark, 2..3)), ("né", Some("é")));
        assert_eq!(decoded(b"n\xe9 + 1").as_str(), "n\u{fffd} + 1");
        assert_eq!(decoded(b"\xff\xfen\0\xe9\0").as_str(), "né");
        assert_eq!(decoded(b"\xfe\xff\0n\0\xe9").as_str(), "né");
    }
}
