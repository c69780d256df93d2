//! Calls that stay in the graph: to guest functions, until inlining, and to the runtime.

use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::{ARGUMENT_REGISTERS, Callee, Effects, NodeId, Op, PositionId, Reason};
use seaglass_heap::{Kinds, Value};

use super::control::Case;

use super::{Evaluator, Reached, Unreachable};
use crate::engine::{CallTarget, Called, Step};
use crate::report::{CallNode, Decision};
use crate::{CallKind, CallSite, Child, native};

/// A callee of at most this many nodes is no larger than its call, and is always inlined.
pub(super) const TRIVIAL_NODES: usize = 8;

/// A direct call that inlining has yet to decide on.
pub(super) struct PendingCall {
    pub(super) node: NodeId,
    pub(super) target: Rc<CallTarget>,
    /// Its place in the call tree.
    pub(super) call: usize,
    /// Whether its site has other callees too.
    pub(super) is_one_of_several: bool,
}

impl Evaluator {
    pub(super) fn run_for_value(
        &mut self,
        child: &Child,
        from: &'static Location<'static>,
    ) -> Reached {
        let value = self.run_child(child, Some(from))?;
        Ok(self.finished(value))
    }

    /// A call whose state lets replay take its outcome, rather than call again.
    pub(super) fn append_call(
        &mut self,
        callee: Callee,
        called: Called,
        arguments: &[NodeId],
    ) -> Reached {
        self.append_call_as(Op::Call(Arc::new(callee)), called, arguments)
    }

    pub(super) fn append_call_as(
        &mut self,
        op: Op,
        called: Called,
        arguments: &[NodeId],
    ) -> Reached {
        let effects = op.callee().expect("the operation is a call").effects;
        let state = self.state_in_call(called, effects)?;
        let call = self.graph.append(self.path.block, op, arguments);
        self.graph.set_state(call, Some(state));
        Ok(call)
    }

    pub(super) fn state_in_call(&mut self, called: Called, effects: Effects) -> Reached {
        if effects == Effects::Reenters && self.target.definition.exposes_frames() {
            self.hold_only(&[]);
        }
        self.under_way(Step::Calling(called), |this| Ok(this.state()))
    }

    pub(super) fn call_guest(
        &mut self,
        site: &CallSite,
        callee: NodeId,
        arguments: &[NodeId],
    ) -> Reached {
        // The function's callers count on its making none, until the interpreter tells them.
        if site.kind == CallKind::Tail && !self.target.definition.leaves_tail_calls.get() {
            return Err(self.deoptimize(Reason::UnreachedCode));
        }
        // A constant callee needs no profile, so it is known even in code that has never run.
        if let Some(constant) = self.graph.as_constant(callee)
            && site.callees.entries().all(|entry| entry.key != constant)
            && site.direct_call(&self.engine, &self.target, constant).is_none()
            && let Some(target) = self.engine.functions.target(constant)
        {
            // The cache is full.
            return self.call_directly(site.kind, target, arguments.to_vec());
        }
        let is_selective =
            self.engine.options.megamorphic_tables && self.graph.as_constant(callee).is_none();
        let (known, misses) = site.callees.worth_testing(is_selective);
        let cases = known.iter().map(|(_, entry)| {
            let function = self.graph.constant(entry.key);
            Case { test: self.test(Op::Identical, &[callee, function]), count: entry.hits.get() }
        });
        let cases: Vec<Case> = cases.collect();
        let earlier = self.pending_calls.len();
        let result =
            self.dispatch(&cases, misses, Reason::InlineCacheMiss, |this, way| {
                match known.get(way) {
                    Some((_, entry)) => {
                        let target = entry.content.target(&this.engine, &this.target);
                        this.call_directly(site.kind, target, arguments.to_vec())
                    }
                    None => this.call_indirectly(site.kind, callee, arguments),
                }
            });
        let own = &mut self.pending_calls[earlier..];
        if site.kind == CallKind::Inner && own.len() > 1 {
            own.iter_mut().for_each(|pending| pending.is_one_of_several = true);
        }
        result
    }

    fn call_directly(
        &mut self,
        kind: CallKind,
        target: Rc<CallTarget>,
        mut arguments: Vec<NodeId>,
    ) -> Reached {
        self.dependencies.assumptions.push(target.definition.same_target.rely());
        self.dependencies.targets.push(Rc::clone(&target));
        arguments.resize(target.signature().parameters, self.graph.constant(Value::NULL));
        match kind {
            CallKind::Tail => {
                let number = self.graph.constant(self.engine.tail_calls.number_of(&target));
                Err(self.tail_call(number, &arguments))
            }
            CallKind::Last if target.definition.leaves_tail_calls.get() => {
                self.last_call(&target, &arguments)
            }
            CallKind::Last | CallKind::Inner => {
                let node = self.append_call(
                    native::guest_callee(&target, kind),
                    Called::Guest,
                    &arguments,
                )?;
                let call = self.record_call(target.as_call_node(), node, Decision::Removed);
                self.pending_calls.push(PendingCall {
                    node,
                    target,
                    call,
                    is_one_of_several: false,
                });
                Ok(node)
            }
        }
    }

    fn call_indirectly(&mut self, kind: CallKind, callee: NodeId, arguments: &[NodeId]) -> Reached {
        let has_entry =
            self.engine.options.megamorphic_tables && arguments.len() <= ARGUMENT_REGISTERS;
        if kind == CallKind::Tail || has_entry {
            let is_function = self.test(Op::IsKind(Kinds::FUNCTION), &[callee]);
            self.guard(is_function, Reason::GuestError)?;
        }
        let inputs = [&[callee], arguments].concat();
        let op = match kind {
            CallKind::Tail => return Err(self.tail_call(callee, arguments)),
            _ if has_entry => Op::IndirectCall(Arc::new(self.engine.entries.callee(kind))),
            _ => Op::Call(Arc::new(native::dispatcher(inputs.len(), kind))),
        };
        let node = self.append_call_as(op, Called::Guest, &inputs)?;
        self.record_call(CallNode::indirect(), node, Decision::Indirect);
        match kind {
            CallKind::Last => self.hand_down_if_pending(node),
            _ if has_entry => self.finish_if_pending(node),
            _ => Ok(node),
        }
    }

    /// The value that an inner call of any function comes to.
    fn finish_if_pending(&mut self, call: NodeId) -> Reached {
        let tail_calls = &self.engine.tail_calls;
        if !tail_calls.are_made.get() {
            self.dependencies.assumptions.push(tail_calls.none_yet.rely());
            return Ok(call);
        }
        let ends = self.ends_of_call(call);
        let (block, value) =
            self.finish_tail_calls(ends, self.graph.state(call)).ok_or(Unreachable)?;
        self.path.block = block;
        Ok(value)
    }

    fn record_call(&mut self, callee: CallNode, node: NodeId, decision: Decision) -> usize {
        let call =
            self.add_to_call_tree(CallNode { decision, ..callee }, self.graph[node].position);
        self.calls[call].invoke = Some(node);
        call
    }

    /// Until its node has a frequency of its own, a call has that of its caller.
    pub(super) fn add_to_call_tree(&mut self, callee: CallNode, at: Option<PositionId>) -> usize {
        let CallNode { depth, frequency, .. } = self.calls[self.call];
        let section = self.positions.section(at);
        self.sizeable_calls += usize::from(callee.tree_size > TRIVIAL_NODES);
        self.calls.push(CallNode {
            caller: Some(self.call),
            depth: depth + 1,
            frequency,
            section,
            ..callee
        });
        self.calls.len() - 1
    }
}
