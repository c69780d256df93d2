//! JRuby's graphs: each node is an instruction, and each edge control flow.

use rustc_hash::FxHashMap;
use seaglass_formats::{Block, Graph, NodeId};

use super::port::{Classes, Links, Port};
use super::sort::{Class, Sort};

/// How many blocks with no instruction are passed through on the way to one that has some.
const MOST_EMPTY_BLOCKS: usize = 16;

/// The blocks say where control goes from their ends. The edges leave out a plain jump, and lead on from a return.
pub(super) fn restate(graph: &Graph) -> Graph {
    let mut onward = FxHashMap::<NodeId, Vec<NodeId>>::default();
    graph.edges().for_each(|edge| onward.entry(edge.from).or_default().push(edge.to));
    let by_id: FxHashMap<i32, &Block> = graph.blocks().iter().map(|it| (it.id, it)).collect();
    let first_in = |id: &i32| {
        let passed =
            std::iter::successors(by_id.get(id), |block| by_id.get(block.successors.first()?));
        passed.take(MOST_EMPTY_BLOCKS).find_map(|block| block.nodes.first().copied())
    };
    for block in graph.blocks() {
        if let Some(&last) = block.nodes.last() {
            onward.insert(last, block.successors.iter().filter_map(first_in).collect());
        }
    }
    let start = graph.blocks().first().and_then(|block| first_in(&block.id));
    let mut classes = Classes::default();
    let nodes = graph.nodes().iter().map(|node| {
        let (mut links, targets) =
            (Links::default(), onward.remove(&node.id()).unwrap_or_default());
        let port = if targets.len() > 1 { Port::Successors } else { Port::Next };
        targets.into_iter().for_each(|target| links.add(port, target));
        let sort =
            if Some(node.id()) == start { Sort::FirstInstruction } else { Sort::Instruction };
        classes.node(
            node,
            &Class { sort, ideal: "Instruction", name: "Instruction" },
            links,
            node.properties().clone(),
        )
    });
    let restated = Graph::new(graph.title().clone(), nodes.collect());
    restated.with_blocks(graph.blocks().to_vec()).with_properties(graph.properties().clone())
}
