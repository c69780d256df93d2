//! What the colours and lines in a picture mean.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Colour, Fills, Stroke};
use crate::Picture;

/// The key to one picture.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Legend {
    /// The colours of boxes. A scale is given whole, and of the kinds only those that show.
    pub fills: Vec<(String, Colour)>,
    /// The lines that are drawn, control flow first.
    pub edges: Vec<(&'static str, Stroke)>,
}

impl Legend {
    /// Explains a picture that is painted with these fills.
    pub fn new(picture: &Picture, fills: &Fills) -> Legend {
        let mut used = FxHashSet::default();
        for node in picture.nodes() {
            used.insert(fills.of_whole_box(node));
            used.extend(node.content.rows.iter().map(|row| fills.of_row(row)));
        }
        let shows = |(_, fill): &&(String, Colour)| !fills.is_by_kind() || used.contains(fill);
        let classes: BTreeSet<_> = picture.edges().iter().map(|edge| edge.kind).collect();
        let edges = classes.iter().rev().map(|&class| (class.name(), fills.palette().edge(class)));
        Legend {
            fills: fills.legend().iter().filter(shows).cloned().collect(),
            // One kind of line needs no explaining.
            edges: edges.filter(|_| classes.len() > 1).collect(),
        }
    }
}
