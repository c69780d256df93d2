//! The text of a source file: its lines, and the offsets that a JVM counts in it.

use std::ops::Range;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Decoded text with an index of its lines.
#[derive(Debug)]
pub struct SourceText {
    text: String,
    lines: Vec<LineStart>,
    /// The offset just past the end, in UTF-16 units.
    end_unit: usize,
}

#[derive(Debug, Clone, Copy)]
struct LineStart {
    byte: usize,
    unit: usize,
}

impl SourceText {
    /// Decodes UTF-8, UTF-16 with a byte order mark, or else Latin-1.
    ///
    /// A UTF-8 byte order mark is left out of the text but counts as one unit, as it does on a JVM.
    pub fn decode(bytes: Vec<u8>) -> Self {
        let text = match bytes.as_slice() {
            [0xff, 0xfe, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
            [0xfe, 0xff, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
            _ => String::from_utf8(bytes)
                .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect()),
        };
        match text.strip_prefix(BYTE_ORDER_MARK) {
            Some(rest) => Self::index(rest.to_owned(), 1),
            None => Self::index(text, 0),
        }
    }

    fn index(text: String, first_unit: usize) -> Self {
        let mut unit = first_unit;
        let mut lines = vec![LineStart { byte: 0, unit }];
        for (byte, character) in text.char_indices() {
            unit += character.len_utf16();
            let ends_line =
                character == '\n' || (character == '\r' && !text[byte + 1..].starts_with('\n'));
            if ends_line && byte + 1 < text.len() {
                lines.push(LineStart { byte: byte + 1, unit });
            }
        }
        Self { text, lines, end_unit: unit }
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
        let position = (line as usize).checked_sub(1)?;
        let start = self.lines.get(position)?.byte;
        let end = self.lines.get(position + 1).map_or(self.text.len(), |next| next.byte);
        Some(start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len())
    }

    /// The text of a line, counted from 1, without its line end.
    pub fn line(&self, line: u32) -> Option<&str> {
        self.line_range(line).map(|bytes| &self.text[bytes])
    }

    /// The line, counted from 1, that holds a byte.
    pub fn line_of_byte(&self, byte: usize) -> u32 {
        self.lines.partition_point(|start| start.byte <= byte) as u32
    }

    /// The bytes between two offsets in UTF-16 units, or `None` if they are not in the text.
    pub fn bytes_of(&self, units: Range<u32>) -> Option<Range<usize>> {
        let (start, end) = (self.byte_of_unit(units.start)?, self.byte_of_unit(units.end)?);
        (start <= end).then_some(start..end)
    }

    /// The offset in UTF-16 units of the character that holds a byte.
    pub fn unit_of_byte(&self, byte: usize) -> u32 {
        let start = self.lines[self.line_of_byte(byte) as usize - 1];
        let before = &self.text[start.byte..self.text.floor_char_boundary(byte)];
        (start.unit + before.encode_utf16().count()) as u32
    }

    fn byte_of_unit(&self, unit: u32) -> Option<usize> {
        let wanted = unit as usize;
        if wanted > self.end_unit {
            return None;
        }
        let line = self.lines.partition_point(|start| start.unit <= wanted).saturating_sub(1);
        let LineStart { byte, mut unit } = self.lines[line];
        // A minified file is one huge line, and mostly ASCII, where a unit is a byte.
        if self.end_unit - unit == self.text.len() - byte {
            return Some(byte + wanted.saturating_sub(unit));
        }
        for (offset, character) in self.text[byte..].char_indices() {
            if unit >= wanted {
                return Some(byte + offset);
            }
            unit += character.len_utf16();
        }
        Some(self.text.len())
    }
}

fn decode_utf16(bytes: &[u8], unit_from_bytes: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit_from_bytes);
    char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slice(text: &SourceText, units: Range<u32>) -> Option<&str> {
        text.bytes_of(units).map(|bytes| &text.as_str()[bytes])
    }

    #[test]
    fn offsets_count_utf16_units() {
        let text = SourceText::decode("é = \"🦀\";\nx = y;".into());
        assert_eq!(slice(&text, 4..8), Some("\"🦀\""));
        assert_eq!(slice(&text, 10..15), Some("x = y"));
        assert_eq!(text.unit_of_byte(text.as_str().find('y').unwrap()), 14);
        assert_eq!(slice(&text, 10..17), None);
    }

    #[test]
    fn lines_end_in_any_of_three_ways() {
        let text = SourceText::decode("a\r\nb\rc\n\nd\n".into());
        let lines: Vec<_> = (0..=6).map(|line| text.line(line)).collect();
        assert_eq!(lines, [None, Some("a"), Some("b"), Some("c"), Some(""), Some("d"), None]);
    }

    #[test]
    fn files_decode_as_people_save_them() {
        let with_mark = SourceText::decode("\u{feff}né".into());
        assert_eq!((with_mark.as_str(), slice(&with_mark, 2..3)), ("né", Some("é")));
        assert_eq!(SourceText::decode(b"n\xe9".into()).as_str(), "né");
        assert_eq!(SourceText::decode(b"\xff\xfen\0\xe9\0".into()).as_str(), "né");
        assert_eq!(SourceText::decode(b"\xfe\xff\0n\0\xe9".into()).as_str(), "né");
    }
}
