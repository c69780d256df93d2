//! Values that hold no other values: a float, or whatever Rust data a language likes.

use std::any::Any;

use crate::cell::RawCell;
use crate::layout::{MEMBERS, SHAPE, WORD, record_bytes};
use crate::owners::{HostData, OWNED};
use crate::{Heap, Kinds, ShapeId, Value};

impl Value {
    /// The float, if this is one.
    #[inline]
    pub fn as_float(self) -> Option<f64> {
        self.cell_of_shape(ShapeId::FLOAT).map(|cell| cell.read(MEMBERS))
    }

    #[inline]
    fn cell_of_shape(self, shape: ShapeId) -> Option<RawCell> {
        let cell = RawCell(self.address(Kinds::OBJECT)?);
        (cell.read::<ShapeId>(SHAPE) == shape).then_some(cell)
    }
}

impl Heap {
    /// A float as a value. It has no identity: the compiler may copy it, or share it.
    #[inline]
    pub fn new_float(&self, float: f64) -> Value {
        let cell = self.allocate(record_bytes(1));
        cell.write(SHAPE, ShapeId::FLOAT);
        cell.write(MEMBERS, float);
        Value::in_cell(Kinds::OBJECT, cell.0)
    }

    /// A value that owns `data`, which is dropped during some collection after the value has died.
    /// The collector does not look inside, and dropping must not use the heap.
    pub fn new_host(&self, data: impl Any) -> Value {
        self.spend(size_of_val(&data));
        let cell = self.allocate(WORD + size_of::<HostData>());
        cell.write(SHAPE, ShapeId::HOST);
        cell.write::<HostData>(OWNED, Box::new(data));
        self.owners.borrow_mut().add(cell, 0);
        Value::in_cell(Kinds::OBJECT, cell.0)
    }

    /// Lets `look` at the data of a value from [`Heap::new_host`], if it has this type.
    pub fn with_host<T: Any, R>(&self, value: Value, look: impl FnOnce(&T) -> R) -> Option<R> {
        let cell = value.cell_of_shape(ShapeId::HOST)?;
        // SAFETY: `new_host` made the cell, and `value` keeps it alive until after the look.
        let data = unsafe { &*cell.pointer::<HostData>(OWNED) };
        let result = data.downcast_ref().map(look);
        std::hint::black_box(value);
        result
    }
}
