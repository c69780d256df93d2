//! What a node costs each time that it runs, in rough cycles.
//!
//! The figures only have to order unlike things. A call into the interpreter or the runtime includes
//! its work, which no profile shows by itself. A guest callee's work is its own.

use std::cmp::Ordering;

use super::{Detail, Finding, FindingKind};
use crate::Analysis;
use crate::dialect::{CallKind, Errand, Kind};
use crate::flow::Heat;
use crate::numbers;

/// What counts of a node that may well never run.
const IF_GUESSED: f64 = 0.2;

impl Finding {
    /// Its estimated cost for each entry to the compilation, in rough cycles.
    pub fn cost(&self) -> f64 {
        weight(self.heat) * of_finding(self.kind, &self.detail)
    }

    /// Its [share](Self::share) if that is known, and else its [cost](Self::cost).
    pub fn cost_text(&self) -> String {
        self.share.map_or_else(|| numbers::brief(self.cost().round() as usize), numbers::percent)
    }

    /// Orders by falling [share](Self::share), then by falling [cost](Self::cost), and then as
    /// [`hottest_first`](Self::hottest_first) does.
    pub fn costliest_first(&self, other: &Self) -> Ordering {
        (other.share.unwrap_or(0.0).total_cmp(&self.share.unwrap_or(0.0)))
            .then(other.cost().total_cmp(&self.cost()))
            .then_with(|| self.hottest_first(other))
    }
}

/// How often a node's cost counts for each entry into the graph.
pub(super) fn weight(heat: Heat) -> f64 {
    heat.frequency * if heat.is_guessed { IF_GUESSED } else { 1.0 }
}

fn of_finding(kind: FindingKind, detail: &Detail) -> f64 {
    match (kind, detail) {
        (_, Detail::Call { errand: Some(Errand::Definition), .. }) => 2_000.0,
        (_, Detail::Call { kind, .. }) => match kind {
            CallKind::IndirectGuest => 120.0,
            CallKind::Interpreter | CallKind::Virtual | CallKind::Computed => 80.0,
            CallKind::Runtime | CallKind::Direct => 40.0,
            CallKind::Guest => 30.0,
            CallKind::Macro | CallKind::Bookkeeping => 10.0,
            CallKind::NextTier => 0.0,
        },
        (FindingKind::Allocation, _) => 25.0,
        (FindingKind::Box, _) => 12.0,
        (FindingKind::Guard, _) => 1.0,
        // Code that does get there is soon replaced.
        _ => 0.0,
    }
}

/// Each node that is no finding and does any work, with that work for each entry into the graph.
pub(crate) fn plain_work(analysis: &Analysis) -> impl Iterator<Item = (usize, f64)> {
    (0..analysis.graph().nodes().len()).filter_map(|node| {
        let cycles = match analysis.kind(node) {
            Kind::Memory => 2.0,
            Kind::Arithmetic | Kind::Branch => 1.0,
            _ => return None,
        };
        Some((node, cycles * weight(analysis.flow().heat(node))))
    })
}
