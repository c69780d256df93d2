//! The writer's pool: which value each slot holds.

use rustc_hash::FxHashMap;

use crate::Value;

pub(super) struct Pool {
    slots: FxHashMap<Value, u16>,
    /// The value in each slot, or null.
    values: Vec<Value>,
    /// Slots are handed out in turn, as Graal does.
    next_slot: u16,
}

impl Pool {
    pub(super) fn new(slots: u16) -> Self {
        let values = vec![Value::Null; slots.max(1).into()];
        Self { slots: FxHashMap::default(), values, next_slot: 0 }
    }

    pub(super) fn forget_all(&mut self) {
        self.slots.clear();
        self.values.fill(Value::Null);
    }

    pub(super) fn slot_of(&self, value: &Value) -> Option<u16> {
        self.slots.get(value).copied()
    }

    pub(super) fn choose_slot(&mut self) -> u16 {
        let slot = self.next_slot;
        self.next_slot = (slot + 1) % self.values.len() as u16;
        slot
    }

    pub(super) fn store(&mut self, slot: u16, value: Value) {
        let evicted = std::mem::replace(&mut self.values[usize::from(slot)], value.clone());
        self.slots.remove(&evicted);
        self.slots.insert(value, slot);
    }
}
