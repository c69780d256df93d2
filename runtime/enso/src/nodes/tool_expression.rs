//! What a debugger or an instrument evaluates in a frame of the program. Nothing can catch its
//! panic, so that gets its message here.

use seaglass_engine::{Child, Description, Flow, Machine, Node};

use crate::world::World;

pub(crate) struct ToolExpression {
    pub(crate) value: Child,
}

impl Node for ToolExpression {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        m.catch_error(
            |m| m.execute(&self.value),
            [],
            |engine, error, []| Err(World::of(engine).explain(engine, error)),
            |_, handled| Ok(handled),
        )
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("value", &self.value);
    }
}
