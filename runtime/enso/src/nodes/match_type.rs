//! The pattern `_ : Type`.

use std::rc::Rc;

use seaglass_engine::{BranchProfile, Child, Description, Flow, Machine, Node, Value};

use super::type_test::TypeTest;
use crate::program::{Check, TypeId};
use crate::world::World;

pub(crate) struct MatchType {
    subject: usize,
    test: TypeTest,
    then: Child,
    matches: BranchProfile,
}

impl MatchType {
    pub(crate) fn new(world: &World, subject: usize, types: &Rc<[TypeId]>, then: Child) -> Self {
        let check = Rc::new(Check { types: Rc::clone(types), subject: String::new() });
        Self {
            subject,
            test: TypeTest::new(world, &check),
            then,
            matches: BranchProfile::default(),
        }
    }
}

impl Node for MatchType {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let subject = m.read_local(self.subject);
        let matches = self.test.is_instance(m, subject)?;
        m.choose(matches, &self.matches, |m| m.execute(&self.then), |m| Ok(m.constant(Value::NULL)))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.test.describe(description.child("then", &self.then).branch("matches", &self.matches));
    }
}
