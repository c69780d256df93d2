//! Scheduling: gives each floating node a block and a place in it, by global code motion.
//!
//! A node can go anywhere from the first block that has all its inputs down to the last block
//! that comes before all its uses. It goes to the least frequent of these, and to the latest among
//! equals. So invariant arithmetic rises out of loops, and values that only a deoptimisation needs
//! sink into its cold block.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::{BlockId, Graph, NodeId};
use crate::{Cfg, Frequencies};

/// A node only moves up to a block that is at least this much rarer.
const WORTH_HOISTING: f64 = 0.9;

/// Every node of a graph, in the order in which it runs.
pub struct Schedule {
    pub(crate) cfg: Cfg,
    pub(crate) frequencies: Frequencies,
    nodes: SecondaryMap<BlockId, Vec<NodeId>>,
}

impl Schedule {
    /// Schedules a graph, lowered or not.
    pub fn new(graph: &Graph) -> Self {
        let cfg = Cfg::new(graph);
        let frequencies = Frequencies::new(graph, &cfg);
        let mut scheduler = Scheduler {
            graph,
            cfg: &cfg,
            earliest: cfg.homes(graph),
            chosen: SecondaryMap::new(),
            inputs_first: Vec::new(),
            placed: EntitySet::new(),
        };
        for &block in &cfg.order {
            let passed =
                graph.outgoing_phis(block).into_iter().map(|(phi, edge)| graph.input(phi, edge));
            let used = graph[block].steps().flat_map(|node| graph.operands(node));
            used.chain(passed).for_each(|node| scheduler.note_use(node, block));
        }
        let floating = scheduler.choose_blocks(&frequencies);
        let mut nodes = SecondaryMap::new();
        for &block in &cfg.order {
            nodes[block] = scheduler.order_block(block, &floating[block]);
        }
        Self { cfg, frequencies, nodes }
    }

    /// The control flow that it was made for.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// How often each block runs.
    pub fn frequencies(&self) -> &Frequencies {
        &self.frequencies
    }

    /// The nodes of a block, from its begin to its end.
    pub fn nodes(&self, block: BlockId) -> &[NodeId] {
        &self.nodes[block]
    }
}

/// For each block, the next above it that is worth hoisting to.
fn rarer_dominators(
    cfg: &Cfg,
    frequencies: &Frequencies,
) -> SecondaryMap<BlockId, Option<BlockId>> {
    let mut rarer = SecondaryMap::new();
    for &block in &cfg.order {
        // What a dominator has passed over, as hardly rarer than itself, is passed over here too.
        let mut candidates = std::iter::successors(cfg.dominator(block), |&above| rarer[above]);
        rarer[block] =
            candidates.find(|&above| frequencies[above] < frequencies[block] * WORTH_HOISTING);
    }
    rarer
}

struct Scheduler<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    earliest: SecondaryMap<NodeId, Option<BlockId>>,
    /// At first, the last block before all uses that are known so far.
    chosen: SecondaryMap<NodeId, Option<BlockId>>,
    /// The floating nodes, each after its inputs.
    inputs_first: Vec<NodeId>,
    placed: EntitySet<NodeId>,
}

impl Scheduler<'_> {
    fn earliest(&mut self, node: NodeId) -> BlockId {
        if let Some(block) = self.earliest[node] {
            return block;
        }
        let cfg = self.cfg;
        let inputs = self.graph.inputs(node).into_iter().map(|input| self.earliest(input));
        let block = inputs.max_by_key(|&block| cfg.depth(block)).unwrap_or(cfg.order[0]);
        self.earliest[node] = Some(block);
        self.inputs_first.push(node);
        block
    }

    /// A state is no code. Its values are needed by each node that has the state, and only there.
    fn note_use(&mut self, node: NodeId, block: BlockId) {
        let op = &self.graph[node].op;
        if op.is_state() {
            self.graph.operands(node).into_iter().for_each(|value| self.note_use(value, block));
        } else if op.is_floating() {
            self.earliest(node);
            let others = self.chosen[node].unwrap_or(block);
            self.chosen[node] = Some(self.cfg.common_dominator(others, block));
        }
    }

    /// Returns the floating nodes of each block.
    fn choose_blocks(&mut self, frequencies: &Frequencies) -> SecondaryMap<BlockId, Vec<NodeId>> {
        let rarer = rarer_dominators(self.cfg, frequencies);
        let mut floating = SecondaryMap::<BlockId, Vec<NodeId>>::new();
        for node in std::mem::take(&mut self.inputs_first).into_iter().rev() {
            let highest = self.cfg.depth(self.earliest(node));
            let mut best = self.chosen[node].expect("users are placed before their inputs");
            // A constant is made again wherever it is used, so moving it gains nothing.
            while !self.graph[node].op.is_constant()
                && let Some(above) = rarer[best].filter(|&block| self.cfg.depth(block) >= highest)
            {
                best = above;
            }
            self.chosen[node] = Some(best);
            floating[best].push(node);
            self.graph.inputs(node).into_iter().for_each(|input| self.note_use(input, best));
        }
        floating
    }

    /// Each floating node comes just before the first fixed node that needs it, or else last.
    fn order_block(&mut self, id: BlockId, floating: &[NodeId]) -> Vec<NodeId> {
        let block = &self.graph[id];
        let mut order: Vec<NodeId> =
            [block.begin].into_iter().chain(block.phis.iter().copied()).collect();
        for node in block.steps() {
            let remaining = floating.iter().rev().copied().filter(|_| node == block.end());
            for needed in remaining.chain(self.graph.operands(node)) {
                self.place(needed, id, &mut order);
            }
            order.push(node);
        }
        order
    }

    fn place(&mut self, node: NodeId, block: BlockId, order: &mut Vec<NodeId>) {
        let is_state = self.graph[node].op.is_state();
        if is_state || self.chosen[node] == Some(block) && !self.placed.contains(node) {
            self.graph.operands(node).into_iter().for_each(|input| self.place(input, block, order));
            if self.placed.insert(node) {
                order.push(node);
            }
        }
    }
}
