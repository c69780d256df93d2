//! What can be folded, and what starts folded.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Call, Calls};
use super::lines::{Draft, Shape};
use super::{Fold, FoldKind, Line};
use crate::Analysis;
use crate::dialect::Kind;
use crate::numbers::counted;

/// Fewer lines are not worth a fold.
const LEAST_LINES: usize = 3;
const MOST_RESULTS: usize = 3;
/// Calls within calls fold to this depth.
const DEEPEST_CALL: usize = 6;
/// An inlined call starts folded if it has up to so many lines, and nothing in it that stands out.
const PLAIN_CALL_LINES: usize = 24;

pub(super) struct Folder<'a> {
    drafts: &'a [Draft],
    calls: Calls<'a>,
    /// Each line's innermost call, if its node tells.
    within: Vec<Option<Option<usize>>>,
    /// For each line, how many before it are guards, calls, allocations and loops.
    tallies: Vec<[usize; 4]>,
    /// Whether each line is a guard, or a value that only guards and deoptimisation need.
    is_check: Vec<bool>,
    /// The last line that reads each named value.
    last_reads: FxHashMap<usize, usize>,
    name_of: &'a dyn Fn(&Call<'_>) -> String,
    folds: Vec<Fold>,
}

impl<'a> Folder<'a> {
    /// The folds in the order of their first lines, the outer before the inner.
    pub(super) fn folds(
        analysis: &'a Analysis,
        drafts: &'a [Draft],
        lines: &[Line],
        name_of: &'a dyn Fn(&Call<'_>) -> String,
    ) -> Vec<Fold> {
        let (graph, flow, mut calls) = (&**analysis.graph(), analysis.flow(), Calls::default());
        let is_guest = analysis.producer().compiled_guest();
        // The compiler moves allocations, and makes merges, with positions from elsewhere.
        let tells = |node: &usize| {
            !matches!(flow.kind(*node), Kind::Phi | Kind::Allocation | Kind::Box | Kind::Deopt)
        };
        let within =
            drafts.iter().map(|it| calls.round(graph, it.node.filter(tells)?, is_guest)).collect();
        let mut tallies = vec![[0; 4]];
        for draft in drafts {
            let is = |kinds: &[Kind]| {
                matches!(draft.shape, Shape::Plain | Shape::Value)
                    && draft.words.nodes.iter().any(|&it| kinds.contains(&flow.kind(it)))
            };
            let own = [
                draft.shape == Shape::Guard,
                is(&[Kind::Call]),
                is(&[Kind::Allocation, Kind::Box]),
                draft.shape == Shape::Loop,
            ];
            let before = tallies[tallies.len() - 1];
            tallies.push([0, 1, 2, 3].map(|it| before[it] + usize::from(own[it])));
        }
        let reads = drafts
            .iter()
            .zip(0..)
            .flat_map(|(it, line)| it.words.reads.iter().map(move |&node| (node, line)));
        let mut folder = Self {
            last_reads: reads.collect(),
            is_check: checks(drafts),
            drafts,
            calls,
            within,
            tallies,
            name_of,
            folds: Vec::new(),
        };
        let mut pending = vec![(0..drafts.len(), 0)];
        while let Some((range, depth)) = pending.pop() {
            folder.fold_within(range, depth, &mut pending);
        }
        let mut folds = folder.folds;
        folds.sort_by_key(|fold| {
            (fold.lines.start, std::cmp::Reverse(fold.lines.end), fold.has_heading())
        });
        let problems: Vec<usize> =
            (0..lines.len()).filter(|&line| lines[line].problem.is_some()).collect();
        for fold in &mut folds {
            let first = problems.get(problems.partition_point(|&line| line < fold.lines.start));
            fold.starts_folded &= first.is_none_or(|line| !fold.lines.contains(line));
        }
        folds
    }

    /// `range` is some statements of one depth, whose calls are known to agree up to `depth`.
    fn fold_within(
        &mut self,
        range: Range<usize>,
        depth: usize,
        pending: &mut Vec<(Range<usize>, usize)>,
    ) {
        let drafts = self.drafts;
        let next = |&line: &usize| Some(drafts[line].end).filter(|&next| next < range.end);
        let statements: Vec<usize> =
            std::iter::successors(Some(range.start).filter(|_| !range.is_empty()), next).collect();
        let call_of = |line: usize| {
            Some(
                self.within[line]?
                    .filter(|_| depth < DEEPEST_CALL)
                    .and_then(|it| self.calls.at_depth(it, depth)),
            )
        };
        let calls: Vec<Option<Option<usize>>> =
            statements.iter().map(|&line| call_of(line)).collect();
        let is_else = |at: usize| {
            statements.get(at).is_some_and(|&line| drafts[line].words.text.starts_with("else"))
        };
        let mut at = 0;
        while let Some(&line) = statements.get(at) {
            let span = |count: usize| line..drafts[statements[at + count - 1]].end;
            // A line that tells no call goes along if the same call goes on after it.
            let agrees = |it: &&Option<_>| {
                calls[at].flatten().is_some() && (it.is_none() || **it == calls[at])
            };
            let agreeing = calls[at..].iter().take_while(agrees).count();
            let mut in_call = calls[at..at + agreeing]
                .iter()
                .rposition(Option::is_some)
                .map_or(1, |last| last + 1);
            while is_else(at + in_call) {
                in_call += 1;
            }
            // A run ends where a call begins that may fold by itself.
            let is_in_run = |&(&it, call): &(&usize, &Option<Option<usize>>)| {
                self.is_check[it] && (call.flatten().is_none() || *call == calls[at])
            };
            let checks = statements[at..].iter().zip(&calls[at..]).take_while(is_in_run).count();
            at += match calls[at]
                .flatten()
                .filter(|_| !is_else(at) && span(in_call).len() >= LEAST_LINES)
            {
                Some(call) => {
                    let [_, calls, allocations, loops] = self.tally(&span(in_call));
                    let is_plain = calls + allocations + loops == 0
                        && span(in_call).len() <= PLAIN_CALL_LINES.min(drafts.len() / 2);
                    let title = format!(
                        "{}{}, inlined",
                        self.results(span(in_call)),
                        (self.name_of)(&self.calls.all[call])
                    );
                    self.add(FoldKind::Call, span(in_call), title, is_plain);
                    pending.push((span(in_call), depth + 1));
                    in_call
                }
                None if checks >= LEAST_LINES => {
                    let [guards, ..] = self.tally(&span(checks));
                    let parts = [(guards, "guard"), (checks - guards, "value")];
                    let parts = parts.iter().filter(|(count, _)| *count > 0);
                    let parts: Vec<_> = parts.map(|&(count, noun)| counted(count, noun)).collect();
                    let purpose = match guards {
                        0 => " for guards or deoptimisation",
                        _ => "",
                    };
                    self.folds.push(Fold {
                        kind: FoldKind::Guards,
                        lines: span(checks),
                        title: parts.join(" with ") + purpose,
                        counts: String::new(),
                        starts_folded: true,
                    });
                    checks
                }
                None => {
                    let (kind, is_cold) = match drafts[line].shape {
                        Shape::Loop => (FoldKind::Loop, false),
                        Shape::Heading { is_cold: true } => (FoldKind::Cold, true),
                        _ => (FoldKind::Branch, false),
                    };
                    if span(1).len() > 1 {
                        self.add(kind, span(1), String::new(), is_cold && span(1).len() > 2);
                        pending.push((line + 1..drafts[line].end, depth));
                    }
                    1
                }
            };
        }
    }

    /// `a, b = `, for the values that some lines give to later ones.
    fn results(&self, lines: Range<usize>) -> String {
        let is_read_later = |it: &&Draft| {
            it.node
                .and_then(|node| self.last_reads.get(&node))
                .is_some_and(|&line| line >= lines.end)
        };
        let defining = self.drafts[lines.clone()].iter().filter(is_read_later);
        let mut names: Vec<&str> = defining
            .filter_map(|it| Some(it.words.text.split_once(" = ")?.0))
            .take(MOST_RESULTS + 1)
            .collect();
        names.dedup();
        names.iter_mut().skip(MOST_RESULTS).for_each(|name| *name = "…");
        if names.is_empty() { String::new() } else { names.join(", ") + " = " }
    }

    fn tally(&self, lines: &Range<usize>) -> [usize; 4] {
        [0, 1, 2, 3].map(|it| self.tallies[lines.end][it] - self.tallies[lines.start][it])
    }

    fn add(&mut self, kind: FoldKind, lines: Range<usize>, title: String, starts_folded: bool) {
        let hidden = lines.start + usize::from(kind != FoldKind::Call)..lines.end;
        let notable = self.tally(&hidden).into_iter().zip(["guard", "call", "allocation", "loop"]);
        let counts =
            std::iter::once((hidden.len(), "line")).chain(notable).filter(|(count, _)| *count > 0);
        let counts: Vec<String> = counts.map(|(count, noun)| counted(count, noun)).collect();
        let cold = if kind == FoldKind::Cold { "cold: " } else { "" };
        self.folds.push(Fold {
            kind,
            lines,
            title,
            counts: format!("{cold}{}", counts.join(", ")),
            starts_folded,
        });
    }
}

fn checks(drafts: &[Draft]) -> Vec<bool> {
    let (mut is_check, mut needed) = (vec![false; drafts.len()], FxHashSet::default());
    for (line, draft) in drafts.iter().enumerate().rev() {
        is_check[line] = match draft.shape {
            Shape::Guard => true,
            Shape::Value => draft.node.is_some_and(|node| !needed.contains(&node)),
            _ => false,
        };
        needed.extend(draft.words.reads.iter().copied().filter(|_| !is_check[line]));
    }
    is_check
}
