//! `to_float`, `sqrt`, `abs` and `negate`, and rounding a float to an integer.

use seaglass_engine::{BranchProfile, FloatComparison, FloatFunction, Flow, Machine};

use super::operands::FloatOperand;
use crate::builtins::Rust;

/// Every whole float below this is a small integer.
const SMALL_LIMIT: f64 = (1_u64 << 62) as f64;

pub(crate) struct OnFloat {
    /// `None` leaves the float as it is.
    function: Option<FloatFunction>,
    general: Rust,
    operand: FloatOperand,
    fits: BranchProfile,
}

impl OnFloat {
    pub(super) fn new(function: Option<FloatFunction>, general: Rust) -> Self {
        Self { function, general, operand: FloatOperand::default(), fits: BranchProfile::default() }
    }

    #[track_caller]
    pub(super) fn run<M: Machine>(&self, m: &mut M, number: M::Value) -> Flow<M> {
        m.inline(|m| {
            let general = |m: &mut M| self.general.call(m, |_| number);
            let fast = |m: &mut M, x| {
                let result = self.function.map_or(x, |function| m.float_function(function, x));
                match self.function {
                    Some(FloatFunction::Floor | FloatFunction::Ceil | FloatFunction::Truncate) => {
                        self.as_integer(m, result, general)
                    }
                    _ => Ok(m.box_float(result)),
                }
            };
            self.operand.unboxed(m, number, &fast, &general)
        })
    }

    fn as_integer<M: Machine>(
        &self,
        m: &mut M,
        whole: M::Float,
        general: impl FnOnce(&mut M) -> Flow<M>,
    ) -> Flow<M> {
        let (size, limit) = (m.float_function(FloatFunction::Abs, whole), m.float(SMALL_LIMIT));
        let fits = m.float_compare(FloatComparison::Less, size, limit);
        let convert = |m: &mut M| {
            let integer = m.to_integer(whole);
            Ok(m.tag(integer))
        };
        m.specialize(fits, &self.fits, convert, general)
    }
}
