//! `a && b` and `a || b`. The right side only runs, and is only checked, if it matters.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Machine, Node, Value};

use super::to_boolean::execute_boolean;

pub(crate) struct Logical {
    left: Child,
    right: Child,
    /// The value of the left side that settles it: false for `&&`, true for `||`.
    settled_by: bool,
    left_holds: BranchProfile,
}

impl Logical {
    pub(crate) fn new(left: Child, right: Child, settled_by: bool) -> Self {
        Self { left, right, settled_by, left_holds: BranchProfile::default() }
    }
}

impl Node for Logical {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = execute_boolean(m, &self.left)?;
        let settled = |m: &mut M| Ok(m.constant(Value::boolean(self.settled_by)));
        let open = |m: &mut M| execute_boolean(m, &self.right);
        if self.settled_by {
            m.choose(left, &self.left_holds, settled, open)
        } else {
            m.choose(left, &self.left_holds, open, settled)
        }
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("left", &self.left).child("right", &self.right);
        description.property("operator", if self.settled_by { "||" } else { "&&" });
        description.branch("leftHolds", &self.left_holds);
    }
}
