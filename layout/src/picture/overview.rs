//! What is left to draw from far away, chosen in advance so that a frame need not visit every box.

use rustc_hash::FxHashSet;

use super::{Edge, NodeBox};
use crate::geometry::{Point, Rect};

/// The height of the cells at the finest level. It doubles from each level to the next.
const FINEST_CELL: f32 = 32.0;
/// A level with no more boxes than this is the last.
const FEW_BOXES: usize = 64;
/// Cells stop growing wider at this many to the picture, which may be drawn stretched sideways.
const LEAST_COLUMNS: f32 = 32.0;

#[derive(Clone, Debug)]
pub(crate) struct Overview {
    /// For each level, one box from every cell that has any.
    levels: Vec<Vec<(Rect, usize)>>,
    /// The control edges with their extents, longest first.
    edges: Vec<(Rect, usize)>,
}

impl Overview {
    pub(super) fn new(nodes: &[NodeBox], edges: &[Edge], extents: &[Rect]) -> Self {
        let mut levels: Vec<Vec<(Rect, usize)>> = Vec::new();
        let mut boxes: Vec<_> = nodes.iter().map(|node| node.rect).zip(0..).collect();
        let widest = Rect::round(nodes.iter().map(|node| node.rect)).width() / LEAST_COLUMNS;
        let mut height = FINEST_CELL;
        while levels.last().is_none_or(|level| level.len() > FEW_BOXES) {
            let cell = Point::new(height.min(widest).max(FINEST_CELL), height);
            let mut taken = FxHashSet::with_capacity_and_hasher(boxes.len(), Default::default());
            boxes.retain(|(rect, _)| taken.insert(rect.centre().cell(cell)));
            levels.push(boxes.clone());
            height *= 2.0;
        }
        let is_whole_control = |&(_, edge): &(Rect, usize)| {
            edges[edge].kind.is_control() && edges[edge].paths.len() == 1
        };
        let mut edges: Vec<_> = extents.iter().copied().zip(0..).filter(is_whole_control).collect();
        edges.sort_by(|one, other| length(other.0).total_cmp(&length(one.0)));
        Overview { levels, edges }
    }

    /// Boxes in an area, about one for each cell of this height that has any.
    pub(crate) fn boxes(&self, area: Rect, height: f32) -> impl Iterator<Item = usize> {
        let level = ((height / FINEST_CELL).log2().round() as usize).min(self.levels.len() - 1);
        touching(self.levels[level].iter(), area)
    }

    /// The control edges in an area that are longer than `least`.
    pub(crate) fn edges(&self, area: Rect, least: f32) -> impl Iterator<Item = usize> {
        touching(self.edges.iter().take_while(move |&&(extent, _)| length(extent) > least), area)
    }
}

fn length(extent: Rect) -> f32 {
    extent.width() + extent.height()
}

fn touching<'a>(
    things: impl Iterator<Item = &'a (Rect, usize)>,
    area: Rect,
) -> impl Iterator<Item = usize> {
    things.filter(move |(rect, _)| rect.intersects(area)).map(|&(_, thing)| thing)
}
