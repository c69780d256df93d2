//! Folds a loop, a call that was inlined, or a guest's instruction into one node.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use seaglass_formats::{NodeId, SourcePosition};

use super::draft::{Draft, Fate, Guise};
use super::fold::Target;
use super::{Chip, Fold, Switch};
use crate::flow::{Kind, Lists, Op};

impl Draft<'_> {
    pub(super) fn fold(&mut self) {
        let members = |fold: &Fold| Some((fold.clone(), self.members(fold)?));
        let mut folds: Vec<_> = self.view.folds.iter().filter_map(members).collect();
        if self.view.is_on(Switch::Instructions) || self.view.folds.iter().any(Fold::is_instruction)
        {
            folds.extend(self.folded_instructions());
        }
        // An outer fold swallows those inside it.
        folds.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        let mut is_group = vec![false; self.fates.len()];
        for (fold, mut members) in folds {
            members.retain(|&node| self.fates[node] == Fate::Shown && !is_group[node]);
            let program_order = |&&node: &&usize| (!self.is_control(node), self.turn(node));
            let Some(&first) = members.iter().min_by_key(program_order) else { continue };
            let guise = self.guise_of_fold(&fold, first, &members);
            for node in members.into_iter().filter(|&node| node != first) {
                self.fates[node] = Fate::Within(first);
            }
            self.guises.insert(first, guise);
            is_group[first] = true;
        }
        if is_group.contains(&true) {
            self.gather(|node| is_group[node]);
            self.links.retain(|link| !is_group[link.to] || self.fates[link.from] != Fate::Chip);
        }
    }

    fn guise_of_fold(&self, fold: &Fold, first: usize, members: &[usize]) -> Guise {
        let kinds: Vec<Kind> = members.iter().map(|&node| self.kind(node)).collect();
        let counted = |count: usize, thing: &str| match count {
            0 => None,
            1 => Some(Chip::remark(format!("1 {thing}"))),
            _ => Some(Chip::remark(format!("{count} {thing}s"))),
        };
        let notable = [Kind::Call, Kind::Allocation, Kind::Guard].into_iter().map(|notable| {
            counted(kinds.iter().filter(|&&kind| kind == notable).count(), notable.name())
        });
        Guise {
            title: Some(if fold.is_loop() { "Loop".to_owned() } else { fold.to_string() }),
            kind: Some(if fold.is_loop() { Kind::Loop } else { Kind::Control }),
            chips: [counted(members.len(), "node")].into_iter().chain(notable).flatten().collect(),
            rows: Vec::new(),
            fold: Some(fold.clone()),
            place: self.place(first),
        }
    }

    /// The nodes that a loop or a call takes in. Those that the user has revealed stay outside.
    fn members(&self, fold: &Fold) -> Option<Vec<usize>> {
        let inside = match &fold.0 {
            Target::Loop { header } => self.nodes_in_loop(*header),
            Target::Call { site, .. } => self.nodes_inlined_at(site),
            Target::Instruction(_) => return None,
        };
        Some(self.removable(|node| inside[node]))
    }

    fn nodes_in_loop(&self, header: NodeId) -> Vec<bool> {
        let flow = self.flow;
        let folded = self.graph.index_of(header).and_then(|header| {
            let index = flow.innermost_loop(header)?;
            (flow.blocks()[flow.loops()[index].header].first() == header).then_some(index)
        });

        (0..self.fates.len())
            .map(|node| {
                folded.zip(self.block(node)).is_some_and(|(it, block)| flow.loop_holds(it, block))
            })
            .collect()
    }

    fn nodes_inlined_at(&self, site: &SourcePosition) -> Vec<bool> {
        let mut known = FxHashMap::default();
        let verdict = |node: usize| {
            let at = self.runs_at(node);
            Some(passes_through(
                self.node(at).position()?.caller().map(Arc::as_ref),
                site,
                &mut known,
            ))
        };
        let mut inside: Vec<Option<bool>> = (0..self.fates.len()).map(verdict).collect();

        self.close_gaps(&mut inside);

        let company = self.company();
        let company = company.filter(|&(node, _)| inside[node].is_none());
        let company = Lists::new(inside.len(), company);
        company.post_order(0..inside.len(), |node| {
            let mut verdicts = company[node].iter().filter_map(|&other| inside[other]).peekable();
            let follows = verdicts.peek().is_some() && verdicts.all(|verdict| verdict);
            inside[node].get_or_insert(follows);
        });
        inside.into_iter().map(|verdict| verdict == Some(true)).collect()
    }

    /// Pairs each node with those that it goes with if nothing else places it: what leads to it,
    /// or else what uses it.
    pub(super) fn company(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.links.iter().filter_map(|link| match self.flow.op(link.to) {
            _ if link.is_control() => Some((link.to, link.from)),
            Op::Phi | Op::Proxy if self.is_control(link.from) => Some((link.to, link.from)),
            _ if self.is_control(link.from) || self.flow.kind(link.from) == Kind::Phi => None,
            _ => Some((link.from, link.to)),
        })
    }

    /// The compiler moves allocations, and makes merges and deoptimisations, with positions from
    /// elsewhere. Such a node is inside if all the control flow round it is.
    fn close_gaps(&self, inside: &mut [Option<bool>]) {
        let control = self.links.iter().filter(|link| link.is_control());
        let both_ways = control.flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
        let neighbours = Lists::new(inside.len(), both_ways);
        let is_movable = |node: usize| {
            matches!(self.kind(node), Kind::Control | Kind::Allocation | Kind::Box | Kind::Deopt)
                && !matches!(self.flow.op(node), Op::Start | Op::Return | Op::Unwind)
        };
        let mut is_gap: Vec<bool> = (0..inside.len())
            .map(|it| inside[it] != Some(true) && !neighbours[it].is_empty() && is_movable(it))
            .collect();
        let mut outside: Vec<usize> =
            (0..inside.len()).filter(|&it| inside[it] != Some(true) && !is_gap[it]).collect();
        while let Some(node) = outside.pop() {
            outside.extend(neighbours[node].iter().filter(|&&it| std::mem::take(&mut is_gap[it])));
        }
        for (node, verdict) in inside.iter_mut().enumerate() {
            if is_gap[node] {
                *verdict = Some(true);
            } else if self.flow.kind(node) == Kind::Phi {
                *verdict = None;
            }
        }
    }
}

/// Whether `site` is this frame or one of its callers. Frames are shared, so answers are kept.
fn passes_through(
    frame: Option<&SourcePosition>,
    site: &SourcePosition,
    known: &mut FxHashMap<*const SourcePosition, bool>,
) -> bool {
    let mut visited = Vec::new();
    let verdict = frame.into_iter().flat_map(SourcePosition::frames).find_map(|frame| {
        visited.push(std::ptr::from_ref(frame));
        known.get(&std::ptr::from_ref(frame)).copied().or_else(|| (frame == site).then_some(true))
    });
    known.extend(visited.into_iter().map(|frame| (frame, verdict == Some(true))));
    verdict == Some(true)
}
