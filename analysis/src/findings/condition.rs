//! Writes a condition as an expression, such as `P(0).shape != Shape{x, y}`.

use seaglass_formats::{EdgeKind, Graph, Node};

use crate::dialect::{self, Form, Kind, Op};

/// How far down an expression is spelled out. A node with several operands costs more than one with
/// a single operand, so that a chain of fields reads in full and a sum does not sprawl.
const REACH: usize = 10;
const COST_OF_A_FORK: usize = 3;
const MAX_OPERANDS: usize = 3;

/// A damaged graph may have casts in a ring.
const MAX_CASTS: usize = 32;

/// The condition as it reads when it has the given outcome.
pub(super) fn condition_text(graph: &Graph, condition: &Node, holds: bool) -> String {
    let operands = operands(graph, condition, REACH);
    match (dialect::of(graph).form(condition), operands.as_slice()) {
        (Form::Is(what), [value]) => {
            format!("{} {} {what}", value.text, if holds { "is" } else { "is not" })
        }
        (Form::Comparison { holds: sign, fails, is_unsigned }, [left, right]) => {
            let sign = if holds { sign } else { fails };
            let manner = if is_unsigned { ", unsigned" } else { "" };
            format!("{} {sign} {}{manner}", left.text, right.text)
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
        graph.node(dialect::of(graph).passed_on(cast).filter(|_| Op::of(cast).is_cast())?)
    };
    std::iter::successors(Some(node), operand).take(MAX_CASTS).last().unwrap_or(node)
}

fn term(graph: &Graph, node: &Node, reach: usize) -> Term {
    let node = without_casts(graph, node);
    let plain = |text| Term { text, has_operator: false };
    let form = dialect::of(graph).form(node);
    if let Form::Literal(text) = form {
        return plain(text);
    }
    if Kind::of(node) == Kind::Phi {
        return plain(format!("phi#{}", node.id()));
    }
    if reach == 0 && node.inputs().next().is_some() {
        return plain(format!("node#{}", node.id()));
    }
    let name = node.name();
    let operands = operands(graph, node, reach);
    plain(match (form, operands.as_slice()) {
        (_, []) => name.into_owned(),
        (Form::Field(field), [object]) => {
            format!("{}.{field}", object.enclosed())
        }
        (Form::Element, [array, index]) => format!("{}[{}]", array.enclosed(), index.text),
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
