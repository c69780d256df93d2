//! The stamp of an operation, from the stamps of its inputs.
//!
//! This is all the compiler knows about arithmetic and tests. Constant folding is the case where
//! a range has one member, and range analysis asks the same questions with narrower inputs.

use seaglass_heap::Kinds;

use crate::ir::{Arithmetic, Comparison, Op, Range, Stamp};

pub(crate) fn stamp(op: &Op, inputs: &[Stamp]) -> Stamp {
    let range = |index: usize| inputs[index].range();
    match op {
        Op::Constant(value) => Stamp::Value(value.kind()),
        Op::Integer(integer) => Stamp::Integer(Range::exactly(*integer)),
        Op::Shape(shape) => Stamp::Integer(Range::exactly(shape.id().bits())),
        Op::Phi => inputs.iter().copied().reduce(Stamp::union).unwrap_or(Stamp::Void),
        Op::Conditional => inputs[1].union(inputs[2]),
        Op::Tag => Stamp::Value(Kinds::SMALL),
        Op::Untag => Stamp::Integer(Range::SMALL),
        Op::Arithmetic(operation) => Stamp::Integer(arithmetic(*operation, range(0), range(1))),
        Op::Divide(_) => Stamp::Integer(quotient(range(0), range(1))),
        Op::ArrayLength => Stamp::Integer(Range::unsigned(40)),
        Op::NewInstance(_) | Op::VirtualInstance | Op::TagObject => Stamp::Value(Kinds::OBJECT),
        Op::LoadField(_) => Stamp::Value(Kinds::PRESENT),
        Op::Parameter(_) | Op::LoadIndexed | Op::LoadVariable(_) => Stamp::Value(Kinds::all()),
        Op::Call(callee) => callee.result.map_or(Stamp::WORD, Stamp::Value),
        Op::Address(..) | Op::StackPointer | Op::Read(_) => Stamp::WORD,
        Op::LoadShape | Op::LoadElements => Stamp::WORD,
        condition if condition.is_condition() => Stamp::Condition(outcome(condition, inputs)),
        _ => Stamp::Void,
    }
}

/// `Some(true)` if `always`, `Some(false)` if `never`. Both hold of values that cannot occur.
fn decide(always: bool, never: bool) -> Option<bool> {
    (always != never).then_some(always)
}

fn outcome(condition: &Op, inputs: &[Stamp]) -> Option<bool> {
    let kinds = |i: usize| inputs[i].kinds();
    let range = |i: usize| inputs[i].range();
    let within = |inner: Range, outer: Range| {
        decide(outer.contains(inner), outer.intersection(inner).is_empty())
    };
    match condition {
        Op::Truth(truth) => Some(*truth),
        Op::IsKind(asked) => decide(asked.contains(kinds(0)), !asked.intersects(kinds(0))),
        Op::BothSmall => decide(
            kinds(0) | kinds(1) == Kinds::SMALL,
            !(kinds(0) & kinds(1)).intersects(Kinds::SMALL),
        ),
        Op::Identical => decide(false, !kinds(0).intersects(kinds(1))),
        Op::InRange(allowed) => within(range(0), *allowed),
        Op::ProductFits => within(product(range(0), range(1))?, Range::SMALL),
        Op::Compare(comparison) => compare(*comparison, range(0), range(1)),
        _ => None,
    }
}

fn compare(comparison: Comparison, x: Range, y: Range) -> Option<bool> {
    match comparison {
        Comparison::Equal => decide(x == y && x.constant().is_some(), x.intersection(y).is_empty()),
        Comparison::Below if x.low < 0 || y.low < 0 => decide(false, x.high < 0 && y.low >= 0),
        Comparison::Less | Comparison::Below => decide(x.high < y.low, x.low >= y.high),
    }
}

/// The range of a function that takes its extremes at the ends of its operands' ranges.
fn at_corners(x: Range, y: Range, function: impl Fn(i128, i128) -> i128) -> Option<Range> {
    if x.is_empty() || y.is_empty() {
        return Some(Range::EMPTY);
    }
    let corners = [(x.low, y.low), (x.low, y.high), (x.high, y.low), (x.high, y.high)];
    Range::around(corners.map(|(x, y)| function(x.into(), y.into())))
}

fn product(x: Range, y: Range) -> Option<Range> {
    at_corners(x, y, |x, y| x * y)
}

fn arithmetic(operation: Arithmetic, x: Range, y: Range) -> Range {
    let is_shift_count = Range::new(0, 63).contains(y);
    let exact = match operation {
        Arithmetic::Add => at_corners(x, y, |x, y| x + y),
        Arithmetic::Subtract => at_corners(x, y, |x, y| x - y),
        Arithmetic::Multiply => product(x, y),
        Arithmetic::MultiplyExact => {
            let least = Range::SMALL.low.into();
            let most = Range::SMALL.high.into();
            at_corners(x, y, |x, y| (x * y).clamp(least, most))
        }
        Arithmetic::MultiplyHigh => at_corners(x, y, |x, y| (x * y) >> 64),
        Arithmetic::And if y.low >= 0 => Some(Range::new(0, y.high)),
        Arithmetic::ShiftLeft if is_shift_count => at_corners(x, y, |x, y| x << y),
        Arithmetic::ShiftRight if is_shift_count => at_corners(x, y, |x, y| x >> y),
        Arithmetic::ShiftRightUnsigned if is_shift_count && x.low >= 0 => {
            at_corners(x, y, |x, y| x >> y)
        }
        _ => None,
    };
    // A result that may wrap can be anything.
    exact.unwrap_or(Range::FULL)
}

/// The divisor is not zero, so its negative and its positive part are taken by themselves.
fn quotient(x: Range, y: Range) -> Range {
    let part =
        |sign: Range| at_corners(x, y.intersection(sign), |x, y| x / y).unwrap_or(Range::FULL);
    part(Range::new(i64::MIN, -1)).union(part(Range::new(1, i64::MAX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [i64; 9] =
        [Range::SMALL.low, -(1 << 31), -7, -1, 0, 1, 7, 1 << 31, Range::SMALL.high];

    /// Every range between two edge values, with every edge value in it.
    fn ranges_and_members() -> Vec<(Range, i64)> {
        let ranges = EDGES.iter().flat_map(|&low| EDGES.map(|high| Range::new(low, high)));
        let pairs = ranges.flat_map(|range| EDGES.map(|member| (range, member)));
        pairs.filter(|&(range, member)| range.contains(Range::exactly(member))).collect()
    }

    #[test]
    fn ranges_hold_every_result_and_decisions_are_right() {
        let cases = ranges_and_members();
        for (&(xs, x), &(ys, y)) in cases.iter().flat_map(|x| cases.iter().map(move |y| (x, y))) {
            let holds = |range: Range, result: i64| range.contains(Range::exactly(result));
            assert!(holds(arithmetic(Arithmetic::Add, xs, ys), x + y));
            assert!(holds(arithmetic(Arithmetic::Subtract, xs, ys), x - y));
            assert!(holds(arithmetic(Arithmetic::Multiply, xs, ys), x.wrapping_mul(y)));
            assert!(y == 0 || holds(quotient(xs, ys), x / y));
            assert_ne!(compare(Comparison::Less, xs, ys), Some(x >= y));
            assert_ne!(compare(Comparison::Equal, xs, ys), Some(x != y));
            assert_ne!(compare(Comparison::Below, xs, ys), Some(x as u64 >= y as u64));
        }
    }
}
