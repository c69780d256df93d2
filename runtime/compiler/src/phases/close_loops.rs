//! Makes all that comes after a loop use the loop's values through phis at its exits.
//!
//! A round of such a *closed* loop can be copied without looking at the rest of the graph: each of
//! those phis just gets one more input. One walk closes any number of loops, none inside another.
//!
//! Below a loop, the dominator tree falls into *regions*, each under a block whose dominator is in
//! the loop: an exit, or a merge of the ways from several. A value has one phi in each region.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::cfg::{Cfg, Loop};
use crate::ir::{BlockId, Graph, Inputs, NodeId};

pub(super) fn run(graph: &mut Graph, cfg: &Cfg, loops: &[&Loop]) {
    let mut closer = Closer {
        homes: cfg.homes(graph),
        graph,
        cfg,
        loop_of: SecondaryMap::new(),
        phis: FxHashMap::default(),
        last_answers: SecondaryMap::new(),
    };
    for &closed in loops {
        closed.blocks.iter().for_each(|&block| closer.loop_of[block] = Some(closed));
    }
    // Listed first, since the phis that are made on the way have the right inputs already.
    let passed: Vec<_> = cfg.order.iter().map(|&from| closer.graph.outgoing_phis(from)).collect();
    for (&block, passed) in cfg.order.iter().zip(passed) {
        for node in closer.graph[block].steps().collect::<Vec<_>>() {
            let (inputs, state, _) = closer.operands_in(node, block);
            *closer.graph.inputs_mut(node) = inputs;
            closer.graph.set_state(node, state);
        }
        for (phi, edge) in passed {
            let input = closer.value_in(closer.graph.input(phi, edge), block).value;
            closer.graph.inputs_mut(phi)[edge] = input;
        }
    }
}

/// What a node is in some blocks.
#[derive(Clone, Copy)]
struct Answer {
    value: NodeId,
    /// If this is a closed loop's header, the blocks of that loop. If not, all that it dominates.
    scope: BlockId,
}

struct Closer<'a> {
    graph: &'a mut Graph,
    cfg: &'a Cfg,
    homes: SecondaryMap<NodeId, Option<BlockId>>,
    /// The loop to be closed that a block is in.
    loop_of: SecondaryMap<BlockId, Option<&'a Loop>>,
    /// By a loop's value and a region.
    phis: FxHashMap<(NodeId, BlockId), NodeId>,
    /// For floating nodes, whose chains can reach back through the whole function.
    last_answers: SecondaryMap<NodeId, Option<Answer>>,
}

impl Closer<'_> {
    fn is_in(&self, block: BlockId, closed: &Loop) -> bool {
        self.loop_of[block].is_some_and(|own| own.header == closed.header)
    }

    fn value_in(&mut self, node: NodeId, block: BlockId) -> Answer {
        if self.graph[node].op.is_floating() {
            return self.floating_in(node, block);
        }
        match self.homes[node].and_then(|home| self.loop_of[home]) {
            None => Answer { value: node, scope: self.graph.entry() },
            Some(home) if self.is_in(block, home) => Answer { value: node, scope: home.header },
            Some(home) => {
                let is_below = |above: BlockId| {
                    self.cfg.depth(above) > self.cfg.depth(home.header) && !self.is_in(above, home)
                };
                let region = self.cfg.climb(block, is_below);
                Answer { value: self.phi_in(node, region), scope: region }
            }
        }
    }

    fn floating_in(&mut self, node: NodeId, block: BlockId) -> Answer {
        let holds_here = |answer: &Answer| match self.loop_of[answer.scope] {
            Some(open) => self.is_in(block, open),
            None => self.cfg.dominates(answer.scope, block),
        };
        if let Some(answer) = self.last_answers[node].filter(holds_here) {
            return answer;
        }
        let (inputs, state, scope) = self.operands_in(node, block);
        let answer = Answer { value: self.graph.rebuild(node, &inputs, state), scope };
        self.last_answers[node] = Some(answer);
        answer
    }

    /// The inputs and the state, and the narrowest of their scopes. Those all dominate `block`.
    fn operands_in(&mut self, node: NodeId, block: BlockId) -> (Inputs, Option<NodeId>, BlockId) {
        let (inputs, state) = (self.graph.inputs(node), self.graph.state(node));
        let mut scope = self.graph.entry();
        let mut map = |operand: NodeId| {
            let answer = self.value_in(operand, block);
            scope = std::cmp::max_by_key(scope, answer.scope, |&block| self.cfg.depth(block));
            answer.value
        };
        (inputs.into_iter().map(&mut map).collect(), state.map(&mut map), scope)
    }

    fn phi_in(&mut self, value: NodeId, region: BlockId) -> NodeId {
        if let Some(&phi) = self.phis.get(&(value, region)) {
            return phi;
        }
        let entering = self.graph[region].predecessors.clone();
        let inputs: Inputs =
            entering.iter().map(|&from| self.value_in(value, from).value).collect();
        self.graph.position = self.graph[value].position;
        let phi = self.graph.add_phi(region, &inputs, self.graph[value].stamp);
        self.phis.insert((value, region), phi);
        phi
    }
}
