//! A cell with a fixed number of values: an object's elements, or the fields that overflow it.

use crate::cell::{RawCell, header};
use crate::layout::{ITEMS, LENGTH, TABLE, WORD};
use crate::{Exhausted, Heap, Value};

/// An array in the heap. Like a [`Value`], it is only kept in locals.
#[derive(Clone, Copy)]
pub struct Array(pub(crate) RawCell);

impl Array {
    /// How many items it has room for.
    #[inline]
    pub fn length(self) -> usize {
        self.0.read(LENGTH)
    }

    /// The item, or [`Value::ABSENT`] if it has not been written or lies past the end.
    #[inline]
    pub fn get(self, index: usize) -> Value {
        if index < self.length() { self.0.read(ITEMS + index) } else { Value::ABSENT }
    }

    /// Writes an item.
    ///
    /// # Panics
    /// If it lies past the end.
    #[inline]
    pub fn set(self, index: usize, value: Value) {
        assert!(index < self.length(), "the index is past the end of the array");
        self.0.write_value(ITEMS + index, value);
    }

    /// Whether a sample of the items says that a good part of them are written.
    pub(crate) fn is_well_filled(self) -> bool {
        const SAMPLES: usize = 32;
        let step = (self.length() / SAMPLES) | 1;
        let sampled = (0..self.length()).step_by(step);
        let written = sampled.clone().filter(|&index| self.get(index) != Value::ABSENT).count();
        written * 8 >= sampled.len()
    }

    pub(crate) fn is_shared(self) -> bool {
        self.0 == RawCell::empty_array()
    }

    #[inline]
    pub(crate) fn table(self) -> Option<RawCell> {
        Some(RawCell(self.0.read(TABLE))).filter(|cell| cell.0 != 0)
    }

    pub(crate) fn set_table(self, table: RawCell) {
        assert!(!self.is_shared());
        self.0.write_reference(TABLE, table.0);
    }

    /// A copy with room for `length` items, which is no less than now.
    pub(crate) fn grown(self, heap: &Heap, length: usize) -> Result<Self, Exhausted> {
        let cell = heap.try_allocate((ITEMS + length) * WORD)?;
        cell.write(0, header::ARRAY);
        cell.write(LENGTH, length);
        cell.write(TABLE, self.0.read::<usize>(TABLE));
        let kept = self.length().min(length);
        // SAFETY: both cells have that many items, and the new one is another.
        unsafe {
            cell.pointer::<Value>(ITEMS).copy_from_nonoverlapping(self.0.pointer(ITEMS), kept)
        };
        (kept..length).for_each(|index| cell.write(ITEMS + index, Value::ABSENT));
        Ok(Self(cell))
    }
}
