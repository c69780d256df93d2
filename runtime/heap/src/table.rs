//! The hash table that holds the properties which fit neither an object's shape nor its elements.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::block::Block;
use crate::cell::{RawCell, header};
use crate::collector::Marker;
use crate::layout::WORD;
use crate::{Heap, Value};

/// What an entry costs besides its key's text, allowing for the table's spare room.
const ENTRY_BYTES: usize = 48;

/// The key of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<'text> {
    /// An integer that fits in a value.
    Integer(i64),
    /// Any other text.
    Name(&'text str),
}

impl<'text> Key<'text> {
    /// The key for a text. One that spells a small integer is the same key as that integer.
    pub fn from_text(text: &'text str) -> Self {
        let integer = text.parse().ok().filter(|&integer| Value::small(integer).is_some());
        match integer {
            Some(integer) if itoa::Buffer::new().format(integer) == text => Self::Integer(integer),
            _ => Self::Name(text),
        }
    }
}

#[derive(Default)]
pub(crate) struct Table {
    by_integer: RefCell<HashMap<i64, Value, rustc_hash::FxBuildHasher>>,
    by_name: RefCell<HashMap<Box<str>, Value, rustc_hash::FxBuildHasher>>,
    bytes: Cell<usize>,
}

impl Table {
    pub(crate) fn allocate(heap: &Heap) -> RawCell {
        let cell = heap.allocate(WORD + size_of::<Self>());
        cell.write(0, header::TABLE);
        cell.write(1, Self::default());
        heap.owners.borrow_mut().push(cell);
        cell
    }

    pub(crate) fn in_cell<'cell>(cell: RawCell) -> &'cell Self {
        // SAFETY: `allocate` made the cell, and the reference points into it and so keeps it alive.
        unsafe { &*cell.pointer(1) }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.get()
    }

    pub(crate) fn integer_count(&self) -> usize {
        self.by_integer.borrow().len()
    }

    pub(crate) fn greatest_index_up_to(&self, most: usize) -> Option<usize> {
        self.by_integer.borrow().keys().map(|&key| key as usize).filter(|&key| key <= most).max()
    }

    pub(crate) fn get(&self, key: Key<'_>) -> Option<Value> {
        match key {
            Key::Integer(integer) => self.by_integer.borrow().get(&integer).copied(),
            Key::Name(name) => self.by_name.borrow().get(name).copied(),
        }
    }

    pub(crate) fn set(&self, heap: &Heap, key: Key<'_>, value: Value) {
        Block::of(std::ptr::from_ref(self).addr()).set_dirty();
        let added_bytes = match key {
            Key::Integer(integer) => match self.by_integer.borrow_mut().insert(integer, value) {
                Some(_) => return,
                None => ENTRY_BYTES,
            },
            Key::Name(name) => {
                let mut by_name = self.by_name.borrow_mut();
                if let Some(entry) = by_name.get_mut(name) {
                    *entry = value;
                    return;
                }
                by_name.insert(name.into(), value);
                ENTRY_BYTES + name.len()
            }
        };
        self.bytes.update(|bytes| bytes + added_bytes);
        heap.spend(added_bytes);
    }

    /// Offers each entry with an integer key to `adopt`, and drops those that it takes.
    pub(crate) fn give_away(&self, mut adopt: impl FnMut(i64, Value) -> bool) {
        let mut by_integer = self.by_integer.borrow_mut();
        let before = by_integer.len();
        by_integer.retain(|&key, &mut value| !adopt(key, value));
        by_integer.shrink_to_fit();
        self.bytes.update(|bytes| bytes - (before - by_integer.len()) * ENTRY_BYTES);
    }

    pub(crate) fn keys(&self) -> Vec<String> {
        let mut integers: Vec<i64> = self.by_integer.borrow().keys().copied().collect();
        let mut names: Vec<String> = self.by_name.borrow().keys().map(|n| n.to_string()).collect();
        integers.sort_unstable();
        names.sort_unstable();
        integers.iter().map(i64::to_string).chain(names).collect()
    }

    pub(crate) fn trace(&self, marker: &mut Marker) {
        self.by_integer.borrow().values().for_each(|&value| marker.value(value));
        self.by_name.borrow().values().for_each(|&value| marker.value(value));
    }
}
