//! Differences: between two phases, along a node's life, and between two runs.

mod change;
mod graph;
mod history;
mod inventory;
mod matching;
mod merge;
mod pairing;
mod peeling;
mod replacement;
mod run;
mod run_change;
mod tally;

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

pub use change::Change;
pub use graph::{Counts, GraphDiff, Status};
pub use history::{Event, EventKind, History, phase_steps};
pub use replacement::Replacement;
pub use run::{Pair, RunDiff};
pub use run_change::{ChangeKind, RunChange};

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
