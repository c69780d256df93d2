//! Two listings as a difference of texts, in which no id and no name's number counts.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::{Line, Listing, Token};
use crate::dialect;

/// After so long, what is left of two very unlike listings is given as removed and added.
const PATIENCE: Duration = Duration::from_secs(2);

/// Which of two listings has a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// Only the older.
    Old,
    /// Only the newer.
    New,
    /// Both. Its position is that in the newer.
    Both,
}

impl Side {
    /// `-`, `+` or a space.
    pub fn sign(self) -> char {
        match self {
            Self::Old => '-',
            Self::New => '+',
            Self::Both => ' ',
        }
    }
}

/// A line of a comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Which listing has it.
    pub side: Side,
    /// Its position there.
    pub line: usize,
}

impl Listing {
    /// The lines of both, in order.
    pub fn compared_with(&self, older: &Self) -> Vec<Difference> {
        let [old, new] = [older, self].map(|it| it.lines.iter().map(essence).collect::<Vec<_>>());
        let steps = similar::capture_diff_slices_deadline(
            Algorithm::Patience,
            &old,
            &new,
            Some(Instant::now() + PATIENCE),
        );
        let mut lines = Vec::new();
        for (tag, old, new) in steps.iter().map(|step| step.as_tag_tuple()) {
            let is_same = tag == DiffTag::Equal;
            lines.extend(old.filter(|_| !is_same).map(|line| Difference { side: Side::Old, line }));
            lines.extend(new.map(|line| Difference {
                side: if is_same { Side::Both } else { Side::New },
                line,
            }));
        }
        lines
    }

    /// The differences, with so many lines that both have round each. A gap is `None`.
    pub fn hunks(all: &[Difference], context: usize) -> Vec<Option<Difference>> {
        let is_near = |at: usize| {
            all[at.saturating_sub(context)..all.len().min(at + context + 1)]
                .iter()
                .any(|it| it.side != Side::Both)
        };
        let mut shown: Vec<_> = (0..all.len()).map(|at| is_near(at).then_some(all[at])).collect();
        shown.dedup_by(|next, last| next.is_none() && last.is_none());
        shown
    }
}

/// One more value of a name shifts the numbers of all later ones.
fn essence(line: &Line) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for span in line.spans.iter().filter(|span| span.token == Token::Name) {
        text.push_str(&line.text[done..span.range.start]);
        text.push_str(
            line.text[span.range.clone()]
                .trim_end_matches(|it: char| it.is_ascii_digit() || it == '_'),
        );
        done = span.range.end;
    }
    text.push_str(&line.text[done..]);
    dialect::ALL[0].without_run_specifics(&text).into_owned()
}
