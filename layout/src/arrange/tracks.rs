//! Gives each net that goes sideways in a channel a track there, as a circuit's router would.
//!
//! Of two runs that overlap, the upper one is crossed by the other's lines from above, and crosses
//! it with its own lines down. Each pair takes the cheaper order, as far as all can agree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use seaglass_analysis::flow::Lists;

/// Runs on one track keep this far apart.
const CLEARANCE: i32 = 8;
/// Lines closer than this look like one.
const BLUR: i32 = 3;
const OVERLAY_COST: usize = 100;
/// With more runs than this in a channel, pairs are not compared.
const CROWDED: usize = 400;

/// A line that comes into a channel from above or from below.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Terminal {
    pub net: usize,
    pub x: i32,
    pub upper: bool,
}

/// The terminals of one net in one channel, from left to right.
#[derive(Clone, Copy)]
pub(super) struct Run<'a>(pub &'a [Terminal]);

impl Run<'_> {
    pub(super) fn left(self) -> i32 {
        self.0[0].x
    }

    pub(super) fn right(self) -> i32 {
        self.0[self.0.len() - 1].x
    }

    fn cost_above(self, lower: Run) -> usize {
        let going_down = self.0.iter().filter(|it| !it.upper);
        let coming_down = lower.0.iter().filter(|it| it.upper);
        let overlaid =
            |one: &&Terminal| coming_down.clone().any(|other| (one.x - other.x).abs() < BLUR);
        going_down.clone().filter(|it| (lower.left()..=lower.right()).contains(&it.x)).count()
            + coming_down.clone().filter(|it| (self.left()..=self.right()).contains(&it.x)).count()
            + going_down.filter(overlaid).count() * OVERLAY_COST
    }
}

/// The track of each run, 0 being the highest. The runs must be sorted by their left ends.
pub(super) fn assign(runs: &[Run]) -> Vec<usize> {
    if runs.len() > CROWDED {
        return first_fit(runs);
    }
    let (mut overlaps, mut preferences) = (Vec::new(), Vec::new());
    // What each run would lose by going above the runs that have no track yet.
    let mut regrets = vec![0; runs.len()];
    for (one, run) in runs.iter().enumerate() {
        let near = |&other: &usize| runs[other].left() < run.right() + CLEARANCE;
        for other in (one + 1..runs.len()).take_while(near) {
            overlaps.extend([(one, other), (other, one)]);
            let above = run.cost_above(runs[other]);
            let below = runs[other].cost_above(*run);
            let (upper, lower) = if above < below { (one, other) } else { (other, one) };
            if above != below {
                preferences.push((upper, lower, above.abs_diff(below)));
                regrets[lower] += above.abs_diff(below);
            }
        }
    }
    if overlaps.is_empty() {
        return vec![0; runs.len()];
    }
    let overlaps = Lists::new(runs.len(), overlaps);
    let wanted_below = Lists::new(runs.len(), preferences.iter().map(|it| it.0).zip(0..));
    let mut tracks: Vec<Option<usize>> = vec![None; runs.len()];
    let mut highest_allowed = vec![0; runs.len()];
    while let Some(run) =
        (0..runs.len()).filter(|&it| tracks[it].is_none()).min_by_key(|&it| regrets[it])
    {
        let mut track = highest_allowed[run];
        while overlaps[run].iter().any(|&other| tracks[other] == Some(track)) {
            track += 1;
        }
        tracks[run] = Some(track);
        for &(_, lower, weight) in wanted_below[run].iter().map(|&index| &preferences[index]) {
            regrets[lower] -= weight;
            highest_allowed[lower] = highest_allowed[lower].max(track + 1);
        }
    }
    tracks.into_iter().flatten().collect()
}

fn first_fit(runs: &[Run]) -> Vec<usize> {
    let mut busy_until: BinaryHeap<Reverse<(i32, usize)>> = BinaryHeap::new();
    let assign = |run: &Run| {
        let track = match busy_until.peek() {
            Some(&Reverse((end, track))) if end + CLEARANCE <= run.left() => {
                busy_until.pop();
                track
            }
            _ => busy_until.len(),
        };
        busy_until.push(Reverse((run.right(), track)));
        track
    };
    runs.iter().map(assign).collect()
}
