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
/// A text up to this long is *short*: it takes no more room than a rope, so a join copies it. Its
/// bytes are padded with zeros, so that they can be worked on as one number.
const SHORT_BYTES: usize = size_of::<u128>();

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
    fn allocate_flat(&self, length: usize) -> Result<RawCell, Exhausted> {
        if length > MOST_BYTES {
            return Err(Exhausted::Text);
        }
        let flat = self.try_allocate(BYTES * WORD + length)?;
        flat.write(0, header::FLAT_TEXT);
        flat.write(LENGTH, length);
        Ok(flat)
    }

    #[inline(always)]
    fn new_short_text(&self, bytes: u128, length: usize) -> Value {
        let flat = self.allocate(BYTES * WORD + SHORT_BYTES);
        flat.write(0, header::FLAT_TEXT);
        flat.write(LENGTH, length);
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
        if !(0..10_i64.pow(SHORT_BYTES as u32)).contains(&integer) {
            return self.new_text(itoa::Buffer::new().format(integer));
        }
        let mut digits = 0;
        let mut length = 0;
        let mut rest = integer as u64;
        while length == 0 || rest > 0 {
            digits = digits << 8 | u128::from(b'0' + (rest % 10) as u8);
            length += 1;
            rest /= 10;
        }
        Ok(self.new_short_text(digits, length))
    }

    /// Two strings joined, in constant time. Panics if either is no string.
    #[inline(always)]
    pub fn join_texts(&self, left: Value, right: Value) -> Result<Value, Exhausted> {
        let cells = [cell_of(left), cell_of(right)];
        let lengths: [usize; 2] = [cells[0].read(LENGTH), cells[1].read(LENGTH)];
        let length = lengths[0] + lengths[1];
        match lengths {
            [0, _] => Ok(right),
            [_, 0] => Ok(left),
            _ if length > MOST_BYTES => Err(Exhausted::Text),
            _ if length <= SHORT_BYTES => {
                let [first, second] = cells.map(|short| u128::from_le(short.read(BYTES)));
                Ok(self.new_short_text(first | second << (8 * lengths[0]), length))
            }
            _ => {
                let rope = self.allocate(ROPE_BYTES);
                rope.write(0, header::ROPE);
                rope.write(LENGTH, length);
                rope.write(LEFT, left);
                rope.write(RIGHT, right);
                Ok(Value::in_cell(Kinds::TEXT, rope.0))
            }
        }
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
    #[inline]
    pub fn texts_equal(&self, left: Value, right: Value) -> Result<bool, Exhausted> {
        let (first, second) = (cell_of(left), cell_of(right));
        Ok(match first.read::<usize>(LENGTH) {
            length if length != second.read(LENGTH) => false,
            ..=SHORT_BYTES => first.read::<u128>(BYTES) == second.read(BYTES),
            _ => left == right || self.text(left)? == self.text(right)?,
        })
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
        rope.write_reference(LEFT, Value::in_cell(Kinds::TEXT, flat.0));
        rope.write(RIGHT, Value::ABSENT);
        Ok(())
    }
}
