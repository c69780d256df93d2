//! The `blocks` style: one box for each basic block, listing its nodes in an order they could run in.

use seaglass_formats::EdgeKind;

use super::draft::{Draft, Fate, Link};
use super::{Chip, Row, times};
use crate::dialect::Role;
use crate::flow::{Kind, Lists};

/// Where a node goes in its block, unless an earlier one needs it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    First,
    Phi,
    Control((usize, usize)),
    Floating,
    Last,
}

impl Draft<'_> {
    pub(super) fn list_blocks(&mut self) {
        if self.flow.is_tree() {
            return;
        }
        let count = self.fates.len();
        let listed = |node: usize| {
            self.fates[node] == Fate::Shown
                && self.guises.get(&node).is_none_or(|guise| guise.fold.is_none())
        };
        let homes: Vec<Option<usize>> =
            (0..count).map(|node| self.block(node).filter(|_| listed(node))).collect();
        let data = self.links.iter().enumerate().filter(|(_, link)| !link.is_control());
        let inputs = Lists::new(count, data.map(|(index, link)| (link.to, index)));
        let order = self.running_order(&homes).into_iter();
        let members = order.filter_map(|node| Some((homes[node]?, node)));
        let members = Lists::new(self.flow.blocks().len(), members);
        let rows: Vec<Vec<Row>> = (0..self.flow.blocks().len())
            .map(|block| members[block].iter().map(|&node| self.row(node, &inputs[node])).collect())
            .collect();

        // Control within a block goes without saying, but a block may be its own successor.
        let keep: Vec<bool> = self
            .links
            .iter()
            .map(|link| match (homes[link.from], homes[link.to]) {
                (None, None) => true,
                (from, to) => {
                    link.is_control() && (from != to || self.turn(link.from) >= self.turn(link.to))
                }
            })
            .collect();
        let mut keep = keep.into_iter();
        self.links.retain(|_| keep.next() == Some(true));
        for (block, rows) in rows.into_iter().enumerate() {
            self.make_block(block, &members[block], rows);
        }
        self.gather(|_| false);
    }

    fn make_block(&mut self, index: usize, members: &[usize], rows: Vec<Row>) {
        let Some(&first) = members.first() else { return };
        for &node in &members[1..] {
            self.fates[node] = Fate::Within(first);
        }
        let block = &self.flow.blocks()[index];
        // With the compiler's schedule come its numbers, which the nodes' properties refer to.
        let dumped = self
            .flow
            .dumped_place(block.first())
            .and_then(|_| self.graph.block_of(self.node(block.first()).id()));
        let guise = self.guise(first);
        guise.title = Some(dumped.map_or_else(|| format!("B{index}"), |it| format!("B{}", it.id)));
        guise.chips = vec![Chip::remark(times(block.frequency))];
        (guise.rows, guise.place) = (rows, Some((block.first(), 0)));
    }

    /// Each control node comes after the floating nodes of its block that it needs.
    fn running_order(&self, homes: &[Option<usize>]) -> Vec<usize> {
        let flow = self.flow;
        let floats = |node: usize| !self.is_control(node) && flow.kind(node) != Kind::Phi;
        let opens =
            |node: usize| homes[node].is_some_and(|home| flow.blocks()[home].first() == node);
        let closes =
            |node: usize| homes[node].is_some_and(|home| flow.blocks()[home].last() == node);
        let needs = self.links.iter().filter(|link| {
            floats(link.from)
                && homes[link.from] == homes[link.to]
                && !opens(link.to)
                && flow.kind(link.to) != Kind::Phi
                && self.role(link) != Role::StateAfter
        });
        let needs = Lists::new(homes.len(), needs.map(|link| (link.to, link.from)));

        let mut roots: Vec<usize> =
            (0..homes.len()).filter(|&node| homes[node].is_some()).collect();
        roots.sort_by_cached_key(|&node| match self.turn(node) {
            _ if opens(node) => Slot::First,
            None if floats(node) => Slot::Floating,
            None => Slot::Phi,
            Some(_) if closes(node) => Slot::Last,
            Some(turn) => Slot::Control(turn),
        });
        let mut order = Vec::with_capacity(roots.len());
        needs.post_order(roots, |node| order.push(node));

        // The compiler's own schedule wins. What it leaves out stays behind its neighbour.
        let mut last_places = vec![0; flow.blocks().len()];
        let place = |&node: &usize| {
            let last = &mut last_places[homes[node]?];
            let dumped =
                flow.dumped_place(self.runs_at(node)).filter(|_| flow.kind(node) != Kind::Phi);
            *last = dumped.unwrap_or(*last);
            Some(*last)
        };
        let mut placed: Vec<_> = order.iter().map(place).zip(order.iter().copied()).collect();
        placed.sort_by_key(|&(place, _)| place);
        placed.into_iter().map(|(_, node)| node).collect()
    }

    fn row(&self, node: usize, inputs: &[usize]) -> Row {
        let is_structure =
            |link: &&Link| link.kind == EdgeKind::Association && self.is_control(link.from);
        let links = inputs.iter().map(|&link| &self.links[link]).filter(|link| !is_structure(link));
        let operands = links.map(|link| match self.fates[link.from] {
            Fate::Chip => self.chip_text(link.from),
            _ => self.node(link.from).id().to_string(),
        });
        Row {
            id: self.node(node).id(),
            kind: self.kind(node),
            title: self.title(node),
            operands: operands.collect(),
        }
    }
}
