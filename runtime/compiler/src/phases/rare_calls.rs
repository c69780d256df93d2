//! Marks the calls of the runtime that are seldom made, such as to grow an array or to get more
//! free cells. Those keep every register, so the code around them need not hold its values in memory.
//!
//! Only where values wait changes. The collector still finds them, since they are saved on the stack.

use crate::ir::{CalleeAddress, Effects, Graph, Op};
use crate::{Cfg, Frequencies};

/// Of the rounds of the loop that it is in, or else of the function's runs. Saving every register
/// costs as much as some dozens of spills.
const GREATEST_SHARE: f64 = 0.03;

/// Says whether it has marked any.
pub(crate) fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let frequencies = Frequencies::new(graph, &cfg);
    let mut has_changed = false;
    for &block in &cfg.order {
        let top = cfg.loops_around(block).next().map_or(graph.entry(), |around| around.header);
        if frequencies[block] > frequencies[top] * GREATEST_SHARE {
            continue;
        }
        for node in graph[block].body.clone() {
            if let Op::Call(callee) = &graph[node].op
                && matches!(callee.address, CalleeAddress::Runtime(_))
                && callee.effects != Effects::Reenters
            {
                graph[node].op = Op::RareCall(callee.clone());
                has_changed = true;
            }
        }
    }
    has_changed
}
