//! Local rewrites of pure nodes. They apply whenever a node is made, and again when the
//! canonicaliser finds that its inputs have changed.

use seaglass_heap::{Kinds, Mutability, ShapeId, Value};

use super::{Arithmetic, Comparison, Graph, NodeId, Op, Stamp, infer};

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
            conditional(graph, condition, if_true, if_false)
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
        // a - a / b * b == 0  =  a == a / b * b
        (Op::Compare(Comparison::Equal), &[x, y])
            if graph[y].op == Op::Integer(0)
                && graph[x].op == Op::Arithmetic(Arithmetic::Subtract)
                && graph[graph.input(x, 1)].op == Op::Arithmetic(Arithmetic::MultiplyExact) =>
        {
            Some(graph.pure(op.clone(), &graph.inputs(x)))
        }
        (Op::Compare(Comparison::Equal), &[x, y]) => {
            divisibility(graph, x, y).or_else(|| divisibility(graph, y, x))
        }
        // |a / b * b| <= |a|, which is small
        (Op::ProductFits, &[x, y]) if rounded_quotient(graph, x, y).is_some() => {
            Some(truth(graph, true))
        }
        _ => of_constant_floats(graph, op, inputs),
    }
}

/// Floats have almost no algebra that holds for NaN and both zeros, so only constants fold.
fn of_constant_floats(graph: &mut Graph, op: &Op, inputs: &[NodeId]) -> Option<NodeId> {
    let float = |index: usize| match graph[inputs[index]].op {
        Op::Float(bits) => Some(f64::from_bits(bits)),
        _ => None,
    };
    let result = match op {
        Op::FloatArithmetic(operation) => operation.apply(float(0)?, float(1)?),
        Op::FloatFunction(function) => function.apply(float(0)?),
        Op::ToFloat => graph[inputs[0]].stamp.range().constant()? as f64,
        Op::ToInteger => return Some(graph.integer(float(0)? as i64)),
        Op::FloatCompare(test) => return Some(truth(graph, test.apply(float(0)?, float(1)?))),
        _ => return None,
    };
    Some(graph.float(result))
}

/// A final member, or the float in a box, is what it was made with.
pub(crate) fn known_content(graph: &Graph, load: &Op, object: NodeId) -> Option<NodeId> {
    let Op::NewInstance(shape) = &graph[object].op else { return None };
    let slot = match load {
        Op::UnboxFloat if shape.id() == ShapeId::FLOAT => 0,
        // Only dead code loads a member that the record does not have.
        Op::LoadMember(member)
            if shape.members().get(member.slot())?.mutability() == Mutability::Final =>
        {
            member.slot()
        }
        _ => return None,
    };
    Some(graph.input(object, slot))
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

/// `a / 2^k * 2^k == a`  =  `a & (2^k - 1) == 0`
fn divisibility(graph: &mut Graph, product: NodeId, dividend: NodeId) -> Option<NodeId> {
    if graph[product].op != Op::Arithmetic(Arithmetic::MultiplyExact) {
        return None;
    }
    let (rounded, divisor) =
        rounded_quotient(graph, graph.input(product, 0), graph.input(product, 1))?;
    let power = graph[divisor]
        .stamp
        .range()
        .constant()
        .filter(|n| rounded == dividend && n.count_ones() == 1)?;
    let mask = graph.integer(power - 1);
    let zero = graph.integer(0);
    let low_bits = graph.pure(Op::Arithmetic(Arithmetic::And), &[dividend, mask]);
    Some(graph.pure(Op::Compare(Comparison::Equal), &[low_bits, zero]))
}

fn conditional(
    graph: &Graph,
    condition: NodeId,
    if_true: NodeId,
    if_false: NodeId,
) -> Option<NodeId> {
    // true ? a : b  =  a
    if let Some(truth) = graph[condition].stamp.truth() {
        return Some(if truth { if_true } else { if_false });
    }
    match (&graph[condition].op, &graph.inputs(condition)[..]) {
        // c ? a : a  =  a
        _ if if_true == if_false => Some(if_true),
        // b == true ? true : false  =  b, if b is a boolean
        (Op::Identical, &[boolean, yes])
            if yes == if_true && graph[boolean].stamp.kinds() == Kinds::BOOLEAN =>
        {
            let arms = [if_true, if_false].map(|arm| graph.as_constant(arm));
            (arms == [Some(Value::TRUE), Some(Value::FALSE)]).then_some(boolean)
        }
        _ => None,
    }
}

/// `c`, if the condition is `(c ? other constant : k) == k`. No node negates a condition, so it
/// is the branch or the guard that has to turn round.
pub(crate) fn opposite(graph: &Graph, condition: NodeId) -> Option<NodeId> {
    let (Op::Identical, &[chosen, constant]) = (&graph[condition].op, &graph.inputs(condition)[..])
    else {
        return None;
    };
    let (Op::Conditional, &[opposite, other, same]) =
        (&graph[chosen].op, &graph.inputs(chosen)[..])
    else {
        return None;
    };
    (same == constant && are_two_constants(graph, other, same)).then_some(opposite)
}

/// The arms of a choice differ when it is made, but may since have been replaced by one node.
fn are_two_constants(graph: &Graph, x: NodeId, y: NodeId) -> bool {
    x != y && graph.as_constant(x).and(graph.as_constant(y)).is_some()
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
        (Multiply | MultiplyExact | Arithmetic::MultiplyHigh | Arithmetic::And, _) => None,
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
        // tag(i) == k  =  i == untag(k)
        Op::Tag if constant.is_small() => {
            let integer = graph.integer(constant.untagged());
            Some(graph.pure(Op::Compare(Comparison::Equal), &[graph.input(x, 0), integer]))
        }
        // (c ? k : other constant) == k  =  c
        Op::Conditional if graph.input(x, 1) == y => {
            are_two_constants(graph, y, graph.input(x, 2)).then(|| graph.input(x, 0))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_whose_arms_have_become_one_constant_does_not_stand_for_its_condition() {
        let mut graph = Graph::new(1);
        let parameter = graph.pure(Op::Parameter(0), &[]);
        let condition = graph.pure(Op::IsKind(Kinds::NULL), &[parameter]);
        let [yes, arm] = [graph.constant(Value::TRUE), graph.constant(Value::FALSE)];
        let chosen = graph.pure(Op::Conditional, &[condition, arm, yes]);
        let test = graph.pure(Op::Identical, &[chosen, yes]);
        assert_eq!(opposite(&graph, test).map(NodeId::as_u32), Some(condition.as_u32()));

        graph.replace(arm, yes);
        assert!(opposite(&graph, test).is_none());
        assert!(identical(&mut graph, chosen, yes).is_none());
    }
}
