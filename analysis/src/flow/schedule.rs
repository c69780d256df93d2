//! Gives each floating node a block.
//!
//! A dump's own schedule is taken only if it is complete. Otherwise a node goes as late as its
//! users allow, and then out of every loop that it does not depend on, if that is cheaper (Click's
//! global code motion). Writes that a floating read must stay above are not considered.

use seaglass_formats::Graph;

use super::wires::Wire;
use super::{Flow, Lists};
use crate::dialect::{self, Kind, Op, Role};

impl Flow {
    pub(super) fn place_floating_nodes(&mut self, graph: &Graph, wires: &[Wire]) {
        if self.blocks.is_empty() {
            return;
        }
        self.adopt_dumped_schedule(graph);
        let count = self.ops.len();
        let is_data: Vec<bool> =
            wires.iter().map(|it| !it.control && self.ops[it.to] != Op::Bookkeeping).collect();
        let data = || wires.iter().enumerate().filter(|&(index, _)| is_data[index]);
        for (_, wire) in data().filter(|(_, wire)| self.pins(graph, wire)).collect::<Vec<_>>() {
            self.block_of[wire.to] = self.block_of[wire.to].or(self.block_of[wire.from]);
        }

        let floats: Vec<bool> = self.block_of.iter().map(Option::is_none).collect();
        let to_floating = data().filter(|(_, wire)| floats[wire.to]);
        let inputs = Lists::new(count, to_floating.map(|(_, wire)| (wire.to, wire.from)));
        let mut order = Vec::new();
        inputs.post_order((0..count).filter(|&node| floats[node]), |node| {
            if floats[node] {
                let blocks = inputs[node].iter().filter_map(|&input| self.block_of[input]);
                self.block_of[node] = blocks.max_by_key(|&block| self.dominators.depth(block));
                order.push(node);
            }
        });

        let uses = Lists::new(count, data().map(|(index, wire)| (wire.from, index)));
        let ways_in = self.ways_into_merges(graph, wires);
        for &node in order.iter().rev() {
            let mut blocks = uses[node].iter().filter_map(|&wire| {
                let Wire { to: user, edge, .. } = wires[wire];
                let block = self.block_of[user]?;
                let merged = ways_in[block].get(edge.index).filter(|_| self.ops[user] == Op::Phi);
                Some(merged.copied().unwrap_or(block))
            });
            let latest = blocks.next().and_then(|first| {
                blocks.try_fold(first, |common, block| self.dominators.common(common, block))
            });
            self.block_of[node] = Some(self.choose_block(node, self.block_of[node], latest));
        }
    }

    /// Whether the edge ties its user to its source's block.
    fn pins(&self, graph: &Graph, wire: &Wire) -> bool {
        matches!(
            (self.ops[wire.to], dialect::of(graph).role(&wire.edge)),
            (Op::Phi, Role::Merge)
                | (Op::Proxy, Role::LoopExit)
                | (Op::AllocatedObject, Role::Commit)
        )
    }

    /// For each block, the blocks that its phis take their values from, in the phis' order.
    fn ways_into_merges(&self, graph: &Graph, wires: &[Wire]) -> Lists {
        let joins = |wire: &&Wire| matches!(self.ops[wire.to], Op::Merge | Op::LoopBegin);
        let mut ends: Vec<&Wire> = wires.iter().filter(|wire| wire.control).filter(joins).collect();
        ends.sort_by_cached_key(|wire| {
            let is_back_edge = self.ops[wire.from] == Op::LoopEnd;
            is_back_edge.then(|| dialect::of(graph).back_edge_number(&graph.nodes()[wire.from]))
        });
        let blocks = |wire: &Wire| self.block_of[wire.to].zip(self.block_of[wire.from]);
        Lists::new(self.blocks.len(), ends.into_iter().filter_map(blocks))
    }

    fn choose_block(&self, node: usize, earliest: Option<usize>, latest: Option<usize>) -> usize {
        let allowed = |block: &usize| earliest.is_none_or(|top| self.dominates(top, *block));
        let Some(latest) = latest.filter(allowed) else { return earliest.unwrap_or(0) };
        if matches!(self.kinds[node], Kind::State | Kind::Virtual)
            || self.ops[node] == Op::CallTarget
        {
            return latest;
        }
        let before_loops =
            self.loops_round(latest).map_while(|index| self.before_loop(index).filter(allowed));
        before_loops.fold(latest, |best, block| {
            if self.blocks[block].frequency < self.blocks[best].frequency { block } else { best }
        })
    }

    fn adopt_dumped_schedule(&mut self, graph: &Graph) {
        let listed: usize = graph.blocks().iter().map(|block| block.nodes.len()).sum();
        if listed < self.kinds.iter().filter(|&&kind| kind != Kind::State).count() {
            return;
        }
        let mut block_of = self.block_of.clone();
        let mut places = vec![None; block_of.len()];
        let mut parts = Vec::new();
        for dumped in graph.blocks() {
            let nodes = dumped.nodes.iter().map(|&id| graph.index_of(id));
            let Some(nodes) = nodes.collect::<Option<Vec<usize>>>() else { return };
            let mut derived = nodes.iter().filter_map(|&node| self.block_of[node]);
            let Some(block) = derived.next() else { return };
            if derived.any(|other| other != block) {
                return;
            }
            nodes.iter().for_each(|&node| block_of[node] = Some(block));
            parts.push(nodes);
        }
        // A run of control with no branch is one block here, but may be several in the dump.
        parts.sort_by_cached_key(|nodes| nodes.iter().find_map(|&node| self.position(node)));
        for (place, node) in parts.into_iter().flatten().enumerate() {
            places[node] = Some(place);
        }
        // A schedule leaves out phis and proxies, which belong to their block's first node.
        let needs_place = |node: usize| !matches!(self.kinds[node], Kind::State | Kind::Phi);
        if (0..places.len()).all(|node| places[node].is_some() || !needs_place(node)) {
            (self.block_of, self.dumped_places) = (block_of, Some(places));
        }
    }
}
