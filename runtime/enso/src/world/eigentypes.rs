//! The types of types. Only `Meta.type_of` reaches one, so each is made when it is first asked for.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use seaglass_engine::{Engine, Exhausted, Root, Value};

use super::{Sort, World, family};
use crate::program::TypeId;

#[derive(Default)]
pub(super) struct Eigentypes(RefCell<FxHashMap<TypeId, Root>>);

impl World {
    /// `Shape.type`, whose only instance is `Shape`.
    pub(crate) fn eigentype(&self, engine: &Engine, id: TypeId) -> Result<Value, Exhausted> {
        if let Some(known) = self.eigentypes.0.borrow().get(&id) {
            return Ok(known.get());
        }
        let (heap, name) = (engine.heap(), format!("{}.type.type", self.program[id].name));
        let shape = heap.record_shape(&name, family::SINGLETON, &[])?;
        self.note(&shape, Sort::Eigentype(id));
        let root = heap.root(heap.new_record(&shape, []).value());
        Ok(self.eigentypes.0.borrow_mut().entry(id).or_insert(root).get())
    }
}
