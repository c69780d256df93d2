//! A variable's value. In compiled code a variable is only a name for a node, so this costs nothing.

use std::sync::Arc;

use seaglass_engine::{Description, Flow, Kinds, Machine, Node};

use crate::errors;

pub(crate) struct ReadLocal {
    pub(crate) slot: usize,
    pub(crate) name: Arc<str>,
}

impl Node for ReadLocal {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let value = m.read_local(self.slot);
        let is_assigned = m.is_kind(value, Kinds::PRESENT);
        m.require(is_assigned, [], |_, []| errors::unassigned_variable(&self.name))?;
        Ok(value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("slot", self.slot).property("variable", &self.name);
    }
}
