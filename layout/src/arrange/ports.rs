//! Where links meet boxes.
//!
//! Ports follow the order of the columns that they lead to, so links do not cross on arrival. The
//! one that continues its column sits on the column's axis. The others slide along the box to get a
//! straight line if they can. A box grows if its ports need the room.

use rustc_hash::FxHashMap;
use seaglass_analysis::flow::Lists;

use super::layers::Course;
use super::order::Order;
use super::sketch::{Link, StubSubject, StubText};
use super::weave::Weave;
use crate::text::{SMALL, TAG_PADDING};

/// Kept free on each side of a line.
const CLEARANCE: i32 = 5;
/// From a box's corner to the nearest port.
const CORNER: i32 = 8;
pub(super) const LABEL_GAP: i32 = 4;
/// Further cut links at one box share the last stub.
const MOST_STUBS: usize = 6;
/// With more stubs than this at one box, they give only ids.
const MOST_NAMED_STUBS: usize = 2;

#[derive(Default)]
pub(super) struct Port {
    pub item: usize,
    pub upper: bool,
    /// The first link through it.
    pub link: usize,
    pub label_width: i32,
    pub label_on_left: bool,
    /// The text and the links of its stub.
    pub stub: Option<(String, Vec<usize>)>,
    pub x: i32,
    /// The column that it leads to.
    toward: usize,
    on_axis: bool,
}

impl Port {
    pub(super) fn tag_width(&self) -> i32 {
        self.stub.as_ref().map_or(0, |(text, _)| SMALL.width(text) + 2 * TAG_PADDING)
    }

    /// The room that it needs to its left and to its right.
    fn room(&self) -> [i32; 2] {
        let mut room = [CLEARANCE.max(self.tag_width() / 2 + 2); 2];
        if self.label_width > 0 {
            let side = &mut room[usize::from(!self.label_on_left)];
            *side = (*side).max(LABEL_GAP + self.label_width + 2);
        }
        room
    }
}

/// How far something reaches to the left and to the right of its column's axis.
pub(super) type Reach = [i32; 2];

pub(super) struct Ports {
    pub all: Vec<Port>,
    /// For each link, the port on a box's bottom and the one on a box's top.
    pub of_link: Vec<[usize; 2]>,
    pub boxes: Vec<Reach>,
    /// Each box together with the labels and stubs that overhang it.
    pub reaches: Vec<Reach>,
    /// For the bottom and then the top of each box, its ports from left to right.
    sides: Lists,
}

/// Numbers the bottom and the top of every box.
fn side(item: usize, upper: bool) -> usize {
    2 * item + usize::from(upper)
}

/// Sorts the cut links at one side of a box into stubs. All data links from a box share one, and
/// each source has its own at the user.
fn stub_groups(links: &[Link], cut: &[usize], upper: bool) -> Vec<Vec<usize>> {
    let share = |one: &Link, other: &Link| match (upper, one.control) {
        _ if one.control != other.control => false,
        (true, _) => one.from == other.from,
        (false, true) => one.to == other.to,
        (false, false) => true,
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for &link in cut {
        match groups.iter().position(|group| share(&links[link], &links[group[0]])) {
            Some(group) => groups[group].push(link),
            None if groups.len() == MOST_STUBS => groups[MOST_STUBS - 1].push(link),
            None => groups.push(vec![link]),
        }
    }
    groups
}

impl Ports {
    pub(super) fn new(weave: &Weave, order: &Order, stub_text: StubText) -> Self {
        let items = weave.sketch.items.len();
        let mut ports = Ports {
            all: Vec::with_capacity(2 * weave.cut.len()),
            of_link: vec![[0; 2]; weave.cut.len()],
            boxes: Vec::with_capacity(items),
            reaches: Vec::with_capacity(items),
            sides: Lists::default(),
        };
        ports.add_wired(weave);
        ports.add_stubs(weave, stub_text);

        let side_of = |(index, port): (usize, &Port)| (side(port.item, port.upper), index);
        let unsorted = Lists::new(2 * items, ports.all.iter().enumerate().map(side_of));
        let mut sorted = Vec::with_capacity(ports.all.len());
        let mut row = Vec::new();
        for side in 0..2 * items {
            ports.sort_side(weave, order, &unsorted[side], &mut row);
            sorted.extend(row.drain(..).map(|port| (side, port)));
        }
        ports.sides = Lists::new(2 * items, sorted);
        for item in 0..items {
            ports.size_box(item, weave.sketch.items[item].width);
        }
        ports
    }

    fn add_wired(&mut self, weave: &Weave) {
        let mut shared = FxHashMap::default();
        for link in (0..weave.cut.len()).filter(|&link| !weave.cut[link]) {
            let ((tail, head), net) = (weave.ends(link), weave.net_of[link]);
            let [leaving, arriving] = weave.chords_of(link);
            let details = &weave.sketch.links[link];
            let ends = [(tail, leaving.pins[1].column), (head, arriving.pins[0].column)];
            for (end, (item, toward)) in ends.into_iter().enumerate() {
                let upper = end == 1;
                // A link that runs upwards has its source at its head.
                let runs_down = head == details.to;
                let at_source = if runs_down { !upper } else { upper };
                // A branch is labelled where it starts, and an operand where it is used.
                let is_labelled = if details.control { at_source } else { !at_source };
                let label_width = if is_labelled { details.label_width } else { 0 };
                let fresh = self.all.len();
                let port = match weave.nets[net].len() {
                    1 => fresh,
                    _ => *shared.entry((net, item, upper)).or_insert(fresh),
                };
                self.of_link[link][end] = port;
                if port == fresh {
                    let on_axis = weave.trunks[net] == Some(weave.column_of[item]);
                    let plain = Port::default();
                    self.all.push(Port {
                        item,
                        upper,
                        link,
                        label_width,
                        toward,
                        on_axis,
                        ..plain
                    });
                }
            }
        }
    }

    fn add_stubs(&mut self, weave: &Weave, stub_text: StubText) {
        let links = &weave.sketch.links;
        let cut = (0..links.len()).filter(|&link| weave.cut[link]);
        let ends =
            cut.flat_map(|it| [(side(links[it].from, false), it), (side(links[it].to, true), it)]);
        let ends = Lists::new(2 * weave.sketch.items.len(), ends);
        let items = 0..weave.sketch.items.len();
        for (item, upper) in items.flat_map(|item| [(item, false), (item, true)]) {
            let other = |link: usize| if upper { links[link].from } else { links[link].to };
            let groups = stub_groups(links, &ends[side(item, upper)], upper);
            let roomy = groups.len() <= MOST_NAMED_STUBS;
            for group in groups {
                let mut others: Vec<usize> = group.iter().map(|&link| other(link)).collect();
                others.dedup();
                for &link in &group {
                    self.of_link[link][usize::from(upper)] = self.all.len();
                }
                let link = group[0];
                let is_labelled = others.len() == 1 && links[link].control != upper;
                let text = stub_text(StubSubject {
                    others: &others,
                    points_up: weave.layers.of_item[others[0]] < weave.layers.of_item[item],
                    labelled: is_labelled.then_some(link),
                    roomy,
                });
                let stub = Some((text, group));
                self.all.push(Port { item, upper, link, stub, ..Port::default() });
            }
        }
    }

    /// Puts one side's ports in order, with each stub at the emptier end.
    fn sort_side(&mut self, weave: &Weave, order: &Order, ports: &[usize], row: &mut Vec<usize>) {
        row.extend(ports.iter().filter(|&&port| self.all[port].stub.is_none()));
        let is_control = |&port: &usize| weave.sketch.links[self.all[port].link].control;
        let axis = row.iter().copied().find(|&port| self.all[port].on_axis);
        let is_back_edge =
            |&port: &usize| weave.layers.courses[self.all[port].link] == Course::Round;
        let axis = axis.or_else(|| row.iter().copied().filter(is_control).min_by_key(is_back_edge));
        row.sort_by_key(|&port| (order.key(self.all[port].toward), Some(port) != axis));

        let mut axis_at = row.iter().position(|&port| Some(port) == axis);
        let stubs = ports.iter().filter(|&&port| self.all[port].stub.is_some());
        for &stub in stubs {
            match &mut axis_at {
                Some(at) if 2 * *at < row.len() => {
                    row.insert(0, stub);
                    *at += 1;
                }
                _ => row.push(stub),
            }
        }
        for (place, &port) in row.iter().enumerate() {
            self.all[port].on_axis = Some(place) == axis_at;
            self.all[port].label_on_left = match axis_at {
                Some(at) => place < at || (place == at && 2 * at < row.len()),
                None => place == 0 && row.len() > 1,
            };
        }
    }

    fn size_box(&mut self, item: usize, width: i32) {
        let (mut needed, mut reach) = ([0; 2], [0; 2]);
        for row in [&self.sides[side(item, false)], &self.sides[side(item, true)]] {
            let (Some(&first), Some(&last)) = (row.first(), row.last()) else { continue };
            let (mut length, mut axis) = (0, None);
            for (place, &port) in row.iter().enumerate() {
                length += if place == 0 { 0 } else { self.gap(row[place - 1], port) };
                axis = axis.or(self.all[port].on_axis.then_some(length));
            }
            let left = axis.unwrap_or(length / 2);
            let outer = [self.all[first].room()[0], self.all[last].room()[1]];
            for (side, extent) in [left, length - left].into_iter().enumerate() {
                needed[side] = needed[side].max(extent + CORNER);
                reach[side] = reach[side].max(extent + outer[side]);
            }
        }
        let width = width.max(needed[0] + needed[1]);
        let left = (width / 2).clamp(needed[0], width - needed[1]);
        self.boxes.push([left, width - left]);
        self.reaches.push([reach[0].max(left), reach[1].max(width - left)]);
    }

    fn gap(&self, left: usize, right: usize) -> i32 {
        self.all[left].room()[1] + self.all[right].room()[0]
    }

    /// Fixes every port's x, given the axis of every column.
    pub(super) fn settle(&mut self, weave: &Weave, axes: &[i32]) {
        for port in &mut self.all {
            port.x = axes[weave.column_of[port.item]];
        }
        let sides = std::mem::take(&mut self.sides);
        // Each end of a short link gets to follow the other.
        for upper in [true, false, true] {
            for item in 0..weave.sketch.items.len() {
                let row = &sides[side(item, upper)];
                let axis = axes[weave.column_of[item]];
                let [left, right] = self.boxes[item].map(|extent| extent - CORNER);
                let lowest = |port: &Port| axis - left.min(self.reaches[item][0] - port.room()[0]);
                let highest =
                    |port: &Port| axis + right.min(self.reaches[item][1] - port.room()[1]);
                let (Some(&first), Some(&last)) = (row.first(), row.last()) else { continue };
                let low = lowest(&self.all[first]);
                let high = highest(&self.all[last]);
                let Some(at) = row.iter().position(|&port| self.all[port].on_axis) else {
                    self.slide(weave, axes, row, low, high);
                    continue;
                };
                if at > 0 {
                    self.slide(weave, axes, &row[..at], low, axis - self.gap(row[at - 1], row[at]));
                }
                if at + 1 < row.len() {
                    self.slide(
                        weave,
                        axes,
                        &row[at + 1..],
                        axis + self.gap(row[at], row[at + 1]),
                        high,
                    );
                }
            }
        }
    }

    fn slide(&mut self, weave: &Weave, axes: &[i32], row: &[usize], low: i32, high: i32) {
        let mut limit = high;
        for (place, &index) in row.iter().enumerate().rev() {
            let port = &self.all[index];
            let straight = port.stub.is_none().then(|| match weave.trunk_of(port.link) {
                Some(trunk) => axes[trunk],
                None => self.all[self.of_link[port.link][usize::from(!port.upper)]].x,
            });
            let evenly = low + (high - low) * (place as i32 + 1) / (row.len() as i32 + 1);
            let x = straight.filter(|x| (low..=high).contains(x)).unwrap_or(evenly).min(limit);
            self.all[index].x = x;
            limit = if place == 0 { x } else { x - self.gap(row[place - 1], index) };
        }
        let mut limit = low;
        for (place, &port) in row.iter().enumerate() {
            self.all[port].x = self.all[port].x.max(limit);
            limit = self.all[port].x + row.get(place + 1).map_or(0, |&next| self.gap(port, next));
        }
    }
}
