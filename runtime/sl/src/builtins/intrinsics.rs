//! The builtins that the compiler can see through.

use seaglass_engine::{Description, Flow, Kinds, Machine, Node};

use crate::errors;

/// `new()`: an object with no properties. Its argument would be another language's class.
#[derive(Clone, Copy)]
pub(super) struct New;

impl Node for New {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let class = m.read_local(0);
        let is_plain = m.is_kind(class, Kinds::NULL);
        m.require(is_plain, [class], errors::undefined_function)?;
        Ok(m.new_object())
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}

/// `isNull(value)` and `isExecutable(value)`.
#[derive(Clone, Copy)]
pub(super) struct IsKind(pub(super) Kinds);

impl Node for IsKind {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let value = m.read_local(0);
        let has_kind = m.is_kind(value, self.0);
        Ok(m.boolean(has_kind))
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}

/// `ensureVirtualized(object)`: asserts that compiled code never allocates the object, and
/// returns it. This one is Seaglass's own.
#[derive(Clone, Copy)]
pub(super) struct EnsureVirtualized;

impl Node for EnsureVirtualized {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let object = m.read_local(0);
        let is_object = m.is_kind(object, Kinds::OBJECT);
        m.require(is_object, [object], |engine, object| {
            errors::type_error(engine, "ensureVirtualized", &object)
        })?;
        m.ensure_virtualized(object);
        Ok(object)
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}
