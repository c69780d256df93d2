//! Guest source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::{Budget, Charge};

const BYTE_ORDER_MARK: char = '\u{feff}';
const STRETCH_BYTES: usize = 128;
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// The `file:` URI of an absolute path.
pub fn file_uri(path: &Path) -> String {
    let forward = |&byte: &u8| if char::from(byte) == MAIN_SEPARATOR { b'/' } else { byte };
    let bytes: Vec<u8> = path.as_os_str().as_encoded_bytes().iter().map(forward).collect();
    let from_root = bytes.strip_prefix(b"/").unwrap_or(&bytes);
    format!("file:///{}", percent_encode(from_root, ESCAPED_IN_URI))
}

/// The text of a guest program, or of a piece of one that was evaluated.
#[derive(Debug)]
pub struct Source {
    name: String,
    path: Option<PathBuf>,
    text: String,
    has_byte_order_mark: bool,
    line_starts: Vec<usize>,
    /// The start of every stretch of about `STRETCH_BYTES`, so that no count goes far back.
    milestones: Vec<Milestone>,
    charge: OnceLock<Charge>,
}

/// How much text lies before a point, by each way of counting.
#[derive(Clone, Copy, Debug, Default)]
struct Milestone {
    bytes: usize,
    characters: usize,
    utf16_units: usize,
}

impl Milestone {
    fn advanced_to(self, offset: usize, text: &str) -> Self {
        let stretch = &text[self.bytes..offset];
        Self {
            bytes: offset,
            characters: self.characters + stretch.chars().count(),
            utf16_units: self.utf16_units + stretch.encode_utf16().count(),
        }
    }
}

impl Source {
    /// A source with the name that messages show, and the file it came from, if any.
    pub fn new(
        name: impl Into<String>,
        path: Option<PathBuf>,
        text: impl Into<String>,
    ) -> Arc<Self> {
        let mut text: String = text.into();
        let has_byte_order_mark = text.starts_with(BYTE_ORDER_MARK);
        if has_byte_order_mark {
            text.remove(0);
        }
        let breaks = text.match_indices(['\r', '\n']).map(|(offset, _)| offset);
        let last_bytes = breaks.filter(|&offset| !text[offset..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(last_bytes.map(|offset| offset + 1)).collect();
        let milestones = std::iter::successors(Some(Milestone::default()), |last| {
            let next = text.ceil_char_boundary(last.bytes + STRETCH_BYTES);
            (next < text.len()).then(|| last.advanced_to(next, &text))
        });
        let milestones = milestones.collect();
        Arc::new(Self {
            name: name.into(),
            path,
            text,
            has_byte_order_mark,
            line_starts,
            milestones,
            charge: OnceLock::new(),
        })
    }

    /// Counts it against the budget for as long as anything keeps it, unless that has been done.
    pub(crate) fn charge_to(&self, budget: &Budget) {
        let indices = size_of_val(&*self.line_starts) + size_of_val(&*self.milestones);
        self.charge.get_or_init(|| budget.charge(size_of::<Self>() + self.text.len() + indices));
    }

    /// A file's base name, or a name such as `(eval)`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether it was given with a byte order mark, which is no part of its text.
    pub fn has_byte_order_mark(&self) -> bool {
        self.has_byte_order_mark
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many lines there are. A final line break starts one more, which is empty.
    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// Where a line is, counted from 1, without its line break.
    pub fn line_span(&self, line: usize) -> Option<Span> {
        let start = *self.line_starts.get(line.checked_sub(1)?)?;
        let next = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        Some(Span {
            start,
            end: start + self.text[start..next].trim_end_matches(['\r', '\n']).len(),
        })
    }

    /// The text of a line, counted from 1, without its line break.
    pub fn line_text(&self, line: usize) -> Option<&str> {
        self.line_span(line).map(|span| &self.text[span.start..span.end])
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The column of a byte offset, in characters from 1.
    pub fn column_at(&self, offset: usize) -> usize {
        let line_start = self.line_starts[self.line_at(offset) - 1];
        self.counts_at(offset).characters - self.counts_at(line_start).characters + 1
    }

    /// A byte offset in UTF-16 units, which is how the JVM and JavaScript count.
    pub fn utf16_offset(&self, offset: usize) -> usize {
        self.counts_at(offset).utf16_units
    }

    fn counts_at(&self, offset: usize) -> Milestone {
        let passed = self.milestones.partition_point(|milestone| milestone.bytes <= offset);
        self.milestones[passed - 1].advanced_to(offset, &self.text)
    }
}

/// A range of bytes in a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// Whether `inner` lies wholly inside.
    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// A span together with its source. It shows as `name:line`.
#[derive(Clone, Debug)]
pub struct Section {
    /// The source.
    pub source: Arc<Source>,
    /// The part of it.
    pub span: Span,
}

impl Section {
    /// Its text.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.start..self.span.end]
    }

    /// The line where it starts, from 1.
    pub fn line(&self) -> usize {
        self.source.line_at(self.span.start)
    }

    /// The column where it starts, from 1.
    pub fn column(&self) -> usize {
        self.source.column_at(self.span.start)
    }

    /// The line and column of its last character.
    pub fn end(&self) -> (usize, usize) {
        let last = self.span.end - self.text().chars().next_back().map_or(0, char::len_utf8);
        (self.source.line_at(last), self.source.column_at(last))
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.source.name, self.line())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_count_characters_and_every_kind_of_line_break() {
        let source = Source::new("a.sl", None, "one\r\nt😀o\rthree\nfour");
        let offset = source.text().find("o\r").unwrap();
        assert_eq!((source.line_at(offset), source.column_at(offset)), (2, 3));
        assert_eq!(source.utf16_offset(offset), 8);
        let lines: Vec<_> = (1..).map_while(|line| source.line_text(line)).collect();
        assert_eq!(lines, ["one", "t😀o", "three", "four"]);
    }

    #[test]
    fn places_are_right_all_along_a_long_line() {
        let line = "aé😀".repeat(STRETCH_BYTES);
        let source = Source::new("a.sl", None, format!("é\n{line}"));
        for (column, (offset, _)) in (1..).zip(line.char_indices()) {
            assert_eq!(source.column_at(3 + offset), column);
            assert_eq!(source.utf16_offset(3 + offset), 2 + line[..offset].encode_utf16().count());
        }
    }
}
