//! Moves one column to its best place among the others.
//!
//! This is global sifting, after Bachmaier, Brandenburg, Brunner and Hübner. A column's crossings
//! only change where it passes another chord's pin, so one sweep over those pins finds the place.
//! A move looks at a few layers only, which is why a small change to a graph moves little else.

use seaglass_analysis::flow::Lists;

use super::chords::{Chords, encloses, is_upright};
use super::order::Order;
use super::weave::{Chord, Weave};

/// What it costs to cross an edge, to have another column between a column and its anchor, and
/// to have one of the skeleton's there. So data goes a little out of its way to avoid a crossing,
/// but not far.
const CROSSING_COST: i64 = 8;
const DETOUR_COST: i64 = 1;
const SKELETON_DETOUR_COST: i64 = 4;
/// Being on the wrong side of a loop's wall counts as this many crossings.
const TRESPASS: i32 = 1 << 20;

/// The change in crossings on passing a column from left to right.
#[derive(Clone, Copy)]
struct Step {
    key: u64,
    column: u32,
    crossings: i32,
}

pub(super) struct Sifter {
    pub order: Order,
    /// The column that each one wants to stay near. It must be placed first.
    pub anchors: Vec<Option<usize>>,
    nests_by_layer: Lists,
    steps: Vec<Step>,
    /// Where each column's step is, if it has one; otherwise stale.
    step_of: Vec<u32>,
}

impl Sifter {
    /// Starts with only the skeleton placed.
    pub(super) fn new(weave: &Weave) -> Self {
        let walled = weave.walls.iter().enumerate().flat_map(|(nest, walls)| {
            weave.columns[walls.left].layers.clone().map(move |layer| (layer, nest))
        });
        let mut order = Order::new(weave.columns.len());
        for column in 0..weave.fixed {
            order.put_last(column);
        }
        Sifter {
            order,
            anchors: vec![None; weave.columns.len()],
            nests_by_layer: Lists::new(weave.layers.count, walled),
            steps: Vec::new(),
            step_of: vec![0; weave.columns.len()],
        }
    }

    /// Places a column, or moves it if there is a better place. Chords to columns that are not
    /// placed do not count.
    pub(super) fn sift(&mut self, weave: &Weave, chords: &Chords, column: usize) {
        self.gather_steps(weave, chords, column);
        let is_placed = self.order.is_placed(column);
        // Gap `n` is the one just left of step `n`.
        let gap_of =
            |column: usize| self.steps.partition_point(|it| it.key < self.order.key(column));
        let current = is_placed.then(|| gap_of(column));
        let home = self.anchors[column].map(gap_of).or(current).unwrap_or(self.steps.len());

        let detour = |step: &Step| {
            if (step.column as usize) < weave.fixed { SKELETON_DETOUR_COST } else { DETOUR_COST }
        };
        let goes_right = self.prefers_right(weave, column);
        let (mut cost, mut best) = (0, None);
        for gap in 0..=self.steps.len() {
            let merit = Some((cost, Some(gap) != current, (gap > home) != goes_right, gap));
            best = if best.is_none() { merit } else { best.min(merit) };
            if let Some(step) = self.steps.get(gap) {
                cost += i64::from(step.crossings) * CROSSING_COST
                    + detour(step) * gap.cmp(&home) as i64;
            }
        }
        match best.map(|(.., gap)| gap).filter(|&gap| Some(gap) != current) {
            None => {}
            Some(gap) if gap > home => {
                self.order.put_after(column, self.steps[gap - 1].column as usize)
            }
            Some(gap) => match self.steps.get(gap) {
                Some(step) => self.order.put_before(column, step.column as usize),
                None => self.order.put_last(column),
            },
        }
    }

    /// Data grows away from the spine. It starts on the left, clear of the branches, except in a
    /// loop, whose exits go that way.
    fn prefers_right(&self, weave: &Weave, column: usize) -> bool {
        let Some(anchor) = self.anchors[column] else { return false };
        match self.anchors[anchor] {
            Some(inner) => self.order.key(anchor) > self.order.key(inner),
            None => weave.columns[anchor].item.is_some_and(|it| weave.layers.homes[it].is_some()),
        }
    }

    /// Leaves one step for each column that matters, from left to right.
    fn gather_steps(&mut self, weave: &Weave, chords: &Chords, column: usize) {
        self.steps.clear();
        for chord in chords.touching(column) {
            self.add_crossing_steps(chords, chord, column);
        }
        self.add_wall_steps(weave, column);
        if let Some(anchor) = self.anchors[column] {
            self.add_step(anchor, 0);
        }
        self.steps.sort_unstable_by_key(|step| step.key);
    }

    fn add_step(&mut self, column: usize, crossings: i32) {
        match self.steps.get_mut(self.step_of[column] as usize) {
            Some(step) if step.column as usize == column => step.crossings += crossings,
            _ => {
                self.step_of[column] = self.steps.len() as u32;
                self.steps.push(Step {
                    key: self.order.key(column),
                    column: column as u32,
                    crossings,
                });
            }
        }
    }

    fn add_crossing_steps(&mut self, chords: &Chords, chord: &Chord, column: usize) {
        let [first, second] = chord.pins;
        let (moving, fixed) =
            if first.column == column { (first, second) } else { (second, first) };
        if !is_upright(chord) && !self.order.is_placed(fixed.column) {
            return;
        }
        for rival in chords.rivals(chord) {
            let [mut left, mut right] = rival.pins;
            if self.order.key(left.column) > self.order.key(right.column) {
                (left, right) = (right, left);
            }
            if !self.order.is_placed(left.column) || left.column == column || right.column == column
            {
                continue;
            }
            if is_upright(chord) {
                self.add_step(left.column, 1);
                self.add_step(right.column, -1);
            } else if left != fixed && right != fixed {
                // At the far left, the moving pin is outside the rival. Each pin passed flips that.
                let mut cost = if encloses(rival, fixed, &self.order) { -1 } else { 1 };
                for pin in [left, right].into_iter().filter(|pin| pin.upper == moving.upper) {
                    self.add_step(pin.column, cost);
                    cost = -cost;
                }
            }
        }
    }

    /// Keeps items inside the loops that they are drawn in, and outside the others.
    fn add_wall_steps(&mut self, weave: &Weave, column: usize) {
        let Some(item) = weave.columns[column].item else { return };
        let top = weave.columns[column].layers.start;
        for layer in top..=weave.layers.of_item[item] {
            for turn in 0..self.nests_by_layer[layer].len() {
                let nest = self.nests_by_layer[layer][turn];
                let walls = weave.walls[nest];
                if layer == top || layer == weave.columns[walls.left].layers.start {
                    let belongs = weave.sketch.encloses(nest, weave.layers.homes[item]);
                    let cost = if belongs { -TRESPASS } else { TRESPASS };
                    self.add_step(walls.left, cost);
                    self.add_step(walls.right, -cost);
                    if weave.layers.homes[item] == Some(nest) {
                        // Anything left of a loop's spine indents the loop further.
                        self.add_step(weave.column_of[weave.sketch.nests[nest].header], -1);
                    }
                }
            }
        }
    }
}
