//! The ways to keep a value alive off the native stack: a [`Root`], a [`SharedRoot`] and [`Slots`].

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use crate::root_tables::{RootTable, ValueStack};
use crate::{Exhausted, Heap, Value};

const SHARED_ROOT_BYTES: usize = 40;

/// Like a [`Root`], but it can be sent to another thread, and only its own heap can open it.
#[derive(Clone)]
pub struct SharedRoot {
    value: Arc<Value>,
    heap: Arc<()>,
}

impl SharedRoot {
    /// The value, if it belongs to this heap.
    pub fn get(&self, heap: &Heap) -> Option<Value> {
        Arc::ptr_eq(&self.heap, &heap.roots.borrow().identity).then_some(*self.value)
    }
}

/// Keeps a value alive for as long as it exists itself.
pub struct Root {
    value: Value,
    /// A value without a cell needs no entry.
    entry: Option<(Rc<RefCell<RootTable>>, usize)>,
}

impl Root {
    /// The value.
    #[inline]
    pub fn get(&self) -> Value {
        self.value
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        if let Some((table, index)) = &self.entry {
            let mut table = table.borrow_mut();
            table.values[*index] = Value::NULL;
            table.free.push(*index);
        }
    }
}

/// A row of values that the collector sees. Dropping it before a later row panics.
pub struct Slots<'heap> {
    stack: &'heap ValueStack,
    values: &'heap [Cell<Value>],
}

impl Deref for Slots<'_> {
    type Target = [Cell<Value>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        self.values
    }
}

impl Slots<'_> {
    /// Cuts the row short, or lengthens it with `filler`. Panics if there is a later row.
    #[inline]
    pub fn resize(&mut self, length: usize, filler: Value) -> Result<(), Exhausted> {
        let start = self.start();
        let values = self.stack.values.get(start..start + length).ok_or(Exhausted::Stack)?;
        values.iter().skip(self.values.len()).for_each(|slot| slot.set(filler));
        self.stack.top.set(start + length);
        self.values = values;
        Ok(())
    }

    #[inline]
    fn start(&self) -> usize {
        let start = self.stack.top.get().wrapping_sub(self.values.len());
        // Out of order, a later row would lose its values to the collector.
        let is_last = self.stack.values.as_ptr().wrapping_add(start) == self.values.as_ptr();
        assert!(is_last, "slots are dropped in the reverse order of their making");
        start
    }
}

impl Drop for Slots<'_> {
    #[inline]
    fn drop(&mut self) {
        self.stack.top.set(self.start());
    }
}

impl Heap {
    /// Keeps `value` alive until the result is dropped.
    pub fn root(&self, value: Value) -> Root {
        let entry = value.address(crate::Kinds::all()).map(|_| {
            let mut table = self.roots.borrow_mut();
            let index = table.free.pop().unwrap_or(table.values.len());
            match table.values.get_mut(index) {
                Some(entry) => *entry = value,
                None => table.values.push(value),
            }
            (Rc::clone(&self.roots), index)
        });
        Root { value, entry }
    }

    /// Keeps `value` alive until the result and all its clones are dropped.
    pub fn shared_root(&self, value: Value) -> SharedRoot {
        // Only a collection clears the list, so entries have to bring one nearer.
        self.spend(SHARED_ROOT_BYTES);
        let (value, mut table) = (Arc::new(value), self.roots.borrow_mut());
        table.shared.push(Arc::downgrade(&value));
        SharedRoot { value, heap: Arc::clone(&table.identity) }
    }

    /// A row of `count` slots, each [`Value::ABSENT`].
    #[inline]
    pub fn slots(&self, count: usize) -> Result<Slots<'_>, Exhausted> {
        let stack = &self.value_stack;
        let start = stack.top.get();
        let values = stack.values.get(start..start + count).ok_or(Exhausted::Stack)?;
        values.iter().for_each(|slot| slot.set(Value::ABSENT));
        stack.top.set(start + count);
        Ok(Slots { stack, values })
    }
}
