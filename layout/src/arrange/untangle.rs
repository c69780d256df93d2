//! Orders the data columns among the skeleton's, so that few edges cross.
//!
//! Each column is first put beside the one that it hangs on, and then sifted again with all the
//! others in place. Each method gives `None` if the layout was cancelled.

use std::collections::VecDeque;

use seaglass_analysis::flow::Lists;
use seaglass_formats::Progress;

use super::chords::Chords;
use super::sift::Sifter;
use super::weave::Weave;

pub(super) struct Untangler<'a> {
    pub sifter: Sifter,
    /// The free columns, each after its anchor.
    placed: Vec<usize>,
    progress: &'a Progress,
}

impl<'a> Untangler<'a> {
    /// Places what hangs on the skeleton, then what is joined to that, then all the rest.
    pub(super) fn new(weave: &Weave, chords: &Chords, progress: &'a Progress) -> Option<Self> {
        let count = weave.columns.len();
        let mut this = Untangler { sifter: Sifter::new(weave), placed: Vec::new(), progress };

        // Bare trunks come last, when both their ends are known.
        let mut waiting: Vec<usize> = (weave.fixed..count).collect();
        waiting.sort_by_key(|&it| (weave.columns[it].item.is_none(), weave.columns[it].layers.end));
        let hanging = waiting.iter().rev().filter_map(|&it| Some((weave.columns[it].anchor?, it)));
        let hanging = Lists::new(count, hanging);
        for &column in &waiting {
            if let Some(anchor) = weave.columns[column].anchor.filter(|&it| it < weave.fixed) {
                this.place_tree(weave, chords, &hanging, column, Some(anchor))?;
            }
        }
        let mut frontier: VecDeque<usize> = (0..weave.fixed).chain(this.placed.clone()).collect();
        let mut roots = waiting.into_iter().rev().filter(|&it| weave.columns[it].item.is_some());
        loop {
            let known = this.placed.len();
            if let Some(column) = frontier.pop_front() {
                for neighbour in chords.neighbours(column) {
                    this.place_tree(weave, chords, &hanging, neighbour, Some(column))?;
                }
            } else if let Some(root) = roots.next() {
                this.place_tree(weave, chords, &hanging, root, None)?;
            } else {
                return Some(this);
            }
            frontier.extend(&this.placed[known..]);
        }
    }

    fn place_tree(
        &mut self,
        weave: &Weave,
        chords: &Chords,
        hanging: &Lists,
        root: usize,
        anchor: Option<usize>,
    ) -> Option<()> {
        let mut pending =
            Vec::from_iter((!self.sifter.order.is_placed(root)).then_some((root, anchor)));
        while let Some((column, anchor)) = pending.pop() {
            if !self.sifter.order.is_placed(column) {
                self.sifter.anchors[column] = anchor;
                self.sift(weave, chords, column)?;
                self.placed.push(column);
                pending.extend(hanging[column].iter().map(|&next| (next, Some(column))));
            }
        }
        Some(())
    }

    fn sift(&mut self, weave: &Weave, chords: &Chords, column: usize) -> Option<()> {
        (!self.progress.is_cancelled()).then(|| self.sifter.sift(weave, chords, column))
    }

    /// Sifts every free column once, leaves first.
    pub(super) fn sift_all(&mut self, weave: &Weave, chords: &Chords) -> Option<()> {
        (0..self.placed.len())
            .rev()
            .try_for_each(|turn| self.sift(weave, chords, self.placed[turn]))
    }
}
