//! A file's text from any line on, whatever its packing and its encoding.

use encoding_rs::{Decoder, Encoding, UTF_8};

use crate::source::{Handle, Source};
use crate::{Error, Progress, limits};

/// Where the lines of a file are, as far as it has been read.
#[derive(Clone, Debug, Default)]
pub(super) struct LineIndex {
    encoding: Option<&'static Encoding>,
    /// For each chunk of the source, how many line breaks come before it.
    breaks_before: Vec<u64>,
}

/// Reads forwards through a source.
pub(super) struct Cursor<'a> {
    source: &'a Source,
    handle: Box<dyn Handle>,
    progress: &'a Progress,
    index: LineIndex,
    decoder: Option<Decoder>,
    chunk: Vec<u8>,
    next_chunk: usize,
    /// How far into the file `progress` has been told that it is.
    reported: u64,
    /// The line breaks up to the end of `text`.
    breaks: u64,
    text: String,
    at: usize,
    line: u64,
    has_ended: bool,
}

impl<'a> Cursor<'a> {
    /// One at the start of a line, which is counted from 1.
    pub(super) fn at_line(
        source: &'a Source,
        index: &LineIndex,
        line: u64,
        progress: &'a Progress,
    ) -> Result<Self, Error> {
        let known = index.breaks_before.partition_point(|&breaks| breaks + 1 < line);
        let next_chunk = known.saturating_sub(1);
        let breaks = index.breaks_before.get(next_chunk).copied().unwrap_or(0);
        let encoding = index.encoding.filter(|_| next_chunk > 0);
        let mut cursor = Self {
            source,
            handle: source.stored.reopen()?,
            progress,
            index: LineIndex {
                encoding,
                breaks_before: index.breaks_before[..next_chunk].to_vec(),
            },
            decoder: encoding.map(Encoding::new_decoder_without_bom_handling),
            chunk: Vec::new(),
            next_chunk,
            reported: 0,
            breaks,
            text: String::new(),
            at: 0,
            line: breaks + 1,
            has_ended: false,
        };
        while cursor.line < line && cursor.has_more()? {
            let rest = cursor.rest();
            cursor.advance(rest.find('\n').map_or(rest.len(), |end| end + 1));
        }
        Ok(cursor)
    }

    /// The line that it is on.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// About how many bytes of content it has passed.
    pub(super) fn offset(&self) -> u64 {
        self.next_chunk.saturating_sub(1) as u64 * self.source.chunk_bytes() as u64
    }

    /// The text at hand.
    pub(super) fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// Moves on by some bytes, or to the end of the character that they end in.
    pub(super) fn advance(&mut self, bytes: usize) {
        let end = self.text.ceil_char_boundary(self.at + bytes);
        self.line += breaks_in(&self.text[self.at..end]);
        self.at = end;
    }

    pub(super) fn has_more(&mut self) -> Result<bool, Error> {
        while self.rest().is_empty() && self.fetch()? {}
        Ok(!self.rest().is_empty())
    }

    /// Has the rest of the line at hand, or as much of it as the limit allows, and gives its
    /// length with its line break.
    pub(super) fn fetch_line(&mut self) -> Result<usize, Error> {
        loop {
            let rest = self.rest();
            let within = rest.floor_char_boundary(limits::LINE_BYTES);
            match memchr::memchr(b'\n', &rest.as_bytes()[..within]) {
                Some(end) => return Ok(end + 1),
                None if within < rest.len() || self.has_ended => return Ok(within),
                None => _ = self.fetch()?,
            }
        }
    }

    /// Adds a chunk to the text at hand, unless all have been read.
    pub(super) fn fetch(&mut self) -> Result<bool, Error> {
        if self.progress.is_cancelled() {
            return Err(Error::Cancelled);
        }
        if self.has_ended {
            return Ok(false);
        }
        let read = self.source.read_chunk(&mut *self.handle, self.next_chunk, &mut self.chunk);
        let reached = read.map_err(Error::io(self.source.path()))?;
        self.progress.advance(reached.saturating_sub(self.reported));
        self.reported = self.reported.max(reached);
        self.has_ended = self.chunk.len() < self.source.chunk_bytes();
        self.next_chunk += 1;

        let decoder = self.decoder.get_or_insert_with(|| UTF_8.new_decoder());
        self.text.drain(..std::mem::take(&mut self.at));
        let kept = self.text.len();
        self.text.reserve(decoder.max_utf8_buffer_length(self.chunk.len()).unwrap_or(0));
        _ = decoder.decode_to_string(&self.chunk, &mut self.text, self.has_ended);
        self.index.encoding = Some(decoder.encoding());
        self.index.breaks_before.push(self.breaks);
        self.breaks += breaks_in(&self.text[kept..]);
        Ok(true)
    }

    /// Counts the rest of the file as read, and gives what was learnt of its lines.
    pub(super) fn finish(self) -> LineIndex {
        self.progress.advance(self.source.stored.len().saturating_sub(self.reported));
        self.index
    }
}

fn breaks_in(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}
