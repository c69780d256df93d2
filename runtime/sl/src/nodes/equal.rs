//! `a == b` and `a != b`, on any two values.

use seaglass_engine::{BranchProfile, Description, Flow, Kinds, Machine, Node, Shortcut, SlowPath};

use super::Operands;
use super::compare::{answer, is_true};
use crate::numbers;

/// These are equal to nothing but the same word. Strings and big numbers compare by content, and
/// a type is not even equal to itself.
const BY_IDENTITY: Kinds = Kinds::TEXT.union(Kinds::BIG).union(Kinds::SYMBOL).complement();

pub(crate) struct Equal {
    operands: Operands,
    negated: bool,
    by_identity: BranchProfile,
    left_is_text: BranchProfile,
    right_is_text: BranchProfile,
    is_short: BranchProfile,
}

impl Equal {
    pub(crate) fn new(operands: Operands, negated: bool) -> Self {
        let (by_identity, left_is_text, right_is_text, is_short) = Default::default();
        Self { operands, negated, by_identity, left_is_text, right_is_text, is_short }
    }
}

impl Node for Equal {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        let left = m.execute(&self.operands.left)?;
        let right = m.execute(&self.operands.right)?;
        let integers = |m: &mut M, x, y| {
            let equal = m.equal(x, y);
            Ok(answer(m, equal, self.negated))
        };
        let identities = |m: &mut M| {
            let same = m.identical(left, right);
            Ok(answer(m, same, self.negated))
        };
        let (why, equal) = (SlowPath::OperandKinds, &numbers::EQUAL);
        let texts = |m: &mut M| {
            let both = |m: &mut M| {
                let result = m.call_with_shortcut(
                    why,
                    Shortcut::EqualTexts,
                    &self.is_short,
                    equal,
                    [left, right],
                )?;
                let equal = is_true(m, result);
                Ok(answer(m, equal, self.negated))
            };
            let is_text = m.is_kind(right, Kinds::TEXT);
            m.branch(is_text, &self.right_is_text, both, identities)
        };
        let others = |m: &mut M| {
            let result = m.call_slow_path(why, equal, [left, right])?;
            let equal = is_true(m, result);
            Ok(answer(m, equal, self.negated))
        };
        let contents = |m: &mut M| {
            let is_text = m.is_kind(left, Kinds::TEXT);
            m.branch(is_text, &self.left_is_text, texts, others)
        };
        m.on_small_integers([left, right], &self.operands.both_small, integers, |m| {
            let by_identity = m.is_kind(left, BY_IDENTITY);
            m.specialize(by_identity, &self.by_identity, identities, contents)
        })
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.property("negated", self.negated).branch("byIdentity", &self.by_identity);
        self.operands.describe(description);
    }
}
