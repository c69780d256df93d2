//! Copies one round of a loop, for peeling and for unrolling.
//!
//! After the copy, each exit can be reached two ways, so values that are used past the loop get
//! phis there.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::cfg::{Cfg, Loop};
use crate::ir::{BlockId, Graph, Inputs, NodeId, Op};

/// The most fixed nodes that one pass over the loops may copy.
const BUDGET: usize = 3000;

/// Where the copy goes. The number is that of the header's edge that it goes on.
#[derive(Clone, Copy)]
pub(super) enum Placement {
    BeforeLoop = 0,
    /// Only for a loop with one back edge.
    AfterRound = 1,
}

/// Copies a round of each loop that has at most `size_limit` fixed nodes, inner loops first.
pub(super) fn in_each_loop(
    graph: &mut Graph,
    placement: Placement,
    size_limit: impl Fn(&Graph, &Loop) -> usize,
) {
    let headers: Vec<BlockId> = Cfg::new(graph).loops.iter().map(|each| each.header).collect();
    let mut budget = BUDGET;
    for header in headers {
        let cfg = Cfg::new(graph);
        let Some(copied) = cfg.loops.iter().find(|each| each.header == header) else { continue };
        let size: usize = copied.blocks.iter().map(|&block| graph[block].body.len() + 1).sum();
        if size <= size_limit(graph, copied).min(budget) {
            budget -= size;
            let copier = Copier {
                homes: cfg.homes(graph),
                graph,
                cfg: &cfg,
                copied,
                edge: placement as usize,
                copies: FxHashMap::default(),
                exits: Vec::new(),
                outside: FxHashMap::default(),
            };
            copier.run();
            super::clean_up(graph);
        }
    }
}

struct Copier<'a> {
    graph: &'a mut Graph,
    /// As it was before the copy.
    cfg: &'a Cfg,
    copied: &'a Loop,
    /// Which of the header's edges gets the copy.
    edge: usize,
    homes: SecondaryMap<NodeId, Option<BlockId>>,
    /// What each node is in the copy.
    copies: FxHashMap<NodeId, NodeId>,
    /// The blocks right outside the loop. Each now merges the loop and then the copy.
    exits: Vec<BlockId>,
    /// What a node is in a block past the loop, and in all that this block dominates.
    outside: FxHashMap<(NodeId, BlockId), NodeId>,
}

impl Copier<'_> {
    fn run(mut self) {
        let blocks = self.copy_blocks();
        self.connect(&blocks);
        let mut regions = SecondaryMap::<BlockId, Option<BlockId>>::new();
        for &block in &self.cfg.order {
            let Some(dominator) = self.cfg.dominator(block) else { continue };
            if !self.copied.members.contains(block) {
                let follows_loop = self.copied.members.contains(dominator);
                regions[block] = if follows_loop { Some(block) } else { regions[dominator] };
            }
            if let Some(region) = regions[block] {
                self.repair(block, region);
            }
        }
    }

    /// Copies the loop's blocks and nodes, with no edges yet.
    fn copy_blocks(&mut self) -> FxHashMap<BlockId, BlockId> {
        let header = self.copied.header;
        for &phi in &self.graph[header].phis {
            self.copies.insert(phi, self.graph.input(phi, self.edge));
        }
        let mut blocks = FxHashMap::default();
        let mut phis = Vec::new();
        for &block in &self.copied.blocks {
            let original = self.graph[block].clone();
            self.graph.position = self.graph[original.begin].position;
            let copy = self.graph.new_block();
            blocks.insert(block, copy);
            if block != header {
                let begin = self.graph[copy].begin;
                self.graph[begin].op = self.graph[original.begin].op.clone();
                for &phi in &original.phis {
                    self.graph.position = self.graph[phi].position;
                    self.copies.insert(phi, self.graph.add_phi(copy, &[], self.graph[phi].stamp));
                    phis.push(phi);
                }
            }
            for node in original.steps() {
                let (inputs, state) = self.map_operands(node, Self::in_copy);
                self.graph.position = self.graph[node].position;
                let place = if node == original.end() { Graph::finish } else { Graph::append };
                let op = self.graph[node].op.clone();
                let twin = place(self.graph, copy, op, &inputs);
                self.graph.set_state(twin, state);
                self.copies.insert(node, twin);
            }
        }
        for phi in phis {
            *self.graph.inputs_mut(self.copies[&phi]) = self.map_operands(phi, Self::in_copy).0;
        }
        blocks
    }

    /// Puts the copy on its edge to the header.
    fn connect(&mut self, blocks: &FxHashMap<BlockId, BlockId>) {
        let header = self.copied.header;
        self.graph.position = self.graph[self.graph[header].begin].position;
        let next_round = self.graph.new_block();
        for &block in &self.copied.blocks {
            let copy = blocks[&block];
            if block != header {
                let entering = self.graph[block].predecessors.iter().map(|from| blocks[from]);
                self.graph[copy].predecessors = entering.collect();
            }
            for (side, next) in self.graph[block].successors.clone().into_iter().enumerate() {
                let target = match blocks.get(&next) {
                    _ if next == header => next_round,
                    Some(&inside) => inside,
                    None => self.share_exit(block, side, copy),
                };
                self.graph[copy].successors.push(target);
            }
        }

        let entering = self.graph[header].predecessors.clone();
        self.graph[entering[self.edge]].successors[0] = blocks[&header];
        self.graph[blocks[&header]].predecessors = vec![entering[self.edge]];
        self.graph[next_round].predecessors =
            entering[1..].iter().map(|from| blocks[from]).collect();
        self.graph.finish(next_round, Op::Jump, &[]);
        self.graph[next_round].successors.push(header);
        self.graph[header].predecessors[self.edge] = next_round;
        let phis = self.graph[header].phis.clone();
        for phi in phis {
            let values = &self.graph.inputs(phi)[1..];
            let values: Inputs = values.iter().map(|&value| self.in_copy(value)).collect();
            self.graph.position = self.graph[phi].position;
            self.graph.inputs_mut(phi)[self.edge] = self.graph.merge_values(next_round, &values);
        }
    }

    /// Makes an exit of `block` a merge of the ways out of it and out of its copy.
    /// Returns the copy's new successor.
    fn share_exit(&mut self, block: BlockId, side: usize, copy: BlockId) -> BlockId {
        let exit = self.graph[block].successors[side];
        self.exits.push(exit);
        self.graph[exit].predecessors.clear();
        let [from_loop, from_copy] = [block, copy].map(|from| {
            let edge = self.graph.new_block();
            self.graph[edge].predecessors.push(from);
            self.graph.jump(edge, exit);
            edge
        });
        self.graph[block].successors[side] = from_loop;
        from_copy
    }

    fn map_operands(
        &mut self,
        node: NodeId,
        mut map: impl FnMut(&mut Self, NodeId) -> NodeId,
    ) -> (Inputs, Option<NodeId>) {
        let inputs = self.graph.inputs(node).into_iter().map(|input| map(self, input)).collect();
        (inputs, self.graph.state(node).map(|state| map(self, state)))
    }

    fn in_copy(&mut self, node: NodeId) -> NodeId {
        self.graph.substitute(node, &mut self.copies)
    }

    /// Makes a block past the loop use the phis at the exits.
    fn repair(&mut self, block: BlockId, region: BlockId) {
        for node in self.graph[block].steps().collect::<Vec<_>>() {
            let (inputs, state) =
                self.map_operands(node, |this, used| this.past_loop(used, region));
            *self.graph.inputs_mut(node) = inputs;
            self.graph.set_state(node, state);
        }
        for (phi, index) in self.graph.outgoing_phis(block) {
            self.graph.inputs_mut(phi)[index] =
                self.past_loop(self.graph.input(phi, index), region);
        }
    }

    /// What `node` is in `region`: a block outside the loop whose dominator is inside.
    fn past_loop(&mut self, node: NodeId, region: BlockId) -> NodeId {
        if let Some(&known) = self.outside.get(&(node, region)) {
            return known;
        }
        let result = if self.graph[node].op.is_floating() {
            let (inputs, state) =
                self.map_operands(node, |this, used| this.past_loop(used, region));
            self.graph.rebuild(node, &inputs, state)
        } else if self.homes[node].is_some_and(|home| self.copied.members.contains(home)) {
            let values: Inputs = if self.exits.contains(&region) {
                Inputs::from_slice(&[node, self.copies[&node]])
            } else {
                let entering = self.graph[region].predecessors.clone();
                entering
                    .into_iter()
                    .map(|from| self.past_loop(node, self.region_of(from)))
                    .collect()
            };
            self.graph.position = self.graph[node].position;
            self.graph.merge_values(region, &values)
        } else {
            node
        };
        self.outside.insert((node, region), result);
        result
    }

    fn region_of(&self, block: BlockId) -> BlockId {
        let outside = self.cfg.dominators(block).take_while(|&b| !self.copied.members.contains(b));
        outside.last().unwrap_or(block)
    }
}
