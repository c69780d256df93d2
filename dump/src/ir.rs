//! One phase's graph: its control flow in Graal's form, and the properties that every node has.

use std::io;

use rustc_hash::FxHashMap;
use seaglass_compiler::{BlockId, Graph, NodeId, Op, Schedule, Snapshot};
use seaglass_engine::report::Compilation;
use seaglass_formats::{self as bgv, EdgeKind, Properties, Title};

use crate::ir_nodes::{self, graal, id};
use crate::positions::Positions;
use crate::sketch::{Classes, Sketch};
use crate::sources::SourceCopies;

pub(crate) struct Context<'a> {
    pub(crate) compilation: &'a Compilation,
    pub(crate) classes: &'a mut Classes,
    pub(crate) sources: &'a mut SourceCopies,
    pub(crate) positions: &'a mut Positions,
}

pub(crate) fn graph(
    index: i32,
    snapshot: Snapshot<'_>,
    mut properties: Properties,
    context: Context<'_>,
) -> io::Result<bgv::Graph> {
    let graph = snapshot.graph;
    // As in Graal, a trial schedule gives floating nodes their frequencies.
    let trial = std::cell::OnceCell::new();
    let schedule = snapshot.schedule.unwrap_or_else(|| trial.get_or_init(|| Schedule::new(graph)));
    let is_scheduled = snapshot.schedule.is_some();

    let (mut nodes, mut blocks) = (Vec::new(), Vec::new());
    for &block in schedule.cfg().blocks() {
        // The fixed nodes make a chain from the block's begin to its end.
        let begin = graph[block].begin;
        let chain = [begin].into_iter().chain(graph[block].steps());
        let next_of: FxHashMap<NodeId, NodeId> = chain.zip(graph[block].steps()).collect();
        for &node in schedule.nodes(block) {
            let (op, stamp) = (&graph[node].op, graph[node].stamp);
            let mut sketch = control(graph, schedule, block, node)
                .unwrap_or_else(|| ir_nodes::sketch(graph, node, context.compilation));
            if let Some(&next) = next_of.get(&node) {
                sketch = sketch.edge("next", EdgeKind::Successor, id(next));
            }
            let position = graph[node]
                .position
                .map(|at| context.positions.get(at, context.compilation, context.sources));
            let blame = snapshot.bailout.filter(|bailout| bailout.node == Some(node));
            let stores = snapshot.records.and_then(|records| records.stores_at(node));
            let sketch = sketch
                .with("category", category(graph, block, node))
                .with_any("stamp", (!op.is_state()).then(|| stamp.to_string()))
                .with("relativeFrequency", schedule.frequencies()[block])
                .with_any("nodeToBlock", is_scheduled.then(|| format!("B{}", block.as_u32())))
                .with_any("stateWords", stores.map(|stores| stores.words as i32))
                .with_any("stateStores", stores.map(|stores| stores.own as i32))
                .with_any("bailout", blame.map(|bailout| bailout.reason.as_str()))
                .with_any(bgv::Node::POSITION_KEY, position.transpose()?);
            let has_predecessor = if node == begin {
                starts_a_side(graph, block)
            } else {
                next_of.contains_key(&node) || node == graph[block].end()
            };
            nodes.push(sketch.finish(id(node), context.classes).with_predecessor(has_predecessor));
        }
        blocks.extend(is_scheduled.then(|| bgv::Block {
            id: block.as_u32() as i32,
            nodes: schedule.nodes(block).iter().copied().map(id).collect(),
            successors: graph[block].successors.iter().map(|next| next.as_u32() as i32).collect(),
        }));
    }
    nodes.sort_by_key(bgv::Node::id);

    if let Some(bailout) = snapshot.bailout {
        properties.insert("bailout", bailout.reason.as_str());
        if let Some(node) = bailout.node {
            properties.insert("bailoutNode", id(node));
        }
    }
    Ok(bgv::Graph::new(Title::new(index, snapshot.title), nodes)
        .with_properties(properties)
        .with_blocks(blocks))
}

/// Whether the block is a successor of a split, rather than the entry or a merge.
fn starts_a_side(graph: &Graph, block: BlockId) -> bool {
    matches!(graph[block].predecessors[..], [from] if graph[from].successors.len() >= 2)
}

fn category(graph: &Graph, block: BlockId, node: NodeId) -> &'static str {
    match &graph[node].op {
        Op::Begin if block == graph.entry() || starts_a_side(graph, block) => "begin",
        Op::Begin | Op::LoopBegin => "merge",
        Op::Phi => "phi",
        Op::Jump => "end",
        Op::If(_) | Op::Switch(_) => "controlSplit",
        _ if node == graph[block].end() => "controlSink",
        op if op.is_state() => "state",
        op if op.is_floating() => "floating",
        _ => "fixed",
    }
}

/// The nodes whose edges come from their block. In Graal an `End` is an input of its merge.
fn control(graph: &Graph, schedule: &Schedule, block: BlockId, node: NodeId) -> Option<Sketch> {
    let this = &graph[block];
    let begin_of = |block: BlockId| id(graph[block].begin);
    let ends = this.predecessors.iter().map(|&from| id(graph[from].end()));
    let only_deoptimizes = this.body.is_empty()
        && matches!(graph[this.end()].op, Op::Deoptimize { guard: Some(_), .. } | Op::Unwind);
    Some(match graph[node].op {
        Op::Begin if block == graph.entry() => graal("StartNode", ""),
        // As in Graal, a guard that has been lowered is no way out of its loop.
        Op::Begin if starts_a_side(graph, block) && only_deoptimizes => graal("BeginNode", ""),
        Op::Begin if starts_a_side(graph, block) => {
            match schedule.cfg().loops_left(this.predecessors[0], block).last() {
                Some(header) => graal("LoopExitNode", "").edge(
                    "loopBegin",
                    EdgeKind::Association,
                    begin_of(header),
                ),
                None => graal("BeginNode", ""),
            }
        }
        Op::Begin => graal("MergeNode", "").edges("ends", EdgeKind::Association, ends),
        Op::LoopBegin => graal("LoopBeginNode", "")
            .edges("ends", EdgeKind::Association, ends.take(1))
            .with("localLoopFrequency", schedule.frequencies().rounds(block)),
        Op::Phi => graal("ValuePhiNode", "Phi({i#values}, {p#valueDescription})")
            .edge("merge", EdgeKind::Association, begin_of(block))
            .edges("values", EdgeKind::Value, graph.inputs(node).into_iter().map(id))
            .with("valueDescription", ir_nodes::sort(graph[node].stamp)),
        Op::Jump if graph.is_back_edge(block, this.successors[0]) => {
            let back_edges = &graph[this.successors[0]].predecessors[1..];
            graal("LoopEndNode", "")
                .edge("loopBegin", EdgeKind::Association, begin_of(this.successors[0]))
                .with(
                    "endIndex",
                    back_edges.iter().take_while(|&&from| from != block).count() as i32,
                )
        }
        Op::Jump => graal("EndNode", "End"),
        Op::If(taken) => graal("IfNode", "")
            .edge("condition", EdgeKind::Condition, id(graph.input(node, 0)))
            .edge("trueSuccessor", EdgeKind::Successor, begin_of(this.successors[0]))
            .edge("falseSuccessor", EdgeKind::Successor, begin_of(this.successors[1]))
            .with("trueSuccessorProbability", taken.fraction())
            .with(
                "profileData",
                format!("PROFILED designatedSuccessorProbability: {}", taken.fraction()),
            ),
        Op::Switch(ref cases) => {
            let list = |items: Vec<String>| format!("[{}]", items.join(", "));
            let fractions = cases.probabilities.iter().map(|taken| taken.fraction().to_string());
            graal("extended.IntegerSwitchNode", "")
                .edge("value", EdgeKind::Value, id(graph.input(node, 0)))
                .edges(
                    "successors",
                    EdgeKind::Successor,
                    this.successors.iter().copied().map(begin_of),
                )
                .with("keys", list(cases.keys.iter().map(i64::to_string).collect()))
                .with(
                    "keySuccessors",
                    list((0..=cases.keys.len()).map(|way| way.to_string()).collect()),
                )
                .with(
                    "profileData",
                    format!("PROFILED keyProbabilities: {}", list(fractions.collect())),
                )
        }
        _ => return None,
    })
}
