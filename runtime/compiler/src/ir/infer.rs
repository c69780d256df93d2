//! The stamp of an operation, from the stamps of its inputs.
//!
//! This is all the compiler knows about arithmetic and tests. Constant folding is the case where
//! a range has one member, and range analysis asks the same questions with narrower inputs.
//!
//! Each rule holds of whatever the machine computes from any inputs with those stamps, wrapping
//! included, so it holds wherever a shared node is used. The exception is `MultiplyExact`, which is
//! only used past a test that it fits.

use seaglass_heap::{Kinds, ShapeId};

use super::{Arithmetic, Comparison, Op, Range, Stamp};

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
        Op::Float(_) | Op::FloatArithmetic(_) | Op::FloatFunction(_) => Stamp::Float,
        Op::ToFloat | Op::UnboxFloat => Stamp::Float,
        Op::ToInteger => Stamp::WORD,
        Op::LoadMember(_) => Stamp::Value(Kinds::all()),
        Op::NewInstance(shape) => Stamp::of_shape(shape.id()),
        Op::VirtualInstance | Op::TagObject => Stamp::Value(Kinds::OBJECT),
        Op::LoadField(_) | Op::LoadFieldAt(_) => Stamp::Value(Kinds::PRESENT),
        Op::Parameter(_) | Op::LoadIndexed | Op::LoadVariable(_) => Stamp::Value(Kinds::all()),
        _ if let Some(callee) = op.callee() => callee.result.map_or(Stamp::WORD, Stamp::Value),
        Op::Address(..) | Op::StackPointer | Op::CallerRecord | Op::Read(_) => Stamp::WORD,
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
        Op::Identical => decide(false, inputs[0].intersection(inputs[1]).kinds().is_empty()),
        Op::HasShape { shape, .. } => of_shape(inputs[0], |known| known == *shape),
        Op::HasShapeAmong { shapes, .. } => of_shape(inputs[0], |known| shapes.contains(&known)),
        Op::IsFamily { family, .. } => of_shape(inputs[0], |known| known.family() == *family),
        Op::InRange(allowed) => within(range(0), *allowed),
        Op::ProductFits => within(product(range(0), range(1))?, Range::SMALL),
        Op::Compare(comparison) => compare(*comparison, range(0), range(1)),
        _ => None,
    }
}

fn of_shape(value: Stamp, test: impl FnOnce(ShapeId) -> bool) -> Option<bool> {
    match value {
        Stamp::Shaped(known) => Some(test(known)),
        _ => decide(false, !value.kinds().contains(Kinds::OBJECT)),
    }
}

fn compare(comparison: Comparison, x: Range, y: Range) -> Option<bool> {
    match comparison {
        Comparison::Equal => decide(x == y && x.constant().is_some(), x.intersection(y).is_empty()),
        Comparison::Below if x.low < 0 || y.low < 0 => decide(false, x.high < 0 && y.low >= 0),
        Comparison::Less | Comparison::Below => decide(x.high < y.low, x.low >= y.high),
    }
}

/// The range of a function that only rises or only falls in each operand while the other is held,
/// and so takes its extremes at the ends of their ranges. `None` if it may not fit in a word.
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
        // The bits above the widest operand are all copies of a sign, and stay so.
        Arithmetic::And | Arithmetic::Or | Arithmetic::Xor if !x.is_empty() && !y.is_empty() => {
            let both = x.union(y);
            let high = i64::MAX >> ((both.high.max(0) | !both.low.min(-1)).leading_zeros() - 1);
            Some(Range::new(if both.low < 0 { !high } else { 0 }, high))
        }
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
pub(crate) mod tests {
    use super::*;

    const EDGES: [i64; 11] = [
        i64::MIN,
        Range::SMALL.low,
        -(1 << 31),
        -7,
        -1,
        0,
        1,
        63,
        1 << 31,
        Range::SMALL.high,
        i64::MAX,
    ];

    pub(crate) fn holds(range: Range, member: i64) -> bool {
        range.contains(Range::exactly(member))
    }

    /// Twice over, every range between two edge values with every edge value in it.
    pub(crate) fn pairs_of_ranges_and_members() -> Vec<[(Range, i64); 2]> {
        let ranges = EDGES.iter().flat_map(|&low| EDGES.map(|high| Range::new(low, high)));
        let cases = ranges.flat_map(|range| EDGES.map(|member| (range, member)));
        let cases: Vec<_> = cases.filter(|&(range, member)| holds(range, member)).collect();
        cases.iter().flat_map(|&x| cases.iter().map(move |&y| [x, y])).collect()
    }

    #[test]
    fn ranges_hold_every_result() {
        for [(xs, x), (ys, y)] in pairs_of_ranges_and_members() {
            let results = [
                (Arithmetic::Add, x.wrapping_add(y)),
                (Arithmetic::Subtract, x.wrapping_sub(y)),
                (Arithmetic::Multiply, x.wrapping_mul(y)),
                (Arithmetic::MultiplyHigh, ((i128::from(x) * i128::from(y)) >> 64) as i64),
                (Arithmetic::And, x & y),
                (Arithmetic::Or, x | y),
                (Arithmetic::Xor, x ^ y),
                (Arithmetic::ShiftLeft, x.wrapping_shl(y as u32)),
                (Arithmetic::ShiftRight, x.wrapping_shr(y as u32)),
                (Arithmetic::ShiftRightUnsigned, (x as u64).wrapping_shr(y as u32) as i64),
            ];
            let exact = small_product(x, y).map(|product| (Arithmetic::MultiplyExact, product));
            for (operation, result) in results.into_iter().chain(exact) {
                assert!(holds(arithmetic(operation, xs, ys), result), "{operation:?} of {x}, {y}");
            }
            assert!(y == 0 || holds(quotient(xs, ys), x.wrapping_div(y)));
        }
    }

    #[test]
    fn decisions_are_right() {
        for [(xs, x), (ys, y)] in pairs_of_ranges_and_members() {
            let outcomes = [
                (Op::Compare(Comparison::Less), x < y),
                (Op::Compare(Comparison::Equal), x == y),
                (Op::Compare(Comparison::Below), (x as u64) < y as u64),
                (Op::InRange(ys), holds(ys, x)),
                (Op::ProductFits, small_product(x, y).is_some()),
            ];
            for (condition, truth) in outcomes {
                let decided = outcome(&condition, &[xs, ys].map(Stamp::Integer));
                assert_ne!(decided, Some(!truth), "{condition} of {x} in {xs}, {y} in {ys}");
            }
        }
    }

    fn small_product(x: i64, y: i64) -> Option<i64> {
        x.checked_mul(y).filter(|&product| holds(Range::SMALL, product))
    }
}
