//! Records: a fixed shape and its members, and nothing else. A language makes its closures, thunks
//! and data constructors of them.

use crate::cell::RawCell;

use crate::layout::{MEMBERS, SHAPE, record_bytes};
use crate::shape_id::Form;
use crate::{Family, Heap, Kinds, Shape, ShapeId, Value};

/// A record in the heap. Like a [`Value`], it is only kept in locals.
#[derive(Clone, Copy)]
pub struct Record(pub(crate) RawCell);

impl Value {
    /// The shape, if this has the kind `OBJECT`.
    #[inline]
    pub fn shape(self) -> Option<ShapeId> {
        self.address(Kinds::OBJECT).map(|address| RawCell(address).read(SHAPE))
    }

    /// Whether this has a shape of the family.
    #[inline]
    pub fn is_family(self, family: Family) -> bool {
        self.shape().is_some_and(|shape| shape.family() == family)
    }

    /// The record, if this is one.
    #[inline]
    pub fn as_record(self) -> Option<Record> {
        self.cell_of_form(Form::Record).map(Record)
    }

    #[inline]
    pub(crate) fn cell_of_form(self, form: Form) -> Option<RawCell> {
        let cell = RawCell(self.address(Kinds::OBJECT)?);
        (cell.read::<ShapeId>(SHAPE).form() == form).then_some(cell)
    }
}

impl Heap {
    /// A new record. Members that get no value are null. Panics if the shape is not for records.
    #[inline]
    pub fn new_record(&self, shape: &Shape, values: impl IntoIterator<Item = Value>) -> Record {
        let (id, count) = (shape.id(), shape.id().field_count());
        assert!(id.form() == Form::Record, "the shape is not for records");
        let cell = self.allocate(record_bytes(count));
        cell.write(SHAPE, id);
        // The iterator may allocate, so the cell has to be whole before it runs.
        (0..count).for_each(|slot| cell.write(MEMBERS + slot, Value::NULL));
        let collections = self.collections();
        for (slot, value) in (0..count).zip(values) {
            if self.collections() == collections {
                cell.write(MEMBERS + slot, value);
            } else {
                cell.write_reference(MEMBERS + slot, value);
            }
        }
        Record(cell)
    }
}

impl Record {
    /// The record as a value.
    #[inline]
    pub fn value(self) -> Value {
        Value::in_cell(Kinds::OBJECT, self.0.0)
    }

    /// Its shape.
    #[inline]
    pub fn shape(self) -> ShapeId {
        self.0.read(SHAPE)
    }

    /// How many members it has.
    #[inline]
    pub fn length(self) -> usize {
        self.shape().field_count()
    }

    /// Reads a member. Panics if there is no such slot.
    #[inline]
    pub fn get(self, slot: usize) -> Value {
        assert!(slot < self.length(), "the record has no such member");
        self.0.read(MEMBERS + slot)
    }

    /// Writes a member, which its [`Mutability`](crate::Mutability) must allow. Panics if there is no such slot.
    #[inline]
    pub fn set(self, slot: usize, value: Value) {
        assert!(slot < self.length(), "the record has no such member");
        self.0.write_value(MEMBERS + slot, value);
    }
}
