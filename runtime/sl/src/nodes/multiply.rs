//! `a * b`: the exact product of two numbers.

use seaglass_engine::{BranchProfile, Description, Flow, Machine, Node, RangeProfile, SlowPath};

use super::Operands;
use crate::numbers;

pub(crate) struct Multiply {
    operands: Operands,
    /// The product of two 31-bit factors cannot overflow, and checking those is cheaper.
    factors: RangeProfile,
    fits: BranchProfile,
}

impl Multiply {
    pub(crate) fn new(operands: Operands) -> Self {
        Self { operands, factors: RangeProfile::new(&[31]), fits: BranchProfile::default() }
    }
}

impl Node for Multiply {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = m.execute(&self.operands.left)?;
        let right = m.execute(&self.operands.right)?;
        let general = |m: &mut M, why| m.call_slow_path(why, &numbers::MULTIPLY, [left, right]);
        let fast = |m: &mut M, x, y| {
            m.profile_range(x, &self.factors)?;
            m.profile_range(y, &self.factors)?;
            let fits = m.product_fits(x, y);
            let product = m.multiply(x, y);
            m.specialize(
                fits,
                &self.fits,
                |m| Ok(m.tag(product)),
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
