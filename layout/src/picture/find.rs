//! Finds things in a picture: by id, under the pointer, and a step away.

use seaglass_analysis::simplify::Direction;
use seaglass_formats::NodeId;

use super::{Edge, EdgeClass, Picture};
use crate::geometry::{Point, Rect};

/// What is at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hit {
    /// A box, or a row or a chip in one.
    Node(NodeId),
    /// The edge at this place in [`Picture::edges`].
    Edge(usize),
    /// The tag of a cut edge.
    Stub {
        /// Where the edge, or the first of several, is in [`Picture::edges`].
        edge: usize,
        /// The node to jump to.
        other_end: NodeId,
    },
    /// The ground of the loop that starts at this node.
    Loop(NodeId),
}

/// A move from the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// To the predecessor, or else the nearest input.
    Up,
    /// To the successor, or else the nearest user.
    Down,
    /// To the nearest box on the left.
    Left,
    /// To the nearest box on the right.
    Right,
}

/// How far above and below a box a sideways step looks.
const SIDEWAYS_REACH: f32 = 120.0;
/// In a sideways step, how much worse it is to be off the line than far along it.
const OFF_LINE_COST: f32 = 8.0;

impl Picture {
    /// The place in [`nodes`](Self::nodes) of the box that a node shows in, even as a part.
    pub fn box_of(&self, id: NodeId) -> Option<usize> {
        self.boxes.get(&id).copied()
    }

    /// A node's box, row or chip. `None` if it is hidden.
    pub fn locate(&self, id: NodeId) -> Option<Rect> {
        let node = &self.nodes[self.box_of(id)?];
        let row = self.rows.get(&id).map(|&place| node.row_rect(place));
        let chip = || node.chips().find_map(|(chip, rect)| (chip == id).then_some(rect));
        Some(row.or_else(chip).unwrap_or(node.rect))
    }

    /// The nodes whose boxes or rows touch an area.
    pub fn ids_in(&self, area: Rect) -> Vec<NodeId> {
        let mut ids = Vec::new();
        for node in self.node_index.within(area).map(|index| &self.nodes[index]) {
            ids.extend(node.rows().filter(|(_, rect)| rect.intersects(area)).map(|(id, _)| id));
            ids.extend(node.content.rows.is_empty().then_some(node.id));
        }
        ids
    }

    /// What is at a point. Edges count from `tolerance` away.
    pub fn hit(&self, point: Point, tolerance: f32) -> Option<Hit> {
        if let Some(index) = self.node_index.within(Rect::at(point)).next() {
            let node = &self.nodes[index];
            let part = node.rows().chain(node.chips()).find(|(_, rect)| rect.contains(point));
            return Some(Hit::Node(part.map_or(node.id, |(id, _)| id)));
        }
        if let Some(stub) = self.stub_index.within(Rect::at(point)).next() {
            let node = self.stubs[stub].node;
            let edge = self.stubs[stub].edges[0];
            return Some(Hit::Stub {
                edge,
                other_end: self.nodes[self.edges[edge].other_end(node)].id,
            });
        }
        let near = self.edge_index.within(Rect::at(point).grown(tolerance));
        let nearest = near
            .map(|edge| (edge, self.edges[edge].distance_to(point)))
            .filter(|&(_, distance)| distance <= tolerance)
            .min_by(|one, other| one.1.total_cmp(&other.1));
        let ground = || self.regions.iter().rfind(|region| region.rect.contains(point));
        nearest.map(|(edge, _)| Hit::Edge(edge)).or_else(|| Some(Hit::Loop(ground()?.header)))
    }

    /// The boxes that an edge joins to any of these nodes, faint ones included.
    pub fn neighbours(
        &self,
        ids: impl IntoIterator<Item = NodeId>,
        direction: Direction,
    ) -> Vec<NodeId> {
        let boxes = ids.into_iter().filter_map(|id| self.box_of(id));
        let found = boxes.flat_map(|node| self.joined(node, direction));
        let mut found: Vec<NodeId> = found.map(|(_, other)| self.nodes[other].id).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The node that a key leads to from this one, if there is any.
    pub fn step(&self, id: NodeId, step: Step) -> Option<NodeId> {
        let (node, from) = (self.box_of(id)?, self.locate(id)?);
        let rows = &self.nodes[node].content.rows;
        let row = self.rows.get(&id).copied();
        match step {
            Step::Up => match row {
                Some(row @ 1..) => Some(rows[row - 1].id),
                _ => {
                    let above = &self.nodes[self.along_edge(node, Direction::Inputs)?];
                    Some(above.content.rows.last().map_or(above.id, |row| row.id))
                }
            },
            Step::Down => match row.and_then(|row| rows.get(row + 1)) {
                Some(next) => Some(next.id),
                None => Some(self.nodes[self.along_edge(node, Direction::Users)?].id),
            },
            Step::Left => self.beside(node, from, -1.0),
            Step::Right => self.beside(node, from, 1.0),
        }
    }

    fn joined(&self, node: usize, direction: Direction) -> impl Iterator<Item = (&Edge, usize)> {
        let edges = self.edges_of(node).iter().map(|&edge| &self.edges[edge]);
        let leads = move |edge: &&Edge| (edge.to == node) == (direction == Direction::Inputs);
        edges.filter(leads).map(move |edge| (edge, edge.other_end(node)))
    }

    /// Control before data, and then the straightest way.
    fn along_edge(&self, node: usize, direction: Direction) -> Option<usize> {
        let centre = self.nodes[node].rect.centre();
        let effort = |&(edge, other): &(&Edge, usize)| {
            let offset = self.nodes[other].rect.centre() - centre;
            let detour = if edge.kind == EdgeClass::Child { 0.0 } else { offset.x.abs() };
            (std::cmp::Reverse(edge.kind), detour as u32, offset.y.abs() as u32)
        };
        let others = self.joined(node, direction).filter(|&(_, other)| other != node);
        others.min_by_key(effort).map(|(_, other)| other)
    }

    fn beside(&self, node: usize, from: Rect, sign: f32) -> Option<NodeId> {
        let top = from.min.y - SIDEWAYS_REACH;
        let height = from.height() + 2.0 * SIDEWAYS_REACH;
        let band = Rect::new(self.bounds.min.x, top, self.bounds.width(), height);
        let effort = |other: usize| {
            let offset = self.nodes[other].rect.centre() - from.centre();
            let is_ahead = other != node && offset.x * sign > 0.0;
            is_ahead.then_some(((offset.x.abs() + OFF_LINE_COST * offset.y.abs()) as u32, other))
        };
        self.node_index.within(band).filter_map(effort).min().map(|(_, other)| self.nodes[other].id)
    }
}

impl Edge {
    fn other_end(&self, node: usize) -> usize {
        if self.from == node { self.to } else { self.from }
    }

    fn distance_to(&self, point: Point) -> f32 {
        let segments = self.paths.iter().flat_map(|path| path.windows(2));
        segments.map(|ends| point.distance_to_segment(ends[0], ends[1])).fold(f32::MAX, f32::min)
    }
}
