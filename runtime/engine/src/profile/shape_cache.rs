//! The cache behind [`Machine::call_cached`](crate::Machine::call_cached).

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use seaglass_heap::layout::{SHAPE_ROWS, shape_row};
use seaglass_heap::{Kinds, Value};

/// A value for each shape, at a site that has met too many to test for each. It takes no room until
/// it is used, and a shape takes the place of any other that has the same row.
#[derive(Default)]
pub struct ShapeCache(OnceCell<Rc<ShapeRows>>);

/// Compiled code reads the rows.
#[repr(C)]
pub(crate) struct ShapeRows {
    rows: [Row; SHAPE_ROWS],
    /// The address of the runtime function that fills them.
    pub(crate) function: usize,
}

#[repr(C)]
struct Row {
    shape: Cell<i64>,
    value: Cell<Value>,
}

impl ShapeCache {
    /// Panics if it has served another function.
    #[inline]
    pub(crate) fn rows_for(&self, function: usize) -> &Rc<ShapeRows> {
        let rows = self.0.get_or_init(|| {
            let empty = |_| Row { shape: Cell::new(0), value: Cell::new(Value::NULL) };
            Rc::new(ShapeRows { rows: std::array::from_fn(empty), function })
        });
        assert!(rows.function == function, "a cache serves one function");
        rows
    }
}

impl ShapeRows {
    #[inline]
    pub(crate) fn get_or_try<E>(
        &self,
        object: Value,
        work: impl FnOnce() -> Result<Value, E>,
    ) -> Result<Value, E> {
        let shape = object.shape().expect("the node has checked that this has a shape").bits();
        let row = &self.rows[shape_row(shape)];
        if row.shape.get() != shape {
            let value = work()?;
            assert!(!value.is(Kinds::IN_CELL), "a cache keeps nothing alive");
            row.shape.set(shape);
            row.value.set(value);
        }
        Ok(row.value.get())
    }
}
