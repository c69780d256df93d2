//! Takes out of a loop what peeling cannot: the guards and loads that are the same in every round, but
//! that only some rounds reach, or that a store to another array seems to overwrite.
//!
//! ```text
//! loop { if c { guard a is an object; a[k][i] = ... } }   =>   guard a is an object; row = a[k];
//!                                                             guard row is not a; loop { ... }
//! ```
//!
//! This is a guess, since the loop might never have come to the guard. If it fails, the engine
//! compiles again without this phase.
//!
//! # Why it is sound
//!
//! A guard is only copied. Range analysis then removes the one in the loop, as it would after any other.
//! The copy resumes where the first round would begin (see `loop_limits`).
//!
//! A load is made before the loop behind guards of its own, which keep it within its cell whatever
//! protected it in the loop. It gives what it would in any round, because nothing in the loop writes
//! that sort of word. For an element it is enough that each store goes to an array that is known
//! before the loop and is another. That array may itself come from such a load: take the first store
//! that overwrites one of them. Until then all loads held, so it went to one of the known arrays.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use seaglass_heap::{Family, Kinds, Shape};

use super::loop_limits::Entrance;
use crate::cfg::Loop;
use crate::ir::{Arithmetic, BlockId, Comparison, Graph, Inputs, NodeId, Op, Reason, Writes};
use crate::{Cfg, Frequencies};

/// What moves has to run at least this often each time that the loop is entered.
const LEAST_RUNS: f64 = 2.0;
/// The most guards that tell a loop's arrays apart.
const MOST_PAIRS: usize = 16;
/// How far below a condition or an index the search for what varies goes.
const DEPTH: u32 = 6;

/// Says whether it has moved anything.
pub(crate) fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let frequencies = Frequencies::new(graph, &cfg);
    let mut has_changed = false;
    for each in &cfg.loops {
        let Some(entrance) = Entrance::of(graph, each.header) else { continue };
        let mut plan = Plan::new(graph, &cfg, &frequencies, each, true);
        if !plan.tell_arrays_apart(graph, each) {
            plan = Plan::new(graph, &cfg, &frequencies, each, false);
        }
        has_changed |= !plan.steps.is_empty();
        plan.carry_out(graph, each, entrance);
    }
    has_changed
}

/// What would stand before one loop. Its nodes are in no block until it is carried out.
#[derive(Default)]
struct Plan {
    steps: Vec<NodeId>,
    /// The loop's phis and fixed nodes.
    inside: EntitySet<NodeId>,
    /// For a load in the loop, the one among the steps that takes its place.
    moved: FxHashMap<NodeId, NodeId>,
    numbered: FxHashMap<(Op, Inputs), NodeId>,
    /// What the guards among the steps say of the shapes that were loaded.
    shapes: FxHashMap<NodeId, Shape>,
    overwritten: Overwritten,
}

/// What a loop may write.
#[derive(Default)]
struct Overwritten {
    anything: bool,
    shapes: bool,
    items: bool,
    fields: FxHashSet<String>,
}

impl Plan {
    fn new(
        graph: &mut Graph,
        cfg: &Cfg,
        runs: &Frequencies,
        each: &Loop,
        moves_items: bool,
    ) -> Self {
        let mut plan = Self::default();
        for node in each.blocks.iter().flat_map(|&block| graph[block].nodes()) {
            plan.inside.insert(node);
            match graph[node].op.writes() {
                Writes::Nothing | Writes::Member(_) => {}
                Writes::Field(name) => _ = plan.overwritten.fields.insert(name.to_owned()),
                Writes::Shape(_) => plan.overwritten.shapes = true,
                Writes::Item => plan.overwritten.items = !moves_items,
                Writes::Anything => plan.overwritten.anything = true,
            }
        }
        // What stands behind an invariant test, such as one for null, is likely to need it.
        let mut is_shielded = SecondaryMap::<BlockId, bool>::new();
        let least = runs[graph[each.header].predecessors[0]] * LEAST_RUNS;
        for &block in &each.blocks {
            if let Some(above) = cfg.dominator(block).filter(|_| block != each.header) {
                let is_side = graph[block].predecessors[..] == [above];
                let test = graph.inputs(graph[above].end()).first().copied().filter(|_| is_side);
                is_shielded[block] = is_shielded[above]
                    || test.is_some_and(|test| plan.is_invariant(graph, test, DEPTH));
            }
            let may_add = !is_shielded[block] && runs[block] >= least;
            for node in graph[block].body.clone() {
                graph.position = graph[node].position;
                plan.consider(graph, node, may_add);
            }
        }
        plan
    }

    /// Whether it can be worked out before the loop. An exact product only can behind its guard.
    fn is_invariant(&self, graph: &Graph, node: NodeId, depth: u32) -> bool {
        match &graph[node].op {
            Op::Arithmetic(Arithmetic::MultiplyExact) => false,
            op if op.is_pure() => {
                let is_invariant = |input| depth > 0 && self.is_invariant(graph, input, depth - 1);
                graph.inputs(node).into_iter().all(is_invariant)
            }
            _ => !self.inside.contains(node) || self.moved.contains_key(&node),
        }
    }

    fn before_loop(&self, graph: &mut Graph, node: NodeId) -> NodeId {
        if let Some(&moved) = self.moved.get(&node) {
            return moved;
        } else if !graph[node].op.is_pure() {
            return node;
        }
        let inputs = graph.inputs(node).into_iter().map(|input| self.before_loop(graph, input));
        let inputs: Inputs = inputs.collect();
        graph.rebuild(node, &inputs, None)
    }

    /// A load that is among the steps anyway is moved, however rare it is.
    fn consider(&mut self, graph: &mut Graph, node: NodeId, may_add: bool) {
        let (op, Overwritten { anything, shapes, items, fields }) =
            (graph[node].op.clone(), &self.overwritten);
        let stays_the_same = match &op {
            Op::Guard { reason, .. } => reason.invalidates() || *reason == Reason::GuestError,
            Op::ArrayLength => true,
            Op::LoadElements => !anything,
            Op::LoadShape => !anything && !shapes,
            Op::LoadIndexed => !anything && !items,
            Op::LoadField(field) => !anything && !fields.contains(&*field.name),
            _ => false,
        };
        let inputs = graph.inputs(node);
        if !stays_the_same || !inputs.iter().all(|&input| self.is_invariant(graph, input, DEPTH)) {
            return;
        }
        let inputs: Inputs = inputs.iter().map(|&input| self.before_loop(graph, input)).collect();
        graph.position = graph[node].position;
        if let Op::Guard { expected, .. } = op {
            if may_add {
                self.guard(graph, inputs[0], expected);
            }
        } else if let Some(&known) = self.numbered.get(&(op.clone(), inputs.clone())) {
            self.moved.insert(node, known);
        } else if may_add && self.make_safe(graph, &op, &inputs) {
            let load = self.step(graph, op, &inputs);
            self.moved.insert(node, load);
        }
    }

    /// Adds the guards that a load needs, or says that there are no such.
    fn make_safe(&mut self, graph: &mut Graph, load: &Op, inputs: &[NodeId]) -> bool {
        let holder = inputs[0];
        let condition = match load {
            Op::LoadField(field) => {
                let shape = self.numbered.get(&(Op::LoadShape, [holder][..].into()));
                let shape = shape.and_then(|shape| self.shapes.get(shape));
                return shape.is_some_and(|shape| shape.field(&field.name) == Some(field));
            }
            Op::LoadShape => graph.pure(Op::IsKind(Kinds::OBJECT), &[holder]),
            Op::LoadElements => {
                let family = Family::DYNAMIC;
                graph.pure(Op::IsFamily { family, name: family.to_string().into() }, &[holder])
            }
            // A vector would need a test of its shape.
            _ if graph[holder].stamp.is_value() => return false,
            Op::LoadIndexed => {
                let length = self.step(graph, Op::ArrayLength, &[holder]);
                graph.pure(Op::Compare(Comparison::Below), &[inputs[1], length])
            }
            _ => return true,
        };
        self.guard(graph, condition, true);
        true
    }

    fn guard(&mut self, graph: &mut Graph, condition: NodeId, expected: bool) {
        self.step(graph, Op::Guard { expected, reason: Reason::LoopInvariant }, &[condition]);
        if expected
            && graph[condition].op == Op::Compare(Comparison::Equal)
            && let Op::Shape(shape) = &graph[graph.input(condition, 1)].op
        {
            self.shapes.insert(graph.input(condition, 0), shape.clone());
        }
    }

    fn step(&mut self, graph: &mut Graph, op: Op, inputs: &[NodeId]) -> NodeId {
        *self.numbered.entry((op.clone(), inputs.into())).or_insert_with(|| {
            let node = graph.add(op, inputs);
            self.steps.push(node);
            node
        })
    }

    /// Adds guards that no store goes to an array whose items are loaded early, or says that it cannot.
    fn tell_arrays_apart(&mut self, graph: &mut Graph, each: &Loop) -> bool {
        let arrays = |nodes: &mut dyn Iterator<Item = NodeId>, op: Op| -> Vec<NodeId> {
            let accesses = nodes.filter(|&node| graph[node].op == op);
            let arrays = accesses.map(|node| graph.input(node, 0));
            let mut arrays: Vec<NodeId> = arrays
                .filter(|&array| !graph[array].stamp.is_value())
                .map(|array| *self.moved.get(&array).unwrap_or(&array))
                .collect();
            arrays.sort_unstable_by_key(|array| array.as_u32());
            arrays.dedup();
            arrays
        };
        let read = arrays(&mut self.steps.iter().copied(), Op::LoadIndexed);
        let mut steps = each.blocks.iter().flat_map(|&block| graph[block].steps());
        let written = arrays(&mut steps, Op::StoreIndexed);
        drop(steps);
        let is_unknown = |array: &NodeId| self.inside.contains(*array) || read.contains(array);
        if read.len() * written.len() > MOST_PAIRS
            || !read.is_empty() && written.iter().any(is_unknown)
        {
            return false;
        }
        graph.position = graph[graph[each.header].begin].position;
        for (&one, &other) in read.iter().flat_map(|one| written.iter().map(move |it| (one, it))) {
            let are_same = graph.pure(Op::Compare(Comparison::Equal), &[one, other]);
            self.guard(graph, are_same, false);
        }
        true
    }

    fn carry_out(self, graph: &mut Graph, each: &Loop, entrance: Entrance) {
        if self.steps.is_empty() {
            return;
        }
        let state = entrance.state(graph);
        for &step in &self.steps {
            if matches!(graph[step].op, Op::Guard { .. }) {
                graph.set_state(step, Some(state));
            }
        }
        graph[entrance.before].body.extend(self.steps);
        for &block in &each.blocks {
            for node in std::mem::take(&mut graph[block].body) {
                match self.moved.get(&node) {
                    Some(&moved) => {
                        graph.believe_result(block, node, moved);
                        graph.replace(node, moved);
                    }
                    None => graph[block].body.push(node),
                }
            }
        }
    }
}
