//! `function a b` and `receiver.method a b`, which includes reading a field.

use std::sync::Arc;

use seaglass_engine::{Child, Description, Flow, Machine, Node};

use super::{Argument, Dispatch};

pub(crate) struct Application {
    /// The function, or the receiver.
    pub(crate) callee: Child,
    pub(crate) method: Option<Arc<str>>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) dispatch: Dispatch,
}

impl Node for Application {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let callee = m.execute(&self.callee)?;
        m.with_row(self.arguments.len(), |m, values| {
            for (index, argument) in self.arguments.iter().enumerate() {
                values[index]
                    .set(argument.pass(m, |m| self.dispatch.wants_value(m, callee, index))?);
            }
            self.dispatch.call(m, callee, values)
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        match &self.method {
            Some(name) => description.child("self", &self.callee).property("method", name),
            None => description.child("callable", &self.callee),
        };
        for (index, argument) in self.arguments.iter().enumerate() {
            argument.describe(index, description);
        }
        self.dispatch.describe(description);
    }
}
