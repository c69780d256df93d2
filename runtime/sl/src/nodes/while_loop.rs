//! `while`. One round is a node of its own, so that a long loop can be compiled while it runs.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Loop, Machine, Node, Value};

use super::{BREAK, CONTINUE};

pub(crate) struct While {
    pub(crate) rounds: Loop,
}

impl Node for While {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        m.catch(BREAK, |m| m.repeat(&self.rounds))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("round", self.rounds.round());
    }
}

pub(crate) struct WhileRound {
    condition: Child,
    body: Child,
    goes_on: BranchProfile,
}

impl WhileRound {
    pub(crate) fn new(condition: Child, body: Child) -> Self {
        Self { condition, body, goes_on: BranchProfile::default() }
    }
}

impl Node for WhileRound {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let condition = m.execute(&self.condition)?;
        let null = m.constant(Value::NULL);
        let go_on = |m: &mut M| m.catch(CONTINUE, |m| m.execute(&self.body));
        m.choose(condition, &self.goes_on, go_on, |m| m.leave(BREAK, null))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("condition", &self.condition).child("body", &self.body);
        description.branch("goesOn", &self.goes_on);
    }
}
