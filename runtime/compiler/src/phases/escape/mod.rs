//! Partial escape analysis: an object is not allocated until, and unless, something needs it.
//!
//! The phase walks forward. An allocation becomes a *virtual* object, whose shape and fields the
//! walk tracks, so that loads and stores on it disappear. Where a virtual object is passed to a
//! call, returned, or stored in a real one, it is *materialised*: allocated there, on that path
//! only. A frame state just describes it, and deoptimisation builds it if that is ever needed.
//!
//! At a loop the walk guesses that objects which enter virtual come round virtual (see `loops`).
//! If a guess is wrong, it starts again from the original graph without that guess.

mod beliefs;
mod liveness;
mod loops;
mod merge;
mod objects;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_heap::Value;

use self::liveness::Liveness;
use self::loops::Expectation;
use self::objects::{Objects, Tracked, Virtual};
use super::canonicalize::Refresher;
use crate::Bailout;
use crate::ir::{BlockId, Graph, Inputs, NodeId, Op, Writes};

/// Past this, the graph is left as it is.
const MOST_ATTEMPTS: usize = 24;

/// Fails if `enforce` is set and an object that was asserted to stay virtual does not.
pub(crate) fn run(graph: &mut Graph, enforce: bool) -> Result<(), Bailout> {
    let order = graph.reverse_postorder();
    let matters =
        |node: NodeId| matches!(graph[node].op, Op::NewInstance(_) | Op::EnsureVirtualized);
    if !order.iter().any(|&block| graph[block].steps().any(matters)) {
        return Ok(());
    }
    let liveness = Liveness::new(graph);
    let mut wrong_guesses = FxHashSet::default();
    for _ in 0..MOST_ATTEMPTS {
        let known_wrong = wrong_guesses.len();
        let mut walk = Walk::new(graph.clone(), &liveness, &mut wrong_guesses);
        order.iter().for_each(|&block| walk.visit_block(block));
        if walk.wrong_guesses.len() > known_wrong {
            continue;
        }
        if let Some(escape) = walk.forbidden_escape.filter(|_| enforce) {
            return Err(materialized(graph, escape));
        }
        *graph = walk.graph;
        break;
    }
    Ok(())
}

fn materialized(graph: &Graph, escape: NodeId) -> Bailout {
    let how = match &graph[escape].op {
        op if let Some(callee) = op.callee() => {
            format!("is passed to {}, which is not inlined", callee.name)
        }
        Op::StoreField(_) | Op::StoreFieldAt(_) | Op::AddField(_) | Op::StoreMember(_) => {
            "is stored in a field".to_owned()
        }
        Op::StoreIndexed => "is stored in an element".to_owned(),
        Op::StoreVariable(_) => "is in one of more variables than HeldVariables allows".to_owned(),
        Op::LoadElements => "is used with computed keys".to_owned(),
        Op::Return => "is returned".to_owned(),
        Op::EnsureVirtualized => "has escaped before, or comes from outside".to_owned(),
        _ => "meets another value where paths join".to_owned(),
    };
    Bailout::at(escape, format!("Object should not be materialized: it {how}"))
}

struct Walk<'a> {
    graph: Graph,
    liveness: &'a Liveness,
    /// Loop headers, each with a value whose object does not stay virtual there.
    wrong_guesses: &'a mut FxHashSet<(BlockId, NodeId)>,
    /// Only for blocks that the walk has reached.
    at_end: SecondaryMap<BlockId, Option<Objects>>,
    expectations: FxHashMap<BlockId, Expectation>,
    refresher: Refresher,
    /// The floating nodes that do not depend on any tracked object.
    settled: FxHashSet<NodeId>,
    /// The node that is being visited, and is to blame for what is materialised.
    visiting: NodeId,
    forbidden_escape: Option<NodeId>,
    /// Whether a virtual record has been made. Some of its members may be final.
    has_records: bool,
    /// Whether a virtual object has been given a value since it was made, which a cycle needs.
    has_stores: bool,
}

impl<'a> Walk<'a> {
    fn new(
        graph: Graph,
        liveness: &'a Liveness,
        wrong_guesses: &'a mut FxHashSet<(BlockId, NodeId)>,
    ) -> Self {
        Self {
            visiting: graph[graph.entry()].begin,
            graph,
            liveness,
            wrong_guesses,
            at_end: SecondaryMap::new(),
            expectations: FxHashMap::default(),
            refresher: Refresher::default(),
            settled: FxHashSet::default(),
            forbidden_escape: None,
            has_records: false,
            has_stores: false,
        }
    }

    fn visit_block(&mut self, block: BlockId) {
        self.visiting = self.graph[block].begin;
        let Some(mut objects) = self.enter(block) else { return };
        for node in std::mem::take(&mut self.graph[block].body) {
            self.visiting = node;
            if !self.virtualize(node, &mut objects) {
                self.use_for_real(node, block, &mut objects);
                self.graph[block].body.push(node);
            }
        }
        let end = self.graph[block].end();
        self.visiting = end;
        self.use_for_real(end, block, &mut objects);
        match self.graph[block].successors[..] {
            // A test of a virtual object's shape folds. Its dead side must not count as an escape.
            [_, _] if let Some(outcome) = self.graph[self.graph.input(end, 0)].stamp.truth() => {
                self.graph.fold_branch(block, outcome);
            }
            [header] if self.graph.is_back_edge(block, header) => {
                self.go_round(block, header, &mut objects);
            }
            _ => {}
        }
        self.at_end[block] = Some(objects);
    }

    /// The objects at the start of a block, or `None` if no path leads there any more.
    fn enter(&mut self, block: BlockId) -> Option<Objects> {
        if block == self.graph.entry() {
            return Some(Objects::default());
        }
        if self.graph.is_loop_header(block) {
            let before = self.at_end[self.graph[block].predecessors[0]].take()?;
            return Some(self.enter_loop(block, before));
        }
        let mut entering = Vec::new();
        for from in self.graph[block].predecessors.clone() {
            match &self.at_end[from] {
                Some(objects) => entering.push(objects.clone()),
                None => self.graph.remove_edge(from, block),
            }
        }
        // Even one path goes through a merge, which forgets the objects that are finished with.
        (!entering.is_empty()).then(|| self.merge(block, entering))
    }

    /// Carries out an operation on a virtual object at compile time. Says whether it could.
    fn virtualize(&mut self, node: NodeId, objects: &mut Objects) -> bool {
        let op = self.graph[node].op.clone();
        if let Op::Check { belief, .. } = op {
            return self.confirms(node, &belief, objects);
        }
        let inputs = self.current_inputs(node, objects);
        self.graph.position = self.graph[node].position;
        if let Op::NewInstance(shape) = op {
            let id = self.new_virtual(&shape);
            objects.insert(id, Tracked::Virtual(Virtual { shape, fields: inputs, ensured: false }));
            self.graph.replace(node, id);
            return true;
        }
        let Some(object) = inputs.first().and_then(|&receiver| objects.virtual_mut(receiver))
        else {
            if op == Op::EnsureVirtualized {
                self.forbidden_escape.get_or_insert(node);
            }
            return op == Op::EnsureVirtualized;
        };
        self.has_stores |= !matches!(op.writes(), Writes::Nothing);
        // A slot or a shape can only fail to match behind a guard that always fails.
        match op {
            Op::LoadShape => {
                let shape = self.graph.pure(Op::Shape(object.shape.clone()), &[]);
                self.graph.replace(node, shape);
            }
            Op::LoadField(field) if object.has_field(&field) => {
                self.graph.replace(node, object.fields[field.slot]);
            }
            Op::StoreField(field) if object.has_field(&field) => {
                object.fields[field.slot] = inputs[1];
            }
            Op::LoadMember(member) if member.slot() < object.shape.members().len() => {
                self.graph.replace(node, object.fields[member.slot()]);
            }
            Op::StoreMember(member) if member.slot() < object.shape.members().len() => {
                object.fields[member.slot()] = inputs[1];
            }
            Op::ArrayLength => {
                let length = self.graph.integer(object.fields.len() as i64);
                self.graph.replace(node, length);
            }
            Op::LoadIndexed if let Some(item) = object.item(self.graph[inputs[1]].stamp) => {
                self.graph.replace(node, item);
            }
            Op::UnboxFloat if object.is_box() => self.graph.replace(node, object.fields[0]),
            Op::AddField(grown)
                if grown.last_step().is_some_and(|(old, _)| *old == object.shape) =>
            {
                let null = self.graph.constant(Value::NULL);
                object.fields.resize(grown.id().field_count() - 1, null);
                object.shape = grown;
                object.fields.push(inputs[1]);
            }
            Op::EnsureVirtualized => object.ensured = true,
            _ => return false,
        }
        true
    }

    /// Gives a node that stays in the graph real inputs, and a state that describes the rest.
    fn use_for_real(&mut self, node: NodeId, block: BlockId, objects: &mut Objects) {
        let inputs = self.current_inputs(node, objects);
        let real =
            inputs.into_iter().map(|input| self.materialize(input, block, objects)).collect();
        *self.graph.inputs_mut(node) = real;
        let state = self.graph.state(node).map(|state| self.describe(state, block, objects));
        self.graph.set_state(node, state);
    }

    fn current_inputs(&mut self, node: NodeId, objects: &Objects) -> Inputs {
        self.graph.inputs(node).into_iter().map(|input| self.current(input, objects)).collect()
    }
}
