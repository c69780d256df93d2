//! What the optimiser left: calls, allocations, boxes, guards and deoptimisations, hottest first.

mod allocation;
mod call;
mod call_tree;
mod condition;
mod deopt_trace;
mod escape;
mod finding;
mod guard;

use std::ops::ControlFlow;

use seaglass_formats::{Error, Node, NodeId};

use call::CallKind;
pub use call::Decision;
pub use call_tree::{CallRow, CallTree};
pub use deopt_trace::{DeoptError, DeoptTrace, Located};
pub use escape::Escape;
use finding::Detail;
pub use finding::{Finding, FindingKind};

use crate::Analysis;
use crate::compilation::{Compilation, GraphRef};
use crate::flow::Kind;
use crate::parallel::map_in_order;
use crate::stack::NO_POSITIONS_ADVICE;

const NO_GUEST_POSITIONS: &str =
    "this graph has no guest lines: dump with --engine.NodeSourcePositions";
const NO_CALL_TREE: &str = "there is no call tree to say why guest calls were not inlined: dump \
    with -Djdk.graal.Dump=Truffle:1 or higher";
const EARLY_CALL_TREE: &str = "the only call tree is from before inlining: dump with \
    --engine.Inlining=true to see the inliner's decisions";
const ESTIMATED: &str = "frequencies marked ~ are estimated from branch probabilities: dump with \
    -Djdk.graal.PrintGraphWithSchedule=true for the compiler's own";
const LOWERED: &str = "this graph is lowered, so allocations, boxes and guards may be hidden in \
    smaller nodes: \"Before lowering\" shows them whole";

/// The findings in one graph.
#[derive(Debug, Clone, Default)]
pub struct Report {
    findings: Vec<Finding>,
    notes: Vec<&'static str>,
}

impl Report {
    /// The findings in a graph. With its compilation's call tree, calls say why they remain.
    pub fn new(analysis: &Analysis, call_tree: Option<&CallTree>) -> Self {
        let mut findings = call::findings(analysis, call_tree);
        for index in 0..analysis.graph().nodes().len() {
            match analysis.kind(index) {
                Kind::Allocation | Kind::Box => {
                    findings.extend(allocation::findings(analysis, index))
                }
                Kind::Guard | Kind::Deopt => findings.push(guard::finding(analysis, index)),
                _ => {}
            }
        }
        findings.sort_by(Finding::hottest_first);
        Self { notes: notes(analysis, call_tree, &findings), findings }
    }

    /// Loads one of a compilation's graphs, and its call tree, and reports on them.
    pub fn load(compilation: &Compilation, graph: &GraphRef) -> Result<Self, Error> {
        Ok(Self::new(&graph.load()?, CallTree::load(compilation)?.as_ref()))
    }

    /// Reports on many graphs, on all cores, and gives each result in turn until `receive` breaks.
    pub fn load_all(
        graphs: &[(Compilation, GraphRef)],
        mut receive: impl FnMut(&Compilation, &GraphRef, Result<Self, Error>) -> ControlFlow<()>,
    ) {
        map_in_order(
            graphs,
            |(compilation, graph)| Self::load(compilation, graph),
            |(compilation, graph), report| receive(compilation, graph, report),
        );
    }

    /// The findings, hottest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What the dump lacks, each with the option that would supply it.
    pub fn notes(&self) -> &[&'static str] {
        &self.notes
    }

    /// The calls that remain of one row of the call tree.
    pub fn calls_of(&self, row: NodeId) -> impl Iterator<Item = &Finding> {
        (self.findings.iter())
            .filter(move |finding| finding.decision().is_some_and(|found| found.row.id == row))
    }
}

fn notes(analysis: &Analysis, tree: Option<&CallTree>, findings: &[Finding]) -> Vec<&'static str> {
    let (graph, stacks) = (analysis.graph(), analysis.stacks());
    let property = |key| graph.properties().get_str(key).unwrap_or_default();
    let is_truffle = ["compilationIdentifier", "graph"].into_iter().any(|key| {
        property(key).contains("Truffle") || property(key).contains("OptimizedCallTarget")
    });
    let has_guest_calls = (findings.iter())
        .any(|finding| matches!(finding.detail, Detail::Call { kind: CallKind::Guest, .. }));
    let is_lowered = |node: &Node| node.class().simple_name().ends_with("AddressNode");
    let conditions = [
        (stacks.is_empty(), NO_POSITIONS_ADVICE),
        (!stacks.is_empty() && is_truffle && !stacks.has_guest_frames(), NO_GUEST_POSITIONS),
        (has_guest_calls && tree.is_none(), NO_CALL_TREE),
        (has_guest_calls && tree.is_some_and(|tree| !tree.is_final()), EARLY_CALL_TREE),
        (findings.iter().any(|finding| finding.frequency_is_estimated), ESTIMATED),
        (
            property("StageFlags").contains("LOWERING") && graph.nodes().iter().any(is_lowered),
            LOWERED,
        ),
    ];
    let applicable = conditions.into_iter().filter(|&(applies, _)| applies && !findings.is_empty());
    applicable.map(|(_, note)| note).collect()
}

/// How many findings of each kind a graph has, without the cost of describing them.
pub(crate) fn count_by_kind(analysis: &Analysis) -> impl Fn(FindingKind) -> usize {
    let mut kinds = Vec::new();
    for index in 0..analysis.graph().nodes().len() {
        match analysis.kind(index) {
            Kind::Call => kinds.push(FindingKind::Call),
            Kind::Guard => kinds.push(FindingKind::Guard),
            Kind::Deopt => kinds.push(FindingKind::Deopt),
            Kind::Allocation | Kind::Box => {
                kinds.extend(allocation::objects(analysis, index).iter().map(|object| object.kind));
            }
            _ => {}
        }
    }
    move |wanted| kinds.iter().filter(|&&kind| kind == wanted).count()
}
