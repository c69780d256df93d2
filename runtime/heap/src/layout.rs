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

/// The index of a record's first member, and of a float's bits.
pub const MEMBERS: usize = 1;

/// The size of a record with this many members. Its cell may be larger.
pub const fn record_bytes(members: usize) -> usize {
    (MEMBERS + members) * WORD
}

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

/// A table with a row for each of this many hashes of a shape has `[shape, value]` in each row.
pub const SHAPE_ROWS: usize = 128;
/// A shape's row is the top bits of its word times this: its number times the golden ratio.
pub const SHAPE_HASH_FACTOR: i64 = (0x9e37_79b9_7f4a_7c15_u64 >> 17) as i64;

/// The row of the shape with this word.
#[inline]
pub fn shape_row(shape: i64) -> usize {
    shape.wrapping_mul(SHAPE_HASH_FACTOR) as usize >> (usize::BITS - SHAPE_ROWS.ilog2())
}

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

/// The run of free cells that a size class allocates from.
#[derive(Default)]
pub(crate) struct Cursor {
    pub(crate) top: Cell<usize>,
    pub(crate) end: Cell<usize>,
}

const FIRST_OVERFLOW_LENGTH: usize = 4;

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
