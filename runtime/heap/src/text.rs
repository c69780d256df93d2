//! Strings. Joining two makes a rope in constant time; reading a rope flattens it, once.
//!
//! ```text
//! flat: | kind | length, hash | UTF-8 bytes ...
//! rope: | kind | length, 0    | left | right |   flattened: left is the flat text, right is absent
//! ```

use crate::cell::{ROPE_LEFT as LEFT, ROPE_RIGHT as RIGHT, RawCell, header};
use crate::layout::WORD;
use crate::limits::MOST_TEXT_BYTES as MOST_BYTES;
use crate::name::Name;
use crate::{Exhausted, Heap, Key, Kinds, Value};

/// Its low half is the length. The high half is 0 until the text has served as a key.
const SIZE: usize = 1;
const BYTES: usize = 2;
const ROPE_BYTES: usize = 4 * WORD;
/// A text up to this long is *short*: it takes no more room than a rope, so a join copies it. Its
/// bytes are padded with zeros, so that they can be worked on as one number.
const SHORT_BYTES: usize = size_of::<u128>();

/// Two flat texts that are no longer than this together are copied too. Most such are read soon.
const COPIED_BYTES: usize = 48;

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
fn length_of(text: RawCell) -> usize {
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
fn cell_of(text: Value) -> RawCell {
    RawCell(text.address(Kinds::TEXT).expect("the value is a text"))
}

/// The content of a flat text. The result points into the cell and so keeps it alive.
#[inline]
fn flat_content<'cell>(flat: RawCell) -> &'cell str {
    // SAFETY: a flat text holds `length` bytes, copied from whole strings, and never changes.
    unsafe {
        let bytes = std::slice::from_raw_parts(flat.pointer(BYTES), length_of(flat));
        std::str::from_utf8_unchecked(bytes)
    }
}

/// Copies `piece` into a flat text that is being filled.
#[inline]
fn fill(flat: RawCell, offset: usize, piece: &str) {
    assert!(offset + piece.len() <= length_of(flat));
    // SAFETY: the piece fits, and no one else has the new cell yet.
    unsafe {
        flat.pointer::<u8>(BYTES).add(offset).copy_from_nonoverlapping(piece.as_ptr(), piece.len())
    }
}

/// A digit in each byte, the first in the lowest. It takes no branch: the number is cut in two, in
/// four and in eight, and each multiplication divides all the parts at once.
#[inline(always)]
fn eight_digits(integer: u32) -> u64 {
    let halves = u64::from(integer / 10_000) | u64::from(integer % 10_000) << 32;
    let hundreds = ((halves * 10_486) >> 20) & 0x7f_0000_007f;
    let quarters = hundreds | (halves - hundreds * 100) << 16;
    let tens = ((quarters * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (quarters - tens * 10) << 8
}

impl Heap {
    fn allocate_flat(&self, length: usize) -> Result<RawCell, Exhausted> {
        if length > MOST_BYTES {
            return Err(Exhausted::Text);
        }
        let flat = self.try_allocate(BYTES * WORD + length)?;
        flat.write(0, header::FLAT_TEXT);
        flat.write(SIZE, length);
        Ok(flat)
    }

    #[inline(always)]
    fn new_short_text(&self, bytes: u128, length: usize) -> Value {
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
        let Ok(integer @ ..100_000_000) = u32::try_from(integer) else {
            return self.new_text(itoa::Buffer::new().format(integer));
        };
        let digits = eight_digits(integer);
        let zeros = (digits.trailing_zeros() / u8::BITS).min(7);
        let text = (digits | u64::from_ne_bytes([b'0'; 8])) >> (zeros * u8::BITS);
        Ok(self.new_short_text(text.into(), 8 - zeros as usize))
    }

    /// Two strings joined, in constant time. Panics if either is no string.
    #[inline(always)]
    pub fn join_texts(&self, left: Value, right: Value) -> Result<Value, Exhausted> {
        let cells = [cell_of(left), cell_of(right)];
        let lengths: [usize; 2] = [length_of(cells[0]), length_of(cells[1])];
        let length = lengths[0] + lengths[1];
        match lengths {
            [0, _] => Ok(right),
            [_, 0] => Ok(left),
            _ if length > MOST_BYTES => Err(Exhausted::Text),
            _ if length <= SHORT_BYTES => {
                let [first, second] = cells.map(|short| u128::from_le(short.read(BYTES)));
                Ok(self.new_short_text(first | second << (8 * lengths[0]), length))
            }
            _ if length <= COPIED_BYTES
                && cells.iter().all(|cell| cell.header() == header::FLAT_TEXT) =>
            {
                self.join_by_copying(cells, length)
            }
            _ => {
                let rope = self.allocate(ROPE_BYTES);
                rope.write(0, header::ROPE);
                rope.write(SIZE, length);
                rope.write(LEFT, left);
                rope.write(RIGHT, right);
                Ok(Value::in_cell(Kinds::TEXT, rope.0))
            }
        }
    }

    #[inline(never)]
    fn join_by_copying(
        &self,
        [left, right]: [RawCell; 2],
        length: usize,
    ) -> Result<Value, Exhausted> {
        let flat = self.allocate_flat(length)?;
        fill(flat, 0, flat_content(left));
        fill(flat, length_of(left), flat_content(right));
        Ok(Value::in_cell(Kinds::TEXT, flat.0))
    }

    /// The content of a string. Panics if the value is no string.
    #[inline]
    pub fn text(&self, text: Value) -> Result<&str, Exhausted> {
        self.flat(text).map(flat_content)
    }

    #[inline]
    fn flat(&self, text: Value) -> Result<RawCell, Exhausted> {
        let cell = cell_of(text);
        if cell.header() == header::FLAT_TEXT {
            return Ok(cell);
        }
        if cell.read::<Value>(RIGHT) != Value::ABSENT {
            self.flatten(cell)?;
        }
        Ok(cell_of(cell.read(LEFT)))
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

    fn flatten(&self, rope: RawCell) -> Result<(), Exhausted> {
        let flat = self.allocate_flat(length_of(rope))?;
        let (mut first, mut pending) = (Some((rope, 0)), Vec::new());
        while let Some((mut piece, mut offset)) = first.take().or_else(|| pending.pop()) {
            // Flat sides are copied at once, so a chain of appends or prepends needs no list.
            while piece.header() == header::ROPE {
                let left = cell_of(piece.read(LEFT));
                let Some(right) = piece.read::<Value>(RIGHT).address(Kinds::TEXT).map(RawCell)
                else {
                    piece = left;
                    break;
                };
                let right_offset = offset + length_of(left);
                if left.header() == header::FLAT_TEXT {
                    fill(flat, offset, flat_content(left));
                    (piece, offset) = (right, right_offset);
                } else if right.header() == header::FLAT_TEXT {
                    fill(flat, right_offset, flat_content(right));
                    piece = left;
                } else {
                    pending.push((right, right_offset));
                    piece = left;
                }
            }
            fill(flat, offset, flat_content(piece));
        }
        rope.write_reference(LEFT, Value::in_cell(Kinds::TEXT, flat.0));
        rope.write(RIGHT, Value::ABSENT);
        Ok(())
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
