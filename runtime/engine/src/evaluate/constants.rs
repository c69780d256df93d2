//! What the evaluator can read from the heap, since it never changes. The compiler's thread cannot.

use seaglass_compiler::{NodeId, Op, Stamp};
use seaglass_heap::{Mutability, Value};

use super::Evaluator;

impl Evaluator {
    pub(super) fn constant_node(&mut self, value: Value) -> NodeId {
        let node = self.graph.constant(value);
        if let Some(shape) = value.shape() {
            self.graph[node].stamp = Stamp::of_shape(shape);
        }
        node
    }

    /// What `load` would read from `holder`, if that is certain. Code that no run reaches may ask
    /// for what the holder does not have.
    pub(super) fn known_content(&mut self, load: &Op, holder: NodeId) -> Option<NodeId> {
        let Some(constant) = self.graph.as_constant(holder) else {
            return self.graph.known_content(load, holder);
        };
        match load {
            Op::UnboxFloat => Some(self.graph.float(constant.as_float()?)),
            Op::ArrayLength => Some(self.graph.integer(constant.as_vector()?.length() as i64)),
            Op::LoadMember(member) => {
                let (heap, record) = (self.engine.heap(), constant.as_record()?);
                let mutability =
                    heap.shape(record.shape()).members().get(member.slot())?.mutability();
                let content = record.get(member.slot());
                let is_to_come =
                    content.shape().is_some_and(|shape| heap.shape(shape).is_placeholder());
                let stays = mutability == Mutability::Final
                    || mutability == Mutability::WriteOnce && !is_to_come;
                // The record keeps it alive, and its node the record.
                stays.then(|| self.constant_node(content))
            }
            _ => None,
        }
    }
}
