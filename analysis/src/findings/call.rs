//! Calls that remain, each tied to its row in the call tree.
//!
//! A row names its call's node. But Graal replaces a call that it does not inline with one to
//! `callBoundary`, under a new id, so the two are mostly matched by the guest stack that they share.

use std::fmt;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use seaglass_formats::{Graph, Length, Node};

use super::{CallRow, CallTree, Detail, Finding, FindingKind};
use crate::Analysis;
use crate::compilation::plain_function_name;
use crate::flow::Kind;

/// What sort of code a call goes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CallKind {
    /// A guest function.
    Guest,
    /// A guest function that is not known when compiling.
    IndirectGuest,
    /// A method of the interpreter, or of a Java program, that is known when compiling.
    Direct,
    /// A method that depends on its receiver.
    Virtual,
    /// A helper in the virtual machine.
    Runtime,
}

impl CallKind {
    /// It in words.
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Guest => "a guest call that was not inlined",
            Self::IndirectGuest => "a guest call whose callee is not known when compiling",
            Self::Direct => {
                "a method that was not inlined, such as a builtin or a @TruffleBoundary"
            }
            Self::Virtual => "a virtual call: the receiver's class is not known when compiling",
            Self::Runtime => "a call into the runtime",
        }
    }

    fn of(graph: &Graph, call: &Node, target: &str) -> Self {
        let call_target = call.linked("callTarget").and_then(|id| graph.node(id));
        let invoke_kind = call_target.and_then(|node| node.properties().get_str("invokeKind"));
        let is_indirect = || {
            let frames = call.position().into_iter().flat_map(|position| position.frames());
            frames.take(GUEST_CALL_FRAMES).any(|frame| &*frame.method().name == "callIndirect")
        };
        match target.rsplit('.').next() {
            Some("callBoundary" | "doInvoke") if is_indirect() => Self::IndirectGuest,
            Some("callBoundary" | "callDirect" | "doInvoke") => Self::Guest,
            Some("callIndirect") => Self::IndirectGuest,
            _ if call.property("descriptorName").is_some() => Self::Runtime,
            _ if matches!(invoke_kind, Some("Virtual" | "Interface")) => Self::Virtual,
            _ => Self::Direct,
        }
    }
}

/// How many of Truffle's own frames lie between `callBoundary` and the interpreter's call node.
const GUEST_CALL_FRAMES: usize = 3;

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

/// A hash of the guest stack at a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CallSite(u64);

impl CallSite {
    pub(super) fn of(call: &Node) -> Option<Self> {
        let mut guest_stack: Vec<_> = call.position()?.locations().get(1..)?.iter().collect();
        guest_stack.dedup();
        (!guest_stack.is_empty()).then(|| Self(FxBuildHasher.hash_one(guest_stack)))
    }
}

pub(super) fn findings(analysis: &Analysis, tree: Option<&CallTree>) -> Vec<Finding> {
    let graph = analysis.graph();
    let calls: Vec<(usize, &Node, String, CallKind)> = (graph.nodes().iter().enumerate())
        .filter(|&(index, _)| analysis.kind(index) == Kind::Call)
        .map(|(index, call)| {
            let target = target_name(call);
            let kind = CallKind::of(graph, call, &target);
            (index, call, target, kind)
        })
        .collect();
    let guest_calls = calls.iter().filter(|(.., kind)| *kind == CallKind::Guest).count();
    let mut matcher = Matcher::new(tree.map_or(&[], CallTree::rows), guest_calls);
    (calls.into_iter())
        .map(|(index, call, target, kind)| {
            let decision = matcher.decision(call, kind);
            let (what, kind) = match &decision {
                Some(Decision { row, .. }) if row.state == "Indirect" => {
                    (target, CallKind::IndirectGuest)
                }
                Some(Decision { row, .. }) => (plain_function_name(&row.callee), CallKind::Guest),
                None => (target, kind),
            };
            let detail = Detail::Call { kind, decision: decision.map(Box::new) };
            Finding::at(analysis, index, FindingKind::Call, what, detail)
        })
        .collect()
}

fn target_name(call: &Node) -> String {
    let target = call.property("targetMethod").or_else(|| call.property("descriptorName"));
    let name = target.map_or_else(|| call.name(), |target| target.text_at(Length::Short));
    name.trim_start_matches("Direct#").to_owned()
}

struct Matcher<'a> {
    by_invoke: FxHashMap<i32, &'a CallRow>,
    by_site: FxHashMap<CallSite, &'a CallRow>,
    /// The last resort, for a dump with no positions: as many rows as calls pair off in order.
    in_order: std::vec::IntoIter<&'a CallRow>,
}

impl<'a> Matcher<'a> {
    fn new(rows: &'a [CallRow], guest_calls: usize) -> Self {
        // Only a call whose callers were all inlined can be in the graph.
        let mut left = Vec::new();
        let mut visible_depth = usize::MAX;
        for row in rows.iter().filter(|row| row.depth > 0) {
            if row.depth <= visible_depth {
                visible_depth = if row.is_inlined() { usize::MAX } else { row.depth };
                left.extend(Some(row).filter(|row| !row.is_inlined() && row.state != "Removed"));
            }
        }
        let by_invoke = left.iter().filter_map(|&row| Some((row.invoke?, row))).collect();
        let by_site: FxHashMap<_, _> =
            left.iter().rev().filter_map(|&row| Some((row.site?, row))).collect();
        left.retain(|row| row.state != "Indirect");
        if !by_site.is_empty() || left.len() != guest_calls {
            left.clear();
        }
        Self { by_invoke, by_site, in_order: left.into_iter() }
    }

    fn decision(&mut self, call: &Node, kind: CallKind) -> Option<Decision> {
        let next = if kind == CallKind::Guest { self.in_order.next() } else { None };
        if let Some(&row) = self.by_invoke.get(&call.id()) {
            return Some(Decision { row: row.clone(), is_inferred: false });
        }
        let is_guest = matches!(kind, CallKind::Guest | CallKind::IndirectGuest);
        let at_site = || self.by_site.get(&CallSite::of(call)?).copied();
        let row = is_guest.then(at_site).flatten().or(next)?;
        Some(Decision { row: row.clone(), is_inferred: true })
    }
}
