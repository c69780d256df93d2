//! How often control flow goes one way.

/// How often a branch goes its first way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probability(u32);

impl Probability {
    /// For a way out that is hardly ever taken.
    pub(crate) const RARE: Self = Self(u32::MAX >> 10);
    pub(crate) const NEVER: Self = Self(0);

    /// From a fraction between 0 and 1.
    pub fn new(fraction: f64) -> Self {
        Self((fraction * f64::from(u32::MAX)) as u32)
    }

    /// As a fraction between 0 and 1.
    pub fn fraction(self) -> f64 {
        f64::from(self.0) / f64::from(u32::MAX)
    }

    /// How often the branch goes the other way.
    #[must_use]
    pub fn complement(self) -> Self {
        Self(!self.0)
    }
}
