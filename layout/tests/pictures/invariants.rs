//! What must hold of every picture.

use std::collections::BTreeMap;

use seaglass_layout::{Edge, Hit, Picture, Point, Rect};

pub(crate) fn check(picture: &Picture) {
    let counts = picture.counts();
    assert_eq!(counts.shown + counts.folded + counts.hidden, counts.total);
    for (index, node) in picture.nodes().iter().enumerate() {
        assert_eq!(boxes_in(picture, node.rect), [index], "box {} overlaps another", node.id);
        assert!(matches!(picture.hit(node.rect.centre(), 0.0), Some(Hit::Node(_))));
        assert!(
            picture.bounds().contains(node.rect.min) && picture.bounds().contains(node.rect.max)
        );
    }
    for edge in picture.edges() {
        check_edge(picture, edge);
    }
    check_that_lines_are_apart(picture);
}

/// The boxes that reach into an area, and do not merely touch it.
fn boxes_in(picture: &Picture, area: Rect) -> Vec<usize> {
    let overlaps = |rect: Rect| {
        rect.min.x < area.max.x
            && area.min.x < rect.max.x
            && rect.min.y < area.max.y
            && area.min.y < rect.max.y
    };
    let mut boxes: Vec<usize> =
        picture.ids_in(area).iter().filter_map(|&id| picture.box_of(id)).collect();
    boxes.dedup();
    boxes.retain(|&index| overlaps(picture.nodes()[index].rect));
    boxes
}

fn segments(edge: &Edge) -> impl Iterator<Item = Rect> {
    edge.paths.iter().flat_map(|path| path.windows(2)).map(|ends| Rect {
        min: Point::new(ends[0].x.min(ends[1].x), ends[0].y.min(ends[1].y)),
        max: Point::new(ends[0].x.max(ends[1].x), ends[0].y.max(ends[1].y)),
    })
}

fn check_edge(picture: &Picture, edge: &Edge) {
    let from = &picture.nodes()[edge.from];
    let to = &picture.nodes()[edge.to];
    let name = format!("the edge from {} to {}", from.id, to.id);
    assert!(matches!(edge.paths.len(), 1 | 2), "{name} is in pieces");
    assert!(from.rect.contains(edge.paths[0][0]), "{name} starts in the air");
    assert!(to.rect.contains(*edge.paths.concat().last().unwrap()), "{name} ends in the air");
    for segment in segments(edge) {
        assert!(segment.width() == 0.0 || segment.height() == 0.0, "{name} slants");
        assert_eq!(boxes_in(picture, segment), [0; 0], "{name} runs through a box");
    }
}

/// Edges may share a horizontal line only if they share a source or a target.
fn check_that_lines_are_apart(picture: &Picture) {
    let mut rows: BTreeMap<i64, Vec<(Rect, &Edge)>> = BTreeMap::new();
    for edge in picture.edges() {
        for segment in segments(edge).filter(|segment| segment.width() > 0.0) {
            rows.entry(segment.min.y as i64).or_default().push((segment, edge));
        }
    }
    for row in rows.values() {
        for (turn, (segment, edge)) in row.iter().enumerate() {
            for (_, other) in row[..turn].iter().filter(|(other, _)| other.intersects(*segment)) {
                assert!(
                    edge.from == other.from || edge.to == other.to,
                    "{edge:?} lies on {other:?}"
                );
            }
        }
    }
}
