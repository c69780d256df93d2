//! Truffle's call tree as a table: each guest call, and what the inliner decided about it.

use rustc_hash::FxHashSet;
use seaglass_formats::{Error, Graph, Node, NodeId, Value};

use super::call::CallSite;
use crate::compilation::{Compilation, GraphRef};
use crate::flow::Kind;
use crate::stack::{Frame, Stacks};

const INLINED: &str = "Inlined";
/// The default of `--engine.InliningRecursionDepth`.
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
    /// The id of the call's node when the decision was made.
    pub(super) invoke: Option<NodeId>,
    pub(super) site: Option<CallSite>,
    /// What probably keeps the inliner from exploring any call of this compilation.
    hindrance: Option<&'static str>,
}

impl CallRow {
    fn read(node: &Node, depth: usize, ir: &[Option<&Graph>]) -> Self {
        let text = |key| node.properties().get_str(key).map(str::to_owned);
        let integer = |key| node.property(key).and_then(Value::as_i64);
        let invoke = match node.property("invoke") {
            Some(Value::Node(id, _) | Value::Int(id)) => Some(*id),
            _ => None,
        };
        let mut calls = ir.iter().flatten().filter_map(|ir| ir.node(invoke?));
        let call = calls.find(|call| Kind::of(call) == Kind::Call);
        Self {
            id: node.id(),
            callee: node.name().into_owned(),
            state: text("state").unwrap_or_default(),
            depth,
            recursion_depth: integer("Recursion Depth").or(integer("recursionDepth")),
            frequency: node.property("Frequency").and_then(Value::as_f64),
            ir_nodes: integer("IR Nodes").filter(|&count| count > 0),
            reason: text("reason").filter(|reason| !reason.is_empty()),
            guest: Stacks::of_nodes([call.unwrap_or(node)]).guest_frame(0).cloned(),
            invoke,
            hindrance: None,
            site: call.and_then(CallSite::of),
        }
    }

    /// Whether the callee's code became part of the compilation.
    pub fn is_inlined(&self) -> bool {
        self.state == INLINED
    }

    /// The state in words. Graal records no reasons, so what is only likely is called a guess.
    pub fn explanation(&self) -> String {
        if let Some(reason) = &self.reason {
            return reason.clone();
        }
        let is_deep = self.recursion_depth.is_some_and(|depth| depth > USUAL_RECURSION_LIMIT);
        let size = self.ir_nodes.map(|count| format!(" ({count} nodes)")).unwrap_or_default();
        match self.state.as_str() {
            INLINED if self.depth == 0 => "the function that is compiled".into(),
            INLINED => format!("inlined{size}"),
            "Cutoff" if let Some(hindrance) = self.hindrance => {
                format!("never explored; a guess: {hindrance}")
            }
            "Cutoff" if is_deep => {
                "never explored; a guess: --engine.InliningRecursionDepth".into()
            }
            "Cutoff" => "never explored; a guess: the call is too cold, or \
                --engine.InliningExpansionBudget ran out"
                .into(),
            "Expanded" => format!(
                "explored{size} but left a call; a guess: it gains too little or does not fit \
                 --engine.InliningInliningBudget"
            ),
            "Removed" => "the call was optimised away".into(),
            "Indirect" => "the callee is not known when compiling".into(),
            "BailedOut" => "partial evaluation of the callee failed".into(),
            _ => "the dump does not say what was decided".into(),
        }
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
        for row in &mut tree.rows {
            row.hindrance = hindrance;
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
        !self.graph.entry().phase.starts_with("Before")
    }

    /// The calls that were inlined.
    pub fn inlined(&self) -> impl Iterator<Item = &CallRow> {
        self.rows.iter().filter(|row| row.depth > 0 && row.is_inlined())
    }
}

/// A call's node is in the IR of the root once its caller is inlined, and until then in its caller's.
fn rows(graph: &Graph) -> Vec<CallRow> {
    fn ir_of(node: &Node) -> Option<&Graph> {
        node.property("ir")?.as_graph().map(|ir| &**ir)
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
