//! Guards and deoptimisations, and the conditions on which they happen.

use seaglass_formats::{Graph, Node, Value};

use super::condition::{condition_text, value_text};
use super::{Detail, Finding, FindingKind};
use crate::Analysis;
use crate::flow::Kind;

/// How many nodes may lie between a branch and the deoptimisation that it is said to lead to.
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
            .map(|object| format!("{} is null", value_text(graph, object))),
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

fn linked<'a>(graph: &'a Graph, node: &Node, port: &str) -> Option<&'a Node> {
    graph.node(node.linked(port)?)
}
