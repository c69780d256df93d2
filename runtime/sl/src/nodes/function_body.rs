//! The root of a function. One that falls off its end returns null, which is a block's value.

use seaglass_engine::{Child, Description, Flow, Machine, Node};

use super::RETURN;

pub(crate) struct FunctionBody {
    /// The call has filled in the parameters. These nodes only let tools see them arrive.
    pub(crate) parameters: Vec<Child>,
    pub(crate) body: Child,
}

impl Node for FunctionBody {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        for parameter in &self.parameters {
            m.perform(parameter)?;
        }
        m.catch(RETURN, |m| m.execute(&self.body))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.children("parameters", &self.parameters).child("body", &self.body);
    }
}
