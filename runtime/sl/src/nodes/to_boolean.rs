//! The condition of an `if` or a `while`. SL converts nothing: it must be a boolean.

use seaglass_engine::{Child, Description, Flow, Kinds, Machine, Node};

use super::compare::is_true;
use crate::errors;

/// A node of its own, so that the type error is placed at the condition.
pub(crate) struct ToBoolean {
    pub(crate) value: Child,
}

impl Node for ToBoolean {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        execute_boolean(m, &self.value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("value", &self.value);
    }
}

#[track_caller]
#[inline(always)]
pub(super) fn execute_boolean<M: Machine>(m: &mut M, child: &Child) -> Flow<M> {
    m.inline(|m| {
        let value = m.execute(child)?;
        let is_boolean = m.is_kind(value, Kinds::BOOLEAN);
        m.require(is_boolean, [value], errors::not_boolean)?;
        // The same value, in a form that the compiler knows to be a boolean wherever it goes.
        let holds = is_true(m, value);
        Ok(m.boolean(holds))
    })
}
