//! Guard folding: a guard on a value takes over the test of a later one that implies it.
//!
//! ```text
//! guard x is no hole; ...; guard x is small   =>   guard x is small; ...
//! ```
//!
//! Failing sooner is always right, since a guard's state holds whatever the outcome. The interpreter
//! then has to get as far as the later test to learn from it. So both are in one block, with no call
//! and no planned way out between them.

use rustc_hash::FxHashMap;
use seaglass_heap::Kinds;
use smallvec::{SmallVec, smallvec};

use crate::ir::{Graph, NodeId, Op, Reason, Stamp, infer};

/// Says whether it has folded any.
pub(crate) fn run(graph: &mut Graph) -> bool {
    let mut has_changed = false;
    for block in graph.reverse_postorder() {
        // The latest guard on each value alone.
        let mut guards = FxHashMap::<NodeId, NodeId>::default();
        for node in std::mem::take(&mut graph[block].body) {
            match graph[node].op {
                Op::Guard { expected, reason } if reason.invalidates() => {
                    let condition = graph.input(node, 0);
                    let tests = if expected { tests_in(graph, condition) } else { smallvec![] };
                    let mut folded = 0;
                    for test in &tests {
                        let Some(&earlier) = guards.get(&test.value) else { continue };
                        folded += usize::from(strengthen(graph, earlier, test, reason));
                    }
                    has_changed |= folded > 0;
                    if folded > 0 && folded == tests.len() {
                        continue;
                    }
                    if let [value] = graph.inputs(condition)[..] {
                        guards.insert(value, node);
                    }
                }
                Op::Guard { .. } => guards.clear(),
                ref op if op.callee().is_some() => guards.clear(),
                _ => {}
            }
            graph[block].body.push(node);
        }
    }
    has_changed
}

/// A condition on one value, and what that value is if it holds.
struct Test {
    op: Op,
    value: NodeId,
    shows: Stamp,
}

/// Those that hold exactly if the condition does, or none.
fn tests_in(graph: &Graph, condition: NodeId) -> SmallVec<[Test; 2]> {
    let (op, shows) = match graph[condition].op.clone() {
        Op::BothSmall => (Op::IsKind(Kinds::SMALL), Stamp::Value(Kinds::SMALL)),
        op @ Op::IsKind(kinds) => (op, Stamp::Value(kinds)),
        op @ Op::HasShape { shape, .. } => (op, Stamp::Shaped(shape)),
        _ => return smallvec![],
    };
    graph.inputs(condition).iter().map(|&value| Test { op: op.clone(), value, shows }).collect()
}

/// Gives the guard the test, if that implies its own.
fn strengthen(graph: &mut Graph, guard: NodeId, test: &Test, reason: Reason) -> bool {
    let Op::Guard { expected, .. } = graph[guard].op else { return false };
    let own = graph.input(guard, 0);
    let is_implied = graph.inputs(own)[..] == [test.value]
        && infer::stamp(&graph[own].op, &[test.shows]).truth() == Some(expected);
    if is_implied {
        graph.position = graph[guard].position;
        let stronger = graph.pure(test.op.clone(), &[test.value]);
        graph.inputs_mut(guard)[0] = stronger;
        graph[guard].op = Op::Guard { expected: true, reason };
    }
    is_implied
}
