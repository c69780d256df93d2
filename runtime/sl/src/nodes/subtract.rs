//! `a - b`: the exact difference of two numbers.

use seaglass_engine::{BranchProfile, Description, Flow, Machine, Node, SlowPath};

use super::Operands;
use crate::numbers;

pub(crate) struct Subtract {
    operands: Operands,
    fits: BranchProfile,
}

impl Subtract {
    pub(crate) fn new(operands: Operands) -> Self {
        Self { operands, fits: BranchProfile::default() }
    }
}

impl Node for Subtract {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = m.execute(&self.operands.left)?;
        let right = m.execute(&self.operands.right)?;
        let general = |m: &mut M, why| m.call_slow_path(why, &numbers::SUBTRACT, [left, right]);
        let fast = |m: &mut M, x, y| {
            let difference = m.subtract(x, y);
            let fits = m.fits_small(difference);
            m.specialize(
                fits,
                &self.fits,
                |m| Ok(m.tag(difference)),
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
