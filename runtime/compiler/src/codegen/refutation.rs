//! What to say when compiled code finds that a belief is wrong.

use std::sync::Arc;

use seaglass_heap::{Kinds, Value};

use crate::ir::{Belief, Claim, Stamp};

/// A belief, and how to read the values that the record holds against it.
#[derive(Debug)]
pub struct Refutation {
    pub(super) belief: Arc<Belief>,
    /// The index of each of those values, and its stamp.
    pub(super) evidence: Vec<(usize, Stamp)>,
}

impl Refutation {
    /// The phase, the node, the belief and what was found. `word` reads the record's values.
    pub fn explain(&self, word: impl Fn(usize) -> Value) -> String {
        let shown = self.evidence.iter().map(|&(index, stamp)| match word(index) {
            word if matches!(stamp, Stamp::Integer(_)) => (word.bits() as i64).to_string(),
            word if stamp == Stamp::Float => format!("{:?}", f64::from_bits(word.bits())),
            word if word.is(Kinds::IN_CELL) => format!("{word:?}@{:x}", word.bits()),
            word => format!("{word:?}"),
        });
        let (belief, shown) = (&self.belief, shown.collect::<Vec<_>>());
        match belief.claim {
            Claim::Stamp(_) => format!("{belief}, but it is {}", shown[0]),
            Claim::Outcome(..) => format!("{belief}, but it is given {}", shown.join(" and ")),
            Claim::Result(_) | Claim::Found(_) => {
                format!("{belief} as {}, but it is {}", shown[1], shown[0])
            }
        }
    }
}
