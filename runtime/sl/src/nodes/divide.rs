//! `a / b`: the quotient of two numbers, rounded toward zero.

use seaglass_engine::{BranchProfile, Description, Flow, Machine, Node, RangeProfile, SlowPath};

use super::Operands;
use crate::{errors, numbers};

pub(crate) struct Divide {
    operands: Operands,
    /// Division is quicker without signs, and quicker again in 32 bits.
    range: RangeProfile,
    fits: BranchProfile,
}

impl Divide {
    pub(crate) fn new(operands: Operands) -> Self {
        Self { operands, range: RangeProfile::new(&[31, 62]), fits: BranchProfile::default() }
    }
}

impl Node for Divide {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = m.execute(&self.operands.left)?;
        let right = m.execute(&self.operands.right)?;
        let general = |m: &mut M, why| m.call_slow_path(why, &numbers::DIVIDE, [left, right]);
        let fast = |m: &mut M, dividend, divisor| {
            m.profile_range(dividend, &self.range)?;
            m.profile_range(divisor, &self.range)?;
            let zero = m.integer(0);
            let is_zero = m.equal(divisor, zero);
            let is_defined = m.not(is_zero);
            m.require(is_defined, [], |_, []| errors::division_by_zero())?;
            let quotient = m.divide(dividend, divisor);
            // Only the least small integer over -1 does not fit.
            let fits = m.fits_small(quotient);
            m.specialize(
                fits,
                &self.fits,
                |m| Ok(m.tag(quotient)),
                |m| general(m, SlowPath::Overflow),
            )
        };
        m.on_small_integers([left, right], &self.operands.both_small, fast, |m| {
            general(m, SlowPath::OperandKinds)
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.operands.describe(description.specialization("fits", &self.fits));
    }
}
