//! The frame states of a graph that are of a dispatch loop, and the order in which control meets them.

use seaglass_formats::{Graph, NodeId};

use crate::dialect::{self, DispatchState};
use crate::flow::{Flow, Kind};

/// Inlining is never nearly this deep. It bounds the work for each node of a damaged graph.
const MAX_DEPTH: usize = 256;

/// One state of a dispatch loop.
pub(super) struct Dispatch<'a> {
    pub(super) state: DispatchState<'a>,
    /// The state of the dispatch loop that called this one's function.
    pub(super) outer: Option<usize>,
    depth: usize,
}

pub(super) struct States<'a> {
    graph: &'a Graph,
    /// Each after its outer one.
    pub(super) dispatches: Vec<Dispatch<'a>>,
    /// For each node that is a state, the nearest dispatch at it or outside it.
    nearest: Vec<Option<usize>>,
}

impl<'a> States<'a> {
    /// `None` if the graph has no state of a dispatch loop.
    pub(super) fn of(graph: &'a Graph) -> Option<Self> {
        let dialect = dialect::of(graph);
        let nodes = graph.nodes();
        nodes.iter().find_map(|node| dialect.dispatch_state(graph, node))?;
        let mut states = Self { graph, dispatches: Vec::new(), nearest: vec![None; nodes.len()] };
        let mut is_seen = vec![false; nodes.len()];
        let outer_of = |&node: &usize| graph.index_of(dialect.outer_state(&nodes[node])?);
        for node in (0..nodes.len()).filter(|&node| Kind::of(&nodes[node]) == Kind::State) {
            let unseen: Vec<usize> = std::iter::successors(Some(node), outer_of)
                .take_while(|&state| !std::mem::replace(&mut is_seen[state], true))
                .collect();
            for node in unseen.into_iter().rev() {
                let outer = outer_of(&node).and_then(|outer| states.nearest[outer]);
                let depth = outer.map_or(0, |outer| states.dispatches[outer].depth + 1);
                states.nearest[node] = outer;
                if let Some(state) = dialect.dispatch_state(graph, &nodes[node])
                    && depth < MAX_DEPTH
                {
                    states.nearest[node] = Some(states.dispatches.len());
                    states.dispatches.push(Dispatch { state, outer, depth });
                }
            }
        }
        Some(states)
    }

    /// The dispatch that a node is, or is within, if it is a state.
    pub(super) fn at_state(&self, node: usize) -> Option<usize> {
        self.nearest[node]
    }

    /// If a node has a state of its own, then that state's dispatch if it has one.
    pub(super) fn own(&self, node: usize) -> Option<Option<usize>> {
        let state = dialect::of(self.graph).own_state(&self.graph.nodes()[node])?;
        Some(self.at_id(state))
    }

    /// The dispatch to which a node goes back if it deoptimises.
    pub(super) fn earlier(&self, node: usize) -> Option<usize> {
        self.at_id(dialect::of(self.graph).earlier_state(&self.graph.nodes()[node])?)
    }

    fn at_id(&self, state: NodeId) -> Option<usize> {
        self.nearest[self.graph.index_of(state)?]
    }

    /// The variable at which the loop of these dispatches reads the guest's bytes.
    pub(super) fn indexing_variable(&self, dispatches: &[usize]) -> Option<usize> {
        let states = dispatches.iter().map(|&it| &self.dispatches[it].state);
        dialect::of(self.graph).indexing_variable(states.max_by_key(|it| it.byte_arrays.len())?)
    }

    /// A dispatch and those outside it, from the outermost inwards.
    pub(super) fn chain(&self, dispatch: usize) -> Vec<usize> {
        let outwards = std::iter::successors(Some(dispatch), |&it| self.dispatches[it].outer);
        let mut chain: Vec<usize> = outwards.collect();
        chain.reverse();
        chain
    }

    /// For each control node, the dispatch of the last state before it, if all ways to it agree.
    pub(super) fn before_each_node(&self, flow: &Flow) -> Vec<Option<usize>> {
        let mut before = vec![None; self.nearest.len()];
        // A back edge is seen before its block is, and so leaves a loop's header with none.
        let mut at_end = vec![None; flow.blocks().len()];
        for (index, block) in flow.blocks().iter().enumerate() {
            let ways_in = block.predecessors.iter().map(|&block| at_end[block]);
            let mut last = ways_in.reduce(|one, other| one.filter(|_| one == other)).flatten();
            for &node in &block.nodes {
                before[node] = last;
                last = self.own(node).unwrap_or(last);
            }
            at_end[index] = last;
        }
        before
    }
}
