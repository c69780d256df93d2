//! The objects that the walk tracks, and the three things to do with one: look through it,
//! allocate it, or describe it in a frame state.

use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_heap::{Field, Mutability, Shape, ShapeId, Value};

use super::Walk;
use crate::ir::{BlockId, Inputs, NodeId, Op, Stamp};

/// Each frame state lists the virtual objects that it reaches. Past this many they are allocated,
/// or a function that builds a long list would compile in quadratic time.
const MOST_DESCRIBED: usize = 32;

#[derive(Clone)]
pub(super) struct Virtual {
    pub(super) shape: Shape,
    pub(super) fields: Inputs,
    /// Whether the program has asserted that it is never allocated.
    pub(super) ensured: bool,
}

impl Virtual {
    pub(super) fn is_box(&self) -> bool {
        self.shape.id() == ShapeId::FLOAT
    }

    /// Whether one virtual object can stand for either.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.shape == other.shape && self.fields.len() == other.fields.len()
    }

    /// The item of a vector, if it has one at this index.
    pub(super) fn item(&self, index: Stamp) -> Option<NodeId> {
        let index = usize::try_from(index.range().constant()?).ok()?;
        self.fields.get(index).copied().filter(|_| self.shape.id().is_vector())
    }

    pub(super) fn has_field(&self, field: &Field) -> bool {
        !self.shape.id().is_fixed() && field.slot < self.fields.len()
    }

    /// For each field, the operation that writes it, if it can be written.
    fn stores(&self) -> Vec<Option<Op>> {
        if self.is_box() || self.shape.id().is_vector() {
            return vec![None; self.fields.len()];
        }
        let mut fields = Vec::new();
        for field in self.shape.fields() {
            fields.resize(field.slot, None);
            fields.push(Some(Op::StoreField(field.clone())));
        }
        let members = self.shape.members().iter().map(|member| {
            (member.mutability() != Mutability::Final).then(|| Op::StoreMember(member.clone()))
        });
        fields.into_iter().chain(members).collect()
    }
}

#[derive(Clone)]
pub(super) enum Tracked {
    Virtual(Virtual),
    /// It has been allocated on this path, and is this node.
    Real(NodeId),
}

/// The tracked objects at one point, each under its `VirtualInstance` node.
#[derive(Clone, Default)]
pub(super) struct Objects(FxHashMap<NodeId, Tracked>);

impl Objects {
    pub(super) fn insert(&mut self, id: NodeId, object: Tracked) {
        self.0.insert(id, object);
    }

    pub(super) fn tracks(&self, id: NodeId) -> bool {
        self.0.contains_key(&id)
    }

    pub(super) fn as_virtual(&self, id: NodeId) -> Option<&Virtual> {
        if let Tracked::Virtual(object) = self.0.get(&id)? { Some(object) } else { None }
    }

    pub(super) fn virtual_mut(&mut self, id: NodeId) -> Option<&mut Virtual> {
        if let Tracked::Virtual(object) = self.0.get_mut(&id)? { Some(object) } else { None }
    }

    /// Whether a value is one of `targets`, or a virtual object that leads to one.
    fn leads_to(&self, value: NodeId, targets: &[NodeId]) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
        while let Some(id) = pending.pop() {
            if targets.contains(&id) {
                return true;
            }
            pending.extend(
                self.as_virtual(id).filter(|_| seen.insert(id)).iter().flat_map(|o| &o.fields),
            );
        }
        false
    }

    /// The allocation of a tracked object that has one, or else the node itself.
    pub(super) fn real_or_same(&self, node: NodeId) -> NodeId {
        if let Some(&Tracked::Real(real)) = self.0.get(&node) { real } else { node }
    }
}

impl Walk<'_> {
    pub(super) fn new_virtual(&mut self, shape: &Shape) -> NodeId {
        let id = self.graph.add(Op::VirtualInstance, &[]);
        self.graph[id].stamp = Stamp::of_shape(shape.id());
        self.has_records |= shape.id().is_fixed();
        id
    }

    /// What a value is at this point. A virtual object stays its `VirtualInstance`.
    pub(super) fn current(&mut self, node: NodeId, objects: &Objects) -> NodeId {
        let node = self.refresher.refresh(&mut self.graph, node);
        self.substitute(node, objects, &mut FxHashMap::default())
    }

    /// A floating node has no place, yet its meaning depends on which objects are real here.
    fn substitute(
        &mut self,
        node: NodeId,
        objects: &Objects,
        done: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        if self.graph[node].op == Op::VirtualInstance {
            return objects.real_or_same(node);
        }
        if !self.graph[node].op.is_floating() {
            self.settled.insert(node);
        }
        if let Some(&known) = self.settled.get(&node).or(done.get(&node)) {
            return known;
        }
        let inputs = self.graph.inputs(node);
        let inputs: Inputs =
            inputs.into_iter().map(|input| self.substitute(input, objects, done)).collect();
        let state = self.graph.state(node).map(|state| self.substitute(state, objects, done));
        if self.graph.operands(node).iter().all(|operand| self.settled.contains(operand)) {
            self.settled.insert(node);
            return node;
        }
        let compares_virtual = self.graph[node].op == Op::Identical
            && inputs.iter().any(|&input| objects.as_virtual(input).is_some());
        let result = if compares_virtual {
            // Nothing but itself can be an object that has never escaped.
            self.graph.pure(Op::Truth(inputs[0] == inputs[1]), &[])
        } else {
            self.graph.rebuild(node, &inputs, state)
        };
        done.insert(node, result);
        result
    }

    /// The real value for `node`. A virtual object is allocated at the end of the block's body,
    /// after the virtual objects that it holds.
    pub(super) fn materialize(
        &mut self,
        node: NodeId,
        block: BlockId,
        objects: &mut Objects,
    ) -> NodeId {
        let mut cycles = Vec::new();
        let real = self.allocate(node, block, objects, &mut Vec::new(), &mut cycles);
        for (holder, store, held) in cycles {
            let held = self.materialize(held, block, objects);
            self.graph.position = self.graph[holder].position;
            self.graph.append(block, store, &[objects.real_or_same(holder), held]);
        }
        real
    }

    /// A field that points back to an object on `path` is left null, and noted in `cycles`. A final
    /// member cannot wait like that, so a cycle through one is cut at the field that leads into it.
    fn allocate(
        &mut self,
        id: NodeId,
        block: BlockId,
        objects: &mut Objects,
        path: &mut Vec<NodeId>,
        cycles: &mut Vec<(NodeId, Op, NodeId)>,
    ) -> NodeId {
        let Some(object) = objects.as_virtual(id).cloned() else { return objects.real_or_same(id) };
        if object.ensured {
            self.forbidden_escape.get_or_insert(self.visiting);
        }
        path.push(id);
        let mut values = Inputs::new();
        for (store, &value) in object.stores().into_iter().zip(&object.fields) {
            let closes_cycle = |_: &Op| {
                path.contains(&value)
                    || self.has_records && self.has_stores && objects.leads_to(value, path)
            };
            values.push(if let Some(store) = store.filter(closes_cycle) {
                cycles.push((id, store, value));
                self.graph.constant(Value::NULL)
            } else {
                self.allocate(value, block, objects, path, cycles)
            });
        }
        path.pop();
        self.graph.position = self.graph[id].position;
        let real = self.graph.append(block, Op::NewInstance(object.shape), &values);
        objects.insert(id, Tracked::Real(real));
        real
    }

    /// The frame state for this point, with the contents of every virtual object that it reaches.
    pub(super) fn describe(
        &mut self,
        state: NodeId,
        block: BlockId,
        objects: &mut Objects,
    ) -> NodeId {
        let reached = self.virtual_in(state, objects);
        if reached.len() > MOST_DESCRIBED {
            for (id, _) in reached.into_iter().filter(|(_, object)| !object.ensured) {
                self.materialize(id, block, objects);
            }
        }
        let state = self.current(state, objects);
        let mut inputs = self.graph.inputs(state);
        for (id, object) in self.virtual_in(state, objects) {
            let fields = object.fields.iter().map(|&field| objects.real_or_same(field));
            let contents: Inputs = [id].into_iter().chain(fields).collect();
            self.graph.position = self.graph[id].position;
            inputs.push(self.graph.add(Op::VirtualState(object.shape), &contents));
        }
        self.graph.rebuild(state, &inputs, self.graph.state(state))
    }

    /// The virtual objects that a frame state reaches.
    fn virtual_in(&self, state: NodeId, objects: &Objects) -> Vec<(NodeId, Virtual)> {
        let frames = std::iter::successors(Some(state), |&frame| self.graph.state(frame));
        let mut pending: Vec<NodeId> = frames.flat_map(|frame| self.graph.inputs(frame)).collect();
        let (mut seen, mut reached) = (FxHashSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            // An object that an earlier run of this phase removed may hold one that this run does.
            if let Op::VirtualState(_) = self.graph[id].op {
                pending.extend(self.graph.inputs(id));
            } else if let Some(object) = objects.as_virtual(id).filter(|_| seen.insert(id)) {
                pending.extend(&object.fields);
                reached.push((id, object.clone()));
            }
        }
        reached
    }
}
