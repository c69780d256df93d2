//! Objects. A property is in the first of three places that has it:
//!
//! 1. a field, which the shape names: for names written in the program;
//! 2. the elements array: for integer keys from 0 that lie close together;
//! 3. a hash table: for everything else.
//!
//! Nothing is ever deleted, so an entry in an earlier place simply hides a stale one in a later.

use std::collections::HashSet;

use crate::cell::RawCell;
use crate::collector::Marker;
use crate::layout::{self, ELEMENTS, FIELDS, INLINE_FIELDS, OBJECT_BYTES, OVERFLOW, SHAPE};
use crate::shape_id::Form;
use crate::table::Table;
use crate::{Array, Exhausted, Heap, Key, Kinds, Shape, ShapeId, Value, array};

const FIRST_ELEMENTS_LENGTH: usize = 5;
/// The elements array grows to reach an index up to this many times what the object holds.
const MOST_SPARSENESS: usize = 4;

/// An object in the heap. Like a [`Value`], it is only kept in locals.
#[derive(Clone, Copy)]
pub struct Object(pub(crate) RawCell);

impl Value {
    /// The object, if this is one.
    #[inline]
    pub fn as_object(self) -> Option<Object> {
        self.cell_of_form(Form::Dynamic).map(Object)
    }
}

impl Heap {
    /// A new object with no properties.
    #[inline]
    pub fn new_empty_object(&self) -> Object {
        let cell = self.allocate(OBJECT_BYTES);
        cell.write(SHAPE, ShapeId::EMPTY);
        cell.write(ELEMENTS, array::empty().0);
        Object(cell)
    }

    /// A new object whose fields are all null.
    pub fn new_object(&self, shape: &Shape) -> Object {
        let Some((parent, _)) = shape.last_step() else { return self.new_empty_object() };
        let object = self.new_object(parent);
        object.add_field(self, shape.id(), Value::NULL);
        object
    }
}

impl Object {
    /// The object as a value.
    #[inline]
    pub fn value(self) -> Value {
        Value::in_cell(Kinds::OBJECT, self.0.0)
    }

    /// Its shape.
    #[inline]
    pub fn shape(self) -> ShapeId {
        self.0.read(SHAPE)
    }

    /// Its elements.
    #[inline]
    pub fn elements(self) -> Array {
        Array(RawCell(self.0.read(ELEMENTS)))
    }

    fn overflow(self) -> Array {
        let present = self.shape().field_count() > INLINE_FIELDS;
        Array(if present { RawCell(self.0.read(OVERFLOW)) } else { array::empty() })
    }

    /// Reads a field. Panics if the shape has no such slot.
    #[inline]
    pub fn field(self, slot: usize) -> Value {
        assert!(slot < self.shape().field_count(), "the shape has no such field");
        match slot.checked_sub(INLINE_FIELDS) {
            None => self.0.read(FIELDS + slot),
            Some(index) => self.overflow().get(index),
        }
    }

    /// Writes a field. Panics if the shape has no such slot.
    #[inline]
    pub fn set_field(self, slot: usize, value: Value) {
        assert!(slot < self.shape().field_count(), "the shape has no such field");
        match slot.checked_sub(INLINE_FIELDS) {
            None => self.0.write_reference(FIELDS + slot, value),
            Some(index) => self.overflow().set(index, value),
        }
    }

    /// Makes room for one more field. The caller adds it before anything else is allocated.
    pub fn reserve_field(self, heap: &Heap) {
        if let Some(length) = layout::overflow_growth(self.shape().field_count()) {
            let grown = self.overflow().grown(heap, length).expect("small cells are never refused");
            self.0.write_reference(OVERFLOW, grown.0.0);
        }
    }

    /// Moves the object to `shape`, which has one more field, and writes that field.
    #[inline]
    pub fn add_field(self, heap: &Heap, shape: ShapeId, value: Value) {
        let slot = self.shape().field_count();
        assert!(!shape.is_fixed() && shape.field_count() == slot + 1, "a shape grows by one field");
        self.reserve_field(heap);
        self.0.write(SHAPE, shape);
        self.set_field(slot, value);
    }

    /// Reads a property, wherever it is.
    pub fn get(self, heap: &Heap, key: Key<'_>) -> Option<Value> {
        let direct = match key {
            Key::Name(name) => heap.slot_of(self.shape(), name).map(|slot| self.field(slot)),
            Key::Integer(index) => Some(self.elements().get(index as usize)),
        };
        direct.filter(|&value| value != Value::ABSENT).or_else(|| self.table()?.get(key))
    }

    /// Writes a property whose key was computed. The shape stays as it is.
    pub fn set(self, heap: &Heap, key: Key<'_>, value: Value) -> Result<(), Exhausted> {
        match key {
            Key::Name(name) if let Some(slot) = heap.slot_of(self.shape(), name) => {
                self.set_field(slot, value);
            }
            Key::Integer(index) if self.make_room_for(heap, index)? => {
                self.elements().set(index as usize, value);
            }
            _ => {
                heap.make_room_for(0)?;
                self.own_table(heap)?.set(heap, key, value);
            }
        }
        Ok(())
    }

    /// Writes a property whose name is written in the program, as a field if possible.
    pub fn set_named(self, heap: &Heap, name: &str, value: Value) -> Result<(), Exhausted> {
        if heap.slot_of(self.shape(), name).is_none()
            && let Some(grown) = heap.shape_with(self.shape(), name)
        {
            self.add_field(heap, grown.id(), value);
            return Ok(());
        }
        self.set(heap, Key::Name(name), value)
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

    /// Whether `index` lies in the elements array, which grows if it would stay dense enough.
    fn make_room_for(self, heap: &Heap, index: i64) -> Result<bool, Exhausted> {
        let (old, Ok(index)) = (self.elements(), usize::try_from(index)) else { return Ok(false) };
        if index < old.length() {
            return Ok(true);
        }
        // The length stands for the count only while the array is well filled. Otherwise
        // keys that keep doubling would double the array each time.
        let in_table = self.table().map_or(0, Table::integer_count);
        let in_array = if old.is_well_filled() { old.length() } else { 0 };
        let reach = MOST_SPARSENESS * (in_array + in_table).max(FIRST_ELEMENTS_LENGTH);
        if index > reach {
            return Ok(false);
        }
        let last = self.table().and_then(|table| table.greatest_index_up_to(2 * reach));
        let length = (last.unwrap_or(0).max(index) + 1).max(2 * old.length());
        let length = length.max(FIRST_ELEMENTS_LENGTH);
        let grown = old.grown(heap, length)?;
        self.0.write_reference(ELEMENTS, grown.0.0);
        if let Some(table) = self.table() {
            table.give_away(|key, value| {
                let fits = (key as usize) < length;
                if fits {
                    grown.set(key as usize, value);
                }
                fits
            });
        }
        Ok(true)
    }

    fn table<'cell>(self) -> Option<&'cell Table> {
        self.elements().table().map(Table::in_cell)
    }

    fn own_table<'cell>(self, heap: &Heap) -> Result<&'cell Table, Exhausted> {
        if let Some(table) = self.table() {
            return Ok(table);
        }
        if self.elements().is_shared() {
            self.0.write_reference(ELEMENTS, self.elements().grown(heap, 0)?.0.0);
        }
        let table = Table::allocate(heap);
        self.elements().set_table(table);
        Ok(Table::in_cell(table))
    }

    #[inline]
    pub(crate) fn trace(self, marker: &mut Marker) {
        for slot in 0..self.shape().field_count().min(INLINE_FIELDS) {
            marker.value(self.0.read(FIELDS + slot));
        }
        for array in [self.elements(), self.overflow()] {
            if !array.is_shared() {
                marker.cell(array.0);
            }
        }
    }
}
