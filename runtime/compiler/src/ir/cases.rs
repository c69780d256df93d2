//! The ways out of a switch.

use std::ops::RangeInclusive;

use super::Probability;

/// Which successor each integer leads to. That of a key has its index, and the last is for all others.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cases {
    /// No two are equal.
    pub keys: Vec<i64>,
    /// How often each successor is taken.
    pub probabilities: Vec<Probability>,
}

impl Cases {
    /// From the least key to the greatest.
    pub(crate) fn span(&self) -> RangeInclusive<i64> {
        let keys = || self.keys.iter().copied();
        keys().min().unwrap_or(0)..=keys().max().unwrap_or(0)
    }
}
