//! Statements, one after the other, with the value of the last.

use seaglass_engine::{Child, Description, Flow, Machine, Node};

pub(crate) struct Block {
    pub(crate) statements: Vec<Child>,
    pub(crate) result: Child,
    /// The slots of its variables. Emptying them lets go of what they held, so that it can be
    /// collected, or never allocated.
    pub(crate) slots: Vec<usize>,
}

impl Node for Block {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        for statement in &self.statements {
            m.perform(statement)?;
        }
        let result = m.execute(&self.result)?;
        self.slots.iter().for_each(|&slot| m.clear_local(slot));
        Ok(result)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("statements", &self.statements).child("result", &self.result);
    }
}
