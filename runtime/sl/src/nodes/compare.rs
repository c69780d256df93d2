//! `<`, `<=`, `>` and `>=`, on numbers.
//!
//! As in the reference, `a > b` is "not `a <= b`" and `a >= b` is "not `a < b`", which shows in
//! their type errors.

use seaglass_engine::{Description, Flow, Machine, Node, SlowPath, Value};

use super::Operands;
use crate::numbers;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Relation {
    Less,
    LessOrEqual,
}

pub(crate) struct Compare {
    pub(crate) operands: Operands,
    pub(crate) relation: Relation,
    pub(crate) negated: bool,
}

impl Node for Compare {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = m.execute(&self.operands.left)?;
        let right = m.execute(&self.operands.right)?;
        let fast = |m: &mut M, x, y| {
            let holds = match self.relation {
                Relation::Less => m.less(x, y),
                Relation::LessOrEqual => {
                    let greater = m.less(y, x);
                    m.not(greater)
                }
            };
            Ok(answer(m, holds, self.negated))
        };
        let general = |m: &mut M| {
            let compare = match self.relation {
                Relation::Less => &numbers::LESS,
                Relation::LessOrEqual => &numbers::LESS_OR_EQUAL,
            };
            let result = m.call_slow_path(SlowPath::OperandKinds, compare, [left, right])?;
            let holds = is_true(m, result);
            Ok(answer(m, holds, self.negated))
        };
        m.on_small_integers([left, right], &self.operands.both_small, fast, general)
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description
            .property("relation", format_args!("{:?}", self.relation))
            .property("negated", self.negated);
        self.operands.describe(description);
    }
}

#[track_caller]
#[inline(always)]
pub(super) fn is_true<M: Machine>(m: &mut M, boolean: M::Value) -> M::Condition {
    let yes = m.constant(Value::TRUE);
    m.identical(boolean, yes)
}

/// A condition, or its opposite, as a guest boolean.
#[track_caller]
#[inline(always)]
pub(super) fn answer<M: Machine>(m: &mut M, holds: M::Condition, negated: bool) -> M::Value {
    let result = if negated { m.not(holds) } else { holds };
    m.boolean(result)
}
