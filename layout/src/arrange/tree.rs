//! Lays out ASTs and call trees.
//!
//! A tree that fits a screen's width is drawn from the top down. A wider one becomes an outline,
//! one node to a line and indented by depth, which reads like the program that it came from.

use seaglass_analysis::flow::Lists;

use super::sketch::{Arrangement, Item, Route, Sketch};
use crate::geometry::{Point, Rect};

const WIDEST_TOP_DOWN: i32 = 1500;
const SIBLING_GAP: i32 = 16;
/// A parent that is this near to being straight above a child moves there.
const SNAP: i32 = 24;
const LEVEL_GAP: i32 = 44;
const LINE_GAP: i32 = 7;
/// From a box's left side to the line that its children hang on, and from there to them.
const INDENT: [i32; 2] = [12, 18];
const LABEL_GAP: i32 = 6;
const LABEL_RISE: i32 = 12;

struct Tree<'a> {
    sketch: &'a Sketch,
    /// The links to each item's children.
    branches: Lists,
    /// The link from each item's parent.
    stems: Vec<Option<usize>>,
    /// Parents before their children, and siblings in order.
    pre_order: Vec<usize>,
}

/// The room that a subtree takes. Positions count from its left side.
#[derive(Clone, Copy, Default)]
struct Span {
    width: i32,
    /// The middle of its root.
    axis: i32,
    /// Where its first child's subtree starts.
    children: i32,
}

/// `None` unless the links form trees.
pub(crate) fn arrange(sketch: &Sketch) -> Option<Arrangement> {
    let count = sketch.items.len();
    let mut stems = vec![None; count];
    for (index, link) in sketch.links.iter().enumerate() {
        if stems[link.to].replace(index).is_some() {
            return None;
        }
    }
    let children = Lists::new(count, sketch.links.iter().rev().map(|link| (link.from, link.to)));
    let mut pre_order = Vec::with_capacity(count);
    let roots = (0..count).rev().filter(|&item| stems[item].is_none());
    children.post_order(roots, |item| pre_order.push(item));
    pre_order.reverse();
    let branches = Lists::new(count, sketch.links.iter().map(|link| link.from).zip(0..));
    let tree = (pre_order.len() == count).then_some(Tree { sketch, branches, stems, pre_order })?;
    Some(tree.top_down().unwrap_or_else(|| tree.outline()))
}

impl Tree<'_> {
    fn children(&self, item: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.branches[item].iter().map(|&link| self.sketch.links[link].to)
    }

    fn parent(&self, item: usize) -> Option<usize> {
        self.stems[item].map(|link| self.sketch.links[link].from)
    }

    /// `None` if a subtree is too wide to be drawn from the top down.
    fn spans(&self) -> Option<Vec<Span>> {
        let mut spans = vec![Span::default(); self.sketch.items.len()];
        for &item in self.pre_order.iter().rev() {
            let (mut width, mut axes) = (-SIBLING_GAP, Vec::new());
            for child in self.children(item) {
                axes.push(width + SIBLING_GAP + spans[child].axis);
                width += SIBLING_GAP + spans[child].width;
            }
            let middle =
                axes.first().zip(axes.last()).map_or(0, |(&first, &last)| first.midpoint(last));
            let axis =
                axes.iter().copied().find(|axis| (axis - middle).abs() < SNAP).unwrap_or(middle);
            let label = self.stems[item].map_or(0, |link| self.sketch.links[link].label_width);
            let half = self.sketch.items[item].width / 2;
            let children = (half - axis).max(0);
            let width = children + width.max(axis + half.max(LABEL_GAP + label));
            if width > WIDEST_TOP_DOWN {
                return None;
            }
            spans[item] = Span { width, axis: children + axis, children };
        }
        Some(spans)
    }

    fn top_down(&self) -> Option<Arrangement> {
        let (items, spans) = (&self.sketch.items, self.spans()?);
        let level_height = items.iter().map(|item| item.height).max()? + LEVEL_GAP;
        let mut boxes = vec![Rect::default(); items.len()];
        // Where each item's next child starts, and that child's y.
        let (mut cursors, mut root_cursor) = (vec![(0, 0); items.len()], (0, 0));
        for &item in &self.pre_order {
            let cursor = self.parent(item).map_or(&mut root_cursor, |parent| &mut cursors[parent]);
            let ((left, y), span) = (*cursor, spans[item]);
            cursor.0 += span.width + SIBLING_GAP;
            cursors[item] = (left + span.children, y + level_height);
            let Item { width, height, .. } = items[item];
            boxes[item] = Rect::from_whole(left + span.axis - width / 2, y, width, height);
        }
        if root_cursor.0 > WIDEST_TOP_DOWN + SIBLING_GAP {
            return None;
        }
        let routes = self.sketch.links.iter().map(|link| {
            let (parent, child) = (boxes[link.from], boxes[link.to]);
            let start = Point::new(parent.centre().x, parent.max.y);
            let end = Point::new(child.centre().x, child.min.y);
            let y = end.y - (LEVEL_GAP * 2 / 3) as f32;
            let mut path = vec![start, Point::new(start.x, y), Point::new(end.x, y), end];
            path.dedup();
            Route {
                paths: vec![path],
                label_at: Some(end + Point::from_whole(LABEL_GAP, -LABEL_RISE)),
            }
        });
        Some(Arrangement { routes: routes.collect(), boxes, ..Arrangement::default() })
    }

    fn outline(&self) -> Arrangement {
        let mut boxes = vec![Rect::default(); self.sketch.items.len()];
        let mut y = 0;
        for &item in &self.pre_order {
            let x = self
                .parent(item)
                .map_or(0, |parent| boxes[parent].min.x as i32 + INDENT[0] + INDENT[1]);
            let size = &self.sketch.items[item];
            boxes[item] = Rect::from_whole(x, y, size.width, size.height);
            y += size.height + LINE_GAP;
        }
        let routes = self.sketch.links.iter().map(|link| {
            let (parent, child) = (boxes[link.from], boxes[link.to]);
            let x = parent.min.x + INDENT[0] as f32;
            let y = child.centre().y;
            let path =
                vec![Point::new(x, parent.max.y), Point::new(x, y), Point::new(child.min.x, y)];
            Route {
                paths: vec![path],
                label_at: Some(Point::new(child.max.x + LABEL_GAP as f32, y)),
            }
        });
        Arrangement { routes: routes.collect(), boxes, ..Arrangement::default() }
    }
}
