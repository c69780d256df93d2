//! Barrier elimination: finds the stores whose value a guard has shown to be no reference.
//!
//! A value's stamp holds wherever the value is, so it does not say what a guard has proved since. An
//! integer that is copied from one array to another would therefore be reported to the collector.

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_heap::Kinds;

use crate::Cfg;
use crate::ir::{BlockId, Graph, NodeId, Op};

/// The stores that need no write barrier.
pub(super) fn needless(graph: &Graph) -> FxHashSet<NodeId> {
    let (cfg, mut stores) = (Cfg::new(graph), FxHashSet::default());
    // The last such guard of each value. Blocks come after their dominators, and mostly soon after.
    let mut guarded_in = FxHashMap::<NodeId, BlockId>::default();
    for &block in cfg.blocks() {
        for &node in &graph[block].body {
            match graph[node].op {
                Op::Guard { expected: true, .. } => {
                    let condition = graph.input(node, 0);
                    if rules_out_cells(&graph[condition].op) {
                        guarded_in
                            .extend(graph.inputs(condition).into_iter().map(|it| (it, block)));
                    }
                }
                Op::StoreField(_)
                | Op::StoreFieldAt(_)
                | Op::AddField(_)
                | Op::StoreMember(_)
                | Op::StoreIndexed
                    if let Some(&guard) =
                        graph.inputs(node).last().and_then(|it| guarded_in.get(it))
                        && cfg.dominates(guard, block) =>
                {
                    stores.insert(node);
                }
                _ => {}
            }
        }
    }
    stores
}

fn rules_out_cells(condition: &Op) -> bool {
    match condition {
        Op::IsKind(kinds) => !kinds.intersects(Kinds::IN_CELL),
        other => *other == Op::BothSmall,
    }
}
