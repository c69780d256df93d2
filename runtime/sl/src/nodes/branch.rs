//! `if`, with or without `else`. A side that has never run is a guard in compiled code.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Machine, Node, Value};

pub(crate) struct If {
    condition: Child,
    then_block: Child,
    else_block: Option<Child>,
    holds: BranchProfile,
}

impl If {
    pub(crate) fn new(condition: Child, then_block: Child, else_block: Option<Child>) -> Self {
        Self { condition, then_block, else_block, holds: BranchProfile::default() }
    }
}

impl Node for If {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let condition = m.execute(&self.condition)?;
        let otherwise = |m: &mut M| match &self.else_block {
            Some(block) => m.execute(block),
            None => Ok(m.constant(Value::NULL)),
        };
        m.choose(condition, &self.holds, |m| m.execute(&self.then_block), otherwise)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("condition", &self.condition).child("then", &self.then_block);
        if let Some(block) = &self.else_block {
            description.child("else", block);
        }
        description.branch("holds", &self.holds);
    }
}
