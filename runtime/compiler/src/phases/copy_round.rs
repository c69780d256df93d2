//! Loop peeling: runs a loop's first round as a copy before the loop.
//!
//! This is how invariant code leaves a loop. The copy's guards and loads dominate the loop, so
//! conditional elimination and read elimination remove their twins inside it. Nothing moves to
//! where it might fail for no reason. And every variable enters the loop with the kind of value
//! that the loop gives it, which unboxing and escape analysis need.
//!
//! After the copy, each exit can be reached two ways, so values that are used past the loop get
//! phis there.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::cfg::{Cfg, Loop};
use crate::ir::{BlockId, Graph, Inputs, NodeId, Op};

/// The most fixed nodes that an innermost loop may have.
const LARGEST_INNER_LOOP: usize = 600;
/// The same for a loop around others, which is only peeled for the sake of its allocations.
const LARGEST_OUTER_LOOP: usize = 300;
/// The most fixed nodes that are copied in one compilation.
const BUDGET: usize = 3000;

pub(crate) fn run(graph: &mut Graph) {
    let headers: Vec<BlockId> = Cfg::new(graph).loops.iter().map(|each| each.header).collect();
    let mut budget = BUDGET;
    for header in headers {
        let cfg = Cfg::new(graph);
        let Some(peeled) = cfg.loops.iter().find(|each| each.header == header) else { continue };
        let size: usize = peeled.blocks.iter().map(|&block| graph[block].body.len() + 1).sum();
        if size <= size_limit(graph, peeled).min(budget) {
            budget -= size;
            let homes = cfg.homes(graph);
            let (copies, exits, outside) = Default::default();
            Peeler { graph, cfg: &cfg, peeled, homes, copies, exits, outside }.peel();
            super::clean_up(graph);
        }
    }
}

fn size_limit(graph: &Graph, peeled: &Loop) -> usize {
    let mut steps = peeled.blocks.iter().flat_map(|&block| graph[block].steps());
    if !peeled.blocks[1..].iter().any(|&block| graph.is_loop_header(block)) {
        LARGEST_INNER_LOOP
    } else if steps.any(|node| matches!(graph[node].op, Op::NewInstance(_))) {
        LARGEST_OUTER_LOOP
    } else {
        0
    }
}

struct Peeler<'a> {
    graph: &'a mut Graph,
    /// As it was before the copy.
    cfg: &'a Cfg,
    peeled: &'a Loop,
    homes: SecondaryMap<NodeId, Option<BlockId>>,
    /// What each node is in the first round.
    copies: FxHashMap<NodeId, NodeId>,
    /// The blocks right outside the loop. Each now merges the loop and then the copy.
    exits: Vec<BlockId>,
    /// What a node is in a block past the loop, and in all that this block dominates.
    outside: FxHashMap<(NodeId, BlockId), NodeId>,
}

impl Peeler<'_> {
    fn peel(mut self) {
        let blocks = self.copy_blocks();
        self.connect(&blocks);
        let mut regions = SecondaryMap::<BlockId, Option<BlockId>>::new();
        for &block in &self.cfg.order {
            let Some(dominator) = self.cfg.dominator(block) else { continue };
            if !self.peeled.members.contains(block) {
                let follows_loop = self.peeled.members.contains(dominator);
                regions[block] = if follows_loop { Some(block) } else { regions[dominator] };
            }
            if let Some(region) = regions[block] {
                self.repair(block, region);
            }
        }
    }

    /// Copies the loop's blocks and nodes, with no edges yet.
    fn copy_blocks(&mut self) -> FxHashMap<BlockId, BlockId> {
        let header = self.peeled.header;
        for &phi in &self.graph[header].phis {
            self.copies.insert(phi, self.graph.input(phi, 0));
        }
        let (mut blocks, mut phis) = (FxHashMap::default(), Vec::new());
        for &block in &self.peeled.blocks {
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
                let (inputs, state) = self.map_operands(node, Self::in_first_round);
                self.graph.position = self.graph[node].position;
                let place = if node == original.end() { Graph::finish } else { Graph::append };
                let op = self.graph[node].op.clone();
                let twin = place(self.graph, copy, op, &inputs);
                self.graph.set_state(twin, state);
                self.copies.insert(node, twin);
            }
        }
        for phi in phis {
            *self.graph.inputs_mut(self.copies[&phi]) =
                self.map_operands(phi, Self::in_first_round).0;
        }
        blocks
    }

    /// Puts the copy between the loop and the block before it.
    fn connect(&mut self, blocks: &FxHashMap<BlockId, BlockId>) {
        let header = self.peeled.header;
        self.graph.position = self.graph[self.graph[header].begin].position;
        let second_round = self.graph.new_block();
        for &block in &self.peeled.blocks {
            let copy = blocks[&block];
            if block != header {
                let entering = self.graph[block].predecessors.iter().map(|from| blocks[from]);
                self.graph[copy].predecessors = entering.collect();
            }
            for (side, next) in self.graph[block].successors.clone().into_iter().enumerate() {
                let target = match blocks.get(&next) {
                    _ if next == header => second_round,
                    Some(&inside) => inside,
                    None => self.share_exit(block, side, copy),
                };
                self.graph[copy].successors.push(target);
            }
        }

        let entering = self.graph[header].predecessors.clone();
        self.graph[entering[0]].successors[0] = blocks[&header];
        self.graph[blocks[&header]].predecessors = vec![entering[0]];
        self.graph[second_round].predecessors =
            entering[1..].iter().map(|from| blocks[from]).collect();
        self.graph.finish(second_round, Op::Jump, &[]);
        self.graph[second_round].successors.push(header);
        self.graph[header].predecessors[0] = second_round;
        let phis = self.graph[header].phis.clone();
        for phi in phis {
            let values = &self.graph.inputs(phi)[1..];
            let values: Inputs = values.iter().map(|&value| self.in_first_round(value)).collect();
            self.graph.position = self.graph[phi].position;
            self.graph.inputs_mut(phi)[0] = self.graph.merge_values(second_round, &values);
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

    fn in_first_round(&mut self, node: NodeId) -> NodeId {
        if let Some(&copy) = self.copies.get(&node) {
            return copy;
        }
        if !self.graph[node].op.is_floating() {
            return node;
        }
        let (inputs, state) = self.map_operands(node, Self::in_first_round);
        let copy = self.graph.rebuild(node, &inputs, state);
        self.copies.insert(node, copy);
        copy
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
        } else if self.homes[node].is_some_and(|home| self.peeled.members.contains(home)) {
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
        let outside = self.cfg.dominators(block).take_while(|&b| !self.peeled.members.contains(b));
        outside.last().unwrap_or(block)
    }
}
