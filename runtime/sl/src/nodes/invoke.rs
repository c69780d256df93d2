//! `callee(arguments)`.
//!
//! The call site caches the first few functions that it calls. Compiled code calls those directly
//! or inlines them, and is invalidated if one of them is redefined.

use seaglass_engine::{CallSite, Child, Description, Flow, Machine, Node};

pub(crate) struct Invoke {
    pub(crate) callee: Child,
    pub(crate) arguments: Vec<Child>,
    pub(crate) site: CallSite,
}

impl Node for Invoke {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let callee = m.execute(&self.callee)?;
        m.call(&self.site, callee, &self.arguments)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("callee", &self.callee).children("arguments", &self.arguments);
        description.call_site(&self.site);
    }
}
