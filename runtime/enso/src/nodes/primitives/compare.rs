//! `<`, `<=`, `>`, `>=`, `==` and `!=`, on a number.

use seaglass_engine::{BranchProfile, FloatComparison, Flow, Machine};

use super::operands::Operands;
use crate::builtins::Rust;

#[derive(Clone, Copy)]
pub(super) enum Relation {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

pub(crate) struct Compare {
    relation: Relation,
    operands: Operands,
    /// For each operand, whether it has been a number and not NaN.
    is_ordered: [BranchProfile; 2],
}

impl Compare {
    pub(super) fn new(relation: Relation, general: Rust) -> Self {
        Self { relation, operands: Operands::new(general), is_ordered: Default::default() }
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn run<M: Machine>(&self, m: &mut M, both: [M::Value; 2]) -> Flow<M> {
        m.inline(|m| {
            let integers = |m: &mut M, x, y| {
                let test = match self.relation {
                    Relation::Less | Relation::GreaterOrEqual => m.less(x, y),
                    Relation::Greater | Relation::LessOrEqual => m.less(y, x),
                    Relation::Equal | Relation::NotEqual => m.equal(x, y),
                };
                Ok(self.answer(m, test))
            };
            let floats = |m: &mut M| {
                self.operands.on_floats(m, both, |m, x, y| self.on_floats(m, both, x, y))
            };
            m.on_small_integers(both, &self.operands.both_small, integers, floats)
        })
    }

    /// NaN is equal to nothing, and ordering it is a dataflow error.
    fn on_floats<M: Machine>(
        &self,
        m: &mut M,
        both: [M::Value; 2],
        x: M::Float,
        y: M::Float,
    ) -> Flow<M> {
        let (lower, upper) = match self.relation {
            Relation::Less | Relation::GreaterOrEqual => (x, y),
            Relation::Greater | Relation::LessOrEqual => (y, x),
            Relation::Equal | Relation::NotEqual => {
                let test = m.float_compare(FloatComparison::Equal, x, y);
                return Ok(self.answer(m, test));
            }
        };
        let unordered = |m: &mut M| self.operands.general(m, both);
        let ordered = |m: &mut M| {
            let test = m.float_compare(FloatComparison::Less, lower, upper);
            Ok(self.answer(m, test))
        };
        let [first, second] =
            [x, y].map(|each| m.float_compare(FloatComparison::Equal, each, each));
        let [first_profile, second_profile] = &self.is_ordered;
        m.branch(
            first,
            first_profile,
            |m| m.branch(second, second_profile, ordered, unordered),
            unordered,
        )
    }

    /// Half of the relations are the opposite of a test.
    #[track_caller]
    #[inline(always)]
    fn answer<M: Machine>(&self, m: &mut M, test: M::Condition) -> M::Value {
        let holds = match self.relation {
            Relation::Less | Relation::Greater | Relation::Equal => test,
            Relation::GreaterOrEqual | Relation::LessOrEqual | Relation::NotEqual => m.not(test),
        };
        m.boolean(holds)
    }
}
