//! `name = value`. It yields the value for tools to see, which its block then drops.

use seaglass_engine::{Child, Description, Flow, Machine, Node};

pub(crate) struct Assignment {
    pub(crate) slot: usize,
    pub(crate) value: Child,
}

impl Node for Assignment {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let value = m.execute(&self.value)?;
        m.write_local(self.slot, value);
        Ok(value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("value", &self.value).property("slot", self.slot);
    }
}
