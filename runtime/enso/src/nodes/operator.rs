//! `a + b`, `a < b` and the like. An operator is a method like any other, but on a small integer
//! its meaning is known without asking.

use std::cell::Cell;

use seaglass_engine::{BranchProfile, Child, Description, Flow, Kinds, Machine, Node, Value};

use super::primitives::Primitive;
use super::{Argument, Dispatch};
use crate::world::World;

pub(crate) struct Operator {
    left: Child,
    right: Argument,
    on_integer: Primitive,
    dispatch: Dispatch,
    is_integer: BranchProfile,
}

impl Operator {
    /// The operators that `Integer` has as primitives.
    pub(crate) const SYMBOLS: [&str; 11] =
        ["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!="];

    pub(crate) fn new(
        world: &World,
        symbol: &str,
        left: Child,
        right: Argument,
        dispatch: Dispatch,
    ) -> Self {
        let on_integer =
            Primitive::named(world, &format!("Number.{symbol}")).expect("it is one of SYMBOLS");
        Self { left, right, on_integer, dispatch, is_integer: BranchProfile::default() }
    }
}

impl Node for Operator {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = m.execute(&self.left)?;
        let is_integer = m.is_kind(left, Kinds::SMALL);
        let right = self.right.pass(m, |m| {
            let yes = |m: &mut M| Ok(m.constant(Value::TRUE));
            m.specialize(is_integer, &self.is_integer, yes, |m| {
                self.dispatch.wants_value(m, left, 0)
            })
        })?;
        let operands = [left, right].map(Cell::new);
        m.specialize(
            is_integer,
            &self.is_integer,
            |m| self.on_integer.run(m, &operands),
            |m| self.dispatch.call(m, left, &operands[1..]),
        )
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("self", &self.left).specialization("isInteger", &self.is_integer);
        self.right.describe(0, description);
        self.dispatch.describe(description);
    }
}
