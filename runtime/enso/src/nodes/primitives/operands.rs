//! What the operations on numbers share: finding out what their operands are.

use seaglass_engine::{BranchProfile, Flow, Kinds, Machine, SlowPath};

use crate::builtins::Rust;

/// One operand that is wanted as a float.
#[derive(Default)]
pub(super) struct FloatOperand {
    is_float: BranchProfile,
    is_small: BranchProfile,
}

impl FloatOperand {
    /// Runs `fast` on it if it is a float or a small integer, and `general` if not.
    #[track_caller]
    pub(super) fn unboxed<M: Machine>(
        &self,
        m: &mut M,
        value: M::Value,
        fast: &dyn Fn(&mut M, M::Float) -> Flow<M>,
        general: &dyn Fn(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        let as_is = |m: &mut M| {
            let float = m.unbox_float(value);
            fast(m, float)
        };
        let converted = |m: &mut M| {
            let integer = m.untag(value);
            let float = m.to_float(integer);
            fast(m, float)
        };
        let is_float = m.is_float(value);
        m.specialize(is_float, &self.is_float, as_is, |m| {
            let is_small = m.is_kind(value, Kinds::SMALL);
            m.specialize(is_small, &self.is_small, converted, general)
        })
    }
}

/// Two operands. Compiled code only has the cases that the interpreter has seen.
pub(super) struct Operands {
    general: Rust,
    pub(super) both_small: BranchProfile,
    as_floats: [FloatOperand; 2],
}

impl Operands {
    pub(super) fn new(general: Rust) -> Self {
        Self { general, both_small: BranchProfile::default(), as_floats: Default::default() }
    }

    /// The builtin, which takes any operands.
    #[track_caller]
    pub(super) fn general<M: Machine>(&self, m: &mut M, both: [M::Value; 2]) -> Flow<M> {
        self.general.call_slowly(m, SlowPath::OperandKinds, |index| both[index])
    }

    /// The same, for a result that is too large.
    #[track_caller]
    pub(super) fn overflow<M: Machine>(&self, m: &mut M, both: [M::Value; 2]) -> Flow<M> {
        self.general.call_slowly(m, SlowPath::Overflow, |index| both[index])
    }

    pub(super) fn on_floats<M: Machine>(
        &self,
        m: &mut M,
        both @ [left, right]: [M::Value; 2],
        fast: impl Fn(&mut M, M::Float, M::Float) -> Flow<M>,
    ) -> Flow<M> {
        let general = |m: &mut M| self.general(m, both);
        let with_left =
            |m: &mut M, x| self.as_floats[1].unboxed(m, right, &|m, y| fast(m, x, y), &general);
        self.as_floats[0].unboxed(m, left, &with_left, &general)
    }
}
