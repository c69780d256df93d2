//! Copies one round of a loop, for peeling and for unrolling.
//!
//! Loops that lie side by side are copied in one pass. They are closed first (see `close_loops`),
//! so each copy costs only as much as its loop is large.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::close_loops;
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
    let mut cfg = Cfg::new(graph);
    let mut waiting: Vec<BlockId> = cfg.loops.iter().map(|each| each.header).collect();
    let mut budget = BUDGET;
    loop {
        let mut chosen = Vec::new();
        // A loop around one that is copied now waits for the next pass, which knows its new size.
        let mut growing = EntitySet::new();
        waiting.retain(|&header| {
            let Some(candidate) = cfg.loop_at(header) else { return false };
            if growing.contains(header) {
                return true;
            }
            let size: usize =
                candidate.blocks.iter().map(|&block| graph.work(block).count() + 1).sum();
            if size <= budget && size <= size_limit(graph, candidate) {
                budget -= size;
                chosen.push(candidate);
                growing.extend(cfg.loops_around(header).map(|around| around.header));
            }
            false
        });
        if chosen.is_empty() {
            return;
        }
        close_loops::run(graph, &cfg, &chosen);
        let mut copies = FxHashMap::default();
        for copied in chosen {
            let mut copier =
                Copier { graph, copied, edge: placement as usize, copies: &mut copies };
            let blocks = copier.copy_blocks();
            copier.connect(&blocks);
        }
        super::clean_up(graph);
        cfg = Cfg::new(graph);
    }
}

struct Copier<'a> {
    graph: &'a mut Graph,
    copied: &'a Loop,
    /// Which of the header's edges gets the copy.
    edge: usize,
    /// What each node is in the copy. No closed loop uses another's nodes, so they share this,
    /// and what depends on none of them is looked through only once.
    copies: &'a mut FxHashMap<NodeId, NodeId>,
}

impl Copier<'_> {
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
                let inputs = self.copied_inputs(node);
                let state = self.graph.state(node).map(|state| self.in_copy(state));
                self.graph.position = self.graph[node].position;
                let place = if node == original.end() { Graph::finish } else { Graph::append };
                let op = self.graph[node].op.clone();
                let twin = place(self.graph, copy, op, &inputs);
                self.graph.set_state(twin, state);
                self.copies.insert(node, twin);
            }
        }
        for phi in phis {
            *self.graph.inputs_mut(self.copies[&phi]) = self.copied_inputs(phi);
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
        for phi in self.graph[exit].phis.clone() {
            let from_copy = self.in_copy(self.graph.input(phi, 0));
            self.graph.inputs_mut(phi).push(from_copy);
        }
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

    fn copied_inputs(&mut self, node: NodeId) -> Inputs {
        self.graph.inputs(node).into_iter().map(|input| self.in_copy(input)).collect()
    }

    fn in_copy(&mut self, node: NodeId) -> NodeId {
        self.graph.substitute(node, self.copies)
    }
}
