//! Guards and deoptimisations, and the conditions on which they happen.

use seaglass_formats::{Graph, Node};

use super::condition::{condition_text, value_text};
use super::{Detail, Finding, FindingKind};
use crate::Analysis;
use crate::dialect::{self, Kind, Role};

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
        let fails_on = dialect::of(guard).guard_facts(guard).fails_on;
        let test = linked(graph, guard, Role::Condition).map(|test| Self::Test(test, fails_on));
        test.or_else(|| linked(graph, guard, Role::Object).map(Self::Null))
    }

    /// The `If` or the call that leads straight to the node.
    fn of_deopt(graph: &'a Graph, deopt: &Node) -> Option<Self> {
        let dialect = dialect::of(graph);
        let predecessor = |id| graph.predecessors(id).next();
        let edges = std::iter::successors(predecessor(deopt.id()), |edge| predecessor(edge.from));
        let edge = edges.take(MAX_SKIPPED).find(|edge| dialect.role(edge) != Role::Next)?;
        let fork = graph.node(edge.from)?;
        match dialect.role(&edge) {
            Role::Exception => Some(Self::Exception(fork)),
            role => Some(Self::Test(linked(graph, fork, Role::Condition)?, role == Role::WhenTrue)),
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
    let facts = dialect::of(node).guard_facts(node);
    let (kind, cause) = match analysis.kind(index) {
        Kind::Guard => (FindingKind::Guard, Cause::of_guard(graph, node)),
        _ => (FindingKind::Deopt, Cause::of_deopt(graph, node)),
    };
    let condition = cause.as_ref().map(|cause| cause.text(graph));
    let what = facts.reason.map_or_else(|| node.name().into_owned(), str::to_owned);
    let detail = Detail::Guard { condition, action: facts.action.map(str::to_owned) };
    let finding = Finding::at(analysis, index, kind, what, detail);
    match cause.and_then(|cause| graph.index_of(cause.node().id())) {
        Some(cause) if finding.guest.is_none() => finding.coming_from(analysis, cause),
        _ => finding,
    }
}

fn linked<'a>(graph: &'a Graph, node: &Node, role: Role) -> Option<&'a Node> {
    graph.node(dialect::of(graph).linked(node, role)?)
}
