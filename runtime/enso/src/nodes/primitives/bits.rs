//! `bit_and`, `bit_or`, `bit_xor` and `bit_shift`, in two's complement.

use seaglass_engine::{Bitwise, BranchProfile, Flow, Machine};

use super::operands::Operands;
use crate::builtins::Rust;

/// The highest power of two that is a small integer.
const TOP_BIT: i64 = 61;

pub(crate) struct Bits {
    /// `None` for a shift.
    operation: Option<Bitwise>,
    operands: Operands,
    is_left: BranchProfile,
    is_right: BranchProfile,
    fits: BranchProfile,
}

impl Bits {
    pub(super) fn new(operation: Option<Bitwise>, general: Rust) -> Self {
        let (is_left, is_right, fits) = Default::default();
        Self { operation, operands: Operands::new(general), is_left, is_right, fits }
    }

    #[track_caller]
    pub(super) fn run<M: Machine>(&self, m: &mut M, both: [M::Value; 2]) -> Flow<M> {
        m.inline(|m| {
            let general = |m: &mut M| self.operands.general(m, both);
            let fast = |m: &mut M, x, y| {
                let Some(operation) = self.operation else { return self.shift(m, x, y, general) };
                let result = m.bitwise(operation, x, y);
                Ok(m.tag(result))
            };
            m.on_small_integers(both, &self.operands.both_small, fast, general)
        })
    }

    /// To the left it is a product, which may not fit. A negative count shifts to the right.
    fn shift<M: Machine>(
        &self,
        m: &mut M,
        x: M::Integer,
        count: M::Integer,
        general: impl Fn(&mut M) -> Flow<M> + Copy,
    ) -> Flow<M> {
        let [zero, top, limit] = [0, TOP_BIT, TOP_BIT + 1].map(|constant| m.integer(constant));
        let left = |m: &mut M| {
            let (highest, unused) = (m.integer(1 << TOP_BIT), m.subtract(top, count));
            let power = m.shift_right(highest, unused);
            let fits = m.product_fits(x, power);
            let multiply = |m: &mut M| {
                let product = m.multiply(x, power);
                Ok(m.tag(product))
            };
            m.specialize(fits, &self.fits, multiply, general)
        };
        let right = |m: &mut M| {
            let distance = m.subtract(zero, count);
            let is_right = m.below(distance, limit);
            let shift = |m: &mut M| {
                let shifted = m.shift_right(x, distance);
                Ok(m.tag(shifted))
            };
            m.branch(is_right, &self.is_right, shift, general)
        };
        let is_left = m.below(count, limit);
        m.branch(is_left, &self.is_left, left, right)
    }
}
