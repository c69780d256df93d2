//! The pool as the scan sees it: which slots are defined, where, and with which ports.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bgv::definitions::{Content, Definition, Definitions, Stream};
use crate::bgv::wire::{GRAAL_POOL_SLOTS, pool};

const MOST_MISSED_SLOTS: u16 = GRAAL_POOL_SLOTS / 8;

/// For each port of a node class, whether it is a list: all it takes to pass over a node's edges.
type Ports = Arc<[bool]>;

#[derive(Clone, Default)]
pub(super) struct Pool {
    pub(super) definitions: Definitions,
    /// While this is set, definitions are passed over but not recorded.
    pub(super) is_frozen: bool,
    /// In a damaged stream, the slot that the writer should hand out next.
    pub(super) expected_slot: Option<u16>,
    /// What each slot holds now. The definitions say so too, but more slowly.
    contents: Vec<Content>,
    port_lists: Vec<Ports>,
    port_list_numbers: FxHashMap<Ports, u32>,
}

impl Pool {
    pub(super) fn begin_stream(&mut self, stream: Stream) {
        self.definitions.begin_stream(stream);
        self.expected_slot = None;
        self.contents.clear();
    }

    pub(super) fn ports(&self, node_class: Content) -> &[bool] {
        &self.port_lists[node_class.0 as usize]
    }

    /// What follows, if `bytes` start with a reference to a slot that is defined.
    #[inline(always)]
    pub(super) fn after_reference<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (slot, rest) = pool::split_reference(bytes)?;
        (*self.contents.get(usize::from(slot))? != Content::UNDEFINED).then_some(rest)
    }

    #[inline]
    pub(super) fn content(&self, slot: u16) -> Content {
        *self.contents.get(usize::from(slot)).unwrap_or(&Content::UNDEFINED)
    }

    pub(super) fn define(&mut self, slot: u16, definition: Definition) {
        if !self.is_frozen {
            self.definitions.add(slot, definition);
            self.set_content(slot, definition.content);
        }
    }

    /// The slots that must have been handed out unseen if `slot` comes next, unless those are
    /// too many to believe.
    pub(super) fn slots_missed_before(
        &self,
        slot: u16,
    ) -> Option<impl ExactSizeIterator<Item = u16> + use<>> {
        let expected = self.expected_slot? % GRAAL_POOL_SLOTS;
        let missed = (slot % GRAAL_POOL_SLOTS + GRAAL_POOL_SLOTS - expected) % GRAAL_POOL_SLOTS;
        (slot < GRAAL_POOL_SLOTS && missed <= MOST_MISSED_SLOTS)
            .then(move || (expected..expected + missed).map(|slot| slot % GRAAL_POOL_SLOTS))
    }

    /// Slots that were defined in damaged bytes must not keep their former content.
    #[cold]
    pub(super) fn forget_missed_slots(&mut self, slot: u16, start: u64) {
        if self.is_frozen {
            return;
        }
        let missed = self.slots_missed_before(slot);
        for lost in missed.into_iter().flatten() {
            if self.contents.get(usize::from(lost)).is_some_and(|&old| old != Content::UNDEFINED) {
                self.define(
                    lost,
                    Definition { end: start, length: 0, content: Content::UNDEFINED },
                );
            }
        }
        self.expected_slot = Some(slot.wrapping_add(1));
    }

    /// Goes back to how the pool was at `offset`, which is in the last stream.
    pub(super) fn rewind(&mut self, offset: u64) {
        self.definitions.truncate(offset);
        self.expected_slot = None;
        self.contents.clear();
        let current: Vec<_> = self.definitions.current().collect();
        for (slot, definition) in current {
            self.set_content(slot, definition.content);
        }
    }

    /// Gives back the memory that only a running scan needs. [`rewind`](Self::rewind) undoes it.
    pub(super) fn pack_away(&mut self) {
        self.definitions.shrink_to_fit();
        self.contents = Vec::new();
    }

    fn set_content(&mut self, slot: u16, content: Content) {
        let slot = usize::from(slot);
        if slot >= self.contents.len() {
            self.contents.resize(slot + 1, Content::UNDEFINED);
        }
        self.contents[slot] = content;
    }

    pub(super) fn node_class(&mut self, ports: Vec<bool>) -> Content {
        let next_number = self.port_lists.len() as u32;
        Content(*self.port_list_numbers.entry(ports.into()).or_insert_with_key(|ports| {
            self.port_lists.push(Arc::clone(ports));
            next_number
        }))
    }
}
