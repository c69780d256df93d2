//! The type of a parameter, of a result, or in `(value : Type)`.

use std::rc::Rc;

use seaglass_engine::{Child, Description, Flow, Machine, Node};

use super::type_test::TypeTest;
use crate::program::Check;
use crate::world::World;

pub(crate) struct CheckType {
    value: Child,
    test: TypeTest,
}

impl CheckType {
    pub(crate) fn new(world: &World, value: Child, check: &Rc<Check>) -> Self {
        Self { value, test: TypeTest::new(world, check) }
    }
}

impl Node for CheckType {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let value = m.execute(&self.value)?;
        self.test.check(m, value)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.test.describe(description.child("value", &self.value));
    }
}
