//! The whole of a builtin with an effect, such as printing. It is a function of its own, so that
//! tools can tell that it ran.

use seaglass_engine::{Description, Flow, Machine, Node};

use crate::builtins::Rust;

pub(crate) struct Builtin {
    pub(crate) rust: Rust,
    pub(crate) parameters: usize,
}

impl Node for Builtin {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        m.with_row(self.parameters, |m, operands| {
            operands.iter().enumerate().for_each(|(slot, operand)| operand.set(m.read_local(slot)));
            self.rust.call(m, |index| operands[index].get())
        })
    }

    fn describe<'node>(&'node self, _: &mut Description<'node>) {}
}
