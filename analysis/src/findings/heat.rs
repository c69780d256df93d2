//! How hot a node probably is, where the compiler's figure for its loop cannot be trusted.
//!
//! A compiler that has not measured a loop takes its interpreter's word, or a default. A loop of 400
//! rounds can so be given 1.01, which makes all in it look colder than the code before it.

use crate::flow::{Flow, USUAL_ROUNDS};

/// A loop that was not measured is doubted up to this many rounds: what a "likely" branch gives.
const MOST_DOUBTED_ROUNDS: f64 = 4.001;

#[derive(Debug, Clone, Copy)]
pub(super) struct Heat {
    /// The node's frequency if each doubted loop round it made the usual number of rounds.
    pub(super) frequency: f64,
    /// The compiler's figure for the innermost of those loops.
    pub(super) doubted_rounds: Option<f64>,
}

impl Heat {
    pub(super) fn of(flow: &Flow, node: usize) -> Self {
        let mut heat = Self { frequency: flow.frequency(node), doubted_rounds: None };
        let Some(mut block) = flow.block(node) else { return heat };
        for index in flow.loops_round(block) {
            let header = flow.loops()[index].header;
            let rounds = flow.rounds(index);
            if let Some(rounds) =
                rounds.filter(|it| !it.is_measured && it.count <= MOST_DOUBTED_ROUNDS)
            {
                heat.doubted_rounds.get_or_insert(rounds.count);
                heat.frequency *= warming(flow, block, header, rounds.count.max(1.0));
            }
            block = flow.before_loop(index).unwrap_or(header);
        }
        // Rounding must not order the nodes that have all reached their loop's own frequency.
        heat.frequency = f64::from(heat.frequency as f32);
        heat
    }
}

/// How much more often a block of a loop would run with the usual number of rounds. What follows
/// the loop's test runs once less than its header, and nothing runs more often than that does.
fn warming(flow: &Flow, block: usize, header: usize, rounds: f64) -> f64 {
    let share = flow.blocks()[block].frequency / flow.blocks()[header].frequency;
    let factor = ((USUAL_ROUNDS - 1.0) / (rounds - 1.0)).min(USUAL_ROUNDS / rounds / share);
    if factor.is_finite() { factor } else { 1.0 }
}
