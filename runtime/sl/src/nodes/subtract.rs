//! `a - b`: the exact difference of two numbers.

use seaglass_engine::{BranchProfile, Description, Flow, Machine, Node, SlowPath};

use super::{Operands, Remainder};
use crate::numbers;

pub(crate) struct Subtract {
    operands: Operands,
    fits: BranchProfile,
    /// If that is what it spells.
    remainder: Option<Box<Remainder>>,
}

impl Subtract {
    pub(crate) fn new(operands: Operands, remainder: Option<Remainder>) -> Self {
        Self { operands, fits: BranchProfile::default(), remainder: remainder.map(Box::new) }
    }
}

impl Node for Subtract {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let spelt_out = |m: &mut M| {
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
        };
        match &self.remainder {
            Some(remainder) => remainder.or_else(m, spelt_out),
            None => spelt_out(m),
        }
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        self.operands.describe(description.specialization("fits", &self.fits));
    }
}
