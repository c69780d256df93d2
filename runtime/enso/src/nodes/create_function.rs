//! A lambda, a local function or a thunk: a record with a copy of each variable that it uses.
//!
//! Its shape tells its code. If the call is inlined, escape analysis removes the record.

use std::cell::Cell;

use seaglass_engine::{Child, Description, Flow, Machine, Node, Shape};

pub(crate) struct CreateFunction {
    pub(crate) shape: Shape,
    pub(crate) captures: Vec<Child>,
}

impl Node for CreateFunction {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        m.with_row(self.captures.len(), |m, values| {
            for (value, capture) in values.iter().zip(&self.captures) {
                value.set(m.execute(capture)?);
            }
            Ok(m.new_record(&self.shape, values.iter().map(Cell::get)))
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("code", self.shape.name()).children("captures", &self.captures);
    }
}
