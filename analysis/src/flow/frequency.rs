//! How often each block runs, per entry into the graph.
//!
//! The dump's figure is used where there is one. Other blocks get what flows in from their
//! predecessors, by the branch profiles if the dump has them. The same profiles give the rounds of
//! a loop that has no figure: a first pass finds what share of its header's flow comes back.

use rustc_hash::FxHashMap;
use seaglass_formats::Graph;

use super::{Block, Flow, Loop};
use crate::dialect::{self, Kind, Op, Role, Rounds};

/// Taken for a loop with no profile.
pub(super) const USUAL_ROUNDS: f64 = 10.0;
/// A profile cannot tell more rounds from none that ends.
const MOST_ROUNDS: f64 = 1e9;
/// How many blocks may lie between a loop's test and its exit.
const LONGEST_WAY_OUT: usize = 4;
/// The weight, against 1, of a branch with no profile that deoptimises or throws.
pub(super) const RARELY: f64 = 1e-5;

impl Flow {
    /// Marks the blocks that only a failed speculation or an exception leads through.
    pub(super) fn mark_ways_aside(&mut self, graph: &Graph) {
        // In a function that always throws, throwing is the main road.
        let returns = self.ops.contains(&Op::Return);
        let mut aside = self.blocks_bound_for(|sink| {
            self.kinds[sink] == Kind::Deopt || (returns && self.ops[sink] == Op::Unwind)
        });
        for (index, block) in self.blocks.iter().enumerate() {
            let mut ways_in = block.predecessors.iter().filter(|&&from| from < index).peekable();
            aside[index] |= ways_in.peek().is_some() && ways_in.all(|&from| aside[from]);
            if block.successors.len() > 1
                && let Some(handler) =
                    dialect::of(graph).linked(&graph.nodes()[block.last()], Role::Exception)
                && let Some(handler) = graph.index_of(handler).and_then(|node| self.block_of[node])
            {
                aside[handler] = true;
            }
        }
        for (block, aside) in self.blocks.iter_mut().zip(aside) {
            block.aside = aside;
        }
    }

    /// `order` keeps each loop's blocks together.
    pub(super) fn estimate_frequencies(&mut self, graph: &Graph, order: &[usize]) {
        let header = |it: &Loop| &graph.nodes()[self.blocks[it.header].first()];
        self.rounds = self.loops.iter().map(|it| dialect::of(graph).rounds(header(it))).collect();
        let returning = self.set_frequencies(graph, order);
        let mut has_learnt = false;
        for (index, exit) in self.profiled_exits(graph).into_iter().enumerate() {
            if let (None, Some(is_measured)) = (self.rounds[index], exit) {
                let count = 1.0 / (1.0 - returning[index]).max(1.0 / MOST_ROUNDS);
                self.rounds[index] = Some(Rounds { count, is_measured });
                has_learnt = true;
            }
        }
        if has_learnt {
            self.set_frequencies(graph, order);
        }
    }

    /// For each loop that a branch with a probability leaves, whether all such were measured.
    fn profiled_exits(&self, graph: &Graph) -> Vec<Option<bool>> {
        let dialect = dialect::of(graph);
        let mut exits = vec![None; self.loops.len()];
        for block in &self.blocks {
            let branch = &graph.nodes()[block.last()];
            let Some(own) = block.innermost_loop else { continue };
            let leaves = |&to: &usize| !self.blocks[to].aside && self.is_way_out(own, to);
            if block.successors.iter().any(leaves) && dialect.true_probability(branch).is_some() {
                exits[own] = Some(exits[own].unwrap_or(true) && dialect.is_measured(branch));
            }
        }
        exits
    }

    /// Whether control goes straight on from a block until it is out of the loop.
    pub(super) fn is_way_out(&self, index: usize, block: usize) -> bool {
        let onward = |&block: &usize| match self.blocks[block].successors[..] {
            [only] if only > block => Some(only),
            _ => None,
        };
        let mut way = std::iter::successors(Some(block), onward).take(LONGEST_WAY_OUT);
        way.any(|block| !self.loop_holds(index, block))
    }

    /// Sets each block's frequency, and gives the share of each loop's rounds that another follows.
    fn set_frequencies(&mut self, graph: &Graph, order: &[usize]) -> Vec<f64> {
        let (frequencies, returning) = self.spread(
            order,
            |block| block.nodes.iter().find_map(|&node| self.dumped_frequencies[node]),
            |index| self.rounds[index].map_or(USUAL_ROUNDS, |rounds| rounds.count),
            |block| self.shares(graph, block),
        );
        self.blocks.iter_mut().zip(frequencies).for_each(|(block, it)| block.frequency = it);
        returning
    }

    /// The frequency of each block, and the share of each loop's rounds that another follows.
    pub(super) fn spread(
        &self,
        order: &[usize],
        known: impl Fn(&Block) -> Option<f64>,
        rounds: impl Fn(usize) -> f64,
        shares: impl Fn(usize) -> Vec<f64>,
    ) -> (Vec<f64>, Vec<f64>) {
        let mut frequencies = vec![0.0; self.blocks.len()];
        let mut inflows = vec![0.0; self.blocks.len()];
        // What enters each loop and what leaves it. A guessed trip count must not multiply
        // the code after the loop.
        let mut entering = vec![0.0; self.loops.len()];
        let mut leaving: Vec<Vec<(usize, f64)>> = vec![Vec::new(); self.loops.len()];
        let mut open: Vec<usize> = Vec::new();

        for &index in order {
            while let Some(done) = open.pop_if(|&mut open| !self.loop_holds(open, index)) {
                let exits = std::mem::take(&mut leaving[done]);
                let total: f64 = exits.iter().map(|(_, flow)| flow).sum();
                for (target, flow) in exits.into_iter().filter(|&(_, flow)| flow > 0.0) {
                    let flow = flow / total * entering[done];
                    self.pass_on(open.last(), (target, flow), &mut inflows, &mut leaving);
                }
            }
            let block = &self.blocks[index];
            let is_entry = block.predecessors.iter().all(|&from| from >= index);
            let mut estimate = if is_entry || self.is_tree { 1.0 } else { inflows[index] };
            if let Some(own) = block.innermost_loop.filter(|&own| self.loops[own].header == index) {
                entering[own] = estimate;
                open.push(own);
                estimate *= rounds(own);
            }
            let frequency = known(block).unwrap_or(estimate.min(f64::MAX));
            for (&target, share) in block.successors.iter().zip(shares(index)) {
                let flow = (target, frequency * share);
                self.pass_on(open.last(), flow, &mut inflows, &mut leaving);
            }
            frequencies[index] = frequency;
        }
        let returning = |(it, entering): (&Loop, f64)| {
            let share = (inflows[it.header] - entering) / frequencies[it.header];
            if share.is_finite() { share.max(0.0) } else { 0.0 }
        };
        let returning = self.loops.iter().zip(entering).map(returning).collect();
        (frequencies, returning)
    }

    fn pass_on(
        &self,
        open: Option<&usize>,
        (target, flow): (usize, f64),
        inflows: &mut [f64],
        leaving: &mut [Vec<(usize, f64)>],
    ) {
        match open {
            Some(&open) if !self.loop_holds(open, target) => leaving[open].push((target, flow)),
            _ => inflows[target] += flow,
        }
    }

    /// The part of a block's frequency that goes to each successor.
    pub(super) fn shares(&self, graph: &Graph, block: usize) -> Vec<f64> {
        let block = &self.blocks[block];
        if block.successors.len() == 2
            && let Some(probability) =
                dialect::of(graph).true_probability(&graph.nodes()[block.last()])
        {
            return vec![probability, 1.0 - probability];
        }
        if let Some(shares) = self.case_shares(graph, block) {
            return shares;
        }
        let weight = |&target: &usize| if self.blocks[target].aside { RARELY } else { 1.0 };
        let total: f64 = block.successors.iter().map(weight).sum();
        block.successors.iter().map(|target| weight(target) / total).collect()
    }

    fn case_shares(&self, graph: &Graph, block: &Block) -> Option<Vec<f64>> {
        let switch = Some(block.last()).filter(|&last| self.kinds[last] == Kind::Branch)?;
        let cases = dialect::of(graph).case_probabilities(&graph.nodes()[switch])?;
        let mut of_block = FxHashMap::<usize, f64>::default();
        for (way, probability) in cases {
            *of_block.entry(self.block_of[graph.index_of(way)?]?).or_default() += probability;
        }
        let shares = block.successors.iter().map(|way| of_block.remove(way).unwrap_or(0.0));
        Some(shares.collect::<Vec<f64>>()).filter(|shares| shares.iter().sum::<f64>() > 0.0)
    }
}
