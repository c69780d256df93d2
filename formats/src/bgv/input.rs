//! A cursor over a source's content that reads BGV's primitives.

use std::sync::Arc;

use byteorder::{BigEndian, ByteOrder};

use crate::bgv::fault::{Fault, Parsed, malformed};
use crate::bgv::wire::LONG_PROPERTY_COUNT;
use crate::source::{Handle, Source};
use crate::{Error, Progress, Version, limits};

/// A scan only looks back at the record in hand.
const SCAN_CACHE_CHUNKS: usize = 2;

/// Decoding jumps back to pool definitions, which are mostly this close.
const DECODE_CACHE_CHUNKS: usize = 32;

pub(crate) struct Input {
    /// The chunk in hand, which starts at the offset `base`.
    chunk: Vec<u8>,
    base: u64,
    /// The offset from `base`. It may be past the chunk, until something is read.
    cursor: usize,
    chunk_index: Option<usize>,
    chunk_bytes: usize,
    /// Other chunks with their indices, each at its index modulo the length.
    cache: Vec<(Option<usize>, Vec<u8>)>,
    source: Arc<Source>,
    handle: Box<dyn Handle>,
    progress: Progress,
    /// How many of the file's bytes `progress` has been told of.
    reported: u64,
    /// The longest string that is taken for one.
    pub(crate) string_limit: u64,
}

impl Input {
    /// For one pass over the content, which advances `progress` by the file's size in all.
    pub(crate) fn for_scan(source: &Arc<Source>, progress: &Progress) -> Result<Self, Error> {
        Self::new(source, progress.clone(), SCAN_CACHE_CHUNKS)
    }

    pub(crate) fn for_decoding(source: &Arc<Source>) -> Result<Self, Error> {
        Self::new(source, Progress::default(), DECODE_CACHE_CHUNKS)
    }

    fn new(source: &Arc<Source>, progress: Progress, cache_chunks: usize) -> Result<Self, Error> {
        Ok(Self {
            chunk: Vec::new(),
            base: 0,
            cursor: 0,
            chunk_index: None,
            chunk_bytes: source.chunk_bytes(),
            cache: vec![(None, Vec::new()); cache_chunks],
            handle: source.stored.reopen()?,
            source: Arc::clone(source),
            progress,
            reported: 0,
            string_limit: limits::STRING_BYTES,
        })
    }

    #[inline]
    pub(crate) fn offset(&self) -> u64 {
        self.base + self.cursor as u64
    }

    #[inline]
    pub(crate) fn seek(&mut self, offset: u64) {
        match offset.checked_sub(self.base) {
            Some(cursor) if cursor <= self.chunk.len() as u64 => self.cursor = cursor as usize,
            _ => {
                self.put_chunk_aside();
                (self.base, self.cursor) = (offset, 0);
            }
        }
    }

    /// What can be read without fetching anything.
    #[inline]
    pub(crate) fn at_hand(&self) -> &[u8] {
        self.chunk.get(self.cursor..).unwrap_or_default()
    }

    /// Passes over bytes that [`at_hand`](Self::at_hand) gave.
    #[inline]
    pub(crate) fn consume(&mut self, count: usize) {
        self.cursor += count;
    }

    #[inline]
    pub(crate) fn at_end(&mut self) -> Parsed<bool> {
        if self.at_hand().is_empty() {
            self.fetch()?;
        }
        Ok(self.at_hand().is_empty())
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        if let Some(&bytes) = self.at_hand().first_chunk() {
            self.cursor += N;
            return Ok(bytes);
        }
        self.array_across_chunks()
    }

    #[cold]
    fn array_across_chunks<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        let (mut bytes, mut filled) = ([0; N], 0);
        self.for_each_piece(N as u64, |piece| {
            bytes[filled..filled + piece.len()].copy_from_slice(piece);
            filled += piece.len();
        })?;
        Ok(bytes)
    }

    #[inline]
    pub(crate) fn u8(&mut self) -> Parsed<u8> {
        self.array().map(|[byte]| byte)
    }

    #[inline]
    pub(crate) fn u16(&mut self) -> Parsed<u16> {
        self.array::<2>().map(|bytes| BigEndian::read_u16(&bytes))
    }

    #[inline]
    pub(crate) fn i32(&mut self) -> Parsed<i32> {
        self.array::<4>().map(|bytes| BigEndian::read_i32(&bytes))
    }

    #[inline]
    pub(crate) fn i64(&mut self) -> Parsed<i64> {
        self.array::<8>().map(|bytes| BigEndian::read_i64(&bytes))
    }

    pub(crate) fn f32(&mut self) -> Parsed<f32> {
        self.array::<4>().map(|bytes| BigEndian::read_f32(&bytes))
    }

    #[inline]
    pub(crate) fn f64(&mut self) -> Parsed<f64> {
        self.array::<8>().map(|bytes| BigEndian::read_f64(&bytes))
    }

    /// A count that must not be negative.
    #[inline]
    pub(crate) fn count(&mut self, of: &str) -> Parsed<usize> {
        let count = self.i32()?;
        usize::try_from(count).or_else(|_| malformed(format!("{count} is not a number of {of}")))
    }

    #[inline]
    pub(crate) fn property_count(&mut self, version: Version) -> Parsed<usize> {
        match self.u16()? {
            LONG_PROPERTY_COUNT if version.has_long_property_counts() => self.count("properties"),
            count => Ok(count.into()),
        }
    }

    /// The length of a string or of bytecode, or `None` if that is null.
    #[inline]
    pub(crate) fn blob_length(&mut self) -> Parsed<Option<u64>> {
        match u64::try_from(self.i32()?).ok() {
            Some(length) if length > self.string_limit => string_too_long(length),
            length => Ok(length),
        }
    }

    /// Replaces `bytes` with a string or bytecode, and says whether that was other than null.
    /// Memory is taken as the bytes arrive, not on the word of their length.
    pub(crate) fn blob(&mut self, bytes: &mut Vec<u8>) -> Parsed<bool> {
        bytes.clear();
        let Some(length) = self.blob_length()? else { return Ok(false) };
        self.for_each_piece(length, |piece| bytes.extend_from_slice(piece))?;
        Ok(true)
    }

    #[inline]
    pub(crate) fn skip(&mut self, count: u64) -> Parsed<()> {
        if count <= self.at_hand().len() as u64 {
            self.cursor += count as usize;
            return Ok(());
        }
        self.for_each_piece(count, |_| ())
    }

    #[inline(never)]
    fn for_each_piece(&mut self, mut count: u64, mut take: impl FnMut(&[u8])) -> Parsed<()> {
        while count > 0 {
            if self.at_end()? {
                return Err(Box::new(Fault::End));
            }
            let length = count.min(self.at_hand().len() as u64) as usize;
            take(&self.at_hand()[..length]);
            self.cursor += length;
            count -= length as u64;
        }
        Ok(())
    }

    /// Takes the chunk that holds the current offset in hand.
    fn fetch(&mut self) -> Parsed<()> {
        if self.progress.is_cancelled() {
            return Err(Box::new(Fault::Cancelled));
        }
        let offset = self.offset();
        self.put_chunk_aside();
        let index = (offset / self.chunk_bytes as u64) as usize;
        self.base = index as u64 * self.chunk_bytes as u64;
        self.cursor = (offset - self.base) as usize;
        let place = index % self.cache.len();
        let (cached_index, mut chunk) = std::mem::take(&mut self.cache[place]);
        if cached_index != Some(index) {
            let read = self.source.read_chunk(&mut *self.handle, index, &mut chunk);
            self.report(read.map_err(Fault::from)?);
        }
        (self.chunk, self.chunk_index) = (chunk, Some(index));
        Ok(())
    }

    fn put_chunk_aside(&mut self) {
        if let Some(index) = self.chunk_index.take() {
            let place = index % self.cache.len();
            self.cache[place] = (Some(index), std::mem::take(&mut self.chunk));
        }
    }

    fn report(&mut self, stored_offset: u64) {
        let news = stored_offset.min(self.source.stored.len()).saturating_sub(self.reported);
        self.progress.advance(news);
        self.reported += news;
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.report(u64::MAX);
    }
}

#[cold]
fn string_too_long<T>(length: u64) -> Parsed<T> {
    let limit = limits::STRING_BYTES >> 20;
    malformed(format!("a string claims {length} bytes, and the limit is {limit} MiB"))
}
