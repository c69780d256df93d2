//! Arrows from jumps to their targets, in lanes beside the code.
//!
//! Compiled code has far more jumps than any margin has room for, and most go to a distant
//! deoptimisation. So only those get an arrow that an eye can follow, and shorter ones lie further in.

use std::collections::BTreeMap;

use super::arrow_cell::LANES;
use super::{Line, LineKind};

/// The most lines that an arrow passes. Those that go back are mostly of loops, and matter more.
const FORWARDS: usize = 40;
const BACKWARDS: usize = 400;

pub(super) fn draw(lines: &mut [Line]) {
    // The jumps to one target share an arrow.
    let mut ends = BTreeMap::<usize, Vec<usize>>::new();
    for (from, line) in lines.iter_mut().enumerate() {
        let Some(to) = line.target.filter(|_| line.kind == LineKind::Instruction) else { continue };
        line.arrows[LANES].head = Some(if to > from { '↓' } else { '↑' });
        if to != from && from.abs_diff(to) <= if to > from { FORWARDS } else { BACKWARDS } {
            ends.entry(to).or_insert_with(|| vec![to]).push(from);
        }
    }
    let extent = |ends: &[usize]| {
        ends.iter().fold((usize::MAX, 0), |(top, bottom), &end| (top.min(end), bottom.max(end)))
    };
    let mut arrows: Vec<_> = ends.into_values().map(|ends| (extent(&ends), ends)).collect();
    arrows.sort_by_key(|&((top, bottom), _)| bottom - top);
    let mut heads = Vec::new();
    for ((top, bottom), ends) in arrows {
        let is_free = |lane: &usize| {
            lines[top..=bottom]
                .iter()
                .all(|line| !line.arrows[*lane].up && !line.arrows[*lane].down)
        };
        // The outermost lane is kept for jumps back.
        let outermost = usize::from(bottom == ends[0]);
        let Some(lane) = (outermost..LANES).rev().find(is_free) else { continue };
        for position in top..bottom {
            lines[position].arrows[lane].down = true;
            lines[position + 1].arrows[lane].up = true;
        }
        for &end in &ends {
            let cells = &mut lines[end].arrows;
            cells[lane..].iter_mut().for_each(|cell| cell.right = true);
            cells[lane + 1..].iter_mut().for_each(|cell| cell.left = true);
            cells[LANES].head = None;
        }
        heads.push(ends[0]);
    }
    heads.into_iter().for_each(|target| lines[target].arrows[LANES].head = Some('▶'));
}
