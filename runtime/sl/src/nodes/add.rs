//! `a + b`: the exact sum of two numbers, or two texts joined if either side is a string.

use seaglass_engine::{BranchProfile, Description, Flow, Machine, Node, SlowPath};

use super::Operands;
use crate::numbers;

pub(crate) struct Add {
    operands: Operands,
    fits: BranchProfile,
}

impl Add {
    pub(crate) fn new(operands: Operands) -> Self {
        Self { operands, fits: BranchProfile::default() }
    }
}

impl Node for Add {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = m.execute(&self.operands.left)?;
        let right = m.execute(&self.operands.right)?;
        let general = |m: &mut M, why| m.call_slow_path(why, &numbers::ADD, [left, right]);
        let fast = |m: &mut M, x, y| {
            let sum = m.add(x, y);
            let fits = m.fits_small(sum);
            m.specialize(fits, &self.fits, |m| Ok(m.tag(sum)), |m| general(m, SlowPath::Overflow))
        };
        m.on_small_integers([left, right], &self.operands.both_small, fast, |m| {
            general(m, SlowPath::OperandKinds)
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.operands.describe(description.specialization("fits", &self.fits));
    }
}
