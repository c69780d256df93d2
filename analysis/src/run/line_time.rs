//! The time of a run's machine code, summed by guest line.

use std::collections::BTreeMap;

use super::Run;
use crate::source::SourceName;

impl Run {
    /// The share of the run that went to the compiled code of each line of a file, in all
    /// compilations. It reads the code of each that was sampled.
    pub fn line_time(&self, source: &SourceName) -> BTreeMap<u32, f64> {
        let mut shares = BTreeMap::new();
        let all = self.compilations().iter().filter_map(|it| it.machine_code()?.sampled(None));
        for assembly in all {
            for line in assembly.lines().iter().filter(|line| line.samples > 0) {
                let place = line.place.as_ref().filter(|place| place.source().may_be(source));
                if let Some((number, share)) =
                    place.and_then(|it| it.line()).zip(assembly.share_of(line))
                {
                    *shares.entry(number).or_default() += share;
                }
            }
        }
        shares
    }
}
