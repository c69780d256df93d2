//! A variable of this function. In compiled code it is only a name for a node, and costs nothing.

use std::sync::Arc;

use seaglass_engine::{Description, Flow, GuestError, Kinds, Machine, Node};

pub(crate) struct ReadLocal {
    pub(crate) slot: usize,
    pub(crate) name: Arc<str>,
    /// The program only reads a variable that has its value, but a tool can ask at any time.
    pub(crate) is_for_tool: bool,
}

impl Node for ReadLocal {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let value = m.read_local(self.slot);
        if self.is_for_tool {
            let has_value = m.is_kind(value, Kinds::PRESENT - Kinds::SYMBOL);
            m.require(has_value, [], |_, []| {
                GuestError::new(format!("`{}` has no value yet.", self.name))
            })?;
        }
        Ok(value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("slot", self.slot).property("variable", &self.name);
    }
}
