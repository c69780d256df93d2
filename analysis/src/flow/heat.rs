//! How often each block probably runs, where the compiler's figures are only defaults.
//!
//! A compiler that has not measured a branch gives each way the same chance, even one that only
//! throws. Half of the flow then leaves at each check, and a loop of 400 rounds can be given 1.01,
//! which makes all in it look colder than the code before it.

use seaglass_formats::Graph;

use super::Flow;
use super::frequency::{RARELY, USUAL_ROUNDS};
use crate::dialect::{self, Kind};
use crate::numbers;

/// A loop that was not measured is doubted up to this many rounds: what a "likely" branch gives.
const MOST_DOUBTED_ROUNDS: f64 = 4.001;

/// How hot a node is.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Heat {
    /// How often it probably runs for each entry into the graph.
    pub(crate) frequency: f64,
    /// The same for each round of the innermost loop that repeats it.
    pub(crate) per_round: Option<f64>,
    /// Whether it lies under a branch with only a default probability, and may well never run.
    pub(crate) is_guessed: bool,
    /// The compiler's figure for the innermost loop round it whose rounds are doubted.
    pub(crate) doubted_rounds: Option<f64>,
}

/// How hot a block is.
#[derive(Debug, Clone, Copy)]
pub(super) struct BlockHeat {
    frequency: f64,
    is_guessed: bool,
    /// False on the way out of its innermost loop, where it runs once however many rounds that makes.
    goes_round: bool,
}

impl Flow {
    pub(super) fn estimate_heat(&mut self, graph: &Graph, order: &[usize]) {
        let rounds = |index| match self.doubted_rounds(index) {
            Some(_) => USUAL_ROUNDS,
            None => self.believed_rounds(index),
        };
        let erring = self.error_paths(graph);
        let spread = |first_way| {
            let shares = |block| self.likely_shares(graph, block, &erring, first_way);
            self.spread(order, |_| None, rounds, shares).0
        };
        // What changes with the weight of a default branch's first way lies under such a branch.
        let (even, skewed) = (spread(1.0), spread(3.0));
        let mut heat: Vec<BlockHeat> = (0..even.len())
            .map(|block| {
                let header = self.blocks[block].innermost_loop.map(|it| self.loops[it].header);
                let [one, other] =
                    [&even, &skewed].map(|all| all[block] / header.map_or(1.0, |it| all[it]));
                BlockHeat {
                    frequency: even[block],
                    is_guessed: (one - other).abs() > one / 4.0,
                    goes_round: false,
                }
            })
            .collect();
        for (index, block) in self.blocks.iter().enumerate().rev() {
            let Some(own) = block.innermost_loop else { continue };
            let goes_on = |&next: &usize| {
                next <= index || (heat[next].goes_round && self.loop_holds(own, next))
            };
            heat[index].goes_round = block.successors.iter().any(goes_on);
        }
        self.heat = heat;
    }

    pub(crate) fn heat(&self, node: usize) -> Heat {
        let Some(block) = self.block_of[node] else {
            return Heat { frequency: self.frequency(node), ..Heat::default() };
        };
        let BlockHeat { frequency, is_guessed, goes_round } = self.heat[block];
        let repeating = self.loops_round(block).nth(usize::from(!goes_round));
        let header = repeating.map(|index| self.heat[self.loops[index].header].frequency);
        Heat {
            // Rounding must not order the nodes that run equally often.
            frequency: f64::from(frequency.min(f32::MAX.into()) as f32),
            per_round: header.map(|header| if header > 0.0 { frequency / header } else { 0.0 }),
            is_guessed,
            doubted_rounds: self.loops_round(block).find_map(|index| self.doubted_rounds(index)),
        }
    }

    /// Whether a block is in a loop, and not on a way out of it.
    pub(crate) fn goes_round(&self, index: usize, block: usize) -> bool {
        self.loop_holds(index, block)
            && (self.heat[block].goes_round || self.blocks[block].innermost_loop != Some(index))
    }

    /// For each block, whether an error is sure from there on. It may be caught further out, so
    /// such a path need not end in a throw.
    fn error_paths(&self, graph: &Graph) -> Vec<bool> {
        let raises = |&node: &usize| {
            self.kinds[node] == Kind::Call && dialect::of(graph).raises(&graph.nodes()[node])
        };
        let mut erring = vec![false; self.blocks.len()];
        for (index, block) in self.blocks.iter().enumerate().rev() {
            let leads_there =
                !block.successors.is_empty() && block.successors.iter().all(|&next| erring[next]);
            erring[index] = block.aside || leads_there || block.nodes.iter().any(raises);
        }
        erring
    }

    /// `about 9 rounds`, for the loop that starts with this block, unless its rounds are doubted or not known.
    pub(crate) fn rounds_text(&self, header: usize) -> String {
        let own =
            self.blocks[header].innermost_loop.filter(|&own| self.doubted_rounds(own).is_none());
        let rounds = own.and_then(|own| self.rounds[own]).map(|it| it.count.round() as usize);
        rounds
            .map(|rounds| format!("about {}", numbers::counted(rounds, "round")))
            .unwrap_or_default()
    }

    fn doubted_rounds(&self, index: usize) -> Option<f64> {
        let rounds = self.rounds[index].filter(|it| !it.is_measured)?;
        (rounds.count <= MOST_DOUBTED_ROUNDS).then_some(rounds.count)
    }

    fn believed_rounds(&self, index: usize) -> f64 {
        let header = self.loops[index].header;
        let ways_in = self.blocks[header].predecessors.iter().filter(|&&from| from < header);
        let entering: f64 = ways_in.map(|&from| self.blocks[from].frequency).sum();
        let by_frequencies =
            Some(self.blocks[header].frequency / entering).filter(|it| it.is_finite());
        self.rounds[index].map(|rounds| rounds.count).or(by_frequencies).unwrap_or(USUAL_ROUNDS)
    }

    fn likely_shares(
        &self,
        graph: &Graph,
        index: usize,
        erring: &[bool],
        first_way: f64,
    ) -> Vec<f64> {
        let block = &self.blocks[index];
        let ways = || block.successors.iter().map(|&way| &self.blocks[way]);
        let mut weights: Vec<f64> = ways().map(|way| way.frequency).collect();
        let total: f64 = weights.iter().sum();
        if !total.is_normal() || ways().any(|way| way.predecessors.len() > 1) {
            weights = self.shares(graph, index);
        }
        let (dialect, branch) = (dialect::of(graph), &graph.nodes()[block.last()]);
        if dialect.true_probability(branch).is_none() || !dialect.is_measured(branch) {
            let is_default =
                weights.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= pair[0] * 1e-9);
            let doubted = block.innermost_loop.filter(|&own| self.doubted_rounds(own).is_some());
            let leaves =
                |way: usize| !erring[way] && doubted.is_some_and(|it| self.is_way_out(it, way));
            let is_exit = block.successors.iter().any(|&way| leaves(way));
            for (weight, &way) in
                weights.iter_mut().zip(&block.successors).filter(|_| is_default || is_exit)
            {
                *weight = match erring[way] {
                    true => RARELY,
                    false if leaves(way) => 1.0 / (USUAL_ROUNDS - 1.0),
                    false if way == block.successors[0] && !is_exit => first_way,
                    false => 1.0,
                };
            }
        }
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect()
    }
}
