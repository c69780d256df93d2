//! What the operators share: two operands, and a fast path for when both are small integers.

use seaglass_engine::{BranchProfile, Child, Description, Flow, Machine};

pub(crate) struct Operands {
    pub(super) left: Child,
    pub(super) right: Child,
    both_small: BranchProfile,
}

impl Operands {
    pub(crate) fn new(left: Child, right: Child) -> Self {
        Self { left, right, both_small: BranchProfile::default() }
    }

    /// Runs `fast` on the operands' integers if both are small, and `general` if not.
    /// Compiled code only has the cases that the interpreter has seen. With `track_caller`, a
    /// dump shows all of this as the operator's own line.
    #[track_caller]
    #[inline(always)]
    pub(super) fn on_small_integers<M: Machine>(
        &self,
        m: &mut M,
        [left, right]: [M::Value; 2],
        fast: impl FnOnce(&mut M, M::Integer, M::Integer) -> Flow<M>,
        general: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        let both_small = m.both_small(left, right);
        let (x, y) = (m.untag(left), m.untag(right));
        m.specialize(both_small, &self.both_small, |m| fast(m, x, y), general)
    }

    pub(super) fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("left", &self.left).child("right", &self.right);
        description.specialization("bothSmall", &self.both_small);
    }
}
