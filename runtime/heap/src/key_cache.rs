//! Where the field is that a string names, for the pairs of a shape and a string that were met last.
//!
//! A string is known by its address, so each collection empties the cache. Compiled code reads it too.

use std::cell::Cell;

use crate::layout::{self, KEY_ROWS};
use crate::{ShapeId, Value};

/// As [`layout::KEY_ROW_WORDS`] describes it. No shape's word is 0.
#[derive(Clone, Copy)]
#[repr(C)]
struct Row {
    shape: i64,
    key: Value,
    slot: usize,
    next_shape: ShapeId,
}

const NO_ROW: Row = Row { shape: 0, key: Value::NULL, slot: 0, next_shape: ShapeId::EMPTY };

/// The rows for reads, and then those for writes.
pub(crate) struct KeyCache {
    rows: Box<[[Cell<Row>; KEY_ROWS]; 2]>,
    is_used: Cell<bool>,
}

impl Default for KeyCache {
    fn default() -> Self {
        let rows = [const { [const { Cell::new(NO_ROW) }; KEY_ROWS] }; 2];
        Self { rows: Box::new(rows), is_used: Cell::new(false) }
    }
}

impl KeyCache {
    pub(crate) fn address(&self) -> usize {
        self.rows.as_ptr().expose_provenance()
    }

    /// A write changes the shape to `next_shape`, which may be the same.
    #[inline]
    pub(crate) fn add(&self, shape: ShapeId, key: Value, slot: usize, next_shape: ShapeId) {
        let row = Row { shape: shape.bits(), key, slot, next_shape };
        let ([reads, writes], index) = (&*self.rows, layout::key_row(shape.bits(), key.bits()));
        if next_shape == shape {
            reads[index].set(row);
        } else if layout::overflow_growth(slot).is_some() {
            return;
        }
        writes[index].set(row);
        self.is_used.set(true);
    }

    #[inline]
    pub(crate) fn has(&self, shape: ShapeId, key: Value, for_write: bool) -> bool {
        let row =
            self.rows[usize::from(for_write)][layout::key_row(shape.bits(), key.bits())].get();
        row.shape == shape.bits() && row.key == key
    }

    pub(crate) fn clear(&self) {
        if self.is_used.take() {
            self.rows.as_flattened().iter().for_each(|row| row.set(NO_ROW));
        }
    }
}
