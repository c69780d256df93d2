//! Strings, and the flat form in which they are read. `rope` has the forms that a join makes.
//!
//! ```text
//! | kind | length, hash | UTF-8 bytes ...
//! ```

use crate::cell::{RawCell, header};
use crate::layout::{
    SHORT_TEXT_BYTES as SHORT_BYTES, TEXT_BYTES as BYTES, TEXT_SIZE as SIZE, WORD,
};
use crate::limits::MOST_TEXT_BYTES as MOST_BYTES;
use crate::name::Name;
use crate::{Exhausted, Heap, Key, Kinds, Value};

/// A flat text that has its hash.
#[derive(Clone, Copy)]
pub(crate) struct HashedText(RawCell);

impl HashedText {
    /// The key of a hash table, if it is a text.
    #[inline]
    pub(crate) fn of_key(key: Value) -> Option<Self> {
        key.address(Kinds::TEXT).map(|address| Self(RawCell(address)))
    }

    #[inline]
    pub(crate) fn value(self) -> Value {
        Value::in_cell(Kinds::TEXT, self.0.0)
    }

    #[inline]
    pub(crate) fn name<'cell>(self) -> Name<'cell> {
        Name { text: flat_content(self.0), hash: hash_of(self.0) }
    }

    #[inline]
    pub(crate) fn is_like(self, other: Self) -> bool {
        let same_content = || match length_of(self.0) {
            ..=SHORT_BYTES => self.0.read::<u128>(BYTES) == other.0.read::<u128>(BYTES),
            _ => flat_content(self.0) == flat_content(other.0),
        };
        self.0 == other.0
            || self.0.read::<usize>(SIZE) == other.0.read::<usize>(SIZE) && same_content()
    }
}

/// What a text is as the key of a property.
pub(crate) enum TextKey {
    Integer(i64),
    Name(HashedText),
}

#[inline]
pub(crate) fn length_of(text: RawCell) -> usize {
    text.read::<usize>(SIZE) & u32::MAX as usize
}

#[inline]
fn hash_of(text: RawCell) -> u32 {
    (text.read::<usize>(SIZE) >> u32::BITS) as u32
}

fn set_hash(flat: RawCell, hash: u32) {
    flat.write(SIZE, length_of(flat) | (hash as usize) << u32::BITS);
}

#[inline]
pub(crate) fn cell_of(text: Value) -> RawCell {
    RawCell(text.address(Kinds::TEXT).expect("the value is a text"))
}

/// The content of a flat text. The result points into the cell and so keeps it alive.
#[inline]
pub(crate) fn flat_content<'cell>(flat: RawCell) -> &'cell str {
    // SAFETY: a flat text holds `length` bytes, copied from whole strings, and never changes.
    unsafe {
        let bytes = std::slice::from_raw_parts(flat.pointer(BYTES), length_of(flat));
        std::str::from_utf8_unchecked(bytes)
    }
}

/// Copies `piece` into a flat text that is being filled.
#[inline]
pub(crate) fn fill(flat: RawCell, offset: usize, piece: &str) {
    assert!(offset + piece.len() <= length_of(flat));
    // SAFETY: the piece fits, and no one else has the new cell yet.
    unsafe {
        flat.pointer::<u8>(BYTES).add(offset).copy_from_nonoverlapping(piece.as_ptr(), piece.len())
    }
}

/// The two digits of each number below 100, the first in the lower byte.
const PAIRS: [u16; 100] = {
    let (mut pairs, mut number) = ([0; 100], 0);
    while number < pairs.len() {
        pairs[number] = u16::from_le_bytes([b'0' + number as u8 / 10, b'0' + number as u8 % 10]);
        number += 1;
    }
    pairs
};

/// The bytes of an integer that is written with at most eight digits and no sign, and their count.
#[inline(always)]
pub(crate) fn short_decimal(integer: i64) -> Option<(u64, usize)> {
    let four =
        |it: u32| u64::from(PAIRS[it as usize / 100]) | u64::from(PAIRS[it as usize % 100]) << 16;
    let (padded, width) = match u32::try_from(integer).ok()? {
        low @ ..10_000 => (four(low), 4),
        both @ ..100_000_000 => (four(both / 10_000) | four(both % 10_000) << 32, 8),
        _ => return None,
    };
    let length = (integer as u32 | 1).ilog10() as usize + 1;
    Some((padded >> (8 * (width - length)), length))
}

impl Heap {
    pub(crate) fn allocate_flat(&self, length: usize) -> Result<RawCell, Exhausted> {
        if length > MOST_BYTES {
            return Err(Exhausted::Text);
        }
        let flat = self.try_allocate(BYTES * WORD + length)?;
        flat.write(0, header::FLAT_TEXT);
        flat.write(SIZE, length);
        Ok(flat)
    }

    #[inline(always)]
    pub(crate) fn new_short_text(&self, bytes: u128, length: usize) -> Value {
        let flat = self.allocate(BYTES * WORD + SHORT_BYTES);
        flat.write(0, header::FLAT_TEXT);
        flat.write(SIZE, length);
        flat.write(BYTES, bytes.to_le());
        Value::in_cell(Kinds::TEXT, flat.0)
    }

    /// A new string.
    pub fn new_text(&self, content: &str) -> Result<Value, Exhausted> {
        let mut padded = [0; SHORT_BYTES];
        if let Some(short) = padded.get_mut(..content.len()) {
            short.copy_from_slice(content.as_bytes());
            return Ok(self.new_short_text(u128::from_le_bytes(padded), content.len()));
        }
        let flat = self.allocate_flat(content.len())?;
        fill(flat, 0, content);
        Ok(Value::in_cell(Kinds::TEXT, flat.0))
    }

    /// An integer's decimal digits as a new string.
    #[inline(always)]
    pub fn new_decimal_text(&self, integer: i64) -> Result<Value, Exhausted> {
        match short_decimal(integer) {
            Some((digits, length)) => Ok(self.new_short_text(digits.into(), length)),
            None => self.new_text(itoa::Buffer::new().format(integer)),
        }
    }

    /// The content of a string. Panics if the value is no string.
    #[inline]
    pub fn text(&self, text: Value) -> Result<&str, Exhausted> {
        self.flat(text).map(flat_content)
    }

    #[inline]
    fn flat(&self, text: Value) -> Result<RawCell, Exhausted> {
        let cell = cell_of(text);
        if cell.header() == header::FLAT_TEXT { Ok(cell) } else { self.flattened(cell) }
    }

    #[inline]
    pub(crate) fn text_key(&self, text: Value) -> Result<TextKey, Exhausted> {
        #[inline(never)]
        fn work_out(flat: RawCell) -> TextKey {
            match Key::from_text(flat_content(flat)) {
                Key::Integer(integer) => TextKey::Integer(integer),
                Key::Name(name) => {
                    set_hash(flat, Name::new(name).hash);
                    TextKey::Name(HashedText(flat))
                }
            }
        }

        let flat = self.flat(text)?;
        Ok(if hash_of(flat) == 0 { work_out(flat) } else { TextKey::Name(HashedText(flat)) })
    }

    /// A text for a table to keep as a key.
    pub(crate) fn new_hashed_text(&self, name: Name<'_>) -> Result<HashedText, Exhausted> {
        let flat = cell_of(self.new_text(name.text)?);
        set_hash(flat, name.hash);
        Ok(HashedText(flat))
    }

    /// Whether a string is [short](crate::layout::SHORT_TEXT_BYTES). Panics if the value is no string.
    #[inline]
    pub fn is_short_text(&self, text: Value) -> bool {
        length_of(cell_of(text)) <= SHORT_BYTES
    }

    /// Whether two strings have the same content. Panics if either is no string.
    #[inline]
    pub fn texts_equal(&self, left: Value, right: Value) -> Result<bool, Exhausted> {
        let (first, second) = (cell_of(left), cell_of(right));
        Ok(match length_of(first) {
            length if length != length_of(second) => false,
            ..=SHORT_BYTES => first.read::<u128>(BYTES) == second.read::<u128>(BYTES),
            _ => left == right || self.text(left)? == self.text(right)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Heap, HeapOptions};

    #[test]
    fn integers_are_written_as_rust_writes_them() {
        let heap = Heap::new(HeapOptions::default(), || ());
        // Each half of the eight digits takes every value.
        let halves = (0..10_000).flat_map(|half| [half, half * 10_000, half * 10_001]);
        for integer in halves.chain([-1, 100_000_000, i64::MIN, i64::MAX]) {
            let text = heap.new_decimal_text(integer).unwrap();
            assert_eq!(heap.text(text).unwrap(), integer.to_string());
        }
    }
}
