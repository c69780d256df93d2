//! A call of a top-level function, a static method or a constructor. The callee is known before
//! the program runs, so each argument is already a value or a thunk, as its parameter wants.

use std::sync::Arc;

use seaglass_engine::{Child, Description, Flow, Machine, Node, Value};

use super::Linked;

pub(crate) struct InvokeKnown {
    pub(crate) name: Arc<str>,
    pub(crate) arguments: Vec<Child>,
    pub(crate) plan: Linked,
}

impl Node for InvokeKnown {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        m.with_row(self.arguments.len(), |m, values| {
            for (value, argument) in values.iter().zip(&self.arguments) {
                value.set(m.execute(argument)?);
            }
            let no_closure = m.constant(Value::NULL);
            self.plan.run(m, no_closure, values)
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("callable", &self.name).children("arguments", &self.arguments);
    }
}
