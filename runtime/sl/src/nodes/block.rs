//! Statements, one after the other. Partial evaluation unrolls the loop over them.

use seaglass_engine::{Child, Description, Flow, Machine, Node, Value};

pub(crate) struct Block {
    pub(crate) statements: Vec<Child>,
}

impl Node for Block {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        for statement in &self.statements {
            m.perform(statement)?;
        }
        Ok(m.constant(Value::NULL))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("statements", &self.statements);
    }
}
