//! A `samples` section, which Seaglass's runtime adds when a run that was sampled ends.

/// Where a sampler found the program in one piece of code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CodeSamples {
    /// How many samples the whole run has, in this code or not.
    pub total: u64,
    /// An offset within an instruction, and how many samples it has.
    pub hits: Vec<(usize, u64)>,
}

impl CodeSamples {
    /// Some of a run's `total` samples.
    pub fn new(total: u64, hits: Vec<(usize, u64)>) -> Self {
        Self { total, hits }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut samples = Self::default();
        for line in text.lines() {
            match Vec::from_iter(line.split_ascii_whitespace())[..] {
                ["total", total] => samples.total = total.parse().ok()?,
                ["at", at, hits] => samples.hits.push((at.parse().ok()?, hits.parse().ok()?)),
                ["end_samples"] => {}
                _ => return None,
            }
        }
        let own = samples.hits.iter().try_fold(0_u64, |sum, &(_, hits)| sum.checked_add(hits))?;
        (own <= samples.total && samples.total > 0).then_some(samples)
    }
}
