//! `+`, `-`, `*` and `/`. Integers never overflow, and a quotient is always a Float.

use seaglass_engine::{BranchProfile, FloatArithmetic, Flow, Machine, RangeProfile};

use super::operands::Operands;
use crate::builtins::Rust;

pub(crate) struct Arithmetic {
    operation: FloatArithmetic,
    operands: Operands,
    /// The product of two 31-bit factors cannot overflow, and checking those is cheaper.
    factors: RangeProfile,
    fits: BranchProfile,
}

impl Arithmetic {
    pub(super) fn new(operation: FloatArithmetic, general: Rust) -> Self {
        Self {
            operation,
            operands: Operands::new(general),
            factors: RangeProfile::new(&[31]),
            fits: BranchProfile::default(),
        }
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn run<M: Machine>(&self, m: &mut M, both: [M::Value; 2]) -> Flow<M> {
        m.inline(|m| {
            let big = |m: &mut M| self.operands.overflow(m, both);
            let floats = |m: &mut M, x, y| {
                let result = m.float_arithmetic(self.operation, x, y);
                Ok(m.box_float(result))
            };
            let integers = |m: &mut M, x, y| {
                let result = match self.operation {
                    FloatArithmetic::Add => m.add(x, y),
                    FloatArithmetic::Subtract => m.subtract(x, y),
                    FloatArithmetic::Multiply => {
                        m.profile_range(x, &self.factors)?;
                        m.profile_range(y, &self.factors)?;
                        let fits = m.product_fits(x, y);
                        let multiply = |m: &mut M| {
                            let product = m.multiply(x, y);
                            Ok(m.tag(product))
                        };
                        return m.specialize(fits, &self.fits, multiply, big);
                    }
                    _ => {
                        let (x, y) = (m.to_float(x), m.to_float(y));
                        return floats(m, x, y);
                    }
                };
                let fits = m.fits_small(result);
                m.specialize(fits, &self.fits, |m| Ok(m.tag(result)), big)
            };
            m.on_small_integers(both, &self.operands.both_small, integers, |m| {
                self.operands.on_floats(m, both, floats)
            })
        })
    }
}
