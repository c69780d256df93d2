//! Strength reduction: division by a constant becomes shifts, or a multiplication by its
//! reciprocal in fixed point.
//!
//! For a divisor *d* with 2^(*k*-1) < *d* < 2^*k* and a dividend with |*x*| <= 2^*n*, let
//! *m* = ceil(2^(*n*+*k*) / *d*). Then *m* *d* exceeds 2^(*n*+*k*) by less than 2^*k*, so
//! *x* *m* / 2^(*n*+*k*) is off by less than 1 / *d*, and rounds down to floor(*x* / *d*) for
//! *x* >= 0. For *x* < 0 it rounds down to one less than the quotient. Guest integers have a bit
//! to spare, so *m* always fits in a signed word.

use crate::ir::{Arithmetic, Division, Graph, NodeId, Op};

const NARROW_BITS: u32 = 31;
const SMALL_BITS: u32 = 62;

pub(crate) fn run(graph: &mut Graph) {
    for block in graph.reverse_postorder() {
        for node in std::mem::take(&mut graph[block].body) {
            if let Op::Divide(known) = graph[node].op
                && let Some(divisor) = graph[graph.input(node, 1)].stamp.range().constant()
                && divisor != 0
            {
                graph.position = graph[node].position;
                let quotient = divide(graph, graph.input(node, 0), divisor, known);
                graph.believe_result(block, node, quotient);
                graph.replace(node, quotient);
            } else {
                graph[block].body.push(node);
            }
        }
    }
}

fn apply(graph: &mut Graph, operation: Arithmetic, x: NodeId, constant: impl Into<i64>) -> NodeId {
    let y = graph.integer(constant.into());
    graph.pure(Op::Arithmetic(operation), &[x, y])
}

fn divide(graph: &mut Graph, x: NodeId, divisor: i64, known: Division) -> NodeId {
    use Arithmetic::{Add, Multiply, MultiplyHigh, ShiftRight, ShiftRightUnsigned, Subtract};
    let magnitude = divisor.unsigned_abs();
    let k = magnitude.next_power_of_two().trailing_zeros();
    let reciprocal = |bits: u32| (1_u128 << bits).div_ceil(magnitude.into()) as i64;
    // -1 for a negative dividend, else 0
    let sign = match known {
        Division::Signed => apply(graph, ShiftRight, x, 63),
        Division::Unsigned | Division::Narrow => graph.integer(0),
    };
    let quotient = if magnitude == 1 {
        x
    } else if magnitude.is_power_of_two() {
        // x / 2^k  =  (x + (x < 0 ? 2^k - 1 : 0)) >> k
        let bias = apply(graph, ShiftRightUnsigned, sign, 64 - k);
        let biased = graph.pure(Op::Arithmetic(Add), &[x, bias]);
        apply(graph, ShiftRight, biased, k)
    } else if known == Division::Narrow {
        // m < 2^32, so the whole product fits in a word
        let scaled = apply(graph, Multiply, x, reciprocal(NARROW_BITS + k));
        apply(graph, ShiftRightUnsigned, scaled, NARROW_BITS + k)
    } else {
        let scaled = apply(graph, MultiplyHigh, x, reciprocal(SMALL_BITS + k));
        let rounded_down = apply(graph, ShiftRight, scaled, SMALL_BITS + k - 64);
        graph.pure(Op::Arithmetic(Subtract), &[rounded_down, sign])
    };
    if divisor > 0 {
        return quotient;
    }
    let zero = graph.integer(0);
    graph.pure(Op::Arithmetic(Subtract), &[zero, quotient])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Range;

    /// Runs the replacement, which is made for an unknown dividend, on a known one.
    fn evaluate(graph: &Graph, node: NodeId, dividend: i64) -> i64 {
        let operand = |index| evaluate(graph, graph.input(node, index), dividend);
        match graph[node].op {
            Op::Integer(integer) => integer,
            Op::Untag => dividend,
            Op::Arithmetic(Arithmetic::Add) => operand(0) + operand(1),
            Op::Arithmetic(Arithmetic::Subtract) => operand(0) - operand(1),
            Op::Arithmetic(Arithmetic::Multiply) => operand(0) * operand(1),
            Op::Arithmetic(Arithmetic::MultiplyHigh) => {
                ((i128::from(operand(0)) * i128::from(operand(1))) >> 64) as i64
            }
            Op::Arithmetic(Arithmetic::ShiftRight) => operand(0) >> operand(1),
            Op::Arithmetic(Arithmetic::ShiftRightUnsigned) => {
                (operand(0) as u64 >> operand(1)) as i64
            }
            ref other => panic!("{other} in a division"),
        }
    }

    #[test]
    fn replacements_divide_exactly() {
        let near_powers = (0..=62).flat_map(|bits| [-1, 0, 1].map(|step| (1_i64 << bits) + step));
        let magnitudes: Vec<i64> =
            near_powers.chain([6, 10, 641, 720_720, 1_000_000_007]).collect();
        let integers: Vec<i64> = magnitudes.iter().flat_map(|&n| [n, -n]).collect();
        let kinds = [
            (Division::Signed, Range::SMALL),
            (Division::Unsigned, Range::unsigned(SMALL_BITS)),
            (Division::Narrow, Range::unsigned(NARROW_BITS)),
        ];
        for (known, range) in kinds {
            let allowed = |&n: &i64| range.contains(Range::exactly(n));
            for divisor in integers.iter().copied().filter(allowed).filter(|&n| n != 0) {
                let mut graph = Graph::new(1);
                let parameter = graph.pure(Op::Parameter(0), &[]);
                let dividend = graph.pure(Op::Untag, &[parameter]);
                let quotient = divide(&mut graph, dividend, divisor, known);
                let last_multiple = range.high / divisor * divisor;
                let hard = [last_multiple, last_multiple - 1, -last_multiple, 1 - last_multiple];
                for x in integers.iter().copied().chain(hard).filter(allowed) {
                    assert_eq!(evaluate(&graph, quotient, x), x / divisor, "{x} / {divisor}");
                }
            }
        }
    }
}
