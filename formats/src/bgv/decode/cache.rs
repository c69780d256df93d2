//! What a decoder keeps from graph to graph: the values of pool slots, and lists of keys.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bgv::wire::pool;
use crate::model::Keys;
use crate::{Location, Properties, Value};

/// Stands for a string that occurs very often: a property's key, or a language.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Name(u32);

/// A slot's value, which holds only for references at certain offsets. So the cache never has to
/// be cleared, wherever the decoder jumps.
#[derive(Clone, Default)]
pub(super) struct Slot {
    pub(super) holds: Range<u64>,
    /// The start of the definition.
    pub(super) origin: u64,
    pub(super) value: Value,
    /// The value as a name, once it has been used as a key.
    pub(super) name: Option<Name>,
}

#[derive(Default)]
pub(crate) struct Cache {
    slots: Vec<Slot>,
    /// The earlier definitions visited for this record, by their start, with their end.
    pub(super) visited: FxHashMap<u64, (Value, u64)>,
    names: Vec<Arc<str>>,
    names_by_text: FxHashMap<Arc<str>, Name>,
    /// The keys of the property lists that are being read, outermost list first.
    pub(super) open_keys: Vec<Name>,
    /// `None` for a list in which a key is repeated.
    key_lists: FxHashMap<Box<[Name]>, Option<Keys>>,
    /// Room for the bytes of a string.
    pub(super) scratch: Vec<u8>,
    /// Room for a frame's locations, whose number is not known until they end.
    pub(super) spare_locations: Vec<Location>,
}

impl Cache {
    pub(super) fn begin_record(&mut self) {
        self.visited = FxHashMap::default();
        self.open_keys.clear();
    }

    /// The slot as a reference at `offset` sees it, if it is here.
    #[inline(always)]
    pub(super) fn slot_at(&mut self, slot: u16, offset: u64) -> Option<&mut Slot> {
        self.slots.get_mut(usize::from(slot)).filter(|cached| cached.holds.contains(&offset))
    }

    /// The slot and what follows, if `bytes` start with a reference to one that is here.
    #[inline(always)]
    pub(super) fn referenced<'a>(&self, bytes: &'a [u8], offset: u64) -> Option<(&Slot, &'a [u8])> {
        let (slot, rest) = pool::split_reference(bytes)?;
        let cached = self.slots.get(usize::from(slot))?;
        cached.holds.contains(&offset).then_some((cached, rest))
    }

    pub(super) fn slot(&mut self, slot: u16) -> &mut Slot {
        let slot = usize::from(slot);
        if slot >= self.slots.len() {
            self.slots.resize_with(slot + 1, Slot::default);
        }
        &mut self.slots[slot]
    }

    pub(super) fn intern(&mut self, text: &str) -> Name {
        if let Some(&name) = self.names_by_text.get(text) {
            return name;
        }
        let name = Name(self.names.len() as u32);
        let text = Arc::<str>::from(text);
        self.names.push(Arc::clone(&text));
        self.names_by_text.insert(text, name);
        name
    }

    pub(super) fn name(&self, name: Name) -> &Arc<str> {
        &self.names[name.0 as usize]
    }

    /// Pairs `values` with the open keys from `first_key` on, and closes those.
    pub(super) fn close_properties(&mut self, first_key: usize, values: Vec<Value>) -> Properties {
        let names = &self.open_keys[first_key..];
        let texts = || names.iter().map(|name| Arc::clone(&self.names[name.0 as usize]));
        let keys = self.key_lists.get(names).cloned().unwrap_or_else(|| {
            let distinct = names.iter().collect::<FxHashSet<_>>().len() == names.len();
            let keys = distinct.then(|| Arc::new(texts().collect()));
            self.key_lists.insert(names.into(), keys.clone());
            keys
        });
        let properties = match keys {
            Some(keys) => Properties::from_parts(keys, values),
            None => texts().zip(values).collect(),
        };
        self.open_keys.truncate(first_key);
        properties
    }
}
