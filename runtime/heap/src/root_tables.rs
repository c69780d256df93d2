//! Where the values are listed that are kept off the native stack.

use std::cell::Cell;
use std::sync::{Arc, Weak};

use crate::Value;
use crate::marker::Marker;

/// How many variables and arguments all active calls can have together.
const STACK_VALUES: usize = 20_000_000;
#[derive(Default)]
pub(crate) struct RootTable {
    pub(crate) values: Vec<Value>,
    pub(crate) free: Vec<usize>,
    pub(crate) shared: Vec<Weak<Value>>,
    /// Tells this heap's shared roots from another's.
    pub(crate) identity: Arc<()>,
}

impl RootTable {
    pub(crate) fn trace(&mut self, marker: &mut Marker) {
        self.values.iter().for_each(|&value| marker.value(value));
        self.shared.retain(|root| root.upgrade().map(|value| marker.value(*value)).is_some());
    }
}

/// The variables and arguments of the interpreter's active calls.
pub(crate) struct ValueStack {
    pub(crate) values: Box<[Cell<Value>]>,
    pub(crate) top: Cell<usize>,
}

impl ValueStack {
    pub(crate) fn new() -> Self {
        // SAFETY: a zero word is the integer 0. Zeroed pages cost nothing until they are used.
        let values = unsafe { Box::new_zeroed_slice(STACK_VALUES).assume_init() };
        Self { values, top: Cell::new(0) }
    }

    pub(crate) fn trace(&self, marker: &mut Marker) {
        self.values[..self.top.get()].iter().for_each(|slot| marker.value(slot.get()));
    }
}
