//! A phi that only ever holds floats carries them without their boxes.
//!
//! ```text
//! phi(a, b)   =>   box(phi(unbox(a), unbox(b)))
//! ```
//!
//! Escape analysis does the same for a box that is new on every path. This also serves where some
//! come from memory, as the greatest of a vector's items does, and where two variables hold one
//! box. Floats have no identity, so nothing can tell. Escape analysis runs again afterwards, to
//! move each new box to where it is needed.

use cranelift_entity::EntitySet;
use seaglass_heap::{Shape, ShapeId};

use crate::ir::{Graph, Inputs, NodeId, Op, Stamp};

/// Says whether anything changed.
pub(crate) fn run(graph: &mut Graph) -> bool {
    let order = graph.reverse_postorder();
    let phis = order.iter().flat_map(|&block| &graph[block].phis).copied();
    let of_floats = phis.filter(|&phi| graph[phi].stamp == Stamp::Shaped(ShapeId::FLOAT));
    let chosen = reached_by_new_boxes(graph, of_floats.collect());
    let mut boxes = Vec::new();
    for block in order {
        for phi in std::mem::take(&mut graph[block].phis) {
            if !chosen.contains(phi) {
                graph[block].phis.push(phi);
                continue;
            }
            graph.position = graph[phi].position;
            let entering = graph[block].predecessors.clone().into_iter().zip(graph.inputs(phi));
            let floats: Inputs = entering
                .map(|(from, input)| graph.append(from, Op::UnboxFloat, &[input]))
                .collect();
            let float = graph.add_phi(block, &floats, Stamp::Float);
            let boxed = graph.add(Op::NewInstance(Shape::float()), &[float]);
            graph[block].body.insert(0, boxed);
            boxes.push((phi, boxed));
        }
    }
    boxes.iter().for_each(|&(phi, boxed)| graph.replace(phi, boxed));
    !boxes.is_empty()
}

/// A phi that only hands on old boxes allocates nothing as it is.
fn reached_by_new_boxes(graph: &Graph, mut waiting: Vec<NodeId>) -> EntitySet<NodeId> {
    let mut reached = EntitySet::new();
    loop {
        let before = waiting.len();
        waiting.retain(|&phi| {
            let is_new = |&input: &NodeId| {
                reached.contains(input) || matches!(graph[input].op, Op::NewInstance(_))
            };
            !(graph.inputs(phi).iter().any(is_new) && reached.insert(phi))
        });
        if waiting.len() == before {
            return reached;
        }
    }
}
