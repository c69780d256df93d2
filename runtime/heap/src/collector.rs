//! Mark and sweep, in two generations.
//!
//! Marks stay from one collection to the next, and a marked cell is old. Most collections only
//! mark young cells: from the roots, and from the old cells of blocks that have been written to.
//!
//! Words on the native stack may or may not be pointers, so each is checked against the cells in
//! use, and may point anywhere inside one. From there on tracing is precise.

use crate::cell::RawCell;
use crate::marker::Marker;
use crate::native_stack;
use crate::owners::Owners;
use crate::pacing::Census;
use crate::space::Space;

/// Which cells a collection can free.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Young,
    All,
}

pub(crate) struct Collection<'heap> {
    pub(crate) reach: Reach,
    pub(crate) space: &'heap mut Space,
    pub(crate) owners: &'heap mut Owners,
    pub(crate) stack_base: usize,
    pub(crate) allowed_waste: usize,
}

impl Collection<'_> {
    /// `mark_roots` marks those that are off the native stack.
    pub(crate) fn run(self, mark_roots: impl FnOnce(&mut Marker)) -> Census {
        let Self { reach, space, owners, stack_base, allowed_waste } = self;

        // The old marks tell which cells are in use, so the stack is read before they go.
        let mut on_stack = Vec::new();
        native_stack::scan(stack_base, |word| on_stack.extend(space.cell_in_use_at(word)));

        let mut marker = Marker::default();
        let (mut scanned, mut blocks_before) = (stack_base - native_stack::stack_pointer(), 0);
        for block in space.blocks() {
            blocks_before += block.bytes();
            if reach == Reach::All {
                block.clear_marks();
            }
            for cell in block.take_changed() {
                scanned += block.cell_bytes();
                marker.revisit(RawCell(cell));
            }
        }
        on_stack.into_iter().for_each(|cell| marker.cell(RawCell(cell)));
        mark_roots(&mut marker);
        marker.finish();

        if reach == Reach::All {
            owners.count_all_as_young();
        }
        let owned = owners.sweep();
        let [marked, blocks_after] = space.sweep(allowed_waste);
        Census { surviving: owned + marked, scanned, blocks: [blocks_before, blocks_after] }
    }
}
