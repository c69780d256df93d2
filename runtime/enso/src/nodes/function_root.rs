//! The root of a function.

use seaglass_engine::{Child, Description, Flow, Machine, Node};

pub(crate) struct FunctionRoot {
    /// The call has filled in the parameters. These compute defaults, check types, and let tools
    /// see each arrive.
    pub(crate) parameters: Vec<Child>,
    pub(crate) body: Child,
}

impl Node for FunctionRoot {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        for parameter in &self.parameters {
            m.perform(parameter)?;
        }
        m.execute(&self.body)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("parameters", &self.parameters).child("body", &self.body);
    }
}
