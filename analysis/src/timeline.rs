//! Each function's life along the run, thinned out to what a screen or a page can show.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::run::{EventKind, Function};

/// Some events of one kind that fall on one spot of a timeline.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// Where the first of them is, from 0 at the start of the stretch to 1 at its end.
    pub at: f32,
    /// What happened.
    pub kind: EventKind,
    /// To which tier's code.
    pub tier: Option<u32>,
    /// The position of the first of them among the function's [`events`](Function::events).
    pub event: usize,
    /// How many there are.
    pub count: usize,
}

/// The marks of a function within a stretch of the run, which is divided into `spots`.
///
/// Events of different kinds are never merged, so one failure shows among a million deoptimisations.
pub fn marks(function: &Function, stretch: &Range<f32>, spots: usize) -> Vec<Mark> {
    let (mut marks, mut latest) = (Vec::<Mark>::new(), FxHashMap::default());
    let spot = |at: f32| (at * spots as f32) as usize;
    for (position, event) in function.events().enumerate() {
        let Some(at) = event.position() else { continue };
        let at = (at - stretch.start) / (stretch.end - stretch.start);
        if !(0.0..=1.0).contains(&at) {
            continue;
        }
        let (kind, tier) = (event.kind(), event.tier());
        match latest.get(&(kind, tier)).map(|&index: &usize| &mut marks[index]) {
            Some(mark) if spot(mark.at) == spot(at) => mark.count += 1,
            _ => {
                latest.insert((kind, tier), marks.len());
                marks.push(Mark { at, kind, tier, event: position, count: 1 });
            }
        }
    }
    marks
}
