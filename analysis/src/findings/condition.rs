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

/// A longer constant is cut, as it is in a picture.
const MAX_LITERAL_CHARACTERS: usize = 60;

/// The condition as it reads when it has the given outcome.
pub(super) fn condition_text(graph: &Graph, condition: &Node, holds: bool) -> String {
    outcome(graph, condition, holds, REACH).text
}

/// Only a text that joins several conditions counts as having an operator.
fn outcome(graph: &Graph, condition: &Node, holds: bool, reach: usize) -> Term {
    let form = dialect::of(graph).form(condition);
    if let (Form::Either(wanted), &[left, right]) = (&form, &operand_nodes(graph, condition)[..])
        && reach > 0
    {
        let [left, right] = [(left, wanted[0]), (right, wanted[1])].map(|(part, wanted)| {
            outcome(graph, part, wanted == holds, reach.saturating_sub(COST_OF_A_FORK)).enclosed()
        });
        let text = format!("{left} {} {right}", if holds { "or" } else { "and" });
        return Term { text, has_operator: true };
    }
    let text = match (form, operands(graph, condition, reach).as_slice()) {
        (Form::Is(what), [value]) => {
            format!("{} {} {what}", value.text, if holds { "is" } else { "is not" })
        }
        (Form::Comparison { holds: sign, fails, is_unsigned }, [left, right]) => {
            let sign = if holds { sign } else { fails };
            let manner = if is_unsigned { ", unsigned" } else { "" };
            format!("{} {sign} {}{manner}", left.text, right.text)
        }
        (Form::Overflow { sign, when_it_holds }, [left, right]) => {
            let verb = if holds == when_it_holds { "overflows" } else { "does not overflow" };
            format!("{} {sign} {} {verb}", left.enclosed(), right.enclosed())
        }
        (Form::Disjoint, [left, right]) => {
            let sign = if holds { "==" } else { "!=" };
            format!("({} & {}) {sign} 0", left.enclosed(), right.enclosed())
        }
        _ if holds => term(graph, condition, reach).text,
        _ => format!("not {}", term(graph, condition, reach).enclosed()),
    };
    Term { text, has_operator: false }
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
    if let Form::Literal(mut text) = form {
        if let Some((cut, _)) = text.char_indices().nth(MAX_LITERAL_CHARACTERS) {
            text.replace_range(cut.., "…");
        }
        return plain(text);
    }
    if Kind::of(node) == Kind::Phi {
        return plain(format!("phi#{}", node.id()));
    }
    if reach == 0 && node.inputs().next().is_some() {
        return plain(format!("node#{}", node.id()));
    }
    let name = dialect::of(graph).short_title(node).map_or_else(|| node.name(), Into::into);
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

/// No more than it takes to see that there are too many.
fn operand_nodes<'a>(graph: &'a Graph, node: &Node) -> Vec<&'a Node> {
    if let Some(held) = dialect::of(graph).held_operands(graph, node) {
        return held.operands.into_iter().filter_map(|id| graph.node(id)).collect();
    }
    let edges =
        node.inputs().filter(|edge| matches!(edge.kind(), EdgeKind::Value | EdgeKind::Condition));
    edges.filter_map(|edge| graph.node(edge.from)).take(MAX_OPERANDS + 1).collect()
}

/// A node with too many to spell out is given none.
fn operands(graph: &Graph, node: &Node, reach: usize) -> Vec<Term> {
    let nodes = operand_nodes(graph, node);
    let cost = match nodes.len() {
        1 => 1,
        2..=MAX_OPERANDS => COST_OF_A_FORK,
        _ => return Vec::new(),
    };
    nodes.into_iter().map(|operand| term(graph, operand, reach.saturating_sub(cost))).collect()
}
