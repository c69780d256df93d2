//! How often each block runs, per entry into the graph.
//!
//! The dump's figure is used where there is one. Other blocks get what flows in from their
//! predecessors, by the branch profiles if the dump has them.

use seaglass_formats::{Graph, Node};

use super::Flow;
use super::kind::{Kind, Op};

/// Taken for a loop with no profile.
const USUAL_ITERATIONS: f64 = 10.0;
/// The weight, against 1, of a branch with no profile that deoptimises or throws.
const RARELY: f64 = 1e-5;

pub(super) fn dumped(node: &Node) -> Option<f64> {
    number(node, &["relativeFrequency", "rootRelativeFrequency"])
}

fn number(node: &Node, keys: &[&str]) -> Option<f64> {
    let value = keys.iter().find_map(|key| node.property(key))?.as_f64()?;
    (value.is_finite() && value >= 0.0).then_some(value)
}

/// How likely an `If` is to take its true branch.
pub(crate) fn true_probability(node: &Node) -> Option<f64> {
    let profiled = || {
        let profile = node.property("profileData")?.as_str()?;
        profile.split_once("designatedSuccessorProbability:")?.1.trim().parse().ok()
    };
    let probability = profiled().or_else(|| number(node, &["trueSuccessorProbability"]))?;
    (0.0..=1.0).contains(&probability).then_some(probability)
}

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
                && let Some(handler) = graph.nodes()[block.last()].linked("exceptionEdge")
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
                let keys = ["localLoopFrequency", "loopFrequency"];
                let iterations = number(&graph.nodes()[block.first()], &keys);
                estimate *= iterations.unwrap_or(USUAL_ITERATIONS);
            }
            let known = block.nodes.iter().find_map(|&node| self.dumped_frequencies[node]);
            let frequency = known.unwrap_or(estimate.min(f64::MAX));
            for (&target, share) in block.successors.iter().zip(self.shares(graph, index)) {
                let flow = (target, frequency * share);
                self.pass_on(open.last(), flow, &mut inflows, &mut leaving);
            }
            self.blocks[index].frequency = frequency;
        }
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
    fn shares(&self, graph: &Graph, block: usize) -> Vec<f64> {
        let block = &self.blocks[block];
        if block.successors.len() == 2
            && let Some(probability) = true_probability(&graph.nodes()[block.last()])
        {
            return vec![probability, 1.0 - probability];
        }
        let weight = |&target: &usize| if self.blocks[target].aside { RARELY } else { 1.0 };
        let total: f64 = block.successors.iter().map(weight).sum();
        block.successors.iter().map(|target| weight(target) / total).collect()
    }
}
