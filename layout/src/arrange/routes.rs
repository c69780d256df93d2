//! Stacks the layers and channels, and draws each link through them.

use seaglass_analysis::flow::Lists;

use super::layers::Course;
use super::ports::{LABEL_GAP, Port, Ports};
use super::sketch::{Arrangement, PlacedStub, Route};
use super::tracks::{self, Run, Terminal};
use super::weave::Weave;
use crate::geometry::{Point, Rect};
use crate::text::TAG_HEIGHT;

const TRACK_SPACING: i32 = 7;
/// Above a channel's first track, and below its last, where the arrowheads are.
const CHANNEL_MARGINS: [i32; 2] = [9, 13];
const LABEL_HEIGHT: i32 = 8;
const STUB_LENGTH: i32 = 9;
/// Between the border of a loop's region and what is in it.
const REGION_MARGIN: i32 = 8;

struct Router<'a> {
    weave: &'a Weave<'a>,
    ports: &'a Ports,
    axes: &'a [i32],
    /// For each link, its track where it leaves and where it arrives.
    tracks: Vec<[i32; 2]>,
    /// By channel, the y of the first track and of the last.
    channels: Vec<[i32; 2]>,
    /// By layer, the y of the boxes' tops.
    tops: Vec<i32>,
}

pub(super) fn arrange(weave: &Weave, ports: &Ports, axes: &[i32]) -> Arrangement {
    let tracks = vec![[0; 2]; weave.cut.len()];
    let mut router = Router { weave, ports, axes, tracks, channels: Vec::new(), tops: Vec::new() };
    let track_counts = router.assign_tracks();
    router.stack(&track_counts);
    Arrangement {
        boxes: (0..weave.sketch.items.len()).map(|item| router.box_of(item)).collect(),
        routes: (0..weave.cut.len()).map(|link| router.route(link)).collect(),
        stubs: ports.all.iter().filter_map(|port| router.stub(port)).collect(),
        regions: router.regions(),
    }
}

impl Router<'_> {
    /// The two terminals that a link has in the channel at one of its ends.
    fn terminals(&self, link: usize, end: usize) -> [Terminal; 2] {
        let net = self.weave.net_of[link];
        let chord = self.weave.chords_of(link)[end];
        let port_x = |end: usize| self.ports.all[self.ports.of_link[link][end]].x;
        let far_x = self.weave.trunk_of(link).map_or(port_x(1 - end), |trunk| self.axes[trunk]);
        [
            Terminal { net, x: port_x(end), upper: chord.pins[end].upper },
            Terminal { net, x: far_x, upper: chord.pins[1 - end].upper },
        ]
    }

    /// Returns the number of tracks in each channel.
    fn assign_tracks(&mut self) -> Vec<i32> {
        let weave = self.weave;
        let drawn = (0..weave.cut.len()).filter(|&link| !weave.cut[link]);
        let ends = drawn.flat_map(|link| {
            let (leaves, arrives) = weave.channels(link);
            [(leaves, 2 * link), (arrives, 2 * link + 1)]
        });
        let ends = Lists::new(weave.layers.count + 1, ends);
        let mut track_of_net = vec![0; weave.trunks.len()];
        let mut terminals = Vec::new();
        let count_tracks = |channel: usize| {
            terminals.clear();
            terminals.extend(ends[channel].iter().flat_map(|end| self.terminals(end / 2, end % 2)));
            terminals.sort_unstable();
            terminals.dedup();
            let runs = terminals.chunk_by(|one, other| one.net == other.net).map(Run);
            let mut runs: Vec<Run> = runs.filter(|run| run.left() < run.right()).collect();
            runs.sort_by_key(|run| run.left());
            let tracks = tracks::assign(&runs);
            for terminal in &terminals {
                track_of_net[terminal.net] = 0;
            }
            for (run, &track) in runs.iter().zip(&tracks) {
                track_of_net[run.0[0].net] = track as i32;
            }
            for end in &ends[channel] {
                self.tracks[end / 2][end % 2] = track_of_net[weave.net_of[end / 2]];
            }
            tracks.into_iter().max().map_or(0, |last| last as i32 + 1)
        };
        (0..=weave.layers.count).map(count_tracks).collect()
    }

    fn stack(&mut self, track_counts: &[i32]) {
        let (weave, layers) = (self.weave, self.weave.layers);
        // How far each layer reaches above and below the tops of its boxes.
        let mut above = vec![0; layers.count + 1];
        let mut below = vec![0; layers.count + 1];
        for (item, &layer) in weave.sketch.items.iter().zip(&layers.of_item) {
            below[layer] = below[layer].max(item.height);
        }
        for port in &self.ports.all {
            let layer = layers.of_item[port.item];
            let room = match port.stub {
                Some(_) => STUB_LENGTH + TAG_HEIGHT - CHANNEL_MARGINS[0] / 2,
                None if port.label_width > 0 => LABEL_HEIGHT,
                None => continue,
            };
            if port.upper {
                above[layer] = above[layer].max(room);
            } else {
                below[layer] = below[layer].max(weave.sketch.items[port.item].height + room);
            }
        }
        let mut borders = vec![[0; 2]; layers.count + 1];
        for walls in &weave.walls {
            let walled = &weave.columns[walls.left].layers;
            borders[walled.start][0] = REGION_MARGIN;
            borders[walled.end][1] += REGION_MARGIN;
        }
        let mut y = 0;
        for (channel, &tracks) in track_counts.iter().enumerate() {
            let first = y + CHANNEL_MARGINS[0] + borders[channel][0];
            let last = first + (tracks - 1).max(0) * TRACK_SPACING;
            self.channels.push([first, last]);
            self.tops.push(last + borders[channel][1] + CHANNEL_MARGINS[1] + above[channel]);
            y = self.tops[channel] + below[channel];
        }
    }

    fn box_of(&self, item: usize) -> Rect {
        let (axis, [left, right]) = (self.axes[self.weave.column_of[item]], self.ports.boxes[item]);
        let top = self.tops[self.weave.layers.of_item[item]];
        Rect::from_whole(axis - left, top, left + right, self.weave.sketch.items[item].height)
    }

    /// The point that is `distance` out from a port.
    fn outside(&self, port: &Port, distance: i32) -> Point {
        let top = self.tops[self.weave.layers.of_item[port.item]];
        let bottom = top + self.weave.sketch.items[port.item].height;
        Point::from_whole(port.x, if port.upper { top - distance } else { bottom + distance })
    }

    fn route(&self, link: usize) -> Route {
        let [tail, head] = self.ports.of_link[link].map(|port| &self.ports.all[port]);
        if self.weave.cut[link] {
            let leaving = vec![self.outside(tail, 0), self.outside(tail, STUB_LENGTH)];
            let arriving = vec![self.outside(head, STUB_LENGTH), self.outside(head, 0)];
            return Route { paths: vec![leaving, arriving], label_at: None };
        }
        let (leaves, arrives) = self.weave.channels(link);
        let y = |channel: usize, end: usize| {
            self.channels[channel][0] + self.tracks[link][end] * TRACK_SPACING
        };
        let trunk_x = self.weave.trunk_of(link).map_or(head.x, |trunk| self.axes[trunk]);
        let mut path = Vec::with_capacity(6);
        path.push(self.outside(tail, 0));
        for (from, to, y) in [(tail.x, trunk_x, y(leaves, 0)), (trunk_x, head.x, y(arrives, 1))] {
            if from != to {
                path.extend([Point::from_whole(from, y), Point::from_whole(to, y)]);
            }
        }
        path.push(self.outside(head, 0));
        if self.weave.layers.courses[link] == Course::Up {
            path.reverse();
        }
        let label_at = [tail, head].into_iter().find(|port| port.label_width > 0).map(|port| {
            let shift = if port.label_on_left { -LABEL_GAP - port.label_width } else { LABEL_GAP };
            self.outside(port, LABEL_HEIGHT) + Point::from_whole(shift, 0)
        });
        Route { paths: vec![path], label_at }
    }

    fn stub(&self, port: &Port) -> Option<PlacedStub> {
        let (text, links) = port.stub.clone()?;
        let centre = self.outside(port, STUB_LENGTH + TAG_HEIGHT / 2);
        let size =
            Rect::from_whole(-port.tag_width() / 2, -TAG_HEIGHT / 2, port.tag_width(), TAG_HEIGHT);
        Some(PlacedStub { rect: size.moved(centre), text, item: port.item, links })
    }

    /// A region takes in its loop's back edges, and the regions inside it.
    fn regions(&self) -> Vec<Rect> {
        let weave = self.weave;
        let mut inner_bottoms = vec![0; weave.walls.len()];
        let mut regions = vec![Rect::default(); weave.walls.len()];
        for (nest, walls) in weave.walls.iter().enumerate().rev() {
            let walled = &weave.columns[walls.left].layers;
            let top = self.channels[walled.start][0] - REGION_MARGIN;
            let bottom = self.channels[walled.end][1].max(inner_bottoms[nest]) + REGION_MARGIN;
            if let Some(parent) = weave.sketch.nests[nest].parent {
                inner_bottoms[parent] = inner_bottoms[parent].max(bottom);
            }
            let left = self.axes[walls.left];
            let right = self.axes[walls.right];
            regions[nest] = Rect::from_whole(left, top, right - left, bottom - top);
        }
        regions
    }
}
