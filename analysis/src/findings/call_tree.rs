//! Truffle's call tree as a table: each guest call, and what the inliner decided about it.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use seaglass_formats::{Error, Graph, Node, NodeId};

use crate::advice::{Producer, Setting};
use crate::compilations::{Compilation, GraphRef};
use crate::dialect::{self, CallState, Kind};
use crate::source::SourceName;
use crate::stack::{Frame, Stacks};

/// How deep an inliner follows a recursion unless told otherwise.
const USUAL_RECURSION_LIMIT: i64 = 2;

/// One call of a [`CallTree`], or at depth 0 the compiled function itself.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CallRow {
    /// Its node in the call tree's graph.
    pub id: NodeId,
    /// The function that is called.
    pub callee: String,
    /// `Inlined`, `Cutoff`, `Expanded`, `Removed`, `Indirect` or `BailedOut`.
    pub state: String,
    /// How many calls lead to it.
    pub depth: usize,
    /// How often the callee is already on the way to it.
    pub recursion_depth: Option<i64>,
    /// How often it is called for each entry to the compilation.
    pub frequency: Option<f64>,
    /// The size of the callee, if it was explored.
    pub ir_nodes: Option<i64>,
    /// The inliner's own reason. Only Seaglass's runtime gives one.
    pub reason: Option<String>,
    /// The guest expression that makes the call, if the tree still has it.
    pub guest: Option<Frame>,
    /// Where the callee starts, if the tree has its IR.
    pub(crate) start: Option<Frame>,
    /// The id of the call's node when the decision was made.
    pub(super) invoke: Option<NodeId>,
    pub(super) site: Option<CallSite>,
    decided: Option<CallState>,
    guess: Option<String>,
}

impl CallRow {
    fn read(node: &Node, depth: usize, ir: &[Option<&Graph>]) -> Self {
        let facts = dialect::of(node).call_facts(node);
        let invoke = facts.invoke;
        let mut calls = ir.iter().flatten().filter_map(|ir| ir.node(invoke?));
        let call = calls.find(|call| Kind::of(call) == Kind::Call);
        Self {
            id: node.id(),
            callee: node.name().into_owned(),
            state: facts.state_name.unwrap_or_default().to_owned(),
            decided: facts.state,
            depth,
            recursion_depth: facts.recursion_depth,
            frequency: facts.frequency,
            ir_nodes: facts.size,
            reason: facts.reason.map(str::to_owned),
            guest: Stacks::of_nodes([call.unwrap_or(node)]).guest_frame(0).cloned(),
            start: facts.ir.and_then(start_of),
            invoke,
            guess: None,
            site: call.and_then(CallSite::of),
        }
    }

    /// Whether the callee's code became part of the compilation.
    pub fn is_inlined(&self) -> bool {
        self.is(CallState::Inlined)
    }

    pub(super) fn is(&self, state: CallState) -> bool {
        self.decided == Some(state)
    }

    /// Whether the callee is among the call's own callers.
    pub(crate) fn is_recursive(&self) -> bool {
        self.recursion_depth.is_some_and(|depth| depth > 0)
    }

    /// The state in words. Graal records no reasons, so what is only likely is called a guess.
    pub fn explanation(&self) -> String {
        if let Some(reason) = &self.reason {
            return reason.clone();
        }
        let size = self.ir_nodes.map(|count| format!(" ({count} nodes)")).unwrap_or_default();
        let state = match self.decided {
            Some(CallState::Inlined) if self.depth == 0 => "the function that is compiled",
            Some(CallState::Inlined) => &format!("inlined{size}"),
            Some(CallState::Cutoff) => "never explored",
            Some(CallState::Expanded) => &format!("explored{size} but left a call"),
            Some(CallState::Removed) => "the call was optimised away",
            Some(CallState::Indirect) => "the callee is not known when compiling",
            Some(CallState::BailedOut) => {
                "partial evaluation of the callee failed, or, from GraalVM 25.1, its own compilation did"
            }
            None => "the dump does not say what was decided",
        };
        match &self.guess {
            Some(guess) => format!("{state}; a guess: {guess}"),
            None => state.to_owned(),
        }
    }

    /// What probably kept the inliner from inlining it.
    fn likely_cause(&self, hindrance: Option<&str>, producer: &Producer) -> Option<String> {
        let see =
            |setting| producer.option(setting).map(|it| format!(" ({it})")).unwrap_or_default();
        let is_deep = self.recursion_depth.is_some_and(|depth| depth > USUAL_RECURSION_LIMIT);
        Some(match self.decided? {
            CallState::Cutoff if let Some(hindrance) = hindrance => hindrance.to_owned(),
            CallState::Cutoff if is_deep => {
                format!("the recursion is too deep{}", see(Setting::InliningRecursionDepth))
            }
            CallState::Cutoff => format!(
                "the budget for exploring went to hotter calls{}",
                see(Setting::InliningExpansionBudget)
            ),
            CallState::Expanded => {
                format!(
                    "it gains too little, or does not fit the budget{}",
                    see(Setting::InliningBudget)
                )
            }
            _ => return None,
        })
    }
}

/// The guest calls of one compilation.
#[derive(Debug, Clone)]
pub struct CallTree {
    graph: GraphRef,
    rows: Vec<CallRow>,
}

impl CallTree {
    /// The compilation's last call tree, if it has one.
    pub fn load(compilation: &Compilation) -> Result<Option<Self>, Error> {
        let Some(graph) = compilation.call_trees().last() else { return Ok(None) };
        let mut tree = Self { rows: rows(graph.load()?.graph()), graph: graph.clone() };
        let hindrance = if tree.is_final() {
            (compilation.tier() == Some(1)).then_some("the first tier inlines only trivial callees")
        } else {
            Some("the inliner did not run")
        };
        let producer = compilation.producer();
        for row in &mut tree.rows {
            row.guess = row.likely_cause(hindrance, &producer);
        }
        Ok(Some(tree))
    }

    /// The graph that it was read from.
    pub fn graph_ref(&self) -> &GraphRef {
        &self.graph
    }

    /// Each call, followed by those that it makes.
    pub fn rows(&self) -> &[CallRow] {
        &self.rows
    }

    /// Whether it was dumped after the inliner had decided. Some dumps only have the tree before.
    pub fn is_final(&self) -> bool {
        dialect::of(self.graph.entry()).has_decisions(&self.graph.entry().phase)
    }

    /// The calls that were inlined.
    pub fn inlined(&self) -> impl Iterator<Item = &CallRow> {
        self.rows.iter().filter(|row| row.depth > 0 && row.is_inlined())
    }
}

/// The outermost guest location of a function's own IR.
fn start_of(ir: &Graph) -> Option<Frame> {
    let mut positions = ir.nodes().iter().filter_map(Node::position);
    let start =
        positions.find_map(|position| dialect::of(ir).split_locations(position).1.last())?;
    Some(Frame::guest(start, SourceName::from_uri(&start.uri)))
}

/// A call's node is in the IR of the root once its caller is inlined, and until then in its caller's.
fn rows(graph: &Graph) -> Vec<CallRow> {
    fn ir_of(node: &Node) -> Option<&Graph> {
        dialect::of(node).call_facts(node).ir
    }
    let Some(root) = graph.nodes().first() else { return Vec::new() };
    let mut rows = Vec::new();
    let mut seen = FxHashSet::from_iter([root.id()]);
    let mut pending = vec![(root, 0, None)];
    while let Some((node, depth, caller_ir)) = pending.pop() {
        rows.push(CallRow::read(node, depth, &[ir_of(root), caller_ir]));
        let children: Vec<_> = node.successors().filter(|edge| seen.insert(edge.to)).collect();
        let children = children.into_iter().rev().filter_map(|edge| graph.node(edge.to));
        pending.extend(children.map(|child| (child, depth + 1, ir_of(node))));
    }
    rows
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
