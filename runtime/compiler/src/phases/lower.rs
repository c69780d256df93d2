//! Lowering: spells every fixed node out in what a processor has.
//!
//! Guards and safepoints become branches to deoptimisations, calls get a check of their result,
//! and operations on objects become reads and writes (see `lower_memory`).

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::barriers;
use crate::ir::{
    Access, BlockId, Comparison, Effects, Graph, NodeId, Op, Probability, Reason, Stamp,
};
use crate::{Linkage, Optimization, Settings};

/// Each node that was lowered, in turn, with the range of the ids of those that were made for it.
pub(crate) struct Lowered(Vec<(Range<usize>, NodeId)>);

impl Lowered {
    pub(crate) fn origin_of(&self, node: NodeId) -> Option<NodeId> {
        let id = node.as_u32() as usize;
        let (made, origin) = self.0.get(self.0.partition_point(|(made, _)| made.end <= id))?;
        made.contains(&id).then_some(*origin)
    }
}

pub(crate) fn run(graph: &mut Graph, linkage: &Linkage, settings: &Settings) -> Lowered {
    let makes_small_objects = settings.is_on(Optimization::SmallObjects);
    let without_barrier = if settings.is_on(Optimization::BarrierElimination) {
        barriers::needless(graph)
    } else {
        FxHashSet::default()
    };
    for node in graph.live_nodes() {
        if graph[node].op.is_state() {
            untag_state(graph, node);
        } else if graph[node].op.is_pure() {
            forget_shape(graph, node);
        }
    }
    let mut lowered = Vec::new();
    for block in graph.reverse_postorder() {
        let body = std::mem::take(&mut graph[block].body);
        let end = graph.open(block);
        let mut lowering =
            Lowering { graph, linkage, makes_small_objects, needs_barrier: true, block };
        for node in body {
            let first = lowering.graph.nodes_made();
            lowering.needs_barrier = !without_barrier.contains(&node);
            lowering.lower(node);
            lowered.push((first..lowering.graph.nodes_made(), node));
        }
        let last = lowering.block;
        graph.close(last, end);
    }
    Lowered(lowered)
}

/// Deoptimisation can tag an integer itself, so compiled code need not.
fn untag_state(graph: &mut Graph, state: NodeId) {
    for (index, value) in graph.inputs(state).into_iter().enumerate() {
        if graph[value].op == Op::Tag {
            graph.inputs_mut(state)[index] = graph.input(value, 0);
        }
    }
}

/// A new object becomes a tagged address, which implies no shape, so nor does a choice between two.
fn forget_shape(graph: &mut Graph, node: NodeId) {
    if let shaped @ Stamp::Shaped(_) = graph[node].stamp {
        graph[node].stamp = Stamp::Value(shaped.kinds());
    }
}

pub(super) struct Lowering<'a> {
    pub(super) graph: &'a mut Graph,
    pub(super) linkage: &'a Linkage,
    pub(super) makes_small_objects: bool,
    /// False for a store whose value a guard has shown to be no reference.
    pub(super) needs_barrier: bool,
    /// The unfinished block that nodes are added to.
    pub(super) block: BlockId,
}

impl Lowering<'_> {
    pub(super) fn lower(&mut self, node: NodeId) {
        self.graph.position = self.graph[node].position;
        match self.graph[node].op.clone() {
            Op::Guard { expected, reason } => {
                self.deoptimize_if(self.graph.input(node, 0), !expected, reason, node);
            }
            Op::Safepoint => {
                // An interrupt raises the limit above every stack, so one test serves for both.
                let address =
                    self.graph.pure(Op::Address("stack limit", self.linkage.stack_limit), &[]);
                let limit = self.read(address, "Thread.stackLimit", 0);
                let top = self.graph.pure(Op::StackPointer, &[]);
                let past_limit = self.graph.pure(Op::Compare(Comparison::Below), &[top, limit]);
                self.deoptimize_if(past_limit, true, Reason::Interrupt, node);
            }
            Op::CachedCall(callee) => self.lower_cached_call(node, callee),
            Op::ShortcutCall { shortcut, key_cache, callee } => {
                self.lower_shortcut(node, shortcut, key_cache, callee);
            }
            Op::Call(callee) | Op::IndirectCall(callee) if self.graph.state(node).is_some() => {
                self.graph[self.block].body.push(node);
                let unwinding = self.graph.pure(Op::Unwinding, &[node]);
                if callee.effects == Effects::Reenters {
                    let exit = self.leave_if(unwinding, true);
                    self.graph.finish(exit, Op::Unwind, &[]);
                } else {
                    // Such a callee never looks at its caller, so the state is only for failure.
                    self.deoptimize_if(unwinding, true, Reason::GuestError, node);
                    self.graph.set_state(node, None);
                }
            }
            Op::Call(_)
            | Op::Divide(_)
            | Op::LoadVariable(_)
            | Op::StoreVariable(_)
            | Op::Read(_) => {
                self.graph[self.block].body.push(node);
            }
            Op::EnsureVirtualized => {}
            Op::Check { belief, only_if } => self.lower_check(node, belief, only_if),
            _ => self.lower_memory_access(node),
        }
    }

    /// Returns the unfinished block that is entered if the condition has this outcome.
    pub(super) fn leave_if(&mut self, condition: NodeId, outcome: bool) -> BlockId {
        let taken = if outcome { Probability::NEVER } else { Probability::NEVER.complement() };
        let [if_true, if_false] = self.graph.branch(self.block, condition, taken);
        let (exit, next) = if outcome { (if_true, if_false) } else { (if_false, if_true) };
        self.block = next;
        exit
    }

    fn deoptimize_if(&mut self, condition: NodeId, outcome: bool, reason: Reason, guard: NodeId) {
        let exit = self.leave_if(condition, outcome);
        let end = self.graph.finish(exit, Op::Deoptimize { reason, guard: Some(guard) }, &[]);
        self.graph.set_state(end, self.graph.state(guard));
    }

    pub(super) fn read(&mut self, base: NodeId, location: &str, offset: i32) -> NodeId {
        self.graph.append(
            self.block,
            Op::Read(Access { location: location.into(), offset }),
            &[base],
        )
    }

    pub(super) fn write(&mut self, base: NodeId, location: &str, offset: i32, word: NodeId) {
        let access = Access { location: location.into(), offset };
        self.graph.append(self.block, Op::Write(access), &[base, word]);
    }
}
