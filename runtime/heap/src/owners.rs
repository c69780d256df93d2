//! The cells that own memory outside the heap, for host data.

use std::any::Any;

use crate::block::Block;
use crate::cell::RawCell;

pub(crate) type HostData = Box<dyn Any>;

/// The word of an owner where what it owns begins.
pub(crate) const OWNED: usize = 1;

#[derive(Default)]
pub(crate) struct Owners {
    /// Each with the bytes that it owns. Those that have survived a collection come first.
    cells: Vec<(RawCell, usize)>,
    old: usize,
    old_bytes: usize,
}

impl Owners {
    pub(crate) fn add(&mut self, cell: RawCell, bytes: usize) {
        self.cells.push((cell, bytes));
    }

    /// For a collection that can free the old ones too.
    pub(crate) fn count_all_as_young(&mut self) {
        (self.old, self.old_bytes) = (0, 0);
    }

    /// Drops what the young owners with no mark own, and returns the bytes that are still owned.
    pub(crate) fn sweep(&mut self) -> usize {
        let is_dead = |&mut (cell, _): &mut (RawCell, usize)| !Block::of(cell.0).is_marked(cell.0);
        self.cells.extract_if(self.old.., is_dead).for_each(|(cell, _)| drop_contents(cell));
        self.old_bytes += self.cells[self.old..].iter().map(|&(_, bytes)| bytes).sum::<usize>();
        self.old = self.cells.len();
        self.old_bytes
    }

    /// For the end of the heap, while its blocks are still there.
    pub(crate) fn drop_all(self) {
        self.cells.into_iter().for_each(|(cell, _)| drop_contents(cell));
    }
}

fn drop_contents(cell: RawCell) {
    // SAFETY: an owner holds host data, is unreachable, and has just left the list.
    unsafe { cell.pointer::<HostData>(OWNED).drop_in_place() }
}
