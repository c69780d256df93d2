//! Calls that stay in the graph: to guest functions, until inlining, and to the runtime.

use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::{Callee, Effects, NodeId, Op, Reason};
use seaglass_heap::Value;

use super::control::Case;
use super::path::Logged;
use super::{Evaluator, Reached};
use crate::function::CallTarget;
use crate::interpret::{Called, Step};
use crate::report::{CallNode, Decision};
use crate::tree::DirectCall;
use crate::{CallSite, Child, native};

/// A direct call that inlining has yet to decide on.
pub(super) struct PendingCall {
    pub(super) node: NodeId,
    pub(super) target: Rc<CallTarget>,
    /// Its place in the call tree.
    pub(super) call: usize,
}

impl Evaluator<'_> {
    pub(super) fn run_for_value(
        &mut self,
        child: &Child,
        from: &'static Location<'static>,
    ) -> Reached {
        let value = self.run_child(child, Some(from))?;
        self.path.log(Logged::with_value(Step::Finished, value));
        Ok(value)
    }

    /// A call whose state lets replay take its outcome, rather than call again.
    pub(super) fn append_call(
        &mut self,
        callee: Callee,
        called: Called,
        arguments: &[NodeId],
    ) -> Reached {
        if callee.effects == Effects::Reenters && self.target.definition.exposes_frames() {
            self.hold_only(&[]);
        }
        let has_effects = callee.effects > Effects::Pure;
        let call = self.graph.append(self.path.block, Op::Call(Arc::new(callee)), arguments);
        self.under_way(Step::Calling(called), |this| {
            this.attach_state(call);
            Ok(())
        })?;
        self.path.sealed |= has_effects;
        Ok(call)
    }

    pub(super) fn call_guest(
        &mut self,
        site: &CallSite,
        callee: NodeId,
        arguments: &[Child],
        from: &'static Location<'static>,
    ) -> Reached {
        let arguments = arguments.iter().map(|argument| self.run_for_value(argument, from));
        let arguments: Vec<NodeId> = arguments.collect::<Reached<_>>()?;
        self.at(from);
        // A constant callee needs no profile, so it is known even in code that has never run.
        if let Some(constant) = self.graph.as_constant(callee)
            && site.callees.entries().all(|entry| entry.key != constant)
        {
            site.direct_call(self.engine, &self.target, constant);
        }
        let known: Vec<_> = site.callees.entries().collect();
        let cases = known.iter().map(|entry| {
            let function = self.graph.constant(entry.key);
            Case { test: self.test(Op::Identical, &[callee, function]), count: entry.hits.get() }
        });
        let cases: Vec<Case> = cases.collect();
        self.dispatch(&cases, site.callees.misses(), Reason::InlineCacheMiss, |this, way| {
            match known.get(way) {
                Some(entry) => this.call_directly(&entry.content, arguments.clone()),
                None => this.call_indirectly(callee, &arguments),
            }
        })
    }

    fn call_directly(&mut self, direct: &DirectCall, mut arguments: Vec<NodeId>) -> Reached {
        let target = direct.target(self.engine, &self.target);
        self.dependencies.assumptions.push(direct.function.same_target.rely());
        self.dependencies.targets.push(Rc::clone(&target));
        arguments.resize(target.signature().parameters, self.graph.constant(Value::NULL));
        let node = self.append_call(native::guest_callee(&target), Called::Guest, &arguments)?;
        let call = self.record_call(CallNode::root(&target), node, Decision::Removed);
        self.pending_calls.push(PendingCall { node, target, call });
        Ok(node)
    }

    fn call_indirectly(&mut self, callee: NodeId, arguments: &[NodeId]) -> Reached {
        let inputs = [&[callee], arguments].concat();
        let node = self.append_call(native::dispatcher(inputs.len()), Called::Guest, &inputs)?;
        self.record_call(CallNode::indirect(), node, Decision::Indirect);
        Ok(node)
    }

    fn record_call(&mut self, callee: CallNode, node: NodeId, decision: Decision) -> usize {
        let depth = self.calls[self.call].depth + 1;
        let section = self.positions.section(self.graph[node].position);
        self.calls.push(CallNode {
            caller: Some(self.call),
            invoke: Some(node),
            depth,
            section,
            decision,
            ..callee
        });
        self.calls.len() - 1
    }
}
