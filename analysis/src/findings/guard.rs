//! Guards and deoptimisations, with their conditions written as expressions.

use seaglass_formats::{EdgeKind, Graph, Length, Node, Value};

use super::{Detail, Finding, FindingKind};
use crate::Analysis;
use crate::flow::Kind;

/// How many levels of operands a condition spells out.
const EXPRESSION_DEPTH: usize = 4;
const MAX_OPERANDS: usize = 3;
/// How many nodes that only refine a type, or only pass control on, are looked through in a row.
const MAX_SKIPPED: usize = 8;

pub(super) fn finding(analysis: &Analysis, index: usize) -> Finding {
    let graph = analysis.graph();
    let node = &graph.nodes()[index];
    let text = |key| node.properties().get_str(key).map(str::to_owned);
    let (kind, test) = match analysis.kind(index) {
        Kind::Guard => (FindingKind::Guard, guard_test(graph, node)),
        _ => (FindingKind::Deopt, branch_test(graph, node)),
    };
    let condition = match test {
        Some((condition, fails_if)) => Some(condition_text(graph, condition, fails_if)),
        None => linked(graph, node, "object")
            .map(|object| format!("{} is null", operand(graph, object, EXPRESSION_DEPTH))),
    };
    let what = text("reason").unwrap_or_else(|| node.name().into_owned());
    let detail = Detail::Guard { condition, action: text("action") };
    let finding = Finding::at(analysis, index, kind, what, detail);
    match test.and_then(|(condition, _)| graph.index_of(condition.id())) {
        Some(condition) if finding.guest.is_none() => finding.coming_from(analysis, condition),
        _ => finding,
    }
}

/// A guard's condition, and the value of it on which the guard fails.
fn guard_test<'a>(graph: &'a Graph, guard: &Node) -> Option<(&'a Node, bool)> {
    let negated = guard.property("negated").and_then(Value::as_bool).unwrap_or(false);
    Some((linked(graph, guard, "condition")?, negated))
}

/// The condition of the `If` that leads straight to a node, and the value of it that does.
fn branch_test<'a>(graph: &'a Graph, node: &Node) -> Option<(&'a Node, bool)> {
    let predecessor = |id| graph.predecessors(id).next();
    let edges = std::iter::successors(predecessor(node.id()), |edge| predecessor(edge.from));
    let edge = edges.take(MAX_SKIPPED).find(|edge| edge.port.name() != "next")?;
    let condition = linked(graph, graph.node(edge.from)?, "condition")?;
    Some((condition, edge.port.name() == "trueSuccessor"))
}

fn condition_text(graph: &Graph, condition: &Node, holds: bool) -> String {
    let text = expression(graph, condition, EXPRESSION_DEPTH);
    let opposite = match condition.class().short_name() {
        _ if holds => return text,
        "IsNull" | "InstanceOf" => (" is ", " is not "),
        "ObjectEquals" | "PointerEquals" | "IntegerEquals" => (" == ", " != "),
        _ => return format!("not ({text})"),
    };
    match text.split_once(opposite.0).filter(|(_, rest)| !rest.contains(opposite.0)) {
        Some((left, right)) => format!("{left}{}{right}", opposite.1),
        None => format!("not ({text})"),
    }
}

fn expression(graph: &Graph, node: &Node, depth: usize) -> String {
    let name = node.name();
    if let Some(value) = node.property("rawvalue") {
        return constant_text(node, value);
    }
    let is_operand = |kind| matches!(kind, EdgeKind::Value | EdgeKind::Condition);
    let operands = node.inputs().filter(|edge| is_operand(edge.kind()));
    let operands: Vec<&Node> = operands.filter_map(|edge| graph.node(edge.from)).collect();
    if Kind::of(node) == Kind::Phi {
        return format!("phi {}", node.id());
    }
    if depth == 0 && !operands.is_empty() {
        return format!("node {}", node.id());
    }
    if operands.is_empty() || operands.len() > MAX_OPERANDS {
        return name.into_owned();
    }
    let texts: Vec<String> = operands.iter().map(|node| operand(graph, node, depth - 1)).collect();
    match (node.class().short_name(), texts.as_slice()) {
        ("IsNull", [value]) => format!("{value} is null"),
        ("InstanceOf", [value]) => {
            let stamp = node.properties().get_str("checkedStamp").unwrap_or("?");
            format!("{value} is a {}", super::allocation::type_in_stamp(stamp))
        }
        ("LoadField", [object]) if let Some((_, field)) = name.rsplit_once('.') => {
            format!("{object}.{field}")
        }
        ("LoadIndexed", [array, index]) => format!("{array}[{index}]"),
        (_, [left, right]) if is_operator(&name) => format!("{left} {name} {right}"),
        _ => format!("{name}({})", texts.join(", ")),
    }
}

fn operand(graph: &Graph, node: &Node, depth: usize) -> String {
    let refined = |node: &&Node| {
        matches!(node.class().short_name(), "Pi" | "PiArray" | "FixedValueAnchor")
            .then(|| linked(graph, node, "object"))?
    };
    let node = std::iter::successors(Some(node), refined).take(MAX_SKIPPED).last().unwrap_or(node);
    let text = expression(graph, node, depth);
    if depth > 0 && is_operator(&node.name()) { format!("({text})") } else { text }
}

/// An object constant's own text is cut short in the middle of its package, so use its type.
fn constant_text(constant: &Node, value: &Value) -> String {
    let text = value.text_at(Length::Short);
    match constant.properties().get_str("stamp") {
        Some(stamp) if text.starts_with("Object[") => {
            format!("the constant {}", super::allocation::type_in_stamp(stamp))
        }
        _ => text.into_owned(),
    }
}

fn is_operator(name: &str) -> bool {
    !name.contains(char::is_alphanumeric)
}

fn linked<'a>(graph: &'a Graph, node: &Node, port: &str) -> Option<&'a Node> {
    graph.node(node.linked(port)?)
}
