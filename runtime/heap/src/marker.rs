//! Marks all that some cells lead to. It keeps its own work list, because a linked list or a rope
//! can be millions of cells deep.

use std::ops::Range;

use crate::block::Block;
use crate::cell::{ROPE_LEFT, ROPE_RIGHT, RawCell, TABLE_CAPACITY, TABLE_ENTRIES, header};
use crate::layout::{
    ELEMENTS, FIELDS, INLINE_FIELDS, ITEMS, LENGTH, MEMBERS, OVERFLOW, SHAPE, TABLE,
};
use crate::shape_id::Form;
use crate::{Kinds, ShapeId, Value};

/// Cells mostly lead to their neighbours, so memory this many bytes further on is wanted soon.
const LOOK_AHEAD: isize = 2048;

/// The cells that are marked, but whose contents are not yet.
#[derive(Default)]
pub(crate) struct Marker {
    pending: Vec<RawCell>,
}

impl Marker {
    #[inline]
    pub(crate) fn cell(&mut self, cell: RawCell) {
        if Block::of(cell.0).mark(cell.0) {
            self.pending.push(cell);
        }
    }

    #[inline]
    pub(crate) fn value(&mut self, value: Value) {
        if let Some(address) = value.address(Kinds::IN_CELL) {
            self.cell(RawCell(address));
        }
    }

    /// For a cell that was marked before it changed.
    pub(crate) fn revisit(&mut self, cell: RawCell) {
        self.pending.push(cell);
    }

    #[inline(never)]
    pub(crate) fn finish(&mut self) {
        // The last cell that was found stays in a register, so a chain never touches the list.
        let (mut next, mut previous) = (None, 0);
        while let Some(cell) = next.take().or_else(|| self.pending.pop()) {
            let ahead = if cell.0 > previous { LOOK_AHEAD } else { -LOOK_AHEAD };
            prefetch(cell.0.wrapping_add_signed(ahead));
            previous = cell.0;
            let mut visit = |found: RawCell| {
                if Block::of(found.0).mark(found.0)
                    && let Some(earlier) = next.replace(found)
                {
                    self.pending.push(earlier);
                }
            };
            for index in past_plain_values(cell, contents(cell, &mut visit)) {
                if let Some(address) = cell.read::<Value>(index).address(Kinds::IN_CELL) {
                    visit(RawCell(address));
                }
            }
        }
    }
}

/// The words of a cell that hold values. `visit` gets the cells that it points to otherwise.
#[inline(always)]
fn contents(cell: RawCell, visit: &mut impl FnMut(RawCell)) -> Range<usize> {
    let shape: ShapeId = cell.read(SHAPE);
    match (shape.form(), cell.header()) {
        (Form::Record, _) => MEMBERS..MEMBERS + shape.field_count(),
        (Form::Raw, _) | (_, header::FLAT_TEXT | header::BIG_INTEGER) => 0..0,
        (_, header::APPENDED | header::PREPENDED) => ROPE_LEFT..ROPE_LEFT + 1,
        (_, header::ROPE) => ROPE_LEFT..ROPE_RIGHT + 1,
        (_, header::TABLE) => TABLE_ENTRIES..TABLE_ENTRIES + 2 * cell.read::<usize>(TABLE_CAPACITY),
        (Form::Vector, _) | (_, header::ARRAY) => {
            let table = RawCell(cell.read(TABLE));
            if table.0 != 0 {
                visit(table);
            }
            ITEMS..ITEMS + cell.read::<usize>(LENGTH)
        }
        (Form::Dynamic, _) => {
            let elements = RawCell(cell.read(ELEMENTS));
            if elements != RawCell::empty_array() {
                visit(elements);
            }
            if shape.field_count() > INLINE_FIELDS {
                visit(RawCell(cell.read(OVERFLOW)));
            }
            FIELDS..FIELDS + shape.inline_fields()
        }
    }
}

/// Without the runs at the start in which no value has a cell. So an array of numbers is read at the
/// speed of memory.
#[inline(always)]
fn past_plain_values(cell: RawCell, mut words: Range<usize>) -> Range<usize> {
    const RUN: usize = 16;
    while words.len() >= RUN && !Value::may_have_cells(cell.read::<[Value; RUN]>(words.start)) {
        words.start += RUN;
    }
    words
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch(address: usize) {
    // SAFETY: this is only a hint, and every address is allowed.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
    }
}
