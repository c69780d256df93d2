//! Unboxing: a phi that only ever holds small integers carries them untagged.
//!
//! ```text
//! phi(a, b)   =>   tag(phi(untag(a), untag(b)))
//! ```
//!
//! Canonicalisation then cancels the tags against the untags around them, so a loop variable
//! stays a machine integer from one round to the next, where range analysis can follow it.

use seaglass_heap::Kinds;

use crate::ir::{Graph, Op, Range, Stamp};

pub(crate) fn run(graph: &mut Graph) {
    let mut unboxed = Vec::new();
    for block in graph.reverse_postorder() {
        for phi in std::mem::take(&mut graph[block].phis) {
            if graph[phi].stamp != Stamp::Value(Kinds::SMALL) {
                graph[block].phis.push(phi);
                continue;
            }
            graph.position = graph[phi].position;
            let integer = graph.add_phi(block, &[], Stamp::Integer(Range::SMALL));
            let tagged = graph.pure(Op::Tag, &[integer]);
            graph.replace(phi, tagged);
            unboxed.push((phi, integer));
        }
    }
    // Only now, because an input may be a phi further down.
    for (phi, integer) in unboxed {
        graph.position = graph[phi].position;
        for input in graph.inputs(phi) {
            let untagged = graph.pure(Op::Untag, &[input]);
            graph.inputs_mut(integer).push(untagged);
        }
    }
}
