//! Resolves pool objects: definitions in place, and references, which may take a visit to a
//! definition much earlier in the file.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Decoder;
use super::cache::{Name, Slot};
use super::payload::Frame;
use crate::bgv::fault::{Parsed, nested_too_deeply, unknown_tag};
use crate::bgv::wire::pool;
use crate::{SourcePosition, Value, limits};

/// What the start of a pool object turned out to be.
enum Opening {
    Known(Value),
    /// The input is now at the kind of a definition that has to be decoded.
    Definition(Open),
}

struct Open {
    slot: u16,
    start: u64,
    /// The offset of the reference that led here, unless the definition is in place.
    reference: Option<u64>,
    was_visiting: bool,
}

impl Decoder<'_> {
    #[inline(always)]
    pub(super) fn object(&mut self) -> Parsed<Value> {
        if let Some((cached, _)) = self.cache.referenced(self.input.at_hand(), self.input.offset())
        {
            let value = cached.value.clone();
            self.input.consume(pool::HEAD_BYTES);
            return Ok(value);
        }
        if self.take_null() {
            return Ok(Value::Null);
        }
        self.uncached_object()
    }

    #[inline(always)]
    fn take_null(&mut self) -> bool {
        let is_null = self.input.at_hand().first() == Some(&pool::NULL);
        self.input.consume(is_null.into());
        is_null
    }

    /// Takes the null that ends a list, if that is next.
    pub(super) fn at_list_end(&mut self) -> Parsed<bool> {
        Ok(!self.input.at_end()? && self.take_null())
    }

    pub(super) fn key(&mut self) -> Parsed<Name> {
        let offset = self.input.offset();
        let slot = pool::split_reference(self.input.at_hand()).map(|(slot, _)| slot);
        if let Some(name) = slot.and_then(|slot| self.cache.slot_at(slot, offset)?.name) {
            self.input.consume(pool::HEAD_BYTES);
            return Ok(name);
        }
        let text = self.pooled_string()?;
        let name = self.cache.intern(&text);
        if let Some(cached) = slot.and_then(|slot| self.cache.slot_at(slot, offset)) {
            cached.name = Some(name);
        }
        Ok(name)
    }

    /// An inlining stack is followed in a loop, whether its callers are in place or referred to.
    fn uncached_object(&mut self) -> Parsed<Value> {
        // Visits can nest what the file did not, so there is more room here than in the scan.
        if self.object_depth > 2 * limits::NESTING {
            return nested_too_deeply();
        }
        self.object_depth += 1;
        let mut callees = SmallVec::<[(Open, Frame); 2]>::new();
        let mut value = loop {
            let open = match self.open()? {
                Opening::Known(value) => break value,
                Opening::Definition(open) => open,
            };
            match self.input.u8()? {
                pool::POSITION => callees.push((open, self.frame()?)),
                kind => {
                    let value = self.payload(kind)?;
                    self.close(open, &value);
                    break value;
                }
            }
        };
        while let Some((open, Frame { method, bci, locations })) = callees.pop() {
            let caller = value.as_position().map(Arc::clone);
            value = SourcePosition::new(method, bci, locations, caller).into();
            self.close(open, &value);
        }
        self.object_depth -= 1;
        Ok(value)
    }

    fn open(&mut self) -> Parsed<Opening> {
        let start = self.input.offset();
        let was_visiting = self.is_visiting;
        match self.input.u8()? {
            pool::NULL => Ok(Opening::Known(Value::Null)),
            pool::DEFINITION => {
                if let Some((value, end)) = self.cache.visited.get(&start) {
                    self.input.seek(*end);
                    return Ok(Opening::Known(value.clone()));
                }
                let slot = self.input.u16()?;
                Ok(Opening::Definition(Open { slot, start, reference: None, was_visiting }))
            }
            tag if pool::is_kind(tag) => {
                let slot = self.input.u16()?;
                Ok(self.follow(slot, start))
            }
            tag => unknown_tag("a pool object", tag),
        }
    }

    fn follow(&mut self, slot: u16, reference: u64) -> Opening {
        if let Some(cached) = self.cache.slot_at(slot, reference) {
            return Opening::Known(cached.value.clone());
        }
        let Some((definition, holds)) = self.definitions.find(slot, reference) else {
            return Opening::Known(Value::Null);
        };
        let start = definition.start();
        // During a scan, a value is known to hold only as far as the scan had come.
        let cached = self.cache.slot(slot);
        if cached.origin == start {
            cached.holds = holds;
            return Opening::Known(cached.value.clone());
        }
        if let Some((value, _)) = self.cache.visited.get(&start).cloned() {
            self.remember(slot, start, reference, &value);
            return Opening::Known(value);
        }
        self.input.seek(start + pool::HEAD_BYTES as u64);
        let was_visiting = std::mem::replace(&mut self.is_visiting, true);
        Opening::Definition(Open { slot, start, reference: Some(reference), was_visiting })
    }

    fn close(&mut self, open: Open, value: &Value) {
        let end = self.input.offset();
        if self.is_visiting {
            self.cache.visited.insert(open.start, (value.clone(), end));
        }
        self.is_visiting = open.was_visiting;
        if let Some(reference) = open.reference {
            self.input.seek(reference + pool::HEAD_BYTES as u64);
        }
        self.remember(open.slot, open.start, open.reference.unwrap_or(end), value);
    }

    /// Caches what the slot holds at `offset`. What only a visit needed would push out more
    /// useful values, so it is left out.
    fn remember(&mut self, slot: u16, origin: u64, offset: u64, value: &Value) {
        if !self.is_visiting
            && let Some((definition, holds)) = self.definitions.find(slot, offset)
            && definition.start() == origin
        {
            *self.cache.slot(slot) = Slot { holds, origin, value: value.clone(), name: None };
        }
    }
}
