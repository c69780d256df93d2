//! All the blocks of a heap, and which of them have room.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::block::{Block, GROUP_BLOCKS};
use crate::layout::{BLOCK_BYTES, GRANULE, SIZE_CLASSES, size_class};

/// A block with no more than this share of itself marked has long runs of free cells.
const SPARSE_DIVISOR: usize = 32;

#[derive(Default)]
pub(crate) struct Space {
    /// The blocks that hold cells, by address.
    in_use: BTreeMap<usize, Block>,
    /// For each size class, the blocks that may have free cells.
    with_room: [Vec<Block>; SIZE_CLASSES.len()],
    empty: Vec<Block>,
}

impl Space {
    /// A run of at most `most` free cells of a size class.
    pub(crate) fn take_run(&mut self, class: usize, most: usize) -> Range<usize> {
        loop {
            let Some(block) = self.with_room[class].last() else {
                let block = self.take_empty();
                block.reuse_for(SIZE_CLASSES[class]);
                self.in_use.insert(block.address(), block);
                self.with_room[class].push(block);
                continue;
            };
            match block.take_run(most) {
                Some(run) => return run,
                None => drop(self.with_room[class].pop()),
            }
        }
    }

    fn take_empty(&mut self) -> Block {
        if self.empty.is_empty() {
            self.empty.extend(Block::allocate_group().rev());
        }
        self.empty.pop().expect("a group has blocks")
    }

    /// A cell that is larger than every size class.
    pub(crate) fn take_large(&mut self, bytes: usize) -> usize {
        let block = Block::allocate_alone(bytes.next_multiple_of(GRANULE));
        self.in_use.insert(block.address(), block);
        block.take_run(1).expect("a new block has room").start
    }

    /// The cell that a word of unknown meaning points into, if any.
    pub(crate) fn cell_in_use_at(&self, address: usize) -> Option<usize> {
        let (_, block) = self.in_use.range(..=address).next_back()?;
        block.cell_in_use_at(address)
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.in_use.values().copied()
    }

    /// Sorts the blocks by what marking left in them, and returns the bytes of the cells that survive
    /// and of their blocks. No cell is touched: the allocator steps over the marked ones later.
    ///
    /// The fullest blocks are not allocated from, as long as that wastes no more than is allowed.
    pub(crate) fn sweep(&mut self, mut allowed_waste: usize) -> [usize; 2] {
        let (mut marked_bytes, mut block_bytes, mut partly_free) = (0, 0, Vec::new());
        self.in_use.retain(|_, &mut block| {
            block.end_collection();
            let marked = block.marked_bytes();
            marked_bytes += marked;
            block_bytes += if marked > 0 { block.bytes() } else { 0 };
            match size_class(block.cell_bytes()) {
                None if marked == 0 => block.free_alone(),
                Some(_) if marked == 0 => self.empty.push(block),
                Some(class) if block.free_bytes() > 0 => {
                    partly_free.push((block.free_bytes(), class, block))
                }
                _ => {}
            }
            marked > 0
        });

        self.with_room.iter_mut().for_each(Vec::clear);
        partly_free.sort_unstable_by_key(|&(free, ..)| free);
        for (free, class, block) in partly_free {
            match allowed_waste.checked_sub(free) {
                Some(rest) if block.marked_bytes() > BLOCK_BYTES / SPARSE_DIVISOR => {
                    allowed_waste = rest
                }
                _ => self.with_room[class].push(block),
            }
        }
        [marked_bytes, block_bytes]
    }

    /// Frees groups that are wholly empty, as long as the empty blocks still hold `bytes`.
    pub(crate) fn keep_in_reserve(&mut self, bytes: usize) {
        let mut spare = self.empty.len().saturating_sub(bytes.div_ceil(BLOCK_BYTES));
        // The lowest are then used first, which leaves the highest groups empty.
        let mut empty = std::mem::take(&mut self.empty);
        empty.sort_unstable_by_key(|block| Reverse(block.address()));
        let groups: Vec<&[Block]> = empty.chunk_by(|a, b| a.group() == b.group()).collect();
        for group in groups {
            if group.len() == GROUP_BLOCKS && spare >= GROUP_BLOCKS {
                group[0].free_group();
                spare -= GROUP_BLOCKS;
            } else {
                self.empty.extend(group);
            }
        }
    }
}

impl Drop for Space {
    fn drop(&mut self) {
        self.blocks().for_each(Block::clear_marks);
        self.sweep(0);
        self.keep_in_reserve(0);
    }
}
