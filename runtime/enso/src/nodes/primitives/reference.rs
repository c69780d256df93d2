//! The one member of a `Ref`, which is Enso's only mutable cell, or of a dataflow error.

use seaglass_engine::{Flow, Machine, Shape};

use crate::world::World;

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Get,
    /// It gives the old value.
    Put,
}

pub(crate) struct Reference {
    shape: Shape,
    operation: Operation,
}

impl Reference {
    pub(super) fn new(shape: &Shape, operation: Operation) -> Self {
        Self { shape: shape.clone(), operation }
    }

    #[track_caller]
    pub(super) fn run<M: Machine>(
        &self,
        m: &mut M,
        operand: impl Fn(usize) -> M::Value,
    ) -> Flow<M> {
        m.inline(|m| {
            let (cell, member) = (operand(0), self.shape.member(0));
            let is_cell = m.has_shape(cell, &self.shape);
            m.require(is_cell, [cell], |engine, [other]| {
                World::of(engine).wrong_self(engine, &self.shape, other)
            })?;
            let content = m.load_member(cell, member);
            if let Operation::Put = self.operation {
                m.store_member(cell, member, operand(1));
            }
            Ok(content)
        })
    }
}
