//! Ties the calls that remain to their rows in the call tree.
//!
//! A row names its call's node. But a compiler may replace a call that it does not inline, under a
//! new id, so the two are mostly matched by the guest stack that they share. Under a bytecode
//! interpreter, or with no positions, many calls share one stack. Those pair off in order if their
//! numbers agree, since the new ids are given in the order of the tree. Where rows that differ
//! could be meant, a call gets none.

use std::fmt;

use rustc_hash::FxHashMap;
use seaglass_formats::Node;

use super::CallRow;
use super::call_tree::CallSite;
use crate::dialect::{CallKind, CallState, Callee};

/// The row of the call tree that a call is left from. `Display` says what was decided.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Decision {
    /// The row.
    pub row: CallRow,
    /// Whether the two were matched by their source or their order, the dump having no link.
    pub is_inferred: bool,
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CallRow { id, state, recursion_depth, .. } = &self.row;
        write!(formatter, "{state} (call tree node {id}")?;
        if self.is_inferred {
            formatter.write_str(", inferred")?;
        }
        if let Some(depth) = recursion_depth.filter(|&depth| depth > 0) {
            write!(formatter, ", recursion depth {depth}")?;
        }
        write!(formatter, "): {}", self.row.explanation())
    }
}

/// What calls and rows must share to be matched: a site, and whether the callee is unknown.
type Likeness = (Option<CallSite>, bool);

/// The decision for each call.
pub(super) fn rows_of_calls(calls: &[(&Node, Callee)], rows: &[CallRow]) -> Vec<Option<Decision>> {
    let rows = rows_left(rows);
    let by_invoke: FxHashMap<_, _> =
        rows.iter().filter_map(|&row| Some((row.invoke?, row))).collect();
    let exact = |(call, _): &(&Node, Callee)| {
        by_invoke.get(&call.id()).map(|&row| Decision { row: row.clone(), is_inferred: false })
    };
    let mut decisions: Vec<Option<Decision>> = calls.iter().map(exact).collect();

    let mut rows_alike = FxHashMap::<Likeness, Vec<&CallRow>>::default();
    for row in rows {
        rows_alike.entry((row.site, row.is(CallState::Indirect))).or_default().push(row);
    }
    // A shortcut and the call beside it are two nodes for one row, so each sort pairs off by itself.
    let mut calls_alike = FxHashMap::<(Likeness, bool), Vec<usize>>::default();
    for (position, (call, callee)) in calls.iter().enumerate() {
        if callee.kind.is_guest() {
            let is_indirect = callee.kind == CallKind::IndirectGuest;
            let site =
                CallSite::of(call).filter(|&it| rows_alike.contains_key(&(Some(it), is_indirect)));
            calls_alike
                .entry(((site, is_indirect), callee.is_shortcut))
                .or_default()
                .push(position);
        }
    }
    for ((likeness, _), mut positions) in calls_alike {
        let Some(rows) = rows_alike.get(&likeness) else { continue };
        positions.sort_by_key(|&position| calls[position].0.id());
        for (turn, &position) in positions.iter().enumerate() {
            let in_order = rows.get(turn).filter(|_| rows.len() == positions.len());
            let row = choose(&calls[position].1, in_order.copied(), rows);
            let inferred = row.map(|row| Decision { row: row.clone(), is_inferred: true });
            decisions[position] = decisions[position].take().or(inferred);
        }
    }
    decisions
}

fn choose<'a>(
    callee: &Callee,
    in_order: Option<&'a CallRow>,
    rows: &[&'a CallRow],
) -> Option<&'a CallRow> {
    let name =
        callee.guest_function.as_ref().filter(|&name| rows.iter().any(|it| it.callee == *name));
    let fits = |row: &&CallRow| name.is_none_or(|name| *name == row.callee);
    in_order.filter(fits).or_else(|| {
        let mut fitting = rows.iter().copied().filter(fits);
        let first = fitting.next()?;
        fitting
            .all(|row| (&row.callee, &row.state) == (&first.callee, &first.state))
            .then_some(first)
    })
}

/// The calls that can be in the graph: those that were not inlined, while all their callers were.
fn rows_left(rows: &[CallRow]) -> Vec<&CallRow> {
    let mut left = Vec::new();
    let mut visible_depth = usize::MAX;
    for row in rows.iter().filter(|row| row.depth > 0) {
        if row.depth <= visible_depth {
            visible_depth = if row.is_inlined() { usize::MAX } else { row.depth };
            left.extend(Some(row).filter(|row| !row.is_inlined() && !row.is(CallState::Removed)));
        }
    }
    left
}
