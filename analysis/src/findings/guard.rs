//! Guards and deoptimisations, and the conditions on which they happen.

use seaglass_formats::{Graph, Node, Value};

use super::condition::{condition_text, value_text};
use super::{Detail, Finding, FindingKind};
use crate::Analysis;
use crate::flow::Kind;

/// How many nodes may lie between a branch and the deoptimisation that it is said to lead to.
const MAX_SKIPPED: usize = 8;

/// Why a node deoptimises.
enum Cause<'a> {
    /// A condition has this value.
    Test(&'a Node, bool),
    /// A call throws.
    Exception(&'a Node),
    /// An object is null.
    Null(&'a Node),
}

impl<'a> Cause<'a> {
    fn of_guard(graph: &'a Graph, guard: &Node) -> Option<Self> {
        let negated = guard.property("negated").and_then(Value::as_bool).unwrap_or(false);
        let test = linked(graph, guard, "condition").map(|test| Self::Test(test, negated));
        test.or_else(|| linked(graph, guard, "object").map(Self::Null))
    }

    /// The `If` or the call that leads straight to the node.
    fn of_deopt(graph: &'a Graph, deopt: &Node) -> Option<Self> {
        let predecessor = |id| graph.predecessors(id).next();
        let edges = std::iter::successors(predecessor(deopt.id()), |edge| predecessor(edge.from));
        let edge = edges.take(MAX_SKIPPED).find(|edge| edge.port.name() != "next")?;
        let fork = graph.node(edge.from)?;
        match edge.port.name() {
            "exceptionEdge" => Some(Self::Exception(fork)),
            port => Some(Self::Test(linked(graph, fork, "condition")?, port == "trueSuccessor")),
        }
    }

    fn node(&self) -> &'a Node {
        let (Self::Test(node, _) | Self::Exception(node) | Self::Null(node)) = self;
        node
    }

    fn text(&self, graph: &Graph) -> String {
        match *self {
            Self::Test(condition, value) => condition_text(graph, condition, value),
            Self::Exception(call) => format!("{} throws", call.name()),
            Self::Null(object) => format!("{} is null", value_text(graph, object)),
        }
    }
}

pub(super) fn finding(analysis: &Analysis, index: usize) -> Finding {
    let graph = analysis.graph();
    let node = &graph.nodes()[index];
    let text = |key| node.properties().get_str(key).map(str::to_owned);
    let (kind, cause) = match analysis.kind(index) {
        Kind::Guard => (FindingKind::Guard, Cause::of_guard(graph, node)),
        _ => (FindingKind::Deopt, Cause::of_deopt(graph, node)),
    };
    let condition = cause.as_ref().map(|cause| cause.text(graph));
    let what = text("reason").unwrap_or_else(|| node.name().into_owned());
    let detail = Detail::Guard { condition, action: text("action") };
    let finding = Finding::at(analysis, index, kind, what, detail);
    match cause.and_then(|cause| graph.index_of(cause.node().id())) {
        Some(cause) if finding.guest.is_none() => finding.coming_from(analysis, cause),
        _ => finding,
    }
}

fn linked<'a>(graph: &'a Graph, node: &Node, port: &str) -> Option<&'a Node> {
    graph.node(node.linked(port)?)
}
