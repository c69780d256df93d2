//! `a - a / m * m`, which is how SL spells a remainder. For a big `a` it is one call and not three.

use seaglass_engine::{BranchProfile, Flow, Kinds, Machine, Root, SlowPath, Value};

use crate::numbers;

pub(crate) enum Divisor {
    Local(usize),
    Literal(Root),
}

pub(crate) struct Remainder {
    dividend: usize,
    divisor: Divisor,
    is_big: BranchProfile,
    may_fuse: BranchProfile,
    is_left_over: BranchProfile,
}

impl Remainder {
    /// Of the variable in this slot.
    pub(crate) fn new(dividend: usize, divisor: Divisor) -> Self {
        let (is_big, may_fuse, is_left_over) = Default::default();
        Self { dividend, divisor, is_big, may_fuse, is_left_over }
    }

    /// Small numbers and errors are left to `spelt_out`.
    #[track_caller]
    #[inline(always)]
    pub(super) fn or_else<M: Machine>(
        &self,
        m: &mut M,
        spelt_out: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        let found = m.inline(|m| {
            let (dividend, nothing) = (m.read_local(self.dividend), m.constant(Value::NULL));
            let fused = |m: &mut M| {
                let divisor = match &self.divisor {
                    Divisor::Local(slot) => m.read_local(*slot),
                    Divisor::Literal(root) => m.constant(root.get()),
                };
                m.call_slow_path(SlowPath::OperandKinds, &numbers::REMAINDER, [dividend, divisor])
            };
            let of_big = |m: &mut M| {
                let may_fuse = m.may_fuse();
                m.branch(may_fuse, &self.may_fuse, fused, |_| Ok(nothing))
            };
            let is_big = m.is_kind(dividend, Kinds::BIG);
            m.specialize(is_big, &self.is_big, of_big, |_| Ok(nothing))
        })?;
        let is_left_over = m.is_kind(found, Kinds::NULL);
        m.branch(is_left_over, &self.is_left_over, spelt_out, |_| Ok(found))
    }
}
