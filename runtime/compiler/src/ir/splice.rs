//! Puts other code in the place of fixed nodes, as inlining does with calls.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{BlockId, Graph, NodeId, OpenBlock};

/// Finds each node that a graph had when this was made, though splicing at the nodes before it keeps
/// moving the rest of its block. The nodes may be taken in any order.
pub struct Splicer {
    block_of: SecondaryMap<NodeId, PackedOption<BlockId>>,
}

/// Where a node has been taken out.
#[must_use = "the rest of the block still waits for it"]
pub struct Gap {
    node: NodeId,
    block: BlockId,
    after: Vec<NodeId>,
    end: OpenBlock,
}

impl Gap {
    /// The unfinished block that leads up to it.
    pub fn block(&self) -> BlockId {
        self.block
    }
}

impl Splicer {
    /// For the nodes that are in the bodies of this graph's blocks now.
    pub fn new(graph: &Graph) -> Self {
        let mut splicer = Self { block_of: SecondaryMap::new() };
        for block in graph.reverse_postorder() {
            splicer.place(&graph[block].body, block);
        }
        splicer
    }

    /// Takes a node out, along with the rest of its block.
    pub fn open(&self, graph: &mut Graph, node: NodeId) -> Gap {
        let block = self.block_of[node].expect("the node was in a block");
        let body = &mut graph[block].body;
        let index = body.iter().rposition(|&step| step == node).expect("the node is still there");
        let after = body.split_off(index + 1);
        body.pop();
        Gap { node, block, after, end: graph.open(block) }
    }

    /// Puts the rest back, after the unfinished block that the new code ends in. The value stands
    /// for the node from now on. If the new code never ends, the rest is unreachable.
    pub fn close(&mut self, graph: &mut Graph, gap: Gap, end: Option<(BlockId, NodeId)>) {
        let last = end.map_or_else(|| graph.new_block(), |(last, _)| last);
        end.inspect(|&(_, value)| graph.replace(gap.node, value));
        if last != gap.block {
            self.place(&gap.after, last);
        }
        graph[last].body.extend(gap.after);
        graph.close(last, gap.end);
    }

    fn place(&mut self, nodes: &[NodeId], block: BlockId) {
        nodes.iter().for_each(|&node| self.block_of[node] = block.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Op;

    /// Replaces each of four loads by two, in this order. Bit `n` of `in_new_block` says whether the
    /// code for load `n` ends in another block. Returns the parameters that are loaded from.
    fn loads_after_splicing(order: [u32; 4], in_new_block: u32) -> Vec<Op> {
        let mut graph = Graph::new(12);
        let load = |graph: &mut Graph, block, parameter| {
            let object = graph.pure(Op::Parameter(parameter), &[]);
            graph.append(block, Op::LoadShape, &[object])
        };
        let entry = graph.entry();
        let loads = [8, 9, 10, 11].map(|parameter| load(&mut graph, entry, parameter));
        graph.finish(entry, Op::Unwind, &[]);
        let mut splicer = Splicer::new(&graph);
        for number in order {
            let gap = splicer.open(&mut graph, loads[number as usize]);
            let mut block = gap.block();
            load(&mut graph, block, 2 * number);
            if in_new_block >> number & 1 == 1 {
                block = graph.new_block();
                graph.jump(gap.block(), block);
            }
            let value = load(&mut graph, block, 2 * number + 1);
            splicer.close(&mut graph, gap, Some((block, value)));
        }
        let steps = graph.reverse_postorder().into_iter().flat_map(|block| &graph[block].body);
        steps.map(|&step| graph[graph.input(step, 0)].op.clone()).collect()
    }

    #[test]
    fn the_order_of_splicing_does_not_matter() {
        let expected: Vec<Op> = (0..8).map(Op::Parameter).collect();
        let sequences = (0..256).map(|digits| [0, 2, 4, 6].map(|shift| digits >> shift & 3));
        for order in sequences.filter(|order| (0..4).all(|number| order.contains(&number))) {
            for in_new_block in 0..16 {
                let found = loads_after_splicing(order, in_new_block);
                assert!(found == expected, "{order:?} with new blocks at {in_new_block:04b}");
            }
        }
    }
}
