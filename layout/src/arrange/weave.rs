//! Turns items and links into columns, and into the chords that join columns between layers.
//!
//! A *column* is rigid and upright, and takes up a run of layers. It holds a chain of items, or the
//! *trunk* of a net, or both. A *net* is the links that share a trunk. *Channel* `n` is the gap
//! above layer `n`; links go sideways only there, so they never meet a box.

use std::ops::Range;

use rustc_hash::FxHashMap;
use seaglass_analysis::flow::Lists;

use super::layers::{Course, Layers};
use super::skeleton::{Skeleton, Walls};
use super::sketch::{Role, Sketch};

#[derive(Clone, Default)]
pub(super) struct Column {
    pub layers: Range<usize>,
    /// The column that it wants to stay near.
    pub anchor: Option<usize>,
    /// The first item in it. A bare trunk has none, and may pass through loops.
    pub item: Option<usize>,
}

/// Where a chord ends: on the upper or the lower side of its channel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pin {
    pub column: usize,
    pub upper: bool,
}

/// The part of a net that joins two pins in one channel.
#[derive(Clone, Copy)]
pub(super) struct Chord {
    pub channel: usize,
    pub pins: [Pin; 2],
    pub net: usize,
}

impl Chord {
    /// A trunk passing straight through a channel.
    pub(super) fn upright(channel: usize, column: usize, net: usize) -> Chord {
        Chord { channel, pins: [true, false].map(|upper| Pin { column, upper }), net }
    }
}

/// What the links of a net have in common.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Source(usize, u8),
    Ends(usize, usize),
    Lane(usize),
}

pub(super) struct Weave<'a> {
    pub sketch: &'a Sketch,
    pub layers: &'a Layers,
    pub columns: Vec<Column>,
    /// The columns below this number are the skeleton's.
    pub fixed: usize,
    pub walls: Vec<Walls>,
    pub column_of: Vec<usize>,
    pub net_of: Vec<usize>,
    /// By net. A net that only joins neighbouring layers may have none.
    pub trunks: Vec<Option<usize>>,
    /// The links of each net, those that end higher first.
    pub nets: Lists,
    /// Links that are drawn as two stubs.
    pub cut: Vec<bool>,
}

impl<'a> Weave<'a> {
    pub(super) fn new(
        sketch: &'a Sketch,
        layers: &'a Layers,
        skeleton: Skeleton,
        cut: Vec<bool>,
    ) -> Self {
        let mut weave = Weave {
            sketch,
            layers,
            columns: vec![Column::default(); skeleton.columns],
            fixed: skeleton.columns,
            walls: Vec::new(),
            column_of: vec![0; sketch.items.len()],
            net_of: Vec::new(),
            trunks: Vec::new(),
            nets: Lists::default(),
            cut,
        };
        weave.form_nets(&skeleton);
        weave.place_items(&skeleton);
        weave.add_trunks();
        weave.walls = skeleton.walls;
        weave.measure_columns();
        weave
    }

    /// The item that a link leaves by the bottom, and the one that it enters by the top.
    pub(super) fn ends(&self, link: usize) -> (usize, usize) {
        self.layers.ends(self.sketch, link)
    }

    /// The channels in which a link leaves and arrives.
    pub(super) fn channels(&self, link: usize) -> (usize, usize) {
        let (tail, head) = self.ends(link);
        (self.layers.of_item[tail] + 1, self.layers.of_item[head])
    }

    /// The trunk that a link follows, unless it stays within one channel.
    pub(super) fn trunk_of(&self, link: usize) -> Option<usize> {
        let (leaves, arrives) = self.channels(link);
        self.trunks[self.net_of[link]].filter(|_| leaves != arrives)
    }

    pub(super) fn drawn_links(&self, net: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.nets[net].iter().copied().filter(|&link| !self.cut[link])
    }

    /// The layers that a net's trunk passes.
    pub(super) fn trunk_layers(&self, net: usize) -> Range<usize> {
        let mut layers = 0..0;
        for (leaves, arrives) in self.drawn_links(net).map(|link| self.channels(link)) {
            cover(&mut layers, leaves.min(arrives)..leaves.max(arrives));
        }
        layers
    }

    /// The chords by which a link leaves its tail and reaches its head. They are the same if it
    /// has no trunk.
    pub(super) fn chords_of(&self, link: usize) -> [Chord; 2] {
        let ((tail, head), (leaves, arrives)) = (self.ends(link), self.channels(link));
        let tail = Pin { column: self.column_of[tail], upper: true };
        let head = Pin { column: self.column_of[head], upper: false };
        let (first, last) = match self.trunk_of(link) {
            Some(column) => {
                (Pin { column, upper: arrives < leaves }, Pin { column, upper: leaves < arrives })
            }
            None => (head, tail),
        };
        let net = self.net_of[link];
        [
            Chord { channel: leaves, pins: [tail, first], net },
            Chord { channel: arrives, pins: [last, head], net },
        ]
    }

    /// Every chord, including those by which a trunk passes straight through a channel.
    pub(super) fn chords(&self) -> Vec<Chord> {
        let mut chords: Vec<Chord> = Vec::with_capacity(3 * self.net_of.len());
        for (net, &trunk) in self.trunks.iter().enumerate() {
            let first = chords.len();
            for chord in self.drawn_links(net).flat_map(|link| self.chords_of(link)) {
                let same =
                    |known: &Chord| (known.channel, known.pins) == (chord.channel, chord.pins);
                if !chords[first..].iter().any(same) {
                    chords.push(chord);
                }
            }
            if let Some(column) = trunk {
                let passed = self.trunk_layers(net).skip(1);
                chords.extend(passed.map(|channel| Chord::upright(channel, column, net)));
            }
        }
        chords
    }

    /// Works out which layers each column takes up. Cutting links changes that.
    pub(super) fn measure_columns(&mut self) {
        let mut extents = vec![0..0; self.columns.len()];
        for (&column, &layer) in self.column_of.iter().zip(&self.layers.of_item) {
            cover(&mut extents[column], layer..layer + 1);
        }
        for (net, &trunk) in self.trunks.iter().enumerate() {
            if let Some(column) = trunk {
                cover(&mut extents[column], self.trunk_layers(net));
            }
        }
        for (nest, walls) in self.walls.iter().enumerate() {
            let top = self.layers.of_item[self.sketch.nests[nest].header];
            for column in [walls.rail, walls.left, walls.right] {
                cover(&mut extents[column], top..self.layers.nest_bottoms[nest] + 1);
            }
        }
        for (column, extent) in self.columns.iter_mut().zip(extents) {
            column.layers = extent;
        }
    }

    fn form_nets(&mut self, skeleton: &Skeleton) {
        let mut shared = FxHashMap::default();
        for (index, link) in self.sketch.links.iter().enumerate() {
            let lane = skeleton.of_link[index];
            let key = match (link.control, self.layers.courses[index], lane) {
                (false, Course::Down, _) => Some(Shared::Source(link.from, link.family)),
                (false, Course::Up, _) => Some(Shared::Ends(link.from, link.to)),
                (true, Course::Round, Some(lane)) => Some(Shared::Lane(lane)),
                _ => None,
            };
            let fresh = self.trunks.len();
            let net = key.map_or(fresh, |key| *shared.entry(key).or_insert(fresh));
            if net == fresh {
                self.trunks.push(lane);
            }
            self.net_of.push(net);
        }
        let mut links: Vec<usize> = (0..self.net_of.len()).collect();
        links.sort_by_key(|&link| self.channels(link).1);
        self.nets =
            Lists::new(self.trunks.len(), links.into_iter().map(|it| (self.net_of[it], it)));
    }

    /// A data item joins the column of its only user if it is the first to ask, which makes
    /// chains of computation straight. It takes its own trunk in if it has just one.
    fn place_items(&mut self, skeleton: &Skeleton) {
        let drawn = (0..self.cut.len()).filter(|&link| !self.cut[link]);
        let leaving = Lists::new(self.column_of.len(), drawn.map(|link| (self.ends(link).0, link)));
        let mut is_topped = vec![false; self.column_of.len()];
        for &item in self.layers.sequence.iter().rev() {
            if let Some(column) = skeleton.of_item[item] {
                self.column_of[item] = column;
                self.columns[column].item = Some(item);
                continue;
            }
            let mut nets = leaving[item].iter().map(|&link| self.net_of[link]);
            let only_net = nets.next().filter(|&first| nets.all(|net| net == first));
            let user = self.only_user(item, &leaving[item]).filter(|&user| !is_topped[user]);
            self.column_of[item] = if let Some(user) = user {
                is_topped[user] = true;
                self.column_of[user]
            } else {
                self.columns.push(Column { item: Some(item), ..Column::default() });
                self.columns.len() - 1
            };
            if let Some(net) = only_net
                && leaving[item].iter().all(|&link| self.layers.courses[link] != Course::Round)
            {
                self.trunks[net] = Some(self.column_of[item]);
            }
        }
        for column in self.fixed..self.columns.len() {
            let hangs_on = self.columns[column].item.and_then(|item| self.layers.hangs_on[item]);
            self.columns[column].anchor = hangs_on.map(|item| self.column_of[item]);
        }
    }

    /// The floating item right below this one, if all its drawn links lead there.
    fn only_user(&self, item: usize, leaving: &[usize]) -> Option<usize> {
        let &[link] = leaving else { return None };
        let (user, layers) = (self.ends(link).1, self.layers);
        let floats = |item: usize| matches!(self.sketch.items[item].role, Role::Value | Role::Note);
        (floats(item)
            && floats(user)
            && layers.of_item[user] == layers.of_item[item] + 1
            && layers.homes[user] == layers.homes[item])
            .then_some(user)
    }

    fn add_trunks(&mut self) {
        for net in 0..self.trunks.len() {
            if self.trunks[net].is_none() && !self.trunk_layers(net).is_empty() {
                let anchor = self.column_of[self.ends(self.nets[net][0]).0];
                self.trunks[net] = Some(self.columns.len());
                self.columns.push(Column { anchor: Some(anchor), ..Column::default() });
            }
        }
    }
}

fn cover(range: &mut Range<usize>, more: Range<usize>) {
    if range.start == range.end {
        *range = more;
    } else if !more.is_empty() {
        *range = range.start.min(more.start)..range.end.max(more.end);
    }
}
