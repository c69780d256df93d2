//! The use of a `~` parameter or a suspended block. A thunk runs each time, and nothing is kept.
//!
//! The same node runs a function that is fully applied, in a program that has any.

use seaglass_engine::{BranchProfile, Child, Description, Family, Flow, Machine, Node};

use super::Dispatch;

pub(crate) struct Force {
    value: Child,
    /// What runs. Any other value is the result itself.
    runnable: Family,
    dispatch: Dispatch,
    runs: BranchProfile,
}

impl Force {
    pub(crate) fn new(value: Child, runnable: Family, dispatch: Dispatch) -> Self {
        Self { value, runnable, dispatch, runs: BranchProfile::default() }
    }
}

impl Node for Force {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let value = m.execute(&self.value)?;
        let runs = m.is_family(value, self.runnable);
        m.branch(runs, &self.runs, |m| self.dispatch.call(m, value, &[]), |_| Ok(value))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.dispatch.describe(description.child("target", &self.value).branch("runs", &self.runs));
    }
}
