//! Gives every column its x.
//!
//! Columns are packed towards the main spine from both sides. Each then moves, as far as its
//! neighbours let it, to the median of the columns that it is joined to.

use seaglass_analysis::flow::Lists;

use super::chords::Chords;
use super::order::Order;
use super::ports::Reach;
use super::weave::Weave;

const BOX_GAP: i32 = 16;
const LINE_TO_BOX_GAP: i32 = 12;
const LINE_GAP: i32 = 10;
const RELAXING_ROUNDS: usize = 4;
/// The column of the main path of control.
const SPINE: usize = 0;

/// Two columns that are side by side in some layer, and how far apart their axes must be.
struct Separation {
    left: usize,
    right: usize,
    distance: i32,
}

struct Spreader {
    separations: Vec<Separation>,
    to_left: Lists,
    to_right: Lists,
    axes: Vec<i32>,
}

pub(super) fn axes(
    weave: &Weave,
    chords: &Chords,
    order: &Order,
    anchors: &[Option<usize>],
    reaches: &[Reach],
) -> Vec<i32> {
    let columns: Vec<usize> = order.left_to_right().collect();
    let separations = separations(weave, &columns, reaches);
    let by = |end: fn(&Separation) -> usize| {
        Lists::new(weave.columns.len(), separations.iter().map(end).zip(0..))
    };
    let to_left = by(|it| it.right);
    let to_right = by(|it| it.left);
    let mut spreader =
        Spreader { separations, to_left, to_right, axes: vec![0; weave.columns.len()] };

    spreader.pack(weave, order, &columns, anchors);
    for round in 0..RELAXING_ROUNDS {
        // Each round goes the other way, so that neither side is favoured.
        let mut movable: Vec<usize> =
            columns.iter().copied().filter(|&it| it >= weave.fixed).collect();
        if round % 2 == 0 {
            movable.reverse();
        }
        spreader.relax_all(&movable, chords, anchors);
    }
    spreader.tighten_walls(weave);
    spreader.axes
}

impl Spreader {
    /// Packs outwards from the spine, keeping each column on its own side of its anchor.
    fn pack(&mut self, weave: &Weave, order: &Order, columns: &[usize], anchors: &[Option<usize>]) {
        let spine = columns.iter().position(|&it| it == SPINE && weave.fixed > 0).unwrap_or(0);
        let anchor_between = |column: usize, low: usize, high: usize| {
            anchors[column]
                .filter(|&it| (order.key(low)..=order.key(high)).contains(&order.key(it)))
        };
        for &column in columns[..spine].iter().rev() {
            let anchor = anchor_between(column, column, SPINE).map_or(0, |it| self.axes[it]);
            let inner = self.highest(column, |right| order.key(right) <= order.key(SPINE));
            self.axes[column] = anchor.min(inner);
        }
        for &column in &columns[spine..] {
            let anchor =
                anchor_between(column, columns[spine], column).map_or(0, |it| self.axes[it]);
            self.axes[column] = anchor.max(self.lowest(column));
        }
    }

    fn relax_all(&mut self, columns: &[usize], chords: &Chords, anchors: &[Option<usize>]) {
        let mut pulls = Vec::new();
        for &column in columns {
            pulls.clear();
            pulls.extend(chords.neighbours(column).map(|other| self.axes[other]));
            self.relax(column, &mut pulls, anchors[column]);
        }
    }

    /// Moves each loop's left wall up to what it holds.
    fn tighten_walls(&mut self, weave: &Weave) {
        for walls in weave.walls.iter().rev() {
            let tight = self.highest(walls.left, |_| true);
            self.axes[walls.left] = tight.min(self.axes[walls.right]);
        }
    }

    fn lowest(&self, column: usize) -> i32 {
        let separations = self.to_left[column].iter().map(|&index| &self.separations[index]);
        separations.map(|it| self.axes[it.left] + it.distance).max().unwrap_or(i32::MIN)
    }

    fn highest(&self, column: usize, counts: impl Fn(usize) -> bool) -> i32 {
        let separations = self.to_right[column].iter().map(|&index| &self.separations[index]);
        let limits = separations.filter(|it| counts(it.right));
        limits.map(|it| self.axes[it.right] - it.distance).min().unwrap_or(i32::MAX)
    }

    fn relax(&mut self, column: usize, pulls: &mut [i32], anchor: Option<usize>) {
        let mut wanted = self.axes[anchor.unwrap_or(column)];
        if !pulls.is_empty() {
            pulls.sort_unstable();
            wanted = wanted.clamp(pulls[(pulls.len() - 1) / 2], pulls[pulls.len() / 2]);
        }
        self.axes[column] = wanted.min(self.highest(column, |_| true)).max(self.lowest(column));
    }
}

fn separations(weave: &Weave, columns: &[usize], reaches: &[Reach]) -> Vec<Separation> {
    let items = Lists::new(weave.columns.len(), weave.column_of.iter().copied().zip(0..));
    // For each layer, the rightmost column so far, and the item of it that is in that layer.
    let mut frontier: Vec<Option<(usize, Option<usize>)>> = vec![None; weave.layers.count];
    let mut item_in = vec![None; weave.layers.count];
    let mut separations: Vec<Separation> = Vec::new();
    for &right in columns {
        for &item in &items[right] {
            item_in[weave.layers.of_item[item]] = Some(item);
        }
        for layer in weave.columns[right].layers.clone() {
            let item = item_in[layer].take();
            let Some((left, neighbour)) = frontier[layer].replace((right, item)) else { continue };
            let distance = match (neighbour, item) {
                (Some(one), Some(other)) => reaches[one][1] + BOX_GAP + reaches[other][0],
                (Some(one), None) => reaches[one][1] + LINE_TO_BOX_GAP,
                (None, Some(other)) => LINE_TO_BOX_GAP + reaches[other][0],
                (None, None) => LINE_GAP,
            };
            match separations.last_mut() {
                Some(last) if (last.left, last.right) == (left, right) => {
                    last.distance = last.distance.max(distance);
                }
                _ => separations.push(Separation { left, right, distance }),
            }
        }
    }
    separations
}
