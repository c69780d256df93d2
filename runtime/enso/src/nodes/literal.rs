//! A number, a text, a type, an atom without fields, or a function that captures nothing.

use seaglass_engine::{Description, Exhausted, Flow, Machine, Node, Root};

pub(crate) struct Literal {
    /// One that is past a limit only fails when it is reached.
    pub(crate) value: Result<Root, Exhausted>,
}

impl Node for Literal {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        match &self.value {
            Ok(value) => Ok(m.constant(value.get())),
            Err(limit) => m.fail([], |_, []| (*limit).into()),
        }
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}
