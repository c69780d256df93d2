//! Joining strings in constant time. Reading the result flattens it, once.
//!
//! ```text
//! rope:     | kind | length, 0             | left | right   |   flattened: the flat text, and absent
//! extended: | kind | length, piece's length | base | 8 bytes |
//! ```
//!
//! An *extended* text is a long one with a piece of a few bytes appended or prepended. The next piece
//! joins that one if both fit, so a text that is built bit by bit takes few cells.

use crate::cell::{ROPE_LEFT as LEFT, ROPE_RIGHT as RIGHT, RawCell, header};
use crate::layout::{
    SHORT_TEXT_BYTES as SHORT_BYTES, TEXT_BYTES as BYTES, TEXT_SIZE as SIZE, WORD,
};
use crate::limits::MOST_TEXT_BYTES as MOST_BYTES;
use crate::text::{cell_of, fill, flat_content, length_of, short_decimal};
use crate::{Exhausted, Heap, Kinds, Value};

const ROPE_BYTES: usize = 4 * WORD;

/// Two flat texts that are no longer than this together are copied. Most such are read soon.
const COPIED_BYTES: usize = 48;

/// From one to eight bytes, the first in the lowest, and padded with zeros.
#[derive(Clone, Copy)]
struct Piece {
    bytes: u64,
    length: usize,
}

impl Piece {
    #[inline(always)]
    fn of_text(text: RawCell) -> Option<Self> {
        let length = length_of(text);
        (1..=WORD).contains(&length).then(|| Self { bytes: u64::from_le(text.read(BYTES)), length })
    }

    #[inline(always)]
    fn of_extended(text: RawCell) -> Self {
        Self { bytes: text.read(RIGHT), length: text.read::<usize>(SIZE) >> u32::BITS }
    }

    /// Copies it into a flat text that is being filled.
    #[inline(always)]
    fn fill(self, flat: RawCell, offset: usize) {
        assert!(offset + self.length <= length_of(flat));
        let bytes = self.bytes.to_le_bytes();
        // SAFETY: the piece fits, and no one else has the new cell yet. Two stores of half its length
        // or more cover it, and take less time than a call of `memcpy`.
        unsafe {
            let start = flat.pointer::<u8>(BYTES).add(offset);
            if self.length >= 4 {
                let last = self.length - 4;
                start.cast::<u32>().write_unaligned((self.bytes as u32).to_le());
                let end = (self.bytes >> (8 * last)) as u32;
                start.add(last).cast::<u32>().write_unaligned(end.to_le());
            } else {
                for index in [0, self.length / 2, self.length - 1] {
                    start.add(index).write(bytes[index]);
                }
            }
        }
    }
}

impl Heap {
    /// Two strings joined, in constant time. Panics if either is no string.
    #[inline(always)]
    pub fn join_texts(&self, left: Value, right: Value) -> Result<Value, Exhausted> {
        let (first, second) = (cell_of(left), cell_of(right));
        if let Some(piece) = Piece::of_text(second) {
            self.extend::<{ header::APPENDED }>(first, piece)
        } else if let Some(piece) = Piece::of_text(first) {
            self.extend::<{ header::PREPENDED }>(second, piece)
        } else {
            self.join_cells(first, second)
        }
    }

    /// A string with an integer's decimal digits after it. Panics if it is no string.
    #[inline(always)]
    pub fn append_decimal(&self, text: Value, integer: i64) -> Result<Value, Exhausted> {
        let Some((bytes, length)) = short_decimal(integer) else {
            return self.join_cells(cell_of(text), cell_of(self.new_decimal_text(integer)?));
        };
        self.extend::<{ header::APPENDED }>(cell_of(text), Piece { bytes, length })
    }

    /// A string with an integer's decimal digits before it. Panics if it is no string.
    #[inline(always)]
    pub fn prepend_decimal(&self, integer: i64, text: Value) -> Result<Value, Exhausted> {
        let Some((bytes, length)) = short_decimal(integer) else {
            return self.join_cells(cell_of(self.new_decimal_text(integer)?), cell_of(text));
        };
        self.extend::<{ header::PREPENDED }>(cell_of(text), Piece { bytes, length })
    }

    #[inline(always)]
    fn extend<const KIND: u64>(&self, text: RawCell, mut piece: Piece) -> Result<Value, Exhausted> {
        let length = length_of(text) + piece.length;
        if length <= SHORT_BYTES {
            let (old, new) = (u128::from_le(text.read(BYTES)), u128::from(piece.bytes));
            let bytes = match KIND {
                header::APPENDED => old | new << (8 * length_of(text)),
                _ => new | old << (8 * piece.length),
            };
            return Ok(self.new_short_text(bytes, length));
        } else if length > MOST_BYTES {
            return Err(Exhausted::Text);
        }
        let mut base = Value::in_cell(Kinds::TEXT, text.0);
        if text.header() == KIND && self.options.text_pieces {
            let old = Piece::of_extended(text);
            if old.length + piece.length <= WORD {
                let (first, second) =
                    if KIND == header::APPENDED { (old, piece) } else { (piece, old) };
                let bytes = first.bytes | second.bytes << (8 * first.length);
                (base, piece) =
                    (text.read(LEFT), Piece { bytes, length: old.length + piece.length });
            }
        }
        let extended = self.allocate(ROPE_BYTES);
        extended.write(0, KIND);
        extended.write(SIZE, length | piece.length << u32::BITS);
        extended.write(LEFT, base);
        extended.write(RIGHT, piece.bytes);
        Ok(Value::in_cell(Kinds::TEXT, extended.0))
    }

    #[inline(never)]
    fn join_cells(&self, left: RawCell, right: RawCell) -> Result<Value, Exhausted> {
        let length = length_of(left) + length_of(right);
        let are_flat = [left, right].iter().all(|cell| cell.header() == header::FLAT_TEXT);
        let joined = match [length_of(left), length_of(right)] {
            [0, _] => right,
            [_, 0] => left,
            _ if length > MOST_BYTES => return Err(Exhausted::Text),
            [offset, _] if length <= SHORT_BYTES => {
                let [first, second] = [left, right].map(|short| u128::from_le(short.read(BYTES)));
                return Ok(self.new_short_text(first | second << (8 * offset), length));
            }
            [offset, _] if length <= COPIED_BYTES && are_flat => {
                let flat = self.allocate_flat(length)?;
                fill(flat, 0, flat_content(left));
                fill(flat, offset, flat_content(right));
                flat
            }
            _ => {
                let rope = self.allocate(ROPE_BYTES);
                rope.write(0, header::ROPE);
                rope.write(SIZE, length);
                rope.write(LEFT, Value::in_cell(Kinds::TEXT, left.0));
                rope.write(RIGHT, Value::in_cell(Kinds::TEXT, right.0));
                rope
            }
        };
        Ok(Value::in_cell(Kinds::TEXT, joined.0))
    }

    /// The flat text with the content of one that a join has made.
    #[inline]
    pub(crate) fn flattened(&self, joined: RawCell) -> Result<RawCell, Exhausted> {
        if joined.header() != header::ROPE || joined.read::<Value>(RIGHT) != Value::ABSENT {
            self.flatten(joined)?;
        }
        Ok(cell_of(joined.read(LEFT)))
    }

    fn flatten(&self, joined: RawCell) -> Result<(), Exhausted> {
        let flat = self.allocate_flat(length_of(joined))?;
        let (mut first, mut pending) = (Some((joined, 0)), Vec::new());
        while let Some((mut part, mut offset)) = first.take().or_else(|| pending.pop()) {
            // Flat sides are copied at once, so a chain of appends or prepends needs no list.
            while part.header() != header::FLAT_TEXT {
                let left = cell_of(part.read(LEFT));
                if part.header() == header::APPENDED {
                    let piece = Piece::of_extended(part);
                    piece.fill(flat, offset + length_of(part) - piece.length);
                } else if part.header() == header::PREPENDED {
                    let piece = Piece::of_extended(part);
                    piece.fill(flat, offset);
                    offset += piece.length;
                } else if let Some(right) = part.read::<Value>(RIGHT).address(Kinds::TEXT) {
                    let (right, right_offset) = (RawCell(right), offset + length_of(left));
                    if left.header() == header::FLAT_TEXT {
                        fill(flat, offset, flat_content(left));
                        (part, offset) = (right, right_offset);
                        continue;
                    } else if right.header() == header::FLAT_TEXT {
                        fill(flat, right_offset, flat_content(right));
                    } else {
                        pending.push((right, right_offset));
                    }
                }
                part = left;
            }
            fill(flat, offset, flat_content(part));
        }
        joined.write(0, header::ROPE);
        joined.write_reference(LEFT, Value::in_cell(Kinds::TEXT, flat.0));
        joined.write(RIGHT, Value::ABSENT);
        Ok(())
    }
}
