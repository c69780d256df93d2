//! Writes a condition as an expression, such as `P(0).shape != Shape{x, y}`.

use seaglass_formats::{EdgeKind, Graph, Length, Node, Value};

use super::allocation::type_in_stamp;
use crate::flow::Kind;

/// How far down an expression is spelled out. A node with several operands costs more than one with
/// a single operand, so that a chain of fields reads in full and a sum does not sprawl.
const REACH: usize = 10;
const COST_OF_A_FORK: usize = 3;
const MAX_OPERANDS: usize = 3;

/// These only tell the compiler more about their operand, so they read as that operand.
const CASTS: [&str; 4] = ["Pi", "PiArray", "FixedValueAnchor", "BoxNode$TrustedBoxedValue"];
/// A damaged graph may have casts in a ring.
const MAX_CASTS: usize = 32;

/// The condition as it reads when it has the given outcome.
pub(super) fn condition_text(graph: &Graph, condition: &Node, holds: bool) -> String {
    let name = condition.name();
    let operands = operands(graph, condition, REACH);
    let is = if holds { "is" } else { "is not" };
    match (condition.class().short_name(), &*name, operands.as_slice()) {
        ("IsNull", _, [value]) => format!("{} {is} null", value.text),
        ("InstanceOf", _, [value]) => {
            let stamp = condition.properties().get_str("checkedStamp").unwrap_or("?");
            format!("{} {is} a {}", value.text, type_in_stamp(stamp))
        }
        (_, _, [value]) if let Some(quality) = name.strip_prefix("Is ") => {
            format!("{} {is} {quality}", value.text)
        }
        (_, _, [value]) if let Some(range) = name.strip_prefix("In ") => {
            format!("{} {is} in {range}", value.text)
        }
        (_, "==", [left, right]) => {
            format!("{} {} {}", left.text, if holds { "==" } else { "!=" }, right.text)
        }
        ("IntegerLessThan", _, [left, right]) => {
            format!("{} {} {}", left.text, if holds { "<" } else { ">=" }, right.text)
        }
        ("IntegerBelow", _, [left, right]) => {
            format!("{} {} {}, unsigned", left.text, if holds { "<" } else { ">=" }, right.text)
        }
        _ if holds => term(graph, condition, REACH).text,
        _ => format!("not {}", term(graph, condition, REACH).enclosed()),
    }
}

/// A value as an expression.
pub(super) fn value_text(graph: &Graph, value: &Node) -> String {
    term(graph, value, REACH).text
}

struct Term {
    text: String,
    has_operator: bool,
}

impl Term {
    fn enclosed(&self) -> String {
        if self.has_operator { format!("({})", self.text) } else { self.text.clone() }
    }
}

fn without_casts<'a>(graph: &'a Graph, node: &'a Node) -> &'a Node {
    let operand = |cast: &&'a Node| {
        let is_cast = CASTS.contains(&cast.class().short_name());
        let operand = cast.linked("object").or_else(|| cast.linked("value"));
        graph.node(operand.filter(|_| is_cast)?)
    };
    std::iter::successors(Some(node), operand).take(MAX_CASTS).last().unwrap_or(node)
}

fn term(graph: &Graph, node: &Node, reach: usize) -> Term {
    let node = without_casts(graph, node);
    let plain = |text| Term { text, has_operator: false };
    if let Some(value) = node.property("rawvalue") {
        return plain(constant_text(node, value));
    }
    if Kind::of(node) == Kind::Phi {
        return plain(format!("phi#{}", node.id()));
    }
    if reach == 0 && node.inputs().next().is_some() {
        return plain(format!("node#{}", node.id()));
    }
    let name = node.name();
    let operands = operands(graph, node, reach);
    plain(match (node.class().short_name(), operands.as_slice()) {
        (_, []) => name.into_owned(),
        ("LoadField", [object]) if let Some((_, field)) = name.rsplit_once('.') => {
            format!("{}.{field}", object.enclosed())
        }
        ("LoadIndexed", [array, index]) => format!("{}[{}]", array.enclosed(), index.text),
        (_, [left, right]) if !name.contains(char::is_alphanumeric) => {
            let text = format!("{} {name} {}", left.enclosed(), right.enclosed());
            return Term { text, has_operator: true };
        }
        _ => {
            let texts: Vec<&str> = operands.iter().map(|operand| operand.text.as_str()).collect();
            format!("{name}({})", texts.join(", "))
        }
    })
}

/// A node with too many to spell out is given none.
fn operands(graph: &Graph, node: &Node, reach: usize) -> Vec<Term> {
    let edges =
        node.inputs().filter(|edge| matches!(edge.kind(), EdgeKind::Value | EdgeKind::Condition));
    let nodes: Vec<&Node> =
        edges.filter_map(|edge| graph.node(edge.from)).take(MAX_OPERANDS + 1).collect();
    let cost = match nodes.len() {
        1 => 1,
        2..=MAX_OPERANDS => COST_OF_A_FORK,
        _ => return Vec::new(),
    };
    nodes.into_iter().map(|operand| term(graph, operand, reach.saturating_sub(cost))).collect()
}

/// An object constant's own text is cut short in the middle of its package, so use its type.
fn constant_text(constant: &Node, value: &Value) -> String {
    let text = value.text_at(Length::Short);
    match constant.properties().get_str("stamp") {
        Some(stamp) if text.starts_with("Object[") => {
            format!("the constant {}", type_in_stamp(stamp))
        }
        _ => text.into_owned(),
    }
}
