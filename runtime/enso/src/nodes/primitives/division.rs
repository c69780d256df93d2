//! `a.div b`, which rounds toward zero, and `a % b`, which has the sign of `a`.

use seaglass_engine::{BranchProfile, Flow, Machine, RangeProfile};

use super::operands::Operands;
use crate::builtins::Rust;

pub(crate) struct Division {
    wants_remainder: bool,
    operands: Operands,
    /// Division is quicker without signs, and quicker again in 32 bits.
    range: RangeProfile,
    is_by_zero: BranchProfile,
    fits: BranchProfile,
}

impl Division {
    pub(super) fn new(wants_remainder: bool, general: Rust) -> Self {
        let (range, (is_by_zero, fits)) = (RangeProfile::new(&[31, 62]), Default::default());
        Self { wants_remainder, operands: Operands::new(general), range, is_by_zero, fits }
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn run<M: Machine>(&self, m: &mut M, both: [M::Value; 2]) -> Flow<M> {
        m.inline(|m| {
            let general = |m: &mut M| self.operands.general(m, both);
            let fast = |m: &mut M, dividend, divisor| {
                m.profile_range(dividend, &self.range)?;
                m.profile_range(divisor, &self.range)?;
                let zero = m.integer(0);
                let is_by_zero = m.equal(divisor, zero);
                m.branch(is_by_zero, &self.is_by_zero, general, |m| {
                    if self.wants_remainder {
                        let remainder = m.remainder(dividend, divisor);
                        return Ok(m.tag(remainder));
                    }
                    let quotient = m.divide(dividend, divisor);
                    // Only the least small integer over -1 does not fit.
                    let fits = m.fits_small(quotient);
                    m.specialize(fits, &self.fits, |m| Ok(m.tag(quotient)), general)
                })
            };
            m.on_small_integers(both, &self.operands.both_small, fast, general)
        })
    }
}
