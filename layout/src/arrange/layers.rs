//! Gives every item a layer.
//!
//! Control items go as high as they can, with a loop's exits below its whole body. Everything else
//! then sinks to just above its first user. Cycles need no search: items are put in program order
//! first, and a link that points backwards in that order is drawn upwards.

use seaglass_analysis::flow::Lists;

use super::sketch::{Link, Role, Sketch};

/// The most layers by which a loop's end is lowered.
const FARTHEST_DROP: usize = 32;

/// How a link runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Course {
    Down,
    /// From the top of its source to the bottom of its target.
    Up,
    /// Out of the bottom of its source, up a lane, and into the top of its target.
    Round,
}

pub(super) struct Layers {
    pub of_item: Vec<usize>,
    pub count: usize,
    pub courses: Vec<Course>,
    /// The items in program order: every link but a `Round` one has its upper end first.
    pub sequence: Vec<usize>,
    /// The item that each data item hangs on: its first user, or its merge.
    pub hangs_on: Vec<Option<usize>>,
    /// The loop that each item is drawn in.
    pub homes: Vec<Option<usize>>,
    /// The last layer of each loop.
    pub nest_bottoms: Vec<usize>,
}

impl Layers {
    pub(super) fn new(sketch: &Sketch) -> Self {
        let sequence = program_order(sketch);
        let mut layers = Layers {
            of_item: vec![0; sequence.len()],
            count: 0,
            courses: courses(sketch, &sequence),
            hangs_on: vec![None; sequence.len()],
            homes: sketch.items.iter().map(|item| item.nest).collect(),
            nest_bottoms: vec![0; sketch.nests.len()],
            sequence,
        };
        layers.raise(sketch);
        layers.lower_loop_ends(sketch);
        layers.sink(sketch);
        layers.count = layers.of_item.iter().max().map_or(0, |last| last + 1);
        layers
    }

    /// The item that a link leaves by the bottom, and the one that it enters by the top.
    pub(super) fn ends(&self, sketch: &Sketch, link: usize) -> (usize, usize) {
        let from = sketch.links[link].from;
        let to = sketch.links[link].to;
        if self.courses[link] == Course::Up { (to, from) } else { (from, to) }
    }

    /// How many layers apart a link's ends are.
    pub(super) fn span(&self, sketch: &Sketch, link: usize) -> usize {
        self.of_item[sketch.links[link].from].abs_diff(self.of_item[sketch.links[link].to])
    }

    /// Puts each item in the first layer that is below all that it needs.
    fn raise(&mut self, sketch: &Sketch) {
        let direct = (0..sketch.links.len()).filter(|&link| self.courses[link] != Course::Round);
        let arriving =
            Lists::new(sketch.items.len(), direct.map(|link| (self.ends(sketch, link).1, link)));
        let pinned = sketch.items.iter().enumerate().filter_map(|(index, item)| match item.role {
            Role::Pinned(merge) => Some((merge, index)),
            _ => None,
        });
        let pinned = Lists::new(sketch.items.len(), pinned);

        for &item in &self.sequence {
            let mut layer = 0;
            for &link in &arriving[item] {
                layer = layer.max(self.of_item[self.ends(sketch, link).0] + 1);
                if sketch.links[link].control
                    && sketch.control(item).is_some_and(|control| !control.aside)
                    && let Some(left) = sketch.nest_left_by(&sketch.links[link])
                {
                    // The layer between keeps the exit's way across clear of the loop's ground.
                    layer = layer.max(self.nest_bottoms[left] + 2);
                }
            }
            // A merge waits for what its phis merge, so that they can sit right under it.
            for &link in pinned[item].iter().flat_map(|&phi| &arriving[phi]) {
                layer = layer.max(self.of_item[self.ends(sketch, link).0]);
            }
            let nest = sketch.items[item].nest;
            match (sketch.items[item].role, nest) {
                (Role::Pinned(merge), _) => layer = layer.max(self.of_item[merge] + 1),
                (Role::Control(_), Some(nest)) => {
                    let mut headers =
                        sketch.nests_from(Some(nest)).map(|it| sketch.nests[it].header);
                    if let Some(header) = headers.find(|&header| header != item) {
                        layer = layer.max(self.of_item[header] + 1);
                    }
                }
                _ => {}
            }
            self.of_item[item] = layer;
            for nest in sketch.nests_from(nest) {
                if self.nest_bottoms[nest] >= layer {
                    break;
                }
                self.nest_bottoms[nest] = layer;
            }
        }
    }

    /// Lets back edges leave from the foot of their loop, below the branches they would cross.
    fn lower_loop_ends(&mut self, sketch: &Sketch) {
        let mut ways_on = vec![0; sketch.items.len()];
        for link in 0..sketch.links.len() {
            ways_on[self.ends(sketch, link).0] += 1;
        }
        for link in sketch.links.iter().filter(|link| link.control && link.from != link.to) {
            if let Some(nest) = sketch.items[link.from].nest
                && sketch.nests[nest].header == link.to
                && ways_on[link.from] == 1
                && self.nest_bottoms[nest] <= self.of_item[link.from] + FARTHEST_DROP
            {
                self.of_item[link.from] = self.nest_bottoms[nest];
            }
        }
    }

    /// Moves each data item down to its first user, and settles which loop it is drawn in.
    fn sink(&mut self, sketch: &Sketch) {
        let direct = (0..sketch.links.len()).filter(|&link| self.courses[link] != Course::Round);
        let below = Lists::new(sketch.items.len(), direct.map(|link| self.ends(sketch, link)));
        let mut is_entered = vec![false; sketch.items.len()];
        for link in &sketch.links {
            is_entered[link.to] |= link.control;
        }
        for &item in self.sequence.iter().rev() {
            let role = sketch.items[item].role;
            let first_user = below[item].iter().copied().min_by_key(|&user| self.of_item[user]);
            match (role, first_user) {
                // In an extract, control can start anywhere.
                (Role::Control(control), Some(next))
                    if control.position > 0 && !is_entered[item] && self.homes[item].is_none() =>
                {
                    self.of_item[item] = self.of_item[next] - 1;
                }
                (Role::Control(_), _) => continue,
                (Role::Pinned(merge), _) => self.hangs_on[item] = Some(merge),
                (_, Some(user)) => {
                    // What every round computes stays in its loop, though its user may come after it.
                    let own_loop = self.homes[item].filter(|_| matches!(role, Role::Value));
                    let lowest = own_loop.map_or(usize::MAX, |nest| self.nest_bottoms[nest]);
                    self.of_item[item] = lowest.min(self.of_item[user] - 1);
                    self.hangs_on[item] = Some(user);
                    if matches!(role, Role::Note) {
                        self.homes[item] = self.homes[user];
                    }
                }
                (_, None) => {}
            }
            self.homes[item] = sketch.nests_from(self.homes[item]).find(|&nest| {
                let top = self.of_item[sketch.nests[nest].header];
                (top..=self.nest_bottoms[nest]).contains(&self.of_item[item])
            });
        }
    }
}

/// Where each item is in a sequence.
fn places(sequence: &[usize]) -> Vec<usize> {
    let mut places = vec![0; sequence.len()];
    for (place, &item) in sequence.iter().enumerate() {
        places[item] = place;
    }
    places
}

fn courses(sketch: &Sketch, sequence: &[usize]) -> Vec<Course> {
    let places = places(sequence);
    sketch
        .links
        .iter()
        .map(|link| match places[link.from] < places[link.to] {
            true => Course::Down,
            false if link.control || link.from == link.to => Course::Round,
            false => Course::Up,
        })
        .collect()
}

/// Control items by position, each followed by the data that can be computed once it has run.
fn program_order(sketch: &Sketch) -> Vec<usize> {
    let count = sketch.items.len();
    let floats = |item: usize| matches!(sketch.items[item].role, Role::Value | Role::Note);
    let to_floating = sketch.links.iter().filter(|link| floats(link.to));
    let inputs = Lists::new(count, to_floating.map(|link| (link.to, link.from)));

    // The control position that an item follows, then its place among those that follow it.
    let after = |item| sketch.control(item).map_or(0, |control| control.position + 1);
    let mut keys: Vec<(usize, usize)> = (0..count)
        .map(|item| match sketch.items[item].role {
            Role::Pinned(merge) => (after(merge), 1),
            _ => (after(item), 0),
        })
        .collect();
    let mut next_place = 2;
    inputs.post_order((0..count).filter(|&item| floats(item)), |item| {
        if floats(item) {
            let position = inputs[item].iter().map(|&input| keys[input].0).max();
            keys[item] = (position.unwrap_or(0), next_place);
            next_place += 1;
        }
    });
    let mut sequence: Vec<usize> = (0..count).collect();
    sequence.sort_by_key(|&item| keys[item]);
    sequence
}

impl Sketch {
    /// Every link with its upper and its lower end, in program order of the upper ends.
    pub(crate) fn links_downwards(&self) -> Vec<(usize, [usize; 2])> {
        let places = places(&program_order(self));
        let downwards = |(index, link): (usize, &Link)| {
            let mut ends = [link.from, link.to];
            ends.sort_by_key(|&item| places[item]);
            (index, ends)
        };
        let mut links: Vec<_> = self.links.iter().enumerate().map(downwards).collect();
        links.sort_by_key(|&(_, [upper, _])| places[upper]);
        links
    }
}
