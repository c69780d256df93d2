//! How often each block runs, for each time that the function does.
//!
//! Probabilities flow forward from the entry. A loop that goes round with probability *p* runs
//! its header 1 / (1 - *p*) times for each entry, so loops are measured first, from the inside out.

use std::ops::Index;

use cranelift_entity::SecondaryMap;

use crate::Cfg;
use crate::ir::{BlockId, Graph, Op};

/// The rounds of a loop that has never been seen to end.
const MOST_ROUNDS: f64 = 10_000.0;

/// The relative frequency of each block.
pub struct Frequencies {
    of_block: SecondaryMap<BlockId, f64>,
    rounds: SecondaryMap<BlockId, f64>,
}

impl Frequencies {
    /// Estimates them from the branches' probabilities.
    pub fn new(graph: &Graph, cfg: &Cfg) -> Self {
        let mut this =
            Self { of_block: SecondaryMap::new(), rounds: SecondaryMap::with_default(1.0) };
        for this_loop in &cfg.loops {
            this.propagate(graph, &this_loop.blocks);
            let back_edges = &graph[this_loop.header].predecessors[1..];
            let goes_round: f64 = back_edges.iter().map(|&block| this.of_block[block]).sum();
            this.rounds[this_loop.header] = 1.0 / (1.0 - goes_round).max(1.0 / MOST_ROUNDS);
        }
        this.propagate(graph, &cfg.order);
        this
    }

    /// How often a loop's header runs each time that the loop is entered.
    pub fn rounds(&self, header: BlockId) -> f64 {
        self.rounds[header]
    }

    /// Takes the first block to run once.
    fn propagate(&mut self, graph: &Graph, blocks: &[BlockId]) {
        self.of_block[blocks[0]] = 1.0;
        for &block in &blocks[1..] {
            let entering = graph[block].predecessors.iter();
            let entries: f64 = entering
                .filter(|&&from| !graph.is_back_edge(from, block))
                .map(|&from| self.of_block[from] * edge_probability(graph, from, block))
                .sum();
            self.of_block[block] = entries * self.rounds[block];
        }
    }
}

fn edge_probability(graph: &Graph, from: BlockId, to: BlockId) -> f64 {
    match graph[graph[from].end()].op {
        Op::If(taken) if graph[from].successors[0] == to => taken.fraction(),
        Op::If(taken) => taken.complement().fraction(),
        Op::Switch(ref cases) => {
            let ways = graph[from].successors.iter().zip(&cases.probabilities);
            ways.filter(|&(&way, _)| way == to).map(|(_, taken)| taken.fraction()).sum()
        }
        _ => 1.0,
    }
}

impl Index<BlockId> for Frequencies {
    type Output = f64;

    fn index(&self, block: BlockId) -> &f64 {
        &self.of_block[block]
    }
}
