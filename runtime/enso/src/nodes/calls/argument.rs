//! One argument of a call whose callee is not known until it runs.
//!
//! Enso makes a thunk of every argument, and lets the callee force it. Here the callee is asked
//! first, so an argument that it wants evaluated runs in place, and no thunk is ever made.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Machine};

pub(crate) struct Argument {
    value: Child,
    /// `None` if the value is as good as a thunk, as a literal's or a plain variable's is.
    thunk: Option<Child>,
    is_evaluated: BranchProfile,
}

impl Argument {
    pub(crate) fn new(value: Child, thunk: Option<Child>) -> Self {
        Self { value, thunk, is_evaluated: BranchProfile::default() }
    }

    /// Its value or its thunk. `wants_value` gives a Boolean.
    #[track_caller]
    #[inline(always)]
    pub(crate) fn pass<M: Machine>(
        &self,
        m: &mut M,
        wants_value: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        let Some(thunk) = &self.thunk else { return m.execute(&self.value) };
        m.step(|m| {
            let wants_value = m.step(wants_value)?;
            m.choose(
                wants_value,
                &self.is_evaluated,
                |m| m.execute(&self.value),
                |m| m.execute(thunk),
            )
        })
    }

    pub(crate) fn describe<'node>(&'node self, index: usize, description: &mut Description<'node>) {
        description.child(&format!("arguments[{index}]"), &self.value);
        if let Some(thunk) = &self.thunk {
            description.child(&format!("thunks[{index}]"), thunk);
        }
    }
}
