//! Inlining: a callee is partially evaluated straight into the place of its call.
//!
//! So it starts with the caller's nodes as its arguments, and its frame states point to the
//! call's. The calls in a graph are taken hottest first while the budget lasts, and then the calls
//! that those have brought in. Between rounds the graph is cleaned up, so that a call which a
//! constant argument has made dead costs nothing.

use rustc_hash::FxHashMap;
use seaglass_compiler::{BlockId, Cfg, Frequencies, NodeId};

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

impl Evaluator<'_> {
    pub(super) fn inline_calls(&mut self) {
        let mut budget = self.engine.options.inlining_budget as usize;
        let mut is_first_round = true;
        while !self.pending_calls.is_empty() && self.bailout.is_none() {
            if !std::mem::take(&mut is_first_round) {
                seaglass_compiler::clean_up(&mut self.graph);
            }
            for pending in self.hottest_first() {
                let decision = self.decide(&pending, &mut budget);
                self.calls[pending.call].decision = decision;
                if decision.is_inlined() && self.bailout.is_none() {
                    self.inline(&pending);
                }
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
            _ if is_builtin => Decision::Trivial,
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

    fn place_of(&self, node: NodeId) -> Option<(BlockId, usize)> {
        let index_in =
            |block: BlockId| self.graph[block].body.iter().position(|&step| step == node);
        self.graph.reverse_postorder().into_iter().find_map(|block| Some((block, index_in(block)?)))
    }

    fn inline(&mut self, pending: &PendingCall) {
        // A callee that was inlined earlier in this round may have turned out never to return.
        let Some((block, index)) = self.place_of(pending.node) else {
            self.calls[pending.call].decision = Decision::Removed;
            return;
        };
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
        self.graph[last].body.extend(after);
        self.graph.close(last, end);
        self.graph.prune_unreachable();
        self.calls[pending.call].graph_size = self.graph.nodes_made() - nodes_before;
    }
}
