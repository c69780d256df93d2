//! Rematerialisation: each case of a switch works out for itself the arithmetic that it shares with other cases.
//!
//! Equal nodes are one node, and the schedule has to put that before all its uses. So `top + 1` and
//! `top - 1` of an interpreter's instructions would both be worked out before every jump, and would
//! hold registers across it. Only one case runs, so its own copy is seldom more work.
//!
//! It runs last, because any clean-up would make the copies one again.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Schedule;
use crate::ir::{BlockId, Graph, Inputs, NodeId, Op};

/// So that the code grows by no more than this many nodes for each case.
const MOST_COPIED: usize = 64;

/// Says whether it has copied any.
pub(crate) fn run(graph: &mut Graph) -> bool {
    let is_switch =
        |graph: &Graph, block: BlockId| matches!(graph[graph[block].end()].op, Op::Switch(_));
    if !graph.reverse_postorder().into_iter().any(|block| is_switch(graph, block)) {
        return false;
    }
    let schedule = Schedule::new(graph);
    // A block belongs to the case of the nearest switch above it, which the case's first block names.
    let mut cases = FxHashMap::<BlockId, Case>::default();
    let mut case_of = FxHashMap::<BlockId, BlockId>::default();
    for &block in schedule.cfg.blocks() {
        let start = match graph[block].predecessors[..] {
            [from] if is_switch(graph, from) => {
                cases.insert(block, Case::new(only_for_cases(graph, &schedule, from)));
                Some(block)
            }
            _ => schedule.cfg.dominator(block).and_then(|above| case_of.get(&above).copied()),
        };
        let Some((start, case)) = start.and_then(|start| Some((start, cases.get_mut(&start)?)))
        else {
            continue;
        };
        case_of.insert(block, start);
        case.take_over(graph, block);
    }
    cases.values().any(|case| case.has_copies)
}

/// The arithmetic that is scheduled before a switch although nothing in that block needs it.
fn only_for_cases(graph: &Graph, schedule: &Schedule, switch: BlockId) -> FxHashSet<NodeId> {
    let (mut needed, mut spare) = (FxHashSet::default(), FxHashSet::default());
    for &node in schedule.nodes(switch).iter().rev() {
        let op = &graph[node].op;
        let is_cheap = matches!(op, Op::Tag | Op::Untag | Op::Arithmetic(_)) || op.is_condition();
        if is_cheap && !needed.contains(&node) && spare.len() < MOST_COPIED {
            spare.insert(node);
        } else {
            needed.extend(graph.operands(node));
        }
    }
    spare
}

struct Case {
    shared: FxHashSet<NodeId>,
    own: FxHashMap<NodeId, NodeId>,
    has_copies: bool,
}

impl Case {
    fn new(shared: FxHashSet<NodeId>) -> Self {
        Self { shared, own: FxHashMap::default(), has_copies: false }
    }

    /// Makes one of its blocks use its own nodes.
    fn take_over(&mut self, graph: &mut Graph, block: BlockId) {
        for node in graph[block].steps().collect::<Vec<_>>() {
            let (inputs, state) = self.own_operands(graph, node);
            *graph.inputs_mut(node) = inputs;
            graph.set_state(node, state);
        }
        for (phi, edge) in graph.outgoing_phis(block) {
            graph.inputs_mut(phi)[edge] = self.own(graph, graph.input(phi, edge));
        }
    }

    fn own_operands(&mut self, graph: &mut Graph, node: NodeId) -> (Inputs, Option<NodeId>) {
        let inputs = graph.inputs(node).into_iter().map(|input| self.own(graph, input)).collect();
        (inputs, graph.state(node).map(|state| self.own(graph, state)))
    }

    /// A copy of a node that is shared, or that floats and depends on one.
    fn own(&mut self, graph: &mut Graph, node: NodeId) -> NodeId {
        if !graph[node].op.is_floating() {
            return node;
        } else if let Some(&known) = self.own.get(&node) {
            return known;
        }
        let (inputs, state) = self.own_operands(graph, node);
        let mut own = node;
        if self.shared.contains(&node) || inputs != graph.inputs(node) || state != graph.state(node)
        {
            graph.position = graph[node].position;
            own = graph.add(graph[node].op.clone(), &inputs);
            graph.set_state(own, state);
            self.has_copies = true;
        }
        self.own.insert(node, own);
        own
    }
}
