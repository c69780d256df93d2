//! Inlining: a callee is partially evaluated straight into the place of its call.
//!
//! So it starts with the caller's nodes as its arguments, and its frame states point to the
//! call's. The calls in a graph are taken hottest first while the budget lasts, and then the calls
//! that those have brought in. Between rounds the graph is cleaned up, so that a call which a
//! constant argument has made dead costs nothing.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_compiler::{BlockId, Cfg, Frequencies, Graph, NodeId};

use super::Evaluator;
use super::calls::PendingCall;
use super::positions::Scope;
use crate::report::Decision;

/// A callee of at most this many nodes is no larger than its call, and is always inlined.
const TRIVIAL_NODES: usize = 8;
/// A call that runs less often than this, for each run of the compiled code, stays a call.
const LEAST_FREQUENCY: f64 = 0.01;
/// Stops chains of trivial functions, which cost no budget.
const MOST_DEPTH: usize = 24;
/// The most that one activation has: its own function, such a chain, and a builtin.
pub(crate) const MOST_INLINED_FRAMES: usize = 1 + MOST_DEPTH + 1;

impl Evaluator<'_> {
    pub(super) fn inline_calls(&mut self) {
        let mut budget = self.engine.options.inlining_budget as usize;
        let mut is_first_round = true;
        while !self.pending_calls.is_empty() && self.bailout.is_none() {
            if !std::mem::take(&mut is_first_round) {
                seaglass_compiler::clean_up(&mut self.graph);
            }
            self.inline_round(&mut budget);
        }
    }

    fn inline_round(&mut self, budget: &mut usize) {
        let mut places = Places::new(&self.graph);
        let mut inlined = Vec::new();
        for pending in self.hottest_first() {
            let decision = self.decide(&pending, budget);
            self.calls[pending.call].decision = decision;
            if decision.is_inlined() && self.bailout.is_none() {
                inlined.push((pending.call, self.inline(&pending, &mut places)));
            }
        }
        // A callee may have turned out never to return, and have taken later calls with it.
        if self.bailout.is_none() {
            self.graph.prune_unreachable();
            let reached = FxHashSet::from_iter(self.graph.reverse_postorder());
            for (call, _) in inlined.into_iter().filter(|(_, block)| !reached.contains(block)) {
                self.calls[call].decision = Decision::Removed;
            }
        }
    }

    /// The pending calls that are still in the graph.
    fn hottest_first(&mut self) -> Vec<PendingCall> {
        let cfg = Cfg::new(&self.graph);
        let frequencies = Frequencies::new(&self.graph, &cfg);
        let bodies =
            cfg.blocks().iter().map(|&block| (&self.graph[block].body, frequencies[block]));
        let of_node: FxHashMap<NodeId, f64> = bodies
            .flat_map(|(body, frequency)| body.iter().map(move |&node| (node, frequency)))
            .collect();
        for call in &mut self.calls {
            call.frequency =
                call.invoke.and_then(|node| of_node.get(&node).copied()).unwrap_or(call.frequency);
        }
        let mut pending = std::mem::take(&mut self.pending_calls);
        pending.retain(|call| of_node.contains_key(&call.node));
        pending.sort_by(|a, b| of_node[&b.node].total_cmp(&of_node[&a.node]));
        pending
    }

    fn decide(&mut self, pending: &PendingCall, budget: &mut usize) -> Decision {
        let options = &self.engine.options;
        let call = &self.calls[pending.call];
        let callers = std::iter::successors(call.caller, |&caller| self.calls[caller].caller);
        let recursion_depth =
            callers.filter(|&caller| self.calls[caller].target_id == call.target_id).count();
        let is_builtin = pending.target.signature().section.is_none();
        // What is left of the graph's limit after inlining is for peeling and lowering.
        let is_crowded = self.graph.nodes_made() > options.maximum_graph_size as usize / 2;
        let decision = match call.tree_size {
            _ if !options.inlining => Decision::Disabled,
            _ if is_crowded => Decision::OverBudget,
            _ if is_builtin && call.depth < MOST_INLINED_FRAMES => Decision::Trivial,
            _ if recursion_depth > options.inlining_recursion_depth as usize => {
                Decision::TooRecursive
            }
            _ if call.depth > MOST_DEPTH => Decision::TooDeep,
            ..=TRIVIAL_NODES => Decision::Trivial,
            _ if call.frequency < LEAST_FREQUENCY => Decision::TooRare,
            size if size > *budget => Decision::OverBudget,
            size => {
                *budget -= size;
                Decision::Hot
            }
        };
        self.calls[pending.call].recursion_depth = recursion_depth;
        decision
    }

    /// Returns the block that the call was in.
    fn inline(&mut self, pending: &PendingCall, places: &mut Places) -> BlockId {
        let (block, index) = places.of(pending.node);
        let after = self.graph[block].body.split_off(index).split_off(1);
        let end = self.graph.open(block);
        let nodes_before = self.graph.nodes_made();

        self.path.block = block;
        self.begin_function(&pending.target, &self.graph.inputs(pending.node));
        self.call = pending.call;
        self.outer_state = self.graph.state(pending.node);
        self.scope = Scope::called_at(&pending.target, self.graph[pending.node].position);
        let last = match self.run_root(&pending.target.root) {
            Ok(result) => {
                self.graph.replace(pending.node, result);
                self.path.block
            }
            Err(_) => self.graph.new_block(),
        };
        places.note_move(pending.node, last, self.graph[last].body.len());
        self.graph[last].body.extend(after);
        self.graph.close(last, end);
        self.calls[pending.call].graph_size = self.graph.nodes_made() - nodes_before;
        block
    }
}

/// Finds a call, though inlining the calls before it keeps moving the rest of its block.
struct Places {
    /// Each fixed node's block and index at the start of the round.
    original: FxHashMap<NodeId, (BlockId, usize)>,
    /// Where the nodes are now that came after such a place.
    moved: BTreeMap<(BlockId, usize), (BlockId, usize)>,
}

impl Places {
    fn new(graph: &Graph) -> Self {
        let in_block = |block: BlockId| {
            graph[block].body.iter().enumerate().map(move |(index, &node)| (node, (block, index)))
        };
        let original = graph.reverse_postorder().into_iter().flat_map(in_block).collect();
        Self { original, moved: BTreeMap::new() }
    }

    fn of(&self, call: NodeId) -> (BlockId, usize) {
        let (block, index) = self.original[&call];
        match self.moved.range((block, 0)..(block, index)).next_back() {
            Some((&(_, cut), &(new_block, start))) => (new_block, start + index - (cut + 1)),
            None => (block, index),
        }
    }

    fn note_move(&mut self, after: NodeId, block: BlockId, start: usize) {
        self.moved.insert(self.original[&after], (block, start));
    }
}
