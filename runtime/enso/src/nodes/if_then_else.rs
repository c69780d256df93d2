//! `if`, `&&` and `||`. In Enso they are methods of Boolean that take thunks. Unless the program
//! gives another type such a method, they are plain branches here.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Kinds, Machine, Node};

use crate::world::{Failure, World, family};

pub(crate) struct IfThenElse {
    condition: Child,
    branches: [Child; 2],
    method: &'static str,
    is_boolean: BranchProfile,
    holds: BranchProfile,
}

impl IfThenElse {
    pub(crate) fn new(condition: Child, branches: [Child; 2], method: &'static str) -> Self {
        let (is_boolean, holds) = Default::default();
        Self { condition, branches, method, is_boolean, holds }
    }

    /// A dataflow error is the result. Anything else lacks the method.
    fn on_other<M: Machine>(&self, m: &mut M, condition: M::Value) -> Flow<M> {
        let is_error = m.is_family(condition, family::ERROR);
        m.require(is_error, [condition], |engine, [condition]| {
            World::of(engine).failed_call(
                engine,
                &Failure::NoSuchMethod(self.method.into()),
                condition,
            )
        })?;
        Ok(condition)
    }
}

impl Node for IfThenElse {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let [then, otherwise] = &self.branches;
        let condition = m.execute(&self.condition)?;
        let is_boolean = m.is_kind(condition, Kinds::BOOLEAN);
        m.branch(
            is_boolean,
            &self.is_boolean,
            |m| m.choose(condition, &self.holds, |m| m.execute(then), |m| m.execute(otherwise)),
            |m| self.on_other(m, condition),
        )
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        let [then, otherwise] = &self.branches;
        description
            .child("condition", &self.condition)
            .child("then", then)
            .child("else", otherwise);
        description.property("method", self.method).branch("holds", &self.holds);
    }
}
