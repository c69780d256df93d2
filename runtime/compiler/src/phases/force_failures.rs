//! For testing deoptimisation: before each guard, asks the runtime whether to fail there anyway.

use std::sync::Arc;

use seaglass_heap::Kinds;

use crate::ir::{Callee, Graph, Op, Reason};

/// `oracle` returns null to let the code go on.
pub(crate) fn run(graph: &mut Graph, oracle: &Arc<Callee>) {
    for block in graph.reverse_postorder() {
        for node in std::mem::take(&mut graph[block].body) {
            if matches!(graph[node].op, Op::Guard { .. } | Op::Safepoint) {
                graph.position = graph[node].position;
                let answer = graph.append(block, Op::Call(Arc::clone(oracle)), &[]);
                let goes_on = graph.pure(Op::IsKind(Kinds::NULL), &[answer]);
                let forced = Op::Guard { expected: true, reason: Reason::Forced };
                let guard = graph.append(block, forced, &[goes_on]);
                graph.set_state(guard, graph.state(node));
            }
            graph[block].body.push(node);
        }
    }
}
