//! A variable of an enclosing function. Variables never change, so the closure has its own copy.

use seaglass_engine::{Description, Flow, Machine, Member, Node};

pub(crate) struct ReadCaptured {
    pub(crate) member: Member,
}

impl Node for ReadCaptured {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let closure = m.read_local(0);
        Ok(m.load_member(closure, &self.member))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("variable", self.member.name());
    }
}
