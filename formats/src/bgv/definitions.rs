//! Where in a file each pool slot was defined.
//!
//! BGV writes a string or class once, into a numbered slot, and then refers to the slot. Slots are
//! reused, so what a reference means depends on all that came before it. The scan therefore notes
//! where each definition lies. A graph can then be decoded by itself, by visiting only the
//! definitions that it uses.

use std::ops::Range;

use smallvec::SmallVec;

use crate::Version;

/// What the scan must know about the content of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Content(pub(crate) u32);

impl Content {
    /// Never defined, or defined in bytes that were damaged.
    pub(crate) const UNDEFINED: Self = Self(u32::MAX);
    /// Anything but a node class. Lower numbers stand for a node class's list of ports.
    pub(crate) const OTHER: Self = Self(u32::MAX - 1);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    /// A definition takes effect where it ends: inside it, the slot has its former content.
    pub(crate) end: u64,
    pub(crate) length: u32,
    pub(crate) content: Content,
}

impl Definition {
    pub(crate) fn start(self) -> u64 {
        self.end - u64::from(self.length)
    }
}

/// The part of a file from one header to the next, which has a pool of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stream {
    pub(crate) start: u64,
    pub(crate) version: Version,
}

#[derive(Clone, Default)]
pub(crate) struct Definitions {
    /// For each slot, its definitions in the order in which they end.
    slots: Vec<SmallVec<[Definition; 1]>>,
    streams: Vec<Stream>,
    /// Every definition that ends at or before this offset is here.
    pub(crate) complete_to: u64,
}

impl Definitions {
    pub(crate) fn begin_stream(&mut self, stream: Stream) {
        self.streams.push(stream);
    }

    pub(crate) fn streams(&self) -> &[Stream] {
        &self.streams
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn add(&mut self, slot: u16, definition: Definition) {
        let slot = usize::from(slot);
        if slot >= self.slots.len() {
            self.slots.resize_with(slot + 1, SmallVec::new);
        }
        self.slots[slot].push(definition);
    }

    /// The definition that a reference at `offset` means, and the offsets at which it holds.
    pub(crate) fn find(&self, slot: u16, offset: u64) -> Option<(Definition, Range<u64>)> {
        let definitions = self.slots.get(usize::from(slot))?;
        let next = definitions.partition_point(|definition| definition.end <= offset);
        let definition = definitions[next.checked_sub(1)?];
        let next_stream = self.streams.partition_point(|stream| stream.start < definition.end);
        let until = [
            definitions.get(next).map(|successor| successor.end),
            self.streams.get(next_stream).map(|stream| stream.start + 1),
        ];
        let until = until.into_iter().flatten().fold(self.complete_to + 1, u64::min);
        (offset < until && definition.content != Content::UNDEFINED)
            .then_some((definition, definition.end..until))
    }

    /// The last definition of each slot in the last stream.
    pub(crate) fn current(&self) -> impl Iterator<Item = (u16, Definition)> {
        let stream_start = self.streams.last().map_or(0, |stream| stream.start);
        (0..=u16::MAX).zip(&self.slots).filter_map(move |(slot, definitions)| {
            definitions.last().filter(|last| last.end > stream_start).map(|&last| (slot, last))
        })
    }

    /// Forgets the definitions that end after `offset`.
    pub(crate) fn truncate(&mut self, offset: u64) {
        for definitions in &mut self.slots {
            while definitions.last().is_some_and(|last| last.end > offset) {
                definitions.pop();
            }
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        for definitions in &mut self.slots {
            definitions.shrink_to_fit();
        }
        self.slots.shrink_to_fit();
    }
}
