//! Local rewrites of pure nodes. They apply whenever a node is made, and again when the
//! canonicaliser finds that its inputs have changed.

use seaglass_heap::{Kinds, Value};

use crate::infer;
use crate::ir::{Arithmetic, Comparison, Graph, NodeId, Op, Stamp};

/// A simpler node with the value of `op` on `inputs`, if there is one.
pub(crate) fn simplify(graph: &mut Graph, op: &Op, inputs: &[NodeId]) -> Option<NodeId> {
    if inputs.is_empty() {
        return None;
    }
    if let Some(constant) = constant_for(graph, infer::stamp(op, &graph.stamps(inputs))) {
        return Some(constant);
    }
    match (op, inputs) {
        (Op::Tag, &[integer]) => tag(graph, integer),
        (Op::Untag, &[value]) => untag(graph, value),
        (Op::Arithmetic(operation), &[x, y]) => arithmetic(graph, *operation, x, y),
        (Op::Conditional, &[condition, if_true, if_false]) => {
            match graph[condition].stamp.truth() {
                // true ? a : b  =  a
                Some(truth) => Some(if truth { if_true } else { if_false }),
                // c ? a : a  =  a
                None => (if_true == if_false).then_some(if_true),
            }
        }
        // small(x) and small(y)  =  small(y), if x is small or is y
        (Op::BothSmall, &[x, y] | &[y, x]) if x == y || graph[x].stamp.kinds() == Kinds::SMALL => {
            Some(graph.pure(Op::IsKind(Kinds::SMALL), &[y]))
        }
        (Op::Identical, &[x, y]) => identical(graph, x, y),
        // x == x is true; x < x is false
        (Op::Compare(comparison), &[x, y]) if x == y => {
            Some(truth(graph, *comparison == Comparison::Equal))
        }
        (Op::Compare(Comparison::Equal) | Op::ProductFits, &[x, y])
            if out_of_order(graph, x, y) =>
        {
            Some(graph.pure(op.clone(), &[y, x]))
        }
        // |a / b * b| <= |a|, which is small
        (Op::ProductFits, &[x, y]) if rounded_quotient(graph, x, y).is_some() => {
            Some(truth(graph, true))
        }
        _ => None,
    }
}

/// The constant that a stamp allows, if it allows only one.
pub(crate) fn constant_for(graph: &mut Graph, stamp: Stamp) -> Option<NodeId> {
    match stamp {
        Stamp::Condition(outcome) => Some(truth(graph, outcome?)),
        Stamp::Integer(range) => Some(graph.integer(range.constant()?)),
        Stamp::Value(Kinds::NULL) => Some(graph.constant(Value::NULL)),
        _ => None,
    }
}

/// `a` and `b`, if `x * y` is `a / b * b`, which is how a language without `%` gets a remainder.
pub(crate) fn rounded_quotient(graph: &Graph, x: NodeId, y: NodeId) -> Option<(NodeId, NodeId)> {
    [(x, y), (y, x)].into_iter().find_map(|(quotient, divisor)| {
        let matches =
            matches!(graph[quotient].op, Op::Divide(_)) && graph.input(quotient, 1) == divisor;
        matches.then(|| (graph.input(quotient, 0), divisor))
    })
}

fn truth(graph: &mut Graph, truth: bool) -> NodeId {
    graph.pure(Op::Truth(truth), &[])
}

/// Operands that can swap stand in one order, constants last, so that equal nodes look equal.
fn out_of_order(graph: &Graph, x: NodeId, y: NodeId) -> bool {
    (graph[x].op.is_constant(), x) > (graph[y].op.is_constant(), y)
}

fn tag(graph: &mut Graph, integer: NodeId) -> Option<NodeId> {
    match graph[integer].op {
        Op::Integer(constant) => Some(graph.constant(Value::wrapping_small(constant))),
        // tag(untag(v))  =  v, but only where the stamp of v says as much as that of the tag
        Op::Untag => {
            Some(graph.input(integer, 0)).filter(|&v| graph[v].stamp.kinds() == Kinds::SMALL)
        }
        _ => None,
    }
}

fn untag(graph: &mut Graph, value: NodeId) -> Option<NodeId> {
    match graph[value].op {
        // untag(tag(i))  =  i
        Op::Tag => Some(graph.input(value, 0)),
        Op::Constant(constant) if constant.is_small() => Some(graph.integer(constant.untagged())),
        // Only dead code untags what is no integer, and it must not keep an object alive.
        _ if !graph[value].stamp.kinds().intersects(Kinds::SMALL) => Some(graph.integer(0)),
        _ => None,
    }
}

fn arithmetic(graph: &mut Graph, operation: Arithmetic, x: NodeId, y: NodeId) -> Option<NodeId> {
    use Arithmetic::{Add, Multiply, MultiplyExact, Subtract};
    let commutes = matches!(operation, Add | Multiply | MultiplyExact);
    match (operation, graph[y].stamp.range().constant()) {
        _ if commutes && out_of_order(graph, x, y) => {
            Some(graph.pure(Op::Arithmetic(operation), &[y, x]))
        }
        // x - x  =  0
        (Subtract, _) if x == y => Some(graph.integer(0)),
        // x * 1  =  x
        (Multiply | MultiplyExact, Some(1)) => Some(x),
        (Multiply | MultiplyExact | Arithmetic::MultiplyHigh, _) => None,
        // x + 0  =  x - 0  =  x << 0  =  x >> 0  =  x
        (_, Some(0)) => Some(x),
        _ => None,
    }
}

fn identical(graph: &mut Graph, x: NodeId, y: NodeId) -> Option<NodeId> {
    if x == y {
        return Some(truth(graph, true));
    }
    if out_of_order(graph, x, y) {
        return Some(graph.pure(Op::Identical, &[y, x]));
    }
    let constant = graph.as_constant(y)?;
    match graph[x].op {
        // Equal constants are one node.
        Op::Constant(_) => Some(truth(graph, false)),
        // v == null  =  v is null, which says more about v when it fails
        _ if constant.is(Kinds::NULL) => Some(graph.pure(Op::IsKind(Kinds::NULL), &[x])),
        // (c ? k : other constant) == k  =  c
        Op::Conditional if graph.input(x, 1) == y => {
            graph.as_constant(graph.input(x, 2)).map(|_| graph.input(x, 0))
        }
        _ => None,
    }
}
