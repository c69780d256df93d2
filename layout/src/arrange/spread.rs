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

    // The main spine is column 0. Packing keeps a column on its own side of its anchor.
    let spine = columns.iter().position(|&column| column == 0 && weave.fixed > 0).unwrap_or(0);
    let anchor_between = |column: usize, low: usize, high: usize| {
        anchors[column].filter(|&it| (order.key(low)..=order.key(high)).contains(&order.key(it)))
    };
    for &column in columns[..spine].iter().rev() {
        let anchor = anchor_between(column, column, 0).map_or(0, |it| spreader.axes[it]);
        let inner = spreader.highest(column, |right| order.key(right) <= order.key(0));
        spreader.axes[column] = anchor.min(inner);
    }
    for &column in &columns[spine..] {
        let anchor =
            anchor_between(column, columns[spine], column).map_or(0, |it| spreader.axes[it]);
        spreader.axes[column] = anchor.max(spreader.lowest(column));
    }

    let mut pulls = Vec::new();
    for round in 0..RELAXING_ROUNDS {
        for turn in 0..columns.len() {
            let column = columns[if round % 2 == 0 { columns.len() - 1 - turn } else { turn }];
            if column >= weave.fixed {
                pulls.clear();
                pulls.extend(chords.neighbours(column).map(|other| spreader.axes[other]));
                spreader.relax(column, &mut pulls, anchors[column]);
            }
        }
    }
    for walls in weave.walls.iter().rev() {
        let tight = spreader.highest(walls.left, |_| true);
        spreader.axes[walls.left] = tight.min(spreader.axes[walls.right]);
    }
    spreader.axes
}

impl Spreader {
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
