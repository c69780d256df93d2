//! Guards and deoptimisations, and the conditions on which they happen.

use seaglass_formats::{Error, Graph, Node};

use super::condition::{condition_text, value_text};
use super::{Detail, Finding, FindingKind};
use crate::Analysis;
use crate::compilations::{Compilation, GraphRef, plain_name};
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
    fn of(graph: &'a Graph, node: &Node, kind: FindingKind) -> Option<Self> {
        match kind {
            FindingKind::Guard => Self::of_guard(graph, node),
            _ => Self::of_deopt(graph, node),
        }
    }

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

    /// The same cause in another phase of its compilation, if its node is there.
    fn in_phase<'b>(&self, phase: &'b Graph) -> Option<Cause<'b>> {
        let is_same = |twin: &&Node| twin.class().name() == self.node().class().name();
        let twin = phase.node(self.node().id()).filter(is_same)?;
        Some(match *self {
            Self::Test(_, value) => Cause::Test(twin, value),
            Self::Exception(_) => Cause::Exception(twin),
            Self::Null(_) => Cause::Null(twin),
        })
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
    let is_guard = analysis.kind(index) == Kind::Guard;
    let kind = if is_guard { FindingKind::Guard } else { FindingKind::Deopt };
    let cause = Cause::of(graph, node, kind);
    let condition = cause.as_ref().map(|cause| cause.text(graph));
    let what = facts.reason.map_or_else(|| node.name().into_owned(), str::to_owned);
    let detail = Detail::Guard { condition, action: facts.action.map(str::to_owned) };
    let finding = Finding::at(analysis, index, kind, what, detail);
    match cause.and_then(|cause| graph.index_of(cause.node().id())) {
        Some(cause) if finding.guest.is_none() => finding.coming_from(analysis, cause),
        _ => finding,
    }
}

/// Words the conditions of guards in a lowered graph as they read before lowering, where
/// `Read#PList.store` was still `P(1)[9].store`.
pub(super) fn reword<'a>(
    findings: impl IntoIterator<Item = &'a mut Finding>,
    analysis: &Analysis,
    compilation: &Compilation,
    graph: &GraphRef,
) -> Result<(), Error> {
    let landing = compilation.landing();
    let mut later = compilation.phases().iter().skip_while(|phase| *phase != landing).skip(1);
    if !later.any(|phase| phase == graph) {
        return Ok(());
    }
    let (lowered, clearest) = (analysis.graph(), landing.load()?);
    for finding in findings {
        if let Detail::Guard { condition, .. } = &mut finding.detail
            && let Some(node) = lowered.node(finding.node)
            && let Some(cause) = Cause::of(lowered, node, finding.kind)
            && let Some(earlier) = cause.in_phase(clearest.graph())
        {
            *condition = Some(earlier.text(clearest.graph()));
        }
    }
    Ok(())
}

impl Finding {
    /// When a guard deoptimises, if a condition decides that.
    pub(crate) fn condition(&self) -> Option<&str> {
        if let Detail::Guard { condition, .. } = &self.detail { condition.as_deref() } else { None }
    }

    /// What to call it in a list: a guard by its condition, and the rest by [`what`](Self::what).
    pub fn title(&self) -> String {
        match &self.detail {
            Detail::Guard { condition: Some(condition), .. } => format!("if {condition}"),
            Detail::Call { .. } => plain_name(&self.what),
            _ => self.what.clone(),
        }
    }

    /// What the [`title`](Self::title) leaves to be said.
    pub fn remark(&self) -> String {
        let Detail::Guard { condition: Some(_), action } = &self.detail else {
            return self.explanation();
        };
        let action = action.as_ref().map(|action| format!(", {action}")).unwrap_or_default();
        format!("would deoptimise ({}{action})", self.what)
    }
}

fn linked<'a>(graph: &'a Graph, node: &Node, role: Role) -> Option<&'a Node> {
    graph.node(dialect::of(graph).linked(node, role)?)
}
