//! `return`, `break` and `continue`. The interpreter unwinds to the node that catches the exit;
//! in compiled code it is a plain jump.

use seaglass_engine::{Child, Description, Exit, Flow, Machine, Node, Value};

pub(crate) const RETURN: Exit = Exit(0);
pub(crate) const BREAK: Exit = Exit(1);
pub(crate) const CONTINUE: Exit = Exit(2);

pub(crate) struct Jump {
    pub(crate) exit: Exit,
    pub(crate) value: Option<Child>,
}

impl Node for Jump {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let value = match &self.value {
            Some(value) => m.execute(value)?,
            None => m.constant(Value::NULL),
        };
        m.leave(self.exit, value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        if let Some(value) = &self.value {
            description.child("value", value);
        }
    }
}
