//! Chooses the links that are drawn as two stubs.
//!
//! A stub spares the eye a long line but costs it a jump, so there is a budget: somewhat fewer
//! stubs than there would be long links if the graph were packed as tightly as it can be. The
//! longest links are cut first. What is left of the budget goes to those that cross most others.

use std::cmp::Reverse;

use seaglass_analysis::flow::Lists;

use super::chords::Chords;
use super::layers::{Course, Layers};
use super::order::Order;
use super::skeleton::Skeleton;
use super::sketch::Sketch;
use super::weave::{Chord, Weave};

/// A link is long if its ends are more layers apart than this.
const LONG: usize = 10;
const BUDGET_PERCENT: usize = 85;
/// While the budget lasts, links that span more layers than this are cut.
const LONGEST_DATA: usize = 22;
const LONGEST_CONTROL: usize = 80;
/// Past this span they are cut in any case.
const ENDLESS: usize = 120;
/// A shorter link is cut only if it spans more than this, and that saves this many crossings.
const NEVER_CUT: usize = 5;
const LEAST_SAVING: f32 = 3.0;
/// The most data links that are drawn into or out of one item, whatever the budget.
const MOST_LINKS: usize = 48;

pub(super) struct Cutter {
    budget: usize,
}

impl Cutter {
    pub(super) fn new(sketch: &Sketch, layers: &Layers) -> Self {
        let direct = (0..sketch.links.len()).filter(|&link| layers.courses[link] != Course::Round);
        let below = Lists::new(sketch.items.len(), direct.map(|link| layers.ends(sketch, link)));
        let mut tight = vec![0; sketch.items.len()];
        for &item in &layers.sequence {
            for &lower in &below[item] {
                tight[lower] = tight[lower].max(tight[item] + 1);
            }
        }
        for &item in layers.sequence.iter().rev() {
            tight[item] =
                below[item].iter().map(|&lower| tight[lower] - 1).min().unwrap_or(tight[item]);
        }
        let long = sketch
            .links
            .iter()
            .filter(|link| usize::abs_diff(tight[link.from], tight[link.to]) > LONG);
        Cutter { budget: long.count() * BUDGET_PERCENT / 100 }
    }

    /// The links that are too long to follow by eye, wherever they would run.
    pub(super) fn cut_longest(
        &mut self,
        sketch: &Sketch,
        layers: &Layers,
        skeleton: &Skeleton,
    ) -> Vec<bool> {
        let mut cut = vec![false; sketch.links.len()];
        let mut longest_first: Vec<usize> = (0..cut.len()).collect();
        longest_first.sort_by_cached_key(|&link| Reverse(layers.span(sketch, link)));
        let mut leaving = vec![0; sketch.items.len()];
        let mut arriving = vec![0; sketch.items.len()];
        for link in sketch.links.iter().filter(|link| !link.control) {
            leaving[link.from] += 1;
            arriving[link.to] += 1;
        }
        for index in longest_first {
            let link = &sketch.links[index];
            let span = layers.span(sketch, index);
            let lane = skeleton.of_link[index];
            let is_spine = lane.is_some()
                && (layers.courses[index] == Course::Round || lane == skeleton.of_item[link.to]);
            let is_too_long = span > if link.control { LONGEST_CONTROL } else { LONGEST_DATA };
            let is_one_too_many =
                !link.control && leaving[link.from].max(arriving[link.to]) > MOST_LINKS;
            let may_cut = !is_spine && (self.budget > 0 || span > ENDLESS);
            cut[index] = is_one_too_many || (is_too_long && may_cut);
            if cut[index] {
                self.budget = self.budget.saturating_sub(1);
                leaving[link.from] -= usize::from(!link.control);
                arriving[link.to] -= usize::from(!link.control);
            }
        }
        cut
    }

    /// Cuts the data links whose loss saves most crossings. Says whether there were any.
    pub(super) fn cut_tangled(self, weave: &mut Weave, chords: &Chords, order: &Order) -> bool {
        if self.budget == 0 {
            return false;
        }
        let mut savings = Vec::new();
        for net in 0..weave.trunks.len() {
            add_savings(weave, net, |chord| chords.crossed(chord, order).count(), &mut savings);
        }
        savings.retain(|&(saving, _)| saving >= LEAST_SAVING);
        savings.sort_by(|one, other| other.0.total_cmp(&one.0));
        for &(_, link) in savings.iter().take(self.budget) {
            weave.cut[link] = true;
        }
        weave.measure_columns();
        !savings.is_empty()
    }
}

/// Adds the crossings that cutting each of a net's links would save. A link that is cut with all
/// below it also gets its share of the trunk's crossings.
fn add_savings(
    weave: &Weave,
    net: usize,
    crossings: impl Fn(&Chord) -> usize,
    savings: &mut Vec<(f32, usize)>,
) {
    let may_cut = |link: usize| {
        !weave.sketch.links[link].control && weave.layers.span(weave.sketch, link) > NEVER_CUT
    };
    let mut upwards = weave.drawn_links(net).rev().peekable();
    let first = savings.len();
    let mut saved_so_far = 0;
    let mut shares = Vec::new();
    while let Some(link) = upwards.next().filter(|&link| may_cut(link)) {
        let [leaving, arriving] = weave.chords_of(link);
        let (top, start) = match upwards.peek() {
            Some(&above) => (weave.channels(above).1, 0),
            None => (leaving.channel, crossings(&leaving)),
        };
        let along = (top.max(leaving.channel + 1)..arriving.channel)
            .map(|channel| Chord::upright(channel, arriving.pins[0].column, net));
        let branch = crossings(&arriving);
        saved_so_far += start + branch + along.map(|chord| crossings(&chord)).sum::<usize>();
        savings.push((branch as f32, link));
        shares.push(saved_so_far as f32 / (savings.len() - first) as f32);
    }
    let mut best_share = 0.0_f32;
    for ((saving, _), share) in savings[first..].iter_mut().zip(shares).rev() {
        best_share = best_share.max(share);
        *saving = saving.max(best_share);
    }
}
