//! What the operators share: two operands, and whether both have been small integers.

use seaglass_engine::{BranchProfile, Child, Description};

pub(crate) struct Operands {
    pub(super) left: Child,
    pub(super) right: Child,
    pub(super) both_small: BranchProfile,
}

impl Operands {
    pub(crate) fn new(left: Child, right: Child) -> Self {
        Self { left, right, both_small: BranchProfile::default() }
    }

    pub(super) fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("left", &self.left).child("right", &self.right);
        description.specialization("bothSmall", &self.both_small);
    }
}
