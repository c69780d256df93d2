//! Strings. Joining two makes a rope in constant time; reading a rope flattens it, once.
//!
//! ```text
//! flat: | kind | length | UTF-8 bytes ...
//! rope: | kind | length | left | right |      flattened: left is the flat text, right is absent
//! ```

use crate::cell::{RawCell, header};
use crate::collector::Marker;
use crate::layout::{LENGTH, WORD};
use crate::{Exhausted, Heap, Kinds, Value};

pub(crate) const MOST_BYTES: usize = 1 << 30;
const BYTES: usize = 2;
const LEFT: usize = 2;
const RIGHT: usize = 3;
const ROPE_BYTES: usize = 4 * WORD;
/// A join up to this long is copied, since that takes no more room than a rope.
const LONGEST_COPIED_JOIN: usize = ROPE_BYTES - BYTES * WORD;

pub(crate) fn trace_rope(rope: RawCell, marker: &mut Marker) {
    marker.value(rope.read(LEFT));
    marker.value(rope.read(RIGHT));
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
        let bytes = std::slice::from_raw_parts(flat.pointer(BYTES), flat.read(LENGTH));
        std::str::from_utf8_unchecked(bytes)
    }
}

/// Copies `piece` into a flat text that is being filled.
#[inline]
fn fill(flat: RawCell, offset: usize, piece: &str) {
    assert!(offset + piece.len() <= flat.read(LENGTH));
    // SAFETY: the piece fits, and no one else has the new cell yet.
    unsafe {
        flat.pointer::<u8>(BYTES).add(offset).copy_from_nonoverlapping(piece.as_ptr(), piece.len())
    }
}

impl Heap {
    #[inline]
    fn allocate_flat(&self, length: usize) -> Result<RawCell, Exhausted> {
        if length > MOST_BYTES {
            return Err(Exhausted::Text);
        }
        let flat = self.try_allocate(BYTES * WORD + length)?;
        flat.write(0, header::FLAT_TEXT);
        flat.write(LENGTH, length);
        Ok(flat)
    }

    /// A new string.
    #[inline]
    pub fn new_text(&self, content: &str) -> Result<Value, Exhausted> {
        let flat = self.allocate_flat(content.len())?;
        fill(flat, 0, content);
        Ok(Value::in_cell(Kinds::TEXT, flat.0))
    }

    /// An integer's decimal digits as a new string.
    #[inline]
    pub fn new_decimal_text(&self, integer: i64) -> Result<Value, Exhausted> {
        self.new_text(itoa::Buffer::new().format(integer))
    }

    /// Two strings joined, in constant time. Panics if either is no string.
    #[inline]
    pub fn join_texts(&self, left: Value, right: Value) -> Result<Value, Exhausted> {
        let (left_cell, right_cell) = (cell_of(left), cell_of(right));
        let lengths: [usize; 2] = [left_cell.read(LENGTH), right_cell.read(LENGTH)];
        let length = lengths[0] + lengths[1];
        let joined = match lengths {
            [0, _] => return Ok(right),
            [_, 0] => return Ok(left),
            _ if length > MOST_BYTES => return Err(Exhausted::Text),
            // Both are flat, because every rope is longer.
            _ if length <= LONGEST_COPIED_JOIN => {
                let flat = self.allocate_flat(length)?;
                fill(flat, 0, flat_content(left_cell));
                fill(flat, lengths[0], flat_content(right_cell));
                flat
            }
            _ => {
                let rope = self.allocate(ROPE_BYTES);
                rope.write(0, header::ROPE);
                rope.write(LENGTH, length);
                rope.write(LEFT, left);
                rope.write(RIGHT, right);
                rope
            }
        };
        Ok(Value::in_cell(Kinds::TEXT, joined.0))
    }

    /// The content of a string. Panics if the value is no string.
    #[inline]
    pub fn text(&self, text: Value) -> Result<&str, Exhausted> {
        let cell = cell_of(text);
        if cell.header() == header::FLAT_TEXT {
            return Ok(flat_content(cell));
        }
        if cell.read::<Value>(RIGHT) != Value::ABSENT {
            self.flatten(cell)?;
        }
        Ok(flat_content(cell_of(cell.read(LEFT))))
    }

    /// Whether two strings have the same content. Panics if either is no string.
    pub fn texts_equal(&self, left: Value, right: Value) -> Result<bool, Exhausted> {
        let same_length = cell_of(left).read::<usize>(LENGTH) == cell_of(right).read(LENGTH);
        Ok(left == right || same_length && self.text(left)? == self.text(right)?)
    }

    fn flatten(&self, rope: RawCell) -> Result<(), Exhausted> {
        let flat = self.allocate_flat(rope.read(LENGTH))?;
        let mut pending = vec![(rope, 0)];
        while let Some((mut piece, mut offset)) = pending.pop() {
            // Flat sides are copied at once, so a chain of appends or prepends needs no list.
            while piece.header() == header::ROPE {
                let left = cell_of(piece.read(LEFT));
                let Some(right) = piece.read::<Value>(RIGHT).address(Kinds::TEXT).map(RawCell)
                else {
                    piece = left;
                    break;
                };
                let right_offset = offset + left.read::<usize>(LENGTH);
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
        rope.write(LEFT, Value::in_cell(Kinds::TEXT, flat.0));
        rope.write(RIGHT, Value::ABSENT);
        Ok(())
    }
}
