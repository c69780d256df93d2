//! Properties by their keys. A property is in the first of three places that has it:
//!
//! 1. a field, which the shape names: for names written in the program, even where they are computed;
//! 2. the elements array: for integer keys from 0 that lie close together;
//! 3. a hash table: for everything else.
//!
//! Nothing is ever deleted, so an entry in an earlier place simply hides a stale one in a later.

use std::collections::HashSet;

use crate::layout::{self, ELEMENTS};
use crate::name::Name;
use crate::table::{Sought, Table};
use crate::text::{HashedText, TextKey};
use crate::{Exhausted, Heap, Key, Object, Value};

const FIRST_ELEMENTS_LENGTH: usize = 5;

/// The elements array grows to reach an index up to this many times what the object holds.
const MOST_SPARSENESS: usize = 4;

/// Below this index it may be that much sparser, and may always be appended to. A row of a
/// triangular table, say, is filled from its middle.
const NEAR_INDEX: usize = 1024;
const MOST_NEAR_SPARSENESS: usize = 32;

impl Object {
    /// Reads a property, wherever it is.
    pub fn get(self, heap: &Heap, key: Key<'_>) -> Option<Value> {
        match key {
            Key::Integer(index) if Value::small(index).is_some() => self.get_indexed(index),
            Key::Integer(index) => self.get(heap, Key::Name(&index.to_string())),
            Key::Name(text) => {
                let name = Name::new(text);
                match heap.slot_of(self.shape(), name) {
                    Some(slot) => Some(self.field(slot)),
                    None => self.table()?.get(name),
                }
            }
        }
    }

    /// Like [`Object::get`], for a small integer or a string, which keeps its hash. Panics for any other key.
    #[inline]
    pub fn get_by(self, heap: &Heap, key: Value) -> Result<Option<Value>, Exhausted> {
        Ok(match resolve(heap, key)? {
            TextKey::Integer(index) => self.get_indexed(index),
            TextKey::Name(text) => match self.slot_by(heap, key, text) {
                Some(slot) => Some(self.field(slot)),
                None => self.table().and_then(|table| table.get(text)),
            },
        })
    }

    /// Writes a property whose key was computed. The shape stays as it is.
    pub fn set(self, heap: &Heap, key: Key<'_>, value: Value) -> Result<(), Exhausted> {
        match key {
            Key::Integer(index) if Value::small(index).is_some() => {
                self.set_indexed(heap, index, value)
            }
            Key::Integer(index) => self.set(heap, Key::Name(&index.to_string()), value),
            Key::Name(text) => {
                let name = Name::new(text);
                self.set_in_place(heap, name, value)
            }
        }
    }

    /// Like [`Object::set`], for a key as [`Object::get_by`] takes it. A new
    /// [declared name](Heap::declare_name) gets a field, if the object has only a few, and all by such keys.
    #[inline]
    pub fn set_by(self, heap: &Heap, key: Value, value: Value) -> Result<(), Exhausted> {
        match resolve(heap, key)? {
            TextKey::Integer(index) => self.set_indexed(heap, index, value),
            TextKey::Name(text) => {
                if let Some(slot) = self.slot_by(heap, key, text) {
                    self.set_field(slot, value);
                } else if !self.table().is_some_and(|table| table.replace(text, value)) {
                    return self.add_by(heap, key, text, value);
                }
                Ok(())
            }
        }
    }

    /// Writes a property whose name is written in the program, as a field if possible.
    pub fn set_named(self, heap: &Heap, name: &str, value: Value) -> Result<(), Exhausted> {
        let hashed = Name::new(name);
        if heap.slot_of(self.shape(), hashed).is_none()
            && let Some(grown) = heap.id_with(self.shape(), name)
        {
            self.add_field(heap, grown, value);
            return Ok(());
        }
        self.set_in_place(heap, hashed, value)
    }

    /// The slot of the field with this name, if its shape has one.
    pub fn slot_of(self, heap: &Heap, name: &str) -> Option<usize> {
        heap.slot_of(self.shape(), Name::new(name))
    }

    /// The keys of all its properties, as text: fields, then elements, then the rest.
    pub fn keys(self, heap: &Heap) -> Vec<String> {
        let shape = heap.shape(self.shape());
        let elements = self.elements();
        let fields = shape.fields().into_iter().map(|field| field.name.to_string());
        let indices = (0..elements.length()).filter(|&index| elements.get(index) != Value::ABSENT);
        let others = self.table().map(Table::keys).unwrap_or_default();
        let mut seen = HashSet::new();
        let all = fields.chain(indices.map(|index| index.to_string())).chain(others);
        all.filter(|key| seen.insert(key.clone())).collect()
    }

    #[inline]
    fn get_indexed(self, index: i64) -> Option<Value> {
        let element = Some(self.elements().get(index as usize)).filter(|&it| it != Value::ABSENT);
        element.or_else(|| self.table()?.get(Value::wrapping_small(index)))
    }

    /// The slot of the field that `key` names, which has been flattened to `text`.
    #[inline]
    fn slot_by(self, heap: &Heap, key: Value, text: HashedText) -> Option<usize> {
        let slot = heap.slot_of(self.shape(), text.name())?;
        heap.key_cache.add(self.shape(), key, slot, self.shape());
        Some(slot)
    }

    fn add_by(
        self,
        heap: &Heap,
        key: Value,
        text: HashedText,
        value: Value,
    ) -> Result<(), Exhausted> {
        let shape = self.shape();
        let Some(grown) = heap.id_with_key(shape, text.name()) else {
            return self.add_to_table(heap, text.value(), value);
        };
        self.add_field(heap, grown, value);
        heap.key_cache.add(shape, key, grown.field_count() - 1, grown);
        Ok(())
    }

    fn set_indexed(self, heap: &Heap, index: i64, value: Value) -> Result<(), Exhausted> {
        if !self.make_room_for(heap, index)? {
            return self.set_in_table(heap, Value::wrapping_small(index), value);
        }
        self.elements().set(index as usize, value);
        Ok(())
    }

    fn set_in_place(self, heap: &Heap, name: Name<'_>, value: Value) -> Result<(), Exhausted> {
        let Some(slot) = heap.slot_of(self.shape(), name) else {
            return self.set_in_table(heap, name, value);
        };
        self.set_field(slot, value);
        Ok(())
    }

    #[inline]
    fn set_in_table(self, heap: &Heap, key: impl Sought, value: Value) -> Result<(), Exhausted> {
        if self.table().is_some_and(|table| table.replace(key, value)) {
            return Ok(());
        }
        self.add_to_table(heap, key.to_key(heap)?, value)
    }

    fn add_to_table(self, heap: &Heap, key: Value, value: Value) -> Result<(), Exhausted> {
        let table = match self.table() {
            Some(table) if !table.is_full() => table,
            full => {
                let larger = Table::with_room(heap, full.map_or(0, Table::count) + 1)?;
                if let Some(full) = full {
                    full.entries().for_each(|(key, value)| larger.add(key, value));
                }
                self.set_table(larger);
                larger
            }
        };
        table.add(key, value);
        Ok(())
    }

    /// Whether `index` lies in the elements array, which grows if it would stay dense enough.
    fn make_room_for(self, heap: &Heap, index: i64) -> Result<bool, Exhausted> {
        let (old, Ok(index)) = (self.elements(), usize::try_from(index)) else { return Ok(false) };
        if index < old.length() {
            return Ok(true);
        }

        // The length stands for the count only while the array is well filled. Otherwise
        // keys that keep doubling would double the array each time.
        let table = self.table().filter(|table| table.integer_count() > 0);
        let in_table = table.map_or(0, Table::integer_count);
        let in_array = if old.is_well_filled() { old.length() } else { 0 };
        let reach = MOST_SPARSENESS * (in_array + in_table).max(FIRST_ELEMENTS_LENGTH);
        let is_row = in_table >= FIRST_ELEMENTS_LENGTH.max(index / MOST_NEAR_SPARSENESS)
            || index == old.length();
        if index > reach && !(is_row && index < NEAR_INDEX) {
            return Ok(false);
        }

        let indices = table.into_iter().flat_map(Table::indexed).map(|(index, _)| index);
        let last = indices.filter(|&other| other <= 2 * reach.max(index)).fold(index, usize::max);
        let least = (last + 1).max(2 * old.length()).max(FIRST_ELEMENTS_LENGTH);
        let grown = old.grown(heap, layout::items_that_fill_cell(least))?;
        if let Some(table) = table {
            let fits = |key: Value| key.is_small() && (key.untagged() as usize) < grown.length();
            let staying = table.entries().filter(|&(key, _)| !fits(key));
            let rest = Table::with_room(heap, staying.clone().count())?;
            staying.for_each(|(key, value)| rest.add(key, value));
            table
                .indexed()
                .filter(|&(index, _)| index < grown.length())
                .for_each(|(index, value)| grown.set(index, value));
            grown.set_table(rest.0);
        }
        self.0.write_reference(ELEMENTS, grown.0.0);
        Ok(true)
    }

    #[inline]
    fn table(self) -> Option<Table> {
        self.elements().table().map(Table)
    }

    fn set_table(self, table: Table) {
        match self.elements().length() {
            0 => self.0.write_reference(ELEMENTS, table.0.0),
            _ => self.elements().set_table(table.0),
        }
    }
}

#[inline]
fn resolve(heap: &Heap, key: Value) -> Result<TextKey, Exhausted> {
    key.as_small().map_or_else(|| heap.text_key(key), |index| Ok(TextKey::Integer(index)))
}
