//! A number, a string, or the name of a function.
//!
//! A function is a constant even though it can be redefined: the value stands for the name, and
//! it is calls that depend on the code.

use seaglass_engine::{Description, Exhausted, Flow, Machine, Node, Root, Value};

pub(crate) struct Literal {
    /// A literal that is past a limit only fails when it is reached.
    pub(crate) value: Result<Root, Exhausted>,
}

impl Node for Literal {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        match &self.value {
            Ok(value) => Ok(m.constant(value.get())),
            Err(limit) => {
                let null = m.constant(Value::NULL);
                let never = m.both_small(null, null);
                m.require(never, [], |_, []| (*limit).into()).map(|()| null)
            }
        }
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}
