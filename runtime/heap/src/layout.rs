//! Where things lie in memory: what compiled code needs to know to work on cells without a call.
//!
//! ```text
//! object: | shape | elements | overflow | 5 fields |
//! array:  | kind  | length   | table    | items ...
//! vector: | shape | length   | 0        | items ...
//! record: | shape | members ...
//! float:  | shape | 64 bits  |
//! ```
//!
//! An object's first fields are in its cell and the rest in its overflow array. Its elements
//! array holds what is stored under small non-negative integer keys.
//!
//! Compiled code may leave out the last two fields of the cell, if no object of that shape has ever
//! grown to need them: see [`Shape::claim_small_cells`](crate::Shape::claim_small_cells). A shape that
//! grows from such a one later has a *gap*: it skips those two slots.

use std::cell::Cell;

/// The size of a value or a pointer, in bytes.
pub const WORD: usize = 8;
/// How many low bits of a value are its tag.
pub(crate) const TAG_BITS: u32 = 4;
/// The tag's bits.
pub const TAG_MASK: u64 = (1 << TAG_BITS) - 1;

/// The index of the word that holds an object's [`ShapeId`](crate::ShapeId).
pub const SHAPE: usize = 0;
/// The index of the word that points to an object's elements.
pub const ELEMENTS: usize = 1;
/// The index of the word that points to an object's overflow array, if its shape needs one.
pub const OVERFLOW: usize = 2;
/// The index of an object's first field.
pub const FIELDS: usize = 3;
/// How many fields an object's own cell holds.
pub const INLINE_FIELDS: usize = 5;
/// The size of an object's cell: one cache line.
pub const OBJECT_BYTES: usize = (FIELDS + INLINE_FIELDS) * WORD;
/// How many fields a small object's cell holds.
pub const SMALL_OBJECT_FIELDS: usize = 3;
/// The size of a small object's cell.
pub const SMALL_OBJECT_BYTES: usize = (FIELDS + SMALL_OBJECT_FIELDS) * WORD;

/// The index of a record's first member, and of a float's bits.
pub const MEMBERS: usize = 1;

/// The size of a record with this many members. Its cell may be larger.
pub const fn record_bytes(members: usize) -> usize {
    (MEMBERS + members) * WORD
}

/// The first word of an array that is no vector.
pub const ARRAY_KIND: u64 = 3;
/// The index of the word that holds the length of an array.
pub const LENGTH: usize = 1;
/// The index of the word of an array that points to its object's hash table, or is 0.
pub const TABLE: usize = 2;
/// The index of an array's first item.
pub const ITEMS: usize = 3;

/// The size and alignment of a block of cells, so that a cell's address masks to its block's.
pub const BLOCK_BYTES: usize = 64 * 1024;
/// The index of the word of a block that must be set after a value that lives in a cell has been
/// stored in one of the block's cells, unless that cell has only just been allocated.
pub const DIRTY: usize = 0;

/// How many bits of a shape's word lie below its number.
pub(crate) const SHAPE_NUMBER_SHIFT: u32 = 18;

/// A table with a row for each of this many hashes of a shape has `[shape, value]` in each row.
pub const SHAPE_ROWS: usize = 128;
/// A shape's row is the top bits of its word times this: its number times the golden ratio.
pub const SHAPE_HASH_FACTOR: i64 = (0x9e37_79b9_7f4a_7c15_u64 >> SHAPE_NUMBER_SHIFT) as i64;

/// The row of the shape with this word.
#[inline]
pub fn shape_row(shape: i64) -> usize {
    shape.wrapping_mul(SHAPE_HASH_FACTOR) as usize >> (usize::BITS - SHAPE_ROWS.ilog2())
}

/// The [key cache](crate::Heap::key_cache) has this many rows for reads, and then as many for writes.
pub const KEY_ROWS: usize = 256;
/// A row is `| shape | key | slot | the shape after a write |`.
pub const KEY_ROW_WORDS: usize = 4;
/// A row's index is the top bits of the sum of the first two words times this.
pub const KEY_HASH_FACTOR: i64 = 0x9e37_79b9_7f4a_7c15_u64 as i64;

#[inline]
pub(crate) fn key_row(shape: i64, key: u64) -> usize {
    let hash = shape.wrapping_add(key as i64).wrapping_mul(KEY_HASH_FACTOR);
    hash as usize >> (usize::BITS - KEY_ROWS.ilog2())
}

/// The index of the word whose low half is a string's length. The high half of a flat one's is 0
/// until it has served as a key.
pub const TEXT_SIZE: usize = 1;
/// The index of the word where the bytes of a flat string begin.
pub const TEXT_BYTES: usize = 2;
/// A string up to this long is *short*: it is flat, and padded to this length with zeros, so that its
/// bytes can be worked on as one number. No string has a smaller cell.
pub const SHORT_TEXT_BYTES: usize = size_of::<u128>();

/// Every cell starts on a multiple of this, which leaves room for a value's tag.
pub(crate) const GRANULE: usize = 16;

/// The cell sizes of ordinary blocks. The last ones divide a block evenly, and a larger cell has a
/// block to itself.
pub(crate) const SIZE_CLASSES: [usize; 23] = [
    16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096, 6144, 8000,
    10816, 16224, 21632, 32448, 64896,
];

/// A cell up to this size is never refused.
pub(crate) const LARGEST_SMALL_CELL: usize = 8000;

/// The smallest size class that holds `bytes`.
#[inline]
pub(crate) fn size_class(bytes: usize) -> Option<usize> {
    // The first classes are one granule apart, and most cells are in those.
    match bytes {
        1..=64 => Some((bytes - 1) / GRANULE),
        _ => SIZE_CLASSES.iter().position(|&cell_bytes| bytes <= cell_bytes),
    }
}

/// How many items the cell has room for that an array of `least` needs.
pub(crate) fn items_that_fill_cell(least: usize) -> usize {
    size_class((ITEMS + least) * WORD).map_or(least, |class| SIZE_CLASSES[class] / WORD - ITEMS)
}

/// The run of free cells that a size class allocates from.
#[derive(Default)]
pub(crate) struct Cursor {
    pub(crate) top: Cell<usize>,
    pub(crate) end: Cell<usize>,
}

/// How many items an object's first overflow array has. They are absent until they are written.
pub const FIRST_OVERFLOW_LENGTH: usize = 4;

/// How long the overflow array becomes when `slot` is added, if it has to grow for that.
pub fn overflow_growth(slot: usize) -> Option<usize> {
    match slot.checked_sub(INLINE_FIELDS)? {
        0 => Some(FIRST_OVERFLOW_LENGTH),
        used if used >= FIRST_OVERFLOW_LENGTH && used.is_power_of_two() => Some(2 * used),
        _ => None,
    }
}

/// The addresses in one heap that inline allocation uses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocator {
    /// The word that holds the address of the next free object cell.
    pub top: usize,
    /// The word that holds the end of the run of free cells.
    pub end: usize,
    /// The array that a new object has as its elements.
    pub no_elements: usize,
}

impl Allocator {
    /// The same for the cells that hold a record of `bytes`, and the size of those cells.
    /// Panics if no record has that size.
    pub fn for_size(self, bytes: usize) -> (Self, usize) {
        let [own, wanted] =
            [OBJECT_BYTES, bytes].map(|bytes| size_class(bytes).expect("it is small"));
        let distance = wanted.wrapping_sub(own).wrapping_mul(size_of::<Cursor>());
        let (top, end) = (self.top.wrapping_add(distance), self.end.wrapping_add(distance));
        (Self { top, end, ..self }, SIZE_CLASSES[wanted])
    }
}
