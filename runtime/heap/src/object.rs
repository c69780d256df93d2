//! Objects, and their fields. `property` has the rest of what they hold.

use crate::block::Block;
use crate::cell::RawCell;
use crate::layout::{
    self, ELEMENTS, FIELDS, INLINE_FIELDS, OBJECT_BYTES, OVERFLOW, SHAPE, SMALL_OBJECT_FIELDS,
};
use crate::shape_id::Form;
use crate::{Array, Heap, Kinds, Shape, ShapeId, Value};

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
        cell.write(ELEMENTS, RawCell::empty_array().0);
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
        Array(if present { RawCell(self.0.read(OVERFLOW)) } else { RawCell::empty_array() })
    }

    /// Reads a field. Panics if the shape has no such slot.
    #[inline]
    pub fn field(self, slot: usize) -> Value {
        if slot < self.shape().inline_fields() {
            return self.0.read(FIELDS + slot);
        }
        self.overflow().get(self.overflow_index(slot))
    }

    /// Writes a field. Panics if the shape has no such slot.
    #[inline]
    pub fn set_field(self, slot: usize, value: Value) {
        if slot < self.shape().inline_fields() {
            return self.0.write_value(FIELDS + slot, value);
        }
        self.overflow().set(self.overflow_index(slot), value);
    }

    #[inline]
    fn overflow_index(self, slot: usize) -> usize {
        let slots = INLINE_FIELDS..self.shape().field_count();
        assert!(slots.contains(&slot), "the shape has no such field");
        slot - INLINE_FIELDS
    }

    /// Makes room for one more field. The caller adds it before anything else is allocated.
    pub fn reserve_field(self, heap: &Heap) {
        let slot = match self.shape().field_count() {
            // If this needs room, its next shape has a gap.
            SMALL_OBJECT_FIELDS => INLINE_FIELDS,
            next => next,
        };
        if let Some(length) = layout::overflow_growth(slot) {
            let grown = self.overflow().grown(heap, length).expect("small cells are never refused");
            self.0.write_reference(OVERFLOW, grown.0.0);
        }
    }

    /// Moves the object to `shape`, which has one more field, and writes that field.
    #[inline]
    pub fn add_field(self, heap: &Heap, shape: ShapeId, value: Value) {
        let (old, opens_gap) = (self.shape(), shape.has_gap() != self.shape().has_gap());
        let slot = match old.field_count() {
            SMALL_OBJECT_FIELDS if opens_gap => INLINE_FIELDS,
            next => next,
        };
        let fits = slot != SMALL_OBJECT_FIELDS || Block::of(self.0.0).cell_bytes() == OBJECT_BYTES;
        let is_next = shape.field_count() == slot + 1 && opens_gap == (slot != old.field_count());
        assert!(!shape.is_fixed() && is_next && fits, "a shape grows by one field");
        if slot >= INLINE_FIELDS {
            self.reserve_field(heap);
        }
        self.0.write(SHAPE, shape);
        self.set_field(slot, value);
    }
}
