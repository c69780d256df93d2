//! Orders the data columns among the skeleton's, so that few edges cross.
//!
//! There is one move: take a column out, and put it back where its chords cross the fewest others
//! (global sifting, after Bachmaier, Brandenburg, Brunner and Hübner). The count only changes where
//! the column passes another chord's pin, so one sweep over those pins finds the best place. A move
//! looks at a few layers only, which is why a small change to a graph moves little else.

use std::collections::VecDeque;

use seaglass_analysis::flow::Lists;
use seaglass_formats::Progress;

use super::order::{KEY_LIMIT, Order};
use super::weave::{Chord, Pin, Weave};

/// Crossings are not counted in a channel with more chords than this, which keeps time linear.
const CROWDED_CHANNEL: usize = 600;
/// The cost, in crossings, of being on the wrong side of a loop's wall.
const WALL_COST: i32 = 1 << 16;

/// The change in cost on passing a column from left to right.
#[derive(Clone, Copy)]
struct Step {
    key: u64,
    column: u32,
    cost: i32,
}

/// The chords of a weave, by channel and by column.
pub(super) struct Chords {
    all: Vec<Chord>,
    /// Those that join two different columns.
    slanted: Lists,
    upright: Lists,
    of_column: Lists,
}

impl Chords {
    pub(super) fn new(weave: &Weave) -> Self {
        let all = weave.chords();
        let by_channel = |upright: bool| {
            let chosen = all.iter().enumerate().filter(|(_, chord)| is_upright(chord) == upright);
            Lists::new(weave.layers.count + 1, chosen.map(|(index, chord)| (chord.channel, index)))
        };
        let touches = all.iter().enumerate().flat_map(|(index, chord)| {
            let pins = chord.pins.iter().skip(usize::from(is_upright(chord)));
            pins.map(move |pin| (pin.column, index))
        });
        let of_column = Lists::new(weave.columns.len(), touches);
        Chords { slanted: by_channel(false), upright: by_channel(true), of_column, all }
    }

    /// The chords of other nets that a chord could cross.
    fn rivals(&self, chord: &Chord) -> impl Iterator<Item = &Chord> {
        let (slanted, upright) = (&self.slanted[chord.channel], &self.upright[chord.channel]);
        let (slanted, upright) = match slanted.len() + upright.len() {
            CROWDED_CHANNEL.. => (&[][..], &[][..]),
            _ if is_upright(chord) => (slanted, &[][..]),
            _ => (slanted, upright),
        };
        let rivals = slanted.iter().chain(upright).map(|&index| &self.all[index]);
        rivals.filter(|rival| rival.net != chord.net)
    }

    /// How many chords a chord crosses.
    pub(super) fn crossings(&self, chord: &Chord, order: &Order) -> usize {
        let crosses = |rival: &&Chord| {
            !chord.pins.iter().any(|pin| rival.pins.contains(pin))
                && encloses(rival, chord.pins[0], order) != encloses(rival, chord.pins[1], order)
        };
        self.rivals(chord).filter(crosses).count()
    }

    /// The columns that a column is joined to, once for each chord.
    pub(super) fn neighbours(&self, column: usize) -> impl Iterator<Item = usize> {
        let pins = self.of_column[column].iter().flat_map(|&chord| self.all[chord].pins);
        pins.map(|pin| pin.column).filter(move |&other| other != column)
    }
}

fn is_upright(chord: &Chord) -> bool {
    chord.pins[0].column == chord.pins[1].column
}

/// Walk round a channel, rightwards along its top and back along its bottom. Two chords cross if
/// their pins alternate. This says whether a pin comes between those of a chord.
fn encloses(chord: &Chord, pin: Pin, order: &Order) -> bool {
    let place = |pin: Pin| match order.key(pin.column) {
        key if pin.upper => key,
        key => 2 * KEY_LIMIT - key,
    };
    (place(chord.pins[0]) < place(pin)) != (place(chord.pins[1]) < place(pin))
}

pub(super) struct Sifter<'a> {
    pub order: Order,
    /// The column that each one was first placed beside.
    pub anchors: Vec<Option<usize>>,
    /// The free columns, each after its anchor.
    placed: Vec<usize>,
    nests_by_layer: Lists,
    steps: Vec<Step>,
    progress: &'a Progress,
}

impl<'a> Sifter<'a> {
    /// Places the skeleton, then what hangs on it, then whatever else is joined to that.
    pub(super) fn new(weave: &Weave, chords: &Chords, progress: &'a Progress) -> Option<Self> {
        let count = weave.columns.len();
        let walled = weave.walls.iter().enumerate().flat_map(|(nest, walls)| {
            weave.columns[walls.left].layers.clone().map(move |layer| (layer, nest))
        });
        let mut sifter = Sifter {
            order: Order::new(count),
            anchors: vec![None; count],
            placed: Vec::with_capacity(count),
            nests_by_layer: Lists::new(weave.layers.count, walled),
            steps: Vec::new(),
            progress,
        };
        (0..weave.fixed).for_each(|column| sifter.order.put_last(column));

        // Bare trunks come last, when both their ends are known.
        let mut waiting: Vec<usize> = (weave.fixed..count).collect();
        waiting.sort_by_key(|&it| (weave.columns[it].item.is_none(), weave.columns[it].layers.end));
        let hanging = waiting.iter().rev().filter_map(|&it| Some((weave.columns[it].anchor?, it)));
        let hanging = Lists::new(count, hanging);
        for &column in &waiting {
            if let Some(anchor) = weave.columns[column].anchor.filter(|&it| it < weave.fixed) {
                sifter.place_tree(weave, chords, &hanging, column, Some(anchor))?;
            }
        }
        let mut frontier: VecDeque<usize> =
            (0..count).filter(|&it| sifter.order.is_placed(it)).collect();
        let mut roots = waiting.into_iter().rev().filter(|&it| weave.columns[it].item.is_some());
        loop {
            let known = sifter.placed.len();
            if let Some(column) = frontier.pop_front() {
                for neighbour in chords.neighbours(column) {
                    sifter.place_tree(weave, chords, &hanging, neighbour, Some(column))?;
                }
            } else if let Some(root) = roots.next() {
                sifter.place_tree(weave, chords, &hanging, root, None)?;
            } else {
                return Some(sifter);
            }
            frontier.extend(&sifter.placed[known..]);
        }
    }

    fn place_tree(
        &mut self,
        weave: &Weave,
        chords: &Chords,
        hanging: &Lists,
        root: usize,
        anchor: Option<usize>,
    ) -> Option<()> {
        if self.order.is_placed(root) {
            return Some(());
        }
        let mut pending = vec![(root, anchor)];
        while let Some((column, anchor)) = pending.pop() {
            if !self.order.is_placed(column) {
                self.anchors[column] = anchor;
                self.order.put_last(column);
                self.sift(weave, chords, column, false)?;
                self.placed.push(column);
                pending.extend(hanging[column].iter().map(|&next| (next, Some(column))));
            }
        }
        Some(())
    }

    /// Moves every free column once.
    pub(super) fn improve(
        &mut self,
        weave: &Weave,
        chords: &Chords,
        leaves_first: bool,
    ) -> Option<()> {
        let count = self.placed.len();
        for turn in 0..count {
            let column = self.placed[if leaves_first { count - 1 - turn } else { turn }];
            self.sift(weave, chords, column, true)?;
        }
        Some(())
    }

    /// `None` if the layout was cancelled.
    fn sift(
        &mut self,
        weave: &Weave,
        chords: &Chords,
        column: usize,
        may_stay: bool,
    ) -> Option<()> {
        if self.progress.is_cancelled() {
            return None;
        }
        self.steps.clear();
        for &chord in &chords.of_column[column] {
            self.add_crossing_steps(chords, &chords.all[chord], column);
        }
        self.add_wall_steps(weave, column);
        let anchor = self.anchors[column];
        if let Some(anchor) = anchor {
            self.add_step(anchor, 0);
        }
        self.steps.sort_unstable_by_key(|step| step.key);
        self.steps.dedup_by(|step, kept| {
            kept.cost += if step.key == kept.key { step.cost } else { 0 };
            step.key == kept.key
        });

        // Gap `n` is the one left of step `n`. Of equally good gaps, the nearest to the anchor wins.
        let gap_of = |key: u64| self.steps.partition_point(|step| step.key < key);
        let current = gap_of(self.order.key(column));
        let home = anchor.map_or(current, |anchor| gap_of(self.order.key(anchor)));
        let costs = self.steps.iter().scan(0, |cost, step| {
            *cost += i64::from(step.cost);
            Some(*cost)
        });
        let distance = |gap: usize| if gap > home { gap - home - 1 } else { home - gap };
        let gaps = [0].into_iter().chain(costs).enumerate();
        let (best, _) =
            gaps.min_by_key(|&(gap, cost)| (cost, distance(gap), !may_stay || gap != current))?;
        if best > home {
            if !may_stay || best != current {
                self.order.put_after(column, self.steps[best - 1].column as usize);
            }
        } else if best < self.steps.len() && (!may_stay || best != current) {
            self.order.put_before(column, self.steps[best].column as usize);
        }
        Some(())
    }

    fn add_step(&mut self, column: usize, cost: i32) {
        self.steps.push(Step { key: self.order.key(column), column: column as u32, cost });
    }

    fn add_crossing_steps(&mut self, chords: &Chords, chord: &Chord, column: usize) {
        let [first, second] = chord.pins;
        let (moving, fixed) =
            if first.column == column { (first, second) } else { (second, first) };
        if !self.order.is_placed(fixed.column) {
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
        let layers = weave.columns[column].layers.start..=weave.layers.of_item[item];
        for layer in layers.clone() {
            for turn in 0..self.nests_by_layer[layer].len() {
                let nest = self.nests_by_layer[layer][turn];
                let walls = weave.walls[nest];
                if layer == *layers.start() || layer == weave.columns[walls.left].layers.start {
                    let belongs = weave.sketch.encloses(nest, weave.layers.homes[item]);
                    let cost = if belongs { -WALL_COST } else { WALL_COST };
                    self.add_step(walls.left, cost);
                    self.add_step(walls.right, -cost);
                }
            }
        }
    }
}
