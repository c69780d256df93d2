//! Vectors: an array that is a value by itself. Its length and its shape never change.

use crate::layout::{ITEMS, LENGTH, SHAPE, TABLE, WORD};
use crate::shape_id::Form;
use crate::{Array, Exhausted, Heap, Kinds, Shape, ShapeId, Value};

/// A vector in the heap. Like a [`Value`], it is only kept in locals.
#[derive(Clone, Copy)]
pub struct Vector(Array);

impl Value {
    /// The vector, if this is one.
    #[inline]
    pub fn as_vector(self) -> Option<Vector> {
        self.cell_of_form(Form::Vector).map(|cell| Vector(Array(cell)))
    }
}

impl Heap {
    /// A new vector of nulls. Panics if the shape is not for vectors.
    pub fn new_vector(&self, shape: &Shape, length: usize) -> Result<Vector, Exhausted> {
        assert!(shape.id().form() == Form::Vector, "the shape is not for vectors");
        let cell = self.try_allocate(length.saturating_add(ITEMS).saturating_mul(WORD))?;
        cell.write(SHAPE, shape.id());
        cell.write(LENGTH, length);
        cell.write(TABLE, 0_usize);
        (0..length).for_each(|index| cell.write(ITEMS + index, Value::NULL));
        Ok(Vector(Array(cell)))
    }
}

impl Vector {
    /// The vector as a value.
    #[inline]
    pub fn value(self) -> Value {
        Value::in_cell(Kinds::OBJECT, self.0.0.0)
    }

    /// Its shape.
    #[inline]
    pub fn shape(self) -> ShapeId {
        self.0.0.read(SHAPE)
    }

    /// How many items it has.
    #[inline]
    pub fn length(self) -> usize {
        self.0.length()
    }

    /// An item, or [`Value::ABSENT`] past the end.
    #[inline]
    pub fn get(self, index: usize) -> Value {
        self.0.get(index)
    }

    /// Writes an item. Panics past the end.
    #[inline]
    pub fn set(self, index: usize, value: Value) {
        self.0.set(index, value);
    }

    /// Its items, in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.length()).map(move |index| self.get(index))
    }
}
