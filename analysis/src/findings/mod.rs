//! What the optimiser left: calls, allocations, boxes, guards and deoptimisations, the costliest first.

mod allocation;
mod call;
mod call_rows;
mod call_tree;
mod caveat;
mod condition;
mod cost;
mod deopt_trace;
mod escape;
mod finding;
mod group;
mod guard;
mod guard_search;

use std::ops::ControlFlow;

use seaglass_formats::{Error, NodeId};

pub use call_rows::Decision;
pub use call_tree::{CallRow, CallTree};
use caveat::Caveat;
pub(crate) use cost::plain_work;
pub use deopt_trace::{DeoptTrace, Fate, Traced};
pub use escape::Escape;
use finding::Detail;
pub use finding::{Finding, FindingKind};
pub use group::Group;
pub use guard_search::{DeoptError, Located};

use crate::Analysis;
use crate::compilations::{Compilation, GraphRef};
use crate::flow::Kind;
use crate::parallel::map_in_order;

/// The findings in one graph.
#[derive(Debug, Clone, Default)]
pub struct Report {
    findings: Vec<Finding>,
    /// The cost of the whole graph, in the unit of [`Finding::cost`].
    cost: f64,
    notes: Vec<&'static str>,
    advice: Vec<String>,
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
        findings.sort_by(Finding::costliest_first);
        let caveats = Caveat::all(analysis, call_tree, &findings);
        let plain = plain_work(analysis).map(|(_, cost)| cost);
        Self {
            cost: plain.chain(findings.iter().map(Finding::cost)).sum(),
            findings,
            notes: caveats.iter().map(|caveat| caveat.fact()).collect(),
            advice: caveats.iter().map(|caveat| caveat.advice(analysis.producer())).collect(),
        }
    }

    /// Loads one of a compilation's graphs, and its call tree, and reports on them.
    pub fn load(compilation: &Compilation, graph: &GraphRef) -> Result<Self, Error> {
        let analysis = graph.load()?;
        Self::new(&analysis, CallTree::load(compilation)?.as_ref()).within(
            compilation,
            graph,
            &analysis,
        )
    }

    /// Adds what the compilation knows that the graph is of: each finding's [share](Finding::share)
    /// of the time, and clearer words for the guards of a lowered graph.
    pub fn within(
        mut self,
        compilation: &Compilation,
        graph: &GraphRef,
        analysis: &Analysis,
    ) -> Result<Self, Error> {
        for finding in &mut self.findings {
            let part = if self.cost > 0.0 { finding.cost() / self.cost } else { 0.0 };
            finding.share = compilation.share().map(|share| share * part);
        }
        guard::reword(&mut self.findings, analysis, compilation, graph)?;
        Ok(self)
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

    /// The findings, the costliest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The [`notes`](Self::notes), each with the option that would help, spelt for this dump.
    pub fn advice(&self) -> &[String] {
        &self.advice
    }

    /// What the dump lacks, and what else may make the findings mislead.
    pub fn notes(&self) -> &[&'static str] {
        &self.notes
    }

    /// The calls that remain of one row of the call tree.
    pub fn calls_of(&self, row: NodeId) -> impl Iterator<Item = &Finding> {
        (self.findings.iter())
            .filter(move |finding| finding.decision().is_some_and(|found| found.row.id == row))
    }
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
