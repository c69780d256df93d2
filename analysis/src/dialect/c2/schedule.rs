//! Completes C2's blocks, and makes its frequencies relative to the method's entry.
//!
//! From "Global code motion" on, a block lists its instructions, but not the projections that lead to
//! it, nor the jumps that were removed. A frequency is relative to the hottest block, and a
//! projection has that of its branch.

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_formats::{Block, Graph, Node, NodeId};

use super::derived;
use super::port::Port;
use super::sort::Sort;

/// The restated graph with every node in a block, if any was in one.
pub(super) fn completed(graph: &Graph, dumped: &[Block]) -> Option<Graph> {
    let mut blocks: Vec<Block> = dumped.iter().filter(|it| !it.nodes.is_empty()).cloned().collect();
    blocks.first()?;
    let by_id: FxHashMap<i32, usize> = blocks.iter().map(|it| it.id).zip(0..).collect();
    let in_blocks =
        blocks.iter().zip(0..).flat_map(|(it, place)| it.nodes.iter().map(move |&id| (id, place)));
    let listed: FxHashMap<NodeId, usize> = in_blocks.collect();
    let own_block = |node: &Node| {
        let stated = || by_id.get(&number(node, "block")?);
        listed.get(&node.id()).or_else(stated).copied()
    };
    let mut leaders = vec![Vec::new(); blocks.len()];
    let mut moved = FxHashSet::default();
    for node in graph.nodes() {
        let next = led_to(graph, node).and_then(own_block);
        match next {
            Some(block) => leaders[block].push(node.id()),
            None if listed.contains_key(&node.id()) => continue,
            None => blocks.get_mut(own_block(node).unwrap_or(0))?.nodes.push(node.id()),
        }
        moved.extend(next.map(|_| node.id()));
    }
    for (block, leaders) in blocks.iter_mut().zip(leaders) {
        block.nodes.retain(|id| !moved.contains(id));
        block.nodes.splice(..0, leaders);
    }
    let start = graph.nodes().iter().find(|node| Sort::of(node) == Some(Sort::Start));
    let entry = start.and_then(|start| frequency(graph, start)).filter(|&it| it > 0.0);
    let nodes = graph.nodes().iter().map(|node| with_frequencies(graph, node, entry));
    Some(Graph::new(graph.title().clone(), nodes.collect()).with_blocks(blocks))
}

fn follows_split(graph: &Graph, node: &Node) -> bool {
    let mut before = graph.predecessors(node.id()).filter_map(|edge| graph.node(edge.from));
    before.any(|it| it.successors().nth(1).is_some())
}

/// The first node of the block that the start, or a way out of a split, really belongs to.
fn led_to<'a>(graph: &'a Graph, node: &Node) -> Option<&'a Node> {
    let leads = Sort::of(node) == Some(Sort::Start) || follows_split(graph, node);
    graph.node(Port::Next.linked(node).filter(|_| leads)?)
}

fn number<T: std::str::FromStr>(node: &Node, key: &str) -> Option<T> {
    node.properties().get_str(key)?.parse().ok()
}

fn frequency(graph: &Graph, node: &Node) -> Option<f64> {
    let own = led_to(graph, node).or(Some(node).filter(|_| !follows_split(graph, node)))?;
    number(own, "frequency").filter(|it: &f64| it.is_finite() && *it >= 0.0)
}

fn with_frequencies(graph: &Graph, node: &Node, entry: Option<f64>) -> Node {
    let mut restated = node.clone();
    if let Some((own, entry)) = frequency(graph, node).zip(entry) {
        restated = restated.with_property(derived::FREQUENCY, own / entry);
    }
    // Once blocks are laid out, a branch's own figure may be that of its other way.
    let way = |port: Port| frequency(graph, graph.node(port.linked(node)?)?);
    match way(Port::WhenTrue).zip(way(Port::WhenFalse)) {
        Some((yes, no)) if yes + no > 0.0 => {
            restated.with_property(derived::PROBABILITY, yes / (yes + no))
        }
        _ => restated,
    }
}
