//! Decides which way of a branch goes straight on.
//!
//! In order of weight: not deoptimising or throwing, staying in the loop, being clearly hotter,
//! and having more code ahead. The last settles the many branches that have no profile, and keeps
//! a row of early exits from pushing the program off to the right.

use seaglass_analysis::flow::Lists;

use super::layers::{Course, Layers};
use super::sketch::Sketch;

/// A way is clearly hotter at this many times the other's frequency. The margin also keeps small
/// changes between phases from swapping them.
const CLEARLY_HOTTER: f64 = 1.4;

pub(super) struct Roads<'a> {
    sketch: &'a Sketch,
    /// For each control item, the most control items on any way on from it.
    lengths: Vec<usize>,
    /// For each control item, bit `n` says that it can reach a back edge of its loop at depth `n`.
    cycles: Vec<u64>,
}

impl<'a> Roads<'a> {
    pub(super) fn new(sketch: &'a Sketch, layers: &Layers) -> Self {
        let count = sketch.items.len();
        let control = sketch.links.iter().enumerate().filter(|(_, link)| link.control);
        let leaving = Lists::new(count, control.map(|(index, link)| (link.from, index)));
        let mut roads = Roads { sketch, lengths: vec![0; count], cycles: vec![0; count] };
        for &item in layers.sequence.iter().rev() {
            for &index in &leaving[item] {
                let link = &sketch.links[index];
                if layers.courses[index] == Course::Round {
                    roads.cycles[item] |= roads.bit(sketch.items[link.to].nest);
                } else {
                    let left = sketch.nest_left_by(link).map(|left| roads.bit(Some(left)));
                    roads.cycles[item] |=
                        roads.cycles[link.to] & left.map_or(u64::MAX, |bit| bit - 1);
                    roads.lengths[item] = roads.lengths[item].max(roads.lengths[link.to] + 1);
                }
            }
        }
        roads
    }

    fn bit(&self, nest: Option<usize>) -> u64 {
        nest.map_or(0, |nest| 1 << self.sketch.nests[nest].depth)
    }

    pub(super) fn leads_aside(&self, link: usize) -> bool {
        self.sketch.control(self.sketch.links[link].to).is_none_or(|control| control.aside)
    }

    /// The link that a column in the loop `level` should follow. Among equals, the first.
    pub(super) fn main(
        &self,
        links: impl Iterator<Item = usize>,
        level: Option<usize>,
    ) -> Option<usize> {
        let target = |link: usize| self.sketch.links[link].to;
        let frequency = |link| self.sketch.control(target(link)).map_or(0.0, |it| it.frequency);
        let merit = |link: usize, rival: usize| {
            (
                !self.leads_aside(link),
                self.cycles[target(link)] & self.bit(level) != 0,
                frequency(link) > frequency(rival) * CLEARLY_HOTTER,
                self.lengths[target(link)],
            )
        };
        links.reduce(|best, link| if merit(link, best) > merit(best, link) { link } else { best })
    }
}
