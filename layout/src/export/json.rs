//! The geometry, as JSON.
//!
//! A path has a point wherever another edge from its source leaves it. Edges that share a trunk
//! thus share those segments exactly, and a reader can draw or count each once.

use std::collections::BTreeSet;
use std::io;

use seaglass_formats::NodeId;
use serde::Serialize;

use crate::Picture;
use crate::geometry::{Point, Rect};

#[derive(Serialize)]
struct Geometry<'a> {
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge<'a>>,
    loops: Vec<Area>,
}

#[derive(Serialize)]
struct Area {
    id: NodeId,
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

#[derive(Serialize)]
struct Node<'a> {
    #[serde(flatten)]
    area: Area,
    name: &'a str,
    kind: &'static str,
    faint: bool,
}

#[derive(Serialize)]
struct Edge<'a> {
    from: NodeId,
    to: NodeId,
    name: &'a str,
    kind: &'static str,
    paths: Vec<Vec<[f32; 2]>>,
}

pub(super) fn encode(picture: &Picture) -> io::Result<Vec<u8>> {
    let origin = picture.bounds().min;
    let area = |id: NodeId, rect: Rect| {
        let Point { x, y } = rect.min - origin;
        Area { id, x, y, w: rect.width(), h: rect.height() }
    };
    let nodes = picture.nodes().iter().map(|node| Node {
        area: area(node.id, node.rect),
        name: node.title(),
        kind: node.kind.name(),
        faint: node.faint,
    });
    let junctions = Junctions::new(picture);
    let edges = picture.edges().iter().map(|edge| {
        let shifted = |point: Point| [point.x - origin.x, point.y - origin.y];
        let paths = edge.paths.iter().map(|path| junctions.along(edge.from, path));
        Edge {
            from: picture.nodes()[edge.from].id,
            to: picture.nodes()[edge.to].id,
            name: &edge.name,
            kind: edge.kind.name(),
            paths: paths.map(|path| path.into_iter().map(shifted).collect()).collect(),
        }
    });
    let loops = picture.loops().map(|(header, rect)| area(header, rect));
    let geometry =
        Geometry { nodes: nodes.collect(), edges: edges.collect(), loops: loops.collect() };
    let mut bytes = serde_json::to_vec(&geometry)?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// The corners of each source's edges, sorted by column and by row. Only corners on whole units
/// can be shared: those of curves are not.
struct Junctions([BTreeSet<(usize, i32, i32)>; 2]);

impl Junctions {
    /// Comparing more edges of one source than this with each other would take too long.
    const MOST_EDGES: usize = 256;

    fn new(picture: &Picture) -> Self {
        let edges = picture.edges().iter().filter(|edge| edge.paths.len() == 1);
        let mut counts = vec![0; picture.nodes().len()];
        for edge in edges.clone() {
            counts[edge.from] += 1;
        }
        let corners = edges
            .filter(|edge| (2..=Self::MOST_EDGES).contains(&counts[edge.from]))
            .flat_map(|edge| edge.paths[0].iter().filter_map(|&it| Some((edge.from, whole(it)?))));
        Junctions([0, 1].map(|axis| {
            corners.clone().map(|(source, at)| (source, at[axis], at[1 - axis])).collect()
        }))
    }

    fn along(&self, source: usize, path: &[Point]) -> Vec<Point> {
        let mut points: Vec<Point> = path.iter().take(1).copied().collect();
        for ends in path.windows(2) {
            if let (Some(from), Some(to)) = (whole(ends[0]), whole(ends[1]))
                && let Some(axis) =
                    (0..2).find(|&it| from[it] == to[it] && from[1 - it] != to[1 - it])
            {
                let line = from[axis];
                let start = from[1 - axis];
                let end = to[1 - axis];
                let between = (source, line, start.min(end) + 1)..(source, line, start.max(end));
                let first = points.len();
                points.extend(self.0[axis].range(between).map(|&(_, _, along)| match axis {
                    0 => Point::from_whole(line, along),
                    _ => Point::from_whole(along, line),
                }));
                if start > end {
                    points[first..].reverse();
                }
            }
            points.push(ends[1]);
        }
        points
    }
}

fn whole(point: Point) -> Option<[i32; 2]> {
    (point.x.fract() == 0.0 && point.y.fract() == 0.0).then_some([point.x as i32, point.y as i32])
}
