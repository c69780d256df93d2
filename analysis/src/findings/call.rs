//! Calls that remain.

use super::call_rows::rows_of_calls;
use super::{CallTree, Detail, Finding, FindingKind};
use crate::Analysis;
use crate::dialect::{self, CallKind, CallState, Kind};

pub(super) fn findings(analysis: &Analysis, tree: Option<&CallTree>) -> Vec<Finding> {
    let graph = &**analysis.graph();
    let dialect = dialect::of(graph);
    let indices: Vec<usize> =
        (0..graph.nodes().len()).filter(|&index| analysis.kind(index) == Kind::Call).collect();
    let calls: Vec<_> = (indices.iter().map(|&index| &graph.nodes()[index]))
        .map(|call| (call, dialect.callee(graph, call)))
        .collect();
    let decisions = rows_of_calls(&calls, tree.map_or(&[], CallTree::rows));
    (indices.into_iter().zip(calls).zip(decisions))
        .map(|((index, (_, callee)), decision)| {
            let (function, kind) = match decision.as_ref().map(|decision| &decision.row) {
                Some(row) if row.is(CallState::Indirect) => (None, CallKind::IndirectGuest),
                Some(row) => (Some(&row.callee), CallKind::Guest),
                None => (None, callee.kind),
            };
            let function = function.map(|name| dialect.plain_function_name(name));
            let (what, reason) = (function.unwrap_or(callee.name), callee.reason);
            let errand = dialect.errand(reason.as_deref().unwrap_or(&what));
            let detail = Detail::Call { kind, decision: decision.map(Box::new), reason, errand };
            Finding::at(analysis, index, FindingKind::Call, what, detail)
        })
        .collect()
}
