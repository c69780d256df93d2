//! An aligned piece of memory that holds cells of one size, and their mark bits.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::cell::Cell;
use std::ops::Range;

use crate::layout::{BLOCK_BYTES, GRANULE};

pub(crate) const GROUP_BLOCKS: usize = 16;
const FIRST_CELL: usize = size_of::<Header>();

#[repr(C, align(64))]
struct Header {
    /// Not 0 if a cell here has been written since the last collection. First: see `layout::DIRTY`.
    dirty: Cell<usize>,
    bytes: usize,
    /// Where the allocation starts that it is part of.
    group: usize,
    cell_bytes: Cell<usize>,
    /// Where its last cell ends.
    end: Cell<usize>,
    /// The allocator has passed this address: every cell below it is in use.
    /// Above it, only the cells that the last collection marked are.
    passed: Cell<usize>,
    /// As of the last [`Block::end_collection`].
    marked_cells: Cell<usize>,
    marks: [Cell<u64>; BLOCK_BYTES / GRANULE / 64],
}

/// A handle to a block. The space owns the memory.
#[derive(Clone, Copy)]
pub(crate) struct Block(usize);

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, BLOCK_BYTES).expect("the heap limit keeps cells smaller")
}

fn allocate_aligned(bytes: usize) -> usize {
    // SAFETY: the layout is not empty.
    let memory = unsafe { alloc(layout(bytes)) };
    if memory.is_null() {
        handle_alloc_error(layout(bytes));
    }
    memory.expose_provenance()
}

impl Block {
    /// Neighbouring blocks for small cells, allocated in one piece. Aligning each by itself could
    /// take twice its size.
    pub(crate) fn allocate_group() -> impl DoubleEndedIterator<Item = Self> {
        let group = allocate_aligned(GROUP_BLOCKS * BLOCK_BYTES);
        let addresses = (0..GROUP_BLOCKS).map(move |index| group + index * BLOCK_BYTES);
        addresses.map(move |address| Self::initialize(address, BLOCK_BYTES, GRANULE, group))
    }

    /// A block as long as it takes to hold one large cell.
    pub(crate) fn allocate_alone(cell_bytes: usize) -> Self {
        let bytes = FIRST_CELL + cell_bytes;
        let address = allocate_aligned(bytes);
        Self::initialize(address, bytes, cell_bytes, address)
    }

    fn initialize(address: usize, bytes: usize, cell_bytes: usize, group: usize) -> Self {
        let header = Header {
            dirty: Cell::new(0),
            bytes,
            group,
            cell_bytes: Cell::new(0),
            end: Cell::new(0),
            passed: Cell::new(0),
            marked_cells: Cell::new(0),
            marks: std::array::from_fn(|_| Cell::new(0)),
        };
        // SAFETY: both callers pass fresh memory that is aligned, and larger than a header.
        unsafe { std::ptr::with_exposed_provenance_mut::<Header>(address).write(header) };
        Self(address).reuse_for(cell_bytes);
        Self(address)
    }

    /// Frees a block of `allocate_alone`. The caller forgets every handle to it.
    pub(crate) fn free_alone(self) {
        // SAFETY: this is what was allocated, and the space frees a block once.
        unsafe { dealloc(std::ptr::with_exposed_provenance_mut(self.0), layout(self.bytes())) };
    }

    /// Frees all the blocks of its group. The caller forgets every handle to them.
    pub(crate) fn free_group(self) {
        let group = std::ptr::with_exposed_provenance_mut(self.group());
        // SAFETY: this is what was allocated, and the space frees a group once.
        unsafe { dealloc(group, layout(GROUP_BLOCKS * BLOCK_BYTES)) };
    }

    /// The same for all blocks that were allocated together.
    pub(crate) fn group(self) -> usize {
        self.header().group
    }

    /// The block of a cell that is known to be in the heap.
    #[inline]
    pub(crate) fn of(cell: usize) -> Self {
        Self(cell & !(BLOCK_BYTES - 1))
    }

    #[inline]
    fn header(&self) -> &Header {
        // SAFETY: a handle is the address of a header that `initialize` wrote.
        unsafe { &*std::ptr::with_exposed_provenance(self.0) }
    }

    pub(crate) fn address(self) -> usize {
        self.0
    }

    pub(crate) fn bytes(self) -> usize {
        self.header().bytes
    }

    pub(crate) fn cell_bytes(self) -> usize {
        self.header().cell_bytes.get()
    }

    /// Turns a block with no marked cell over to another cell size.
    pub(crate) fn reuse_for(self, cell_bytes: usize) {
        self.header().cell_bytes.set(cell_bytes);
        let capacity = (self.bytes() - FIRST_CELL) / cell_bytes;
        self.header().end.set(self.0 + FIRST_CELL + capacity * cell_bytes);
    }

    fn cells(self) -> Range<usize> {
        self.0 + FIRST_CELL..self.header().end.get()
    }

    pub(crate) fn marked_bytes(self) -> usize {
        self.header().marked_cells.get() * self.cell_bytes()
    }

    pub(crate) fn free_bytes(self) -> usize {
        self.cells().len() - self.marked_bytes()
    }

    #[inline]
    fn mark_bit(&self, cell: usize) -> (&Cell<u64>, u64) {
        let granule = cell % BLOCK_BYTES / GRANULE;
        (&self.header().marks[granule / 64], 1 << (granule % 64))
    }

    #[inline]
    pub(crate) fn is_marked(self, cell: usize) -> bool {
        let (word, bit) = self.mark_bit(cell);
        word.get() & bit != 0
    }

    /// Marks the cell, and says whether that is news.
    #[inline]
    pub(crate) fn mark(self, cell: usize) -> bool {
        let (word, bit) = self.mark_bit(cell);
        let unmarked = word.get() & bit == 0;
        if unmarked {
            word.set(word.get() | bit);
        }
        unmarked
    }

    pub(crate) fn clear_marks(self) {
        let header = self.header();
        header.marks.iter().for_each(|word| word.set(0));
        header.marked_cells.set(0);
        // So that its marks are counted afresh.
        header.passed.set(self.0);
    }

    #[inline]
    pub(crate) fn set_dirty(self) {
        self.header().dirty.set(1);
    }

    /// Its marked cells, if any of them may have changed since this was last asked.
    pub(crate) fn take_changed(self) -> impl Iterator<Item = usize> {
        let header = self.header();
        let may_have_changed = header.dirty.take() != 0 && header.marked_cells.get() > 0;
        self.marked_from(if may_have_changed { self.0 } else { self.0 + BLOCK_BYTES })
    }

    /// Counts its marks. It only has new ones if the allocator has been here.
    pub(crate) fn end_collection(self) {
        let header = self.header();
        if header.passed.take() != 0 {
            header
                .marked_cells
                .set(header.marks.iter().map(|word| word.get().count_ones() as usize).sum());
        }
    }

    /// The marked cells at or after an address.
    fn marked_from(self, address: usize) -> impl Iterator<Item = usize> {
        let mut granule = (address - self.0) / GRANULE;
        std::iter::from_fn(move || {
            loop {
                let rest_of_word = self.header().marks.get(granule / 64)?.get() >> (granule % 64);
                if rest_of_word != 0 {
                    granule += rest_of_word.trailing_zeros() as usize + 1;
                    return Some(self.0 + (granule - 1) * GRANULE);
                }
                granule = (granule + 1).next_multiple_of(64);
            }
        })
    }

    /// Takes the next run of free cells, at most `most` of them.
    pub(crate) fn take_run(self, most: usize) -> Option<Range<usize>> {
        let (cells, step) = (self.cells(), self.cell_bytes());
        let mut start = self.header().passed.get().max(cells.start);
        while start < cells.end && self.is_marked(start) {
            start += step;
        }
        if start == cells.end {
            return None;
        }
        let end = self.marked_from(start).next().unwrap_or(cells.end);
        let end = end.min(start.saturating_add(most.saturating_mul(step)));
        self.header().passed.set(end);
        Some(start..end)
    }

    /// Hands back the unused end of the last run.
    pub(crate) fn return_run_from(self, first_unused: usize) {
        self.header().passed.set(first_unused);
    }

    /// The cell in use that `address` points into, if there is one.
    pub(crate) fn cell_in_use_at(self, address: usize) -> Option<usize> {
        let cells = self.cells();
        if !cells.contains(&address) {
            return None;
        }
        let cell = address - (address - cells.start) % self.cell_bytes();
        (cell < self.header().passed.get() || self.is_marked(cell)).then_some(cell)
    }
}
