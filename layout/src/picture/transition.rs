//! The move from one picture to the next, as when stepping between phases.

use seaglass_formats::NodeId;

use super::Picture;
use crate::geometry::Point;

/// How the boxes of one picture come to be where they are in another.
#[derive(Clone, Debug, Default)]
pub struct Transition {
    shift: Point,
    /// For each box of the new picture, where it starts from, relative to where it ends.
    origins: Vec<Option<Point>>,
}

impl Transition {
    /// Lines the pictures up so that `anchor` does not move. Without an anchor that is in both,
    /// lines them up so that the boxes that survive move least in all.
    pub fn new(old: &Picture, new: &Picture, anchor: Option<NodeId>) -> Transition {
        let moved = |id: NodeId| Some(new.locate(id)?.centre() - old.locate(id)?.centre());
        let moves: Vec<Option<Point>> = new.nodes().iter().map(|node| moved(node.id)).collect();
        let median = |coordinate: fn(&Point) -> f32| {
            let mut all: Vec<f32> = moves.iter().flatten().map(coordinate).collect();
            let middle = all.len().checked_sub(1)? / 2;
            Some(*all.select_nth_unstable_by(middle, f32::total_cmp).1)
        };
        let shift = anchor
            .and_then(moved)
            .or_else(|| Some(Point::new(median(|it| it.x)?, median(|it| it.y)?)))
            .unwrap_or_default();
        Transition { shift, origins: moves.into_iter().map(|it| Some(shift - it?)).collect() }
    }

    /// What to add to the camera's position in the world, to keep the anchor at its pixel.
    pub fn shift(&self) -> Point {
        self.shift
    }

    /// Where a box of the new picture starts from, relative to where it ends. `None` if it is new.
    pub fn origin(&self, node: usize) -> Option<Point> {
        *self.origins.get(node)?
    }
}
