//! Counts the guest calls that are active, so that the stack overflows at the same call whether
//! its functions are interpreted, compiled or inlined.
//!
//! A record's count is its caller's, plus the frames of the call that it waits in. Code that calls
//! nothing keeps no count and tests none: the limit leaves room for its frames.

use seaglass_heap::layout::WORD;

use crate::ir::{Access, Arithmetic, Comparison, Effects, Graph, NodeId, Op, Reason};
use crate::linkage::FIXED_WORDS;

/// The reserved word that holds the count.
const COUNT: u32 = 0;

pub(crate) fn run(graph: &mut Graph, limit: u32) {
    let (entry, order) = (graph.entry(), graph.reverse_postorder());
    let steps = order.iter().flat_map(|&block| graph[block].steps());
    let depths: Vec<usize> = steps.filter_map(|node| frames_during(graph, node)).collect();
    let Some(&first) = depths.first() else { return };
    let is_uniform = depths.iter().all(|&depth| depth == first);

    let safepoint = graph[entry].body.iter().position(|&node| graph[node].op == Op::Safepoint);
    graph.position = safepoint.and_then(|index| graph[graph[entry].body[index]].position);
    let caller = graph.pure(Op::CallerRecord, &[]);
    let offset = ((FIXED_WORDS + COUNT as usize) * WORD) as i32;
    let below = graph.add(Op::Read(Access { location: "Caller.depth".into(), offset }), &[caller]);
    // A loop that is compiled by itself may have no safepoint here. The interpreter tests for it.
    if let Some(index) = safepoint {
        let limit = graph.integer(limit.into());
        let has_room = graph.pure(Op::Compare(Comparison::Less), &[below, limit]);
        let guard = graph.add(Op::Guard { expected: true, reason: Reason::CallDepth }, &[has_room]);
        graph.set_state(guard, graph.state(graph[entry].body[index]));
        graph[entry].body.insert(index, guard);
    }
    let once = is_uniform.then(|| store_count(graph, below, first));
    graph[entry].body.splice(0..0, [below].into_iter().chain(once));
    if is_uniform {
        return;
    }
    for block in order {
        for node in std::mem::take(&mut graph[block].body) {
            graph.position = graph[node].position;
            let store = frames_during(graph, node).map(|frames| store_count(graph, below, frames));
            graph[block].body.extend(store.into_iter().chain([node]));
        }
    }
}

/// How many frames the activation has during a call that can lead to more.
fn frames_during(graph: &Graph, node: NodeId) -> Option<usize> {
    let reenters =
        graph[node].op.callee().is_some_and(|callee| callee.effects == Effects::Reenters);
    reenters.then(|| std::iter::successors(graph.state(node), |&state| graph.state(state)).count())
}

fn store_count(graph: &mut Graph, below: NodeId, frames: usize) -> NodeId {
    let frames = graph.integer(frames as i64);
    let count = graph.pure(Op::Arithmetic(Arithmetic::Add), &[below, frames]);
    graph.add(Op::StoreVariable(COUNT), &[count])
}
