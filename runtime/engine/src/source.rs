//! Guest source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The text of a guest program, or of a piece of one that was evaluated.
#[derive(Debug)]
pub struct Source {
    name: String,
    path: Option<PathBuf>,
    text: String,
    /// For each line, its offset in bytes and in UTF-16 units.
    line_starts: Vec<(usize, usize)>,
}

impl Source {
    /// A source with the name that messages show, and the file it came from, if any.
    pub fn new(
        name: impl Into<String>,
        path: Option<PathBuf>,
        text: impl Into<String>,
    ) -> Arc<Self> {
        let text = text.into();
        let mut line_starts = vec![(0, 0)];
        let mut units = 0;
        for (offset, character) in text.char_indices() {
            units += character.len_utf16();
            let lone_return = character == '\r' && !text[offset + 1..].starts_with('\n');
            if character == '\n' || lone_return {
                line_starts.push((offset + 1, units));
            }
        }
        Arc::new(Self { name: name.into(), path, text, line_starts })
    }

    /// A file's base name, or a name such as `(eval)`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How many lines there are. A final line break starts one more, which is empty.
    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The text of a line, counted from 1, without its line break.
    pub fn line_text(&self, line: usize) -> Option<&str> {
        let start = self.line_starts.get(line.checked_sub(1)?)?.0;
        let end = self.line_starts.get(line).map_or(self.text.len(), |&(next, _)| next);
        Some(self.text[start..end].trim_end_matches(['\r', '\n']))
    }

    /// The line that holds a byte offset, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&(start, _)| start <= offset)
    }

    /// The column of a byte offset, in characters from 1.
    pub fn column_at(&self, offset: usize) -> usize {
        let (start, _) = self.line_starts[self.line_at(offset) - 1];
        self.text[start..offset].chars().count() + 1
    }

    /// A byte offset in UTF-16 units, which is how the JVM and JavaScript count.
    pub fn utf16_offset(&self, offset: usize) -> usize {
        let (start, units) = self.line_starts[self.line_at(offset) - 1];
        units + self.text[start..offset].encode_utf16().count()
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
}
