//! Passes over the objects of the pool, and notes where each is defined.

use smallvec::SmallVec;

use super::skim::Skimmer;
use crate::bgv::definitions::{Content, Definition};
use crate::bgv::fault::{Parsed, malformed, nested_too_deeply, unknown_tag};
use crate::bgv::wire::{flavour, pool};
use crate::{WarningKind, limits};

const INT_BYTES: u64 = size_of::<i32>() as u64;

/// A location ends with its line and two offsets.
const LOCATION_NUMBER_BYTES: usize = 3 * size_of::<i32>();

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
        let content = self.pool.content(slot);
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
