//! The pool as the scan sees it: which slots are defined, where, and with which ports.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::skim::Skimmer;
use crate::bgv::definitions::{Content, Definition, Definitions, Stream};
use crate::bgv::fault::{Parsed, malformed, nested_too_deeply, unknown_tag};
use crate::bgv::wire::{GRAAL_POOL_SLOTS, flavour, pool};
use crate::{WarningKind, limits};

const INT_BYTES: u64 = size_of::<i32>() as u64;

/// A location ends with its line and two offsets.
const LOCATION_NUMBER_BYTES: usize = 3 * size_of::<i32>();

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
    fn forget_missed_slots(&mut self, slot: u16, start: u64) {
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

    fn node_class(&mut self, ports: Vec<bool>) -> Content {
        let next_number = self.port_lists.len() as u32;
        Content(*self.port_list_numbers.entry(ports.into()).or_insert_with_key(|ports| {
            self.port_lists.push(Arc::clone(ports));
            next_number
        }))
    }
}

impl Skimmer {
    pub(super) fn objects(&mut self, count: usize, depth: usize) -> Parsed<()> {
        (0..count).try_for_each(|_| self.object(depth).map(drop))
    }

    /// Passes over a pool object. `depth` counts the definitions around it.
    #[inline(always)]
    pub(super) fn object(&mut self, depth: usize) -> Parsed<Content> {
        let tag = self.input.u8()?;
        self.object_after(tag, depth)
    }

    #[inline(always)]
    fn object_after(&mut self, tag: u8, depth: usize) -> Parsed<Content> {
        match tag {
            _ if pool::is_kind(tag) => self.reference(),
            pool::NULL => Ok(Content::OTHER),
            pool::DEFINITION => self.definition(depth + 1),
            _ => unknown_tag("a pool object", tag),
        }
    }

    /// The kind in a reference is not checked, since Graal sometimes writes the wrong one.
    #[inline(always)]
    fn reference(&mut self) -> Parsed<Content> {
        let slot = self.input.u16()?;
        let content = *self.pool.contents.get(usize::from(slot)).unwrap_or(&Content::UNDEFINED);
        if content == Content::UNDEFINED {
            self.note_undefined(slot);
        }
        Ok(content)
    }

    #[cold]
    fn note_undefined(&mut self, slot: u16) {
        let message = format_args!("pool slot {slot} is not defined, and is read as null");
        self.note(WarningKind::Damaged, message);
    }

    /// A caller defined in place is the last part of its callee, so a whole inlining stack is
    /// passed over in a loop, and all its frames end together.
    #[inline(never)]
    fn definition(&mut self, depth: usize) -> Parsed<Content> {
        if depth > limits::NESTING {
            return nested_too_deeply();
        }
        let mut open = SmallVec::<[(u16, u64); 16]>::new();
        let innermost = loop {
            let start = self.input.offset() - 1;
            let slot = self.input.u16()?;
            if self.pool.expected_slot.is_some() {
                self.pool.forget_missed_slots(slot, start);
            }
            open.push((slot, start));
            let kind = self.input.u8()?;
            let content = self.payload(kind, depth)?;
            if kind != pool::POSITION {
                break content;
            }
            let caller_tag = self.input.u8()?;
            if caller_tag != pool::DEFINITION {
                self.object_after(caller_tag, depth)?;
                break content;
            }
        };
        let end = self.input.offset();
        let content_at = |place| if place + 1 == open.len() { innermost } else { Content::OTHER };
        for (place, &(slot, start)) in open.iter().enumerate().rev() {
            let Ok(length) = u32::try_from(end - start) else {
                return malformed("a pool object is longer than the limit of 4 GiB");
            };
            self.pool.define(slot, Definition { end, length, content: content_at(place) });
        }
        Ok(content_at(0))
    }

    /// For a source position, all but the caller.
    fn payload(&mut self, kind: u8, depth: usize) -> Parsed<Content> {
        match kind {
            pool::STRING => self.string()?,
            pool::ENUM => self.objects_and_int(1, depth)?,
            pool::CLASS => self.class(depth)?,
            pool::METHOD => {
                self.objects_and_int(3, depth)?;
                let bytecode = self.input.blob_length()?;
                self.input.skip(bytecode.unwrap_or(0))?;
            }
            pool::NODE_CLASS => return self.node_class(depth),
            pool::FIELD => self.objects_and_int(3, depth)?,
            pool::SIGNATURE => {
                let parameters = usize::from(self.input.u16()?);
                self.objects(parameters + 1, depth)?;
            }
            pool::POSITION => self.frame(depth)?,
            pool::NODE => {
                self.input.skip(INT_BYTES)?;
                self.object(depth)?;
            }
            _ => return unknown_tag("a kind of pool object", kind),
        }
        Ok(Content::OTHER)
    }

    fn objects_and_int(&mut self, count: usize, depth: usize) -> Parsed<()> {
        self.objects(count, depth)?;
        self.input.skip(INT_BYTES)
    }

    #[inline(always)]
    pub(super) fn string(&mut self) -> Parsed<()> {
        let Some(length) = self.input.blob_length()? else {
            self.note(WarningKind::Irregular, format_args!("a null string is read as empty"));
            return Ok(());
        };
        self.input.skip(length)
    }

    fn class(&mut self, depth: usize) -> Parsed<()> {
        self.string()?;
        match self.input.u8()? {
            flavour::PLAIN => Ok(()),
            flavour::ENUM => {
                let constants = self.input.count("enum constants")?;
                self.objects(constants, depth)
            }
            tag => unknown_tag("a kind of class", tag),
        }
    }

    fn node_class(&mut self, depth: usize) -> Parsed<Content> {
        if self.version.has_formatted_titles() {
            self.object(depth)?;
        } else {
            self.string()?;
        }
        self.string()?;
        let mut ports = Vec::new();
        // An input has a name and a type, a successor only a name.
        for objects in [2, 1] {
            for _ in 0..self.input.u16()? {
                ports.push(self.input.u8()? != 0);
                self.objects(objects, depth)?;
            }
        }
        Ok(self.pool.node_class(ports))
    }

    fn frame(&mut self, depth: usize) -> Parsed<()> {
        self.objects_and_int(1, depth)?;
        loop {
            if self.version.has_location_lists() {
                self.common_locations();
            }
            let file_tag = self.input.u8()?;
            if file_tag == pool::NULL {
                return Ok(());
            }
            self.object_after(file_tag, depth)?;
            if !self.version.has_location_lists() {
                return self.input.skip(INT_BYTES);
            }
            self.string()?;
            self.input.skip(LOCATION_NUMBER_BYTES as u64)?;
        }
    }

    /// The short cut for Truffle's long lists of locations, as far as their files are known.
    fn common_locations(&mut self) {
        let after_location = |bytes| {
            let (&length, rest) = self.pool.after_reference(bytes)?.split_first_chunk()?;
            let language = usize::try_from(i32::from_be_bytes(length)).ok()?;
            rest.get(language + LOCATION_NUMBER_BYTES..)
        };
        let at_hand = self.input.at_hand();
        let mut rest = at_hand;
        while let Some(after) = after_location(rest) {
            rest = after;
        }
        self.input.consume(at_hand.len() - rest.len());
    }
}
