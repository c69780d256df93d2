//! Making pure nodes: each is simplified, and shared with its equals.

use rustc_hash::FxHashMap;
use seaglass_heap::Value;

use super::{Graph, Inputs, NodeId, Op, infer, simplify};

impl Graph {
    /// The simplest node for a pure operation: one that exists already, if possible.
    pub fn pure(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let inputs = self.resolved(inputs);
        if let Some(simpler) = simplify::simplify(self, &op, &inputs) {
            return simpler;
        }
        let key = (op, inputs);
        if let Some(equal) = self.share(&key) {
            return equal;
        }
        let node = self.add(key.0.clone(), &key.1);
        self.numbered.insert(key, node);
        node
    }

    /// Simplifies and numbers a pure node again, now that its inputs may have changed.
    pub(crate) fn revisit(&mut self, node: NodeId) -> NodeId {
        let (op, inputs) = (self[node].op.clone(), self.inputs(node));
        self.position = self[node].position;
        let better = simplify::simplify(self, &op, &inputs).unwrap_or_else(|| {
            let key = (op, inputs);
            self.share(&key).unwrap_or_else(|| {
                self.restamp(node);
                self.numbered.insert(key, node);
                node
            })
        });
        self.replace(node, better);
        self.resolve(node)
    }

    /// The node that is in use for a pure operation, ready for one more user.
    ///
    /// A phi or a division has a stamp that holds only where it stands. When it is replaced by a node
    /// that is used elsewhere too, what was concluded from that stamp must not spread to those uses.
    /// So a shared node gets its stamp afresh, and one that has been folded away is not followed.
    fn share(&mut self, key: &(Op, Inputs)) -> Option<NodeId> {
        let node =
            self.numbered.get(key).copied().filter(|&node| self.replacement(node).is_none())?;
        self.restamp(node);
        Some(node)
    }

    /// Gives a pure node the stamp that follows from its inputs alone, even if that says less.
    fn restamp(&mut self, node: NodeId) {
        let inputs = self.inputs(node);
        if !inputs.is_empty() {
            self[node].stamp = infer::stamp(&self[node].op, &self.stamps(&inputs));
        }
    }

    /// A floating node like `node`, with other inputs and state.
    pub(crate) fn rebuild(
        &mut self,
        node: NodeId,
        inputs: &[NodeId],
        state: Option<NodeId>,
    ) -> NodeId {
        if *self.inputs(node) == *inputs && self.state(node) == state {
            return node;
        }
        self.position = self[node].position;
        let op = self[node].op.clone();
        if op.is_pure() {
            return self.pure(op, inputs);
        }
        let copy = self.add(op, inputs);
        self.set_state(copy, state);
        copy
    }

    /// What `node` becomes if the nodes in `known` are replaced. It is added to them.
    pub(crate) fn substitute(
        &mut self,
        node: NodeId,
        known: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        if let Some(&result) = known.get(&node) {
            return result;
        }
        if !self[node].op.is_floating() {
            return node;
        }
        let inputs: Inputs =
            self.inputs(node).into_iter().map(|input| self.substitute(input, known)).collect();
        let state = self.state(node).map(|state| self.substitute(state, known));
        let result = self.rebuild(node, &inputs, state);
        known.insert(node, result);
        result
    }

    /// The node for a guest constant.
    pub fn constant(&mut self, value: Value) -> NodeId {
        self.pure(Op::Constant(value), &[])
    }

    /// The node for a machine integer.
    pub fn integer(&mut self, integer: i64) -> NodeId {
        self.pure(Op::Integer(integer), &[])
    }

    /// The node for a float.
    pub fn float(&mut self, float: f64) -> NodeId {
        self.pure(Op::Float(float.to_bits()), &[])
    }

    /// What `load` would read from `object`, if that is made in this graph and cannot have changed.
    pub fn known_content(&self, load: &Op, object: NodeId) -> Option<NodeId> {
        simplify::known_content(self, load, self.resolve(object))
    }
}
