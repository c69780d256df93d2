//! Calls that remain.

use std::fmt;

use super::call_rows::rows_of_calls;
use super::{CallRow, CallTree, Detail, Finding, FindingKind};
use crate::Analysis;
use crate::dialect::{self, CallKind, CallState, Kind};

/// The row of the call tree that a call is left from. `Display` says what was decided.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Decision {
    /// The row.
    pub row: CallRow,
    /// Whether the two were matched by their source or their order, the dump having no link.
    pub is_inferred: bool,
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CallRow { id, state, recursion_depth, .. } = &self.row;
        write!(formatter, "{state} (call tree node {id}")?;
        if self.is_inferred {
            formatter.write_str(", inferred")?;
        }
        if let Some(depth) = recursion_depth.filter(|&depth| depth > 0) {
            write!(formatter, ", recursion depth {depth}")?;
        }
        write!(formatter, "): {}", self.row.explanation())
    }
}

pub(super) fn description(kind: CallKind) -> &'static str {
    match kind {
        CallKind::Guest => "a guest call that was not inlined",
        CallKind::IndirectGuest => "a guest call whose callee is not known when compiling",
        CallKind::Interpreter => {
            "a method that was not inlined, such as a builtin or a @TruffleBoundary"
        }
        CallKind::Direct => "a method that was not inlined",
        CallKind::Virtual => "a virtual call: the receiver's class is not known when compiling",
        CallKind::Computed => "a call to an address that is not known when compiling",
        CallKind::Macro => "a call, unless a later phase has code of its own for this method",
        CallKind::NextTier => "the first tier's own request for the next tier, made once it is hot",
        CallKind::Bookkeeping => "the engine's own bookkeeping, such as profiling a guest call",
        CallKind::Runtime => "a call into the runtime",
    }
}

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
