//! Word-by-word access to a cell. All raw reads and writes of cells go through here.

use crate::block::Block;
use crate::layout::{ITEMS, WORD};
use crate::{Kinds, Value};

/// What the first word of a cell says when it is not an object's shape.
pub(crate) mod header {
    pub(crate) const FLAT_TEXT: u64 = 1;
    pub(crate) const ROPE: u64 = 2;
    pub(crate) const ARRAY: u64 = crate::layout::ARRAY_KIND;
    pub(crate) const BIG_INTEGER: u64 = 4;
    pub(crate) const TABLE: u64 = 5;
    pub(crate) const APPENDED: u64 = 6;
    pub(crate) const PREPENDED: u64 = 7;
}

/// The words of a rope that hold its two sides. An extended text has its base in the first.
pub(crate) const ROPE_LEFT: usize = 2;
pub(crate) const ROPE_RIGHT: usize = 3;

/// The word of a hash table that says how many entries it has room for, and its first key's.
pub(crate) const TABLE_CAPACITY: usize = 3;
pub(crate) const TABLE_ENTRIES: usize = 6;

/// The address of a live cell.
///
/// It is only made from the allocator's result, from a value, or from a pointer in another live
/// cell; and since it sits in a local, the collector sees it and keeps the cell alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RawCell(pub(crate) usize);

impl RawCell {
    /// The array of no items that all new objects share. It lies outside every heap.
    #[inline]
    pub(crate) fn empty_array() -> Self {
        static EMPTY: [u64; ITEMS] = [header::ARRAY, 0, 0];
        Self(EMPTY.as_ptr().expose_provenance())
    }

    /// Points at word `index`, which the caller keeps within the cell.
    #[inline]
    pub(crate) fn pointer<T>(self, index: usize) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.0 + index * WORD)
    }

    #[inline]
    pub(crate) fn read<T: Copy>(self, index: usize) -> T {
        // SAFETY: the cell is live, and each module reads only the words that its layout has.
        unsafe { self.pointer::<T>(index).read() }
    }

    #[inline]
    pub(crate) fn write<T>(self, index: usize, content: T) {
        // SAFETY: as for `read`. No reference into a mutable word is ever handed out.
        unsafe { self.pointer::<T>(index).write(content) }
    }

    /// Writes a value or a pointer into a cell that may be old.
    #[inline]
    pub(crate) fn write_reference<T>(self, index: usize, reference: T) {
        self.write(index, reference);
        Block::of(self.0).set_dirty();
    }

    /// Like `write_reference`, but a value that has no cell leaves the collector nothing to do.
    #[inline]
    pub(crate) fn write_value(self, index: usize, value: Value) {
        if value.is(Kinds::IN_CELL) {
            self.write_reference(index, value);
        } else {
            self.write(index, value);
        }
    }

    #[inline]
    pub(crate) fn header(self) -> u64 {
        self.read(0)
    }
}
