//! A parameter with a default, which is computed only if the call gave no argument.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Machine, Node};

use crate::world::MISSING;

pub(crate) struct DefaultArgument {
    slot: usize,
    default: Child,
    is_missing: BranchProfile,
}

impl DefaultArgument {
    pub(crate) fn new(slot: usize, default: Child) -> Self {
        Self { slot, default, is_missing: BranchProfile::default() }
    }
}

impl Node for DefaultArgument {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let given = m.read_local(self.slot);
        let missing = m.constant(MISSING);
        let is_missing = m.identical(given, missing);
        m.branch(is_missing, &self.is_missing, |m| m.execute(&self.default), |_| Ok(given))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("default", &self.default).branch("isMissing", &self.is_missing);
    }
}
