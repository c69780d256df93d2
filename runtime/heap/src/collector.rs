//! Mark and sweep, in two generations.
//!
//! Marks stay from one collection to the next, and a marked cell is old. Most collections only
//! mark young cells: from the roots, and from the old cells of blocks that have been written to.
//!
//! Words on the native stack may or may not be pointers, so each is checked against the cells in
//! use, and may point anywhere inside one. From there on tracing is precise. Marking keeps its own
//! work list, because a linked list or a rope can be millions of cells deep.

use crate::block::Block;
use crate::boxes::HostData;
use crate::cell::{RawCell, header};
use crate::layout::SHAPE;
use crate::shape_id::Form;
use crate::table::Table;
use crate::{
    Array, BigInteger, Heap, Kinds, Object, Record, ShapeId, Value, integer, native_stack, text,
};

/// Which cells a collection can free.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Young,
    All,
}

/// What a collection found.
pub(crate) struct Census {
    /// The bytes that survive, in the heap and owned by it.
    pub(crate) surviving: usize,
    /// The bytes of stack and of old cells that had to be read for roots.
    pub(crate) scanned: usize,
}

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
        if let Some(address) = value.address(Kinds::all()) {
            self.cell(RawCell(address));
        }
    }

    fn trace_all(&mut self) {
        while let Some(cell) = self.pending.pop() {
            match cell.header() {
                header::FLAT_TEXT | header::BIG_INTEGER => {}
                header::ROPE => text::trace_rope(cell, self),
                header::ARRAY => Array(cell).trace(self),
                header::TABLE => Table::in_cell(cell).trace(self),
                _ => match cell.read::<ShapeId>(SHAPE).form() {
                    Form::Dynamic => Object(cell).trace(self),
                    Form::Record => Record(cell).trace(self),
                    Form::Vector => Array(cell).trace(self),
                    Form::Raw => {}
                },
            }
        }
    }
}

impl Heap {
    pub(crate) fn mark_and_sweep(&self, reach: Reach) -> Census {
        let mut space = self.space.borrow_mut();
        // The old marks tell which cells are in use, so the stack is read before they go.
        let mut on_stack = Vec::new();
        native_stack::scan(self.stack_base.get(), |word| {
            on_stack.extend(space.cell_in_use_at(word));
        });

        let mut marker = Marker::default();
        let mut scanned = self.stack_base.get() - native_stack::stack_pointer();
        for block in space.blocks() {
            if reach == Reach::All {
                block.clear_marks();
            }
            for cell in block.begin_collection().map(RawCell) {
                scanned += block.cell_bytes() + bytes_owned_by(cell);
                marker.pending.push(cell);
            }
        }
        on_stack.into_iter().for_each(|cell| marker.cell(RawCell(cell)));
        self.roots.borrow_mut().trace(&mut marker);
        self.value_stack.trace(&mut marker);
        marker.trace_all();

        let mut owned_bytes = 0;
        self.owners.borrow_mut().retain(|&cell| {
            let survives = Block::of(cell.0).is_marked(cell.0);
            if survives {
                owned_bytes += bytes_owned_by(cell);
            } else {
                drop_contents(cell);
            }
            survives
        });
        Census { surviving: owned_bytes + space.sweep(), scanned }
    }
}

fn bytes_owned_by(cell: RawCell) -> usize {
    match cell.header() {
        header::TABLE => Table::in_cell(cell).bytes(),
        header::BIG_INTEGER => integer::bytes(integer::in_cell(cell)),
        _ => 0,
    }
}

fn drop_contents(cell: RawCell) {
    // SAFETY: an owner holds what its header says, is unreachable, and leaves the list here.
    unsafe {
        match cell.header() {
            header::TABLE => cell.pointer::<Table>(1).drop_in_place(),
            header::HOST => cell.pointer::<HostData>(1).drop_in_place(),
            _ => cell.pointer::<BigInteger>(1).drop_in_place(),
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.owners.take().into_iter().for_each(drop_contents);
    }
}
