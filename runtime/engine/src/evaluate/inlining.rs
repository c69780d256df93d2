//! Inlining: a callee is partially evaluated straight into the place of its call.
//!
//! So it starts with the caller's nodes as its arguments, and its frame states point to the
//! call's. The calls in a graph are taken hottest first while the budget lasts, and then the calls
//! that those have brought in. Between rounds the graph is cleaned up, so that a call which a
//! constant argument has made dead costs nothing.
//!
//! A larger callee takes longer to compile, so it has to save more: its call must be a larger share
//! of all the work in the graph.

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_compiler::{BlockId, Cfg, Frequencies, NodeId, Op, Splicer};

use super::Evaluator;
use super::calls::{PendingCall, TRIVIAL_NODES};
use super::positions::Scope;
use super::tail_calls::Ends;
use crate::engine::{CallTarget, MOST_INLINED_FRAMES};
use crate::report::{CallNode, Decision};

/// A call that runs less often than this, for each run of the compiled code, stays a call.
const LEAST_FREQUENCY: f64 = 0.01;
/// Inlining a function into itself only saves calls, and the copies multiply. So those get no more
/// than this part of the budget.
pub(super) const RECURSION_DIVISOR: usize = 3;
/// One node of a polymorphic site stands for many calls, so the budget also limits those: to one for
/// so many of its nodes, trivial ones aside.
const NODES_PER_CALL: usize = 8;
const LEAST_CALLS: usize = 32;
/// Stops chains of trivial functions, which cost no budget. It leaves an activation room for its own
/// function and a builtin.
const MOST_DEPTH: usize = MOST_INLINED_FRAMES - 2;

/// One of a site's several callees takes this much more of the budget. What is known of its result
/// is lost where they meet, and in a tree of calls such as an interpreter's they multiply at each level.
const POLYMORPHIC_NODES: usize = 100;

/// A call costs about as much as this many fixed nodes do before they are optimised.
const CALL_NODES: f64 = 60.0;
/// Inlining saves this many times as much if an argument is a new object, which may then need no allocation.
const GAIN_FOR_NEW_OBJECT: f64 = 4.0;

/// The share of all work that a call has to save for each node of its callee.
const SHARE_PER_NODE: f64 = 1.0 / 3_000.0;
/// The same inside a function that is inlined into itself.
const RECURSIVE_SHARE_PER_NODE: f64 = 1.0 / 150.0;

impl Evaluator {
    pub(super) fn inline_calls(&mut self) {
        let mut is_first_round = true;
        while !self.pending_calls.is_empty() && self.bailout.is_none() {
            if !std::mem::take(&mut is_first_round) {
                seaglass_compiler::clean_up(&mut self.graph);
            }
            self.inline_round();
        }
        // An indirect call is never pending, so no round may have come after it.
        let is_indirect = |call: &CallNode| call.decision == Decision::Indirect;
        if self.bailout.is_none() && self.calls.iter().any(is_indirect) {
            self.weigh_calls();
        }
    }

    fn inline_round(&mut self) {
        let mut splicer = Splicer::new(&self.graph);
        let mut inlined = Vec::new();
        for pending in self.hottest_first() {
            if self.bailout.is_some() {
                return;
            }
            let saving = self.saving(&pending);
            let is_dearer = pending.is_one_of_several && self.engine.options.inlining_by_benefit;
            let surcharge = if is_dearer { POLYMORPHIC_NODES } else { 0 };
            let before = self.budget;
            if self.decide(pending.call, &pending.target, before.saturating_sub(surcharge), saving)
            {
                self.budget -= if self.budget < before { surcharge } else { 0 };
                inlined.push((pending.call, self.inline(&pending, &mut splicer)));
            } else if pending.target.definition.leaves_tail_calls.get() {
                self.watch_for_tail_calls(&pending, &mut splicer);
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

    /// Brings the frequencies of the calls and the total work up to date. Returns that of each fixed node.
    fn weigh_calls(&mut self) -> FxHashMap<NodeId, f64> {
        let cfg = Cfg::new(&self.graph);
        let frequencies = Frequencies::new(&self.graph, &cfg);
        let bodies =
            cfg.blocks().iter().map(|&block| (&self.graph[block].body, frequencies[block]));
        let of_node: FxHashMap<NodeId, f64> = bodies
            .flat_map(|(body, frequency)| body.iter().map(move |&node| (node, frequency)))
            .collect();
        self.work = cfg
            .blocks()
            .iter()
            .map(|&block| {
                frequencies[block]
                    * self.graph[block]
                        .steps()
                        .filter(|&node| !self.graph[node].op.is_check())
                        .count() as f64
            })
            .sum();
        for call in &mut self.calls {
            call.frequency =
                call.invoke.and_then(|node| of_node.get(&node).copied()).unwrap_or(call.frequency);
        }
        of_node
    }

    /// The pending calls that are still in the graph.
    fn hottest_first(&mut self) -> Vec<PendingCall> {
        let of_node = self.weigh_calls();
        let mut pending = std::mem::take(&mut self.pending_calls);
        pending.retain(|call| of_node.contains_key(&call.node));
        pending.sort_by(|a, b| of_node[&b.node].total_cmp(&of_node[&a.node]));
        pending
    }

    /// Nothing is known yet of the calls that it competes with, so it leaves room for them.
    pub(super) fn decide_at_once(&mut self, call: usize, target: &CallTarget) -> bool {
        self.decide(call, target, self.budget / 2, f64::INFINITY) && self.bailout.is_none()
    }

    /// The share of all work that inlining a call is likely to save.
    fn saving(&self, pending: &PendingCall) -> f64 {
        let is_new = |&argument: &NodeId| matches!(self.graph[argument].op, Op::NewInstance(_));
        let gain = if self.graph.inputs(pending.node).iter().any(is_new) {
            GAIN_FOR_NEW_OBJECT
        } else {
            1.0
        };
        self.calls[pending.call].frequency * CALL_NODES * gain / self.work
    }

    /// Says whether to inline a call, which may take `allowance` of the budget.
    fn decide(&mut self, index: usize, target: &CallTarget, allowance: usize, saving: f64) -> bool {
        let options = &self.engine.options;
        let call = &self.calls[index];
        let callers = std::iter::successors(call.caller, |&caller| self.calls[caller].caller);
        let is_in_recursion = callers.clone().any(|caller| self.calls[caller].recursion_depth > 0);
        let recursion_depth =
            callers.filter(|&caller| self.calls[caller].target_id == call.target_id).count();
        let share_per_node = if is_in_recursion || recursion_depth > 0 {
            RECURSIVE_SHARE_PER_NODE
        } else {
            SHARE_PER_NODE
        };
        let is_builtin = target.signature().is_builtin();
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
            size if options.inlining_by_benefit && saving < size as f64 * share_per_node => {
                Decision::NotWorthItsSize
            }
            _ if self.sizeable_calls
                > LEAST_CALLS.max(options.inlining_budget as usize / NODES_PER_CALL) =>
            {
                Decision::OverBudget
            }
            size if size > allowance || recursion_depth > 0 && size > self.recursion_budget => {
                Decision::OverBudget
            }
            size => {
                self.budget -= size;
                self.recursion_budget -= if recursion_depth > 0 { size } else { 0 };
                Decision::Hot
            }
        };
        (self.calls[index].recursion_depth, self.calls[index].decision) =
            (recursion_depth, decision);
        decision.is_inlined()
    }

    /// Returns the block that the call was in.
    fn inline(&mut self, pending: &PendingCall, splicer: &mut Splicer) -> BlockId {
        let (arguments, nodes_before) = (self.graph.inputs(pending.node), self.graph.nodes_made());
        self.call = pending.call;
        self.outer_state = self.graph.state(pending.node);
        self.scope = Scope::called_at(&pending.target, self.graph[pending.node].position);
        let block = self.replace_call(pending.node, splicer, |this| {
            this.run_chain(&pending.target, &arguments)
        });
        self.calls[pending.call].graph_size = self.graph.nodes_made() - nodes_before;
        block
    }

    /// Makes a call that stays one look at whether its result is a pending call.
    fn watch_for_tail_calls(&mut self, pending: &PendingCall, splicer: &mut Splicer) {
        self.replace_call(pending.node, splicer, |this| {
            let (op, arguments) =
                (this.graph[pending.node].op.clone(), this.graph.inputs(pending.node));
            let call = this.graph.append(this.path.block, op, &arguments);
            this.graph.set_state(call, this.graph.state(pending.node));
            this.calls[pending.call].invoke = Some(call);
            this.ends_of_call(call)
        });
    }

    /// Puts what `build` makes in the place of an inner call, and returns the block that it was in.
    fn replace_call(
        &mut self,
        call: NodeId,
        splicer: &mut Splicer,
        build: impl FnOnce(&mut Self) -> Ends,
    ) -> BlockId {
        let gap = splicer.open(&mut self.graph, call);
        let block = gap.block();
        (self.path.block, self.graph.position) = (block, self.graph[call].position);
        let ends = build(self);
        self.graph.position = self.graph[call].position;
        let end = self.finish_tail_calls(ends, self.graph.state(call));
        splicer.close(&mut self.graph, gap, end);
        block
    }
}
