//! Tail calls as jumps.
//!
//! A tail call first leaves its function, with a pending call. Where the evaluator knows that an
//! inner call is next below, it makes that call on the spot: the callee is evaluated in the place of
//! the frame that has gone, and so on, which gives a *chain*. A call to a function that is in the
//! chain already jumps back to its start. That start dominates it, so the loop is a structured one.
//!
//! Only the parameters that get other values have phis, so a closure that a loop hands on stays
//! known. Which those are, and that there is a loop at all, shows only at the jump. The call target
//! remembers it, and the evaluation starts again.

use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::{BlockId, Effects, NodeId, Op, PositionId, Probability, Reason, Stamp};
use seaglass_heap::{Family, Kinds};

use super::control::Test;
use super::positions::Scope;
use super::{Evaluator, Reached, Unreachable};
use crate::engine::{CallTarget, Called};
use crate::tail_calls::{CALLEE, FIRST_ARGUMENT};
use crate::unwinding::Unwinding;
use crate::{CallKind, native};

/// An unfinished block, and the value that it ends with.
pub(super) type End = (BlockId, NodeId);

/// The ways in which a function ends.
#[derive(Default)]
pub(super) struct Ends {
    pub(super) returned: Vec<End>,
    /// With a pending call.
    pub(super) pending: Vec<End>,
}

/// A function of a chain.
struct Link {
    target: Rc<CallTarget>,
    header: Option<BlockId>,
    parameters: Vec<NodeId>,
}

impl Evaluator {
    /// `callee` is a function, or the number of a call target.
    pub(super) fn tail_call(&mut self, callee: NodeId, arguments: &[NodeId]) -> Unreachable {
        let shape = match self.engine.tail_calls.shape(self.engine.heap(), arguments.len()) {
            Ok(shape) => shape,
            Err(limit) => return self.give_up(limit.to_string()),
        };
        let members = [&[callee], arguments].concat();
        let call = self.graph.append(self.path.block, Op::NewInstance(shape), &members);
        self.leave_by(Unwinding::TAIL_CALL, call)
    }

    /// A last call to a function that leaves tail calls. It is inlined at once if at all, so that
    /// those are still known when they reach this function's root.
    pub(super) fn last_call(&mut self, target: &Rc<CallTarget>, arguments: &[NodeId]) -> Reached {
        let at = self.graph.position;
        let call = self.add_to_call_tree(target.as_call_node(), at);
        if !self.decide_at_once(call, target) {
            let callee = native::guest_callee(target, CallKind::Last);
            let node = self.append_call(callee, Called::Guest, arguments)?;
            self.calls[call].invoke = Some(node);
            return self.hand_down_if_pending(node);
        }
        let state = self.state_in_call(Called::Guest, Effects::Reenters)?;
        let (caller, outer_state) = (self.fork(), self.outer_state.replace(state));
        let ends = self.as_callee(call, target, at, |this| {
            this.begin_function(target, arguments);
            this.run_root()
        });
        (self.outer_state, self.graph.position) = (outer_state, at);
        for (block, call) in ends.pending {
            self.path = caller.moved_to(block);
            self.hand_down(call);
        }
        let (block, result) = self.meet(&ends.returned).ok_or(Unreachable)?;
        self.path = caller.moved_to(block);
        Ok(result)
    }

    pub(super) fn hand_down_if_pending(&mut self, result: NodeId) -> Reached {
        let is_pending = self.is_pending(result);
        if self.target.definition.leaves_tail_calls.get() {
            let hand_down = |this: &mut Self| Err(this.hand_down(result));
            return self
                .two_ways(is_pending, [1, 1], Reason::UnreachedCode, hand_down, |_| Ok(result));
        }
        self.finished(result);
        self.guard(is_pending.opposite(), Reason::UnreachedCode).map(|()| result)
    }

    fn hand_down(&mut self, call: NodeId) -> Unreachable {
        if self.target.definition.leaves_tail_calls.get() {
            return self.leave_by(Unwinding::TAIL_CALL, call);
        }
        self.finished(call);
        self.deoptimize(Reason::UnreachedCode)
    }

    fn is_pending(&mut self, result: NodeId) -> Test {
        self.is_of_family(result, Family::TAIL_CALL)
    }

    /// The ends of an inner call that stays a call, with this result.
    pub(super) fn ends_of_call(&mut self, result: NodeId) -> Ends {
        let condition = self.is_pending(result).condition;
        let [pending, returned] =
            self.graph.branch(self.path.block, condition, Probability::new(0.1));
        Ends { returned: vec![(returned, result)], pending: vec![(pending, result)] }
    }

    /// Has the runtime make the pending calls, while the caller waits in this state.
    pub(super) fn finish_tail_calls(
        &mut self,
        mut ends: Ends,
        state: Option<NodeId>,
    ) -> Option<End> {
        if let Some((block, call)) = self.meet(&ends.pending) {
            let result = self.graph.append(block, Op::Call(Arc::new(native::finisher())), &[call]);
            self.graph.set_state(result, state);
            ends.returned.push((block, result));
        }
        self.meet(&ends.returned)
    }

    /// Runs a function, and the tail calls that come of it as far as they can be inlined.
    pub(super) fn run_chain(&mut self, target: &Rc<CallTarget>, arguments: &[NodeId]) -> Ends {
        let mut ends = Ends::default();
        self.extend_chain(&mut Vec::new(), target, arguments.to_vec(), &mut ends);
        ends
    }

    fn extend_chain(
        &mut self,
        chain: &mut Vec<Link>,
        target: &Rc<CallTarget>,
        mut parameters: Vec<NodeId>,
        ends: &mut Ends,
    ) {
        let header = target.tail.changing.borrow().as_ref().map(|changing| {
            let header = self.begin_loop();
            for (parameter, _) in
                parameters.iter_mut().zip(changing).filter(|(_, changes)| **changes)
            {
                let kinds = self.graph[*parameter].stamp.kinds() | Kinds::PRESENT;
                *parameter = self.graph.add_phi(header, &[*parameter], Stamp::Value(kinds));
            }
            header
        });
        self.begin_function(target, &parameters);
        if header.is_some() {
            self.safepoint();
        }
        let Ends { returned, mut pending } = self.run_root();
        ends.returned.extend(returned);
        chain.push(Link { target: Rc::clone(target), header, parameters });
        while let Some(&(_, first)) = pending.first() {
            let number = self.callee_number(first);
            let alike: Vec<End> = pending
                .extract_if(.., |&mut (_, call)| self.callee_number(call) == number)
                .collect();
            match number.and_then(|number| self.engine.tail_calls.target(number)) {
                Some(callee) => self.follow(chain, &callee, alike, ends),
                None => ends.pending.extend(alike),
            }
        }
        chain.pop();
    }

    fn callee_number(&self, call: NodeId) -> Option<crate::Value> {
        let is_made_here = matches!(self.graph[call].op, Op::NewInstance(_));
        is_made_here.then(|| self.graph.as_constant(self.graph.input(call, CALLEE)))?
    }

    /// Makes the pending calls of one callee.
    fn follow(
        &mut self,
        chain: &mut Vec<Link>,
        callee: &Rc<CallTarget>,
        calls: Vec<End>,
        ends: &mut Ends,
    ) {
        let at = self.graph[calls[0].1].position;
        self.graph.position = at;
        if let Some(link) = chain.iter().find(|link| Rc::ptr_eq(&link.target, callee)) {
            let arguments = self.meet_at_call(&calls);
            if !self.jump_back(link, &arguments) {
                // This graph is not used, but has to stay whole.
                self.has_learnt = true;
                self.graph.finish(self.path.block, Op::Unwind, &[]);
            }
            return;
        }
        let call = self.add_to_call_tree(callee.as_call_node(), at);
        if !self.decide_at_once(call, callee) {
            return ends.pending.extend(calls);
        }
        let arguments = self.meet_at_call(&calls);
        self.as_callee(call, callee, at, |this| this.extend_chain(chain, callee, arguments, ends));
    }

    /// Says whether the start was ready for it.
    fn jump_back(&mut self, link: &Link, arguments: &[NodeId]) -> bool {
        let phis = link.header.map(|header| self.graph[header].phis.clone()).unwrap_or_default();
        let mut changing = link.target.tail.changing.borrow_mut();
        let changing = changing.get_or_insert_with(|| vec![false; arguments.len()]);
        let mut is_ready = true;
        for ((parameter, argument), changes) in link.parameters.iter().zip(arguments).zip(changing)
        {
            *changes |= parameter != argument;
            is_ready &= parameter == argument || phis.contains(parameter);
        }
        let Some(header) = link.header.filter(|_| is_ready) else { return false };
        self.graph.jump(self.path.block, header);
        for (parameter, &argument) in link.parameters.iter().zip(arguments) {
            if phis.contains(parameter) {
                self.graph.inputs_mut(*parameter).push(argument);
            }
        }
        true
    }

    /// Goes on where the paths of these calls meet, and returns their arguments.
    fn meet_at_call(&mut self, calls: &[End]) -> Vec<NodeId> {
        self.path.block = self.meet_blocks(calls);
        let slots = FIRST_ARGUMENT..self.graph.inputs(calls[0].1).len();
        let argument = |slot: usize| {
            let values: Vec<NodeId> =
                calls.iter().map(|&(_, call)| self.graph.input(call, slot)).collect();
            self.graph.merge_values(self.path.block, &values)
        };
        slots.map(argument).collect()
    }

    pub(super) fn meet(&mut self, ends: &[End]) -> Option<End> {
        ends.first()?;
        let (block, values): (_, Vec<NodeId>) =
            (self.meet_blocks(ends), ends.iter().map(|end| end.1).collect());
        Some((block, self.graph.merge_values(block, &values)))
    }

    fn meet_blocks(&mut self, ends: &[End]) -> BlockId {
        if let [(only, _)] = ends {
            return *only;
        }
        let merge = self.graph.new_block();
        ends.iter().for_each(|&(block, _)| self.graph.jump(block, merge));
        merge
    }

    /// Runs `work` as part of a call in the call tree, and then comes back to the caller.
    fn as_callee<T>(
        &mut self,
        call: usize,
        target: &CallTarget,
        at: Option<PositionId>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (caller, nodes_before) = (Rc::clone(&self.target), self.graph.nodes_made());
        let scope = std::mem::replace(&mut self.scope, Scope::called_at(target, at));
        let outer = std::mem::replace(&mut self.call, call);
        let result = work(self);
        self.calls[call].graph_size = self.graph.nodes_made() - nodes_before;
        (self.target, self.scope, self.call) = (caller, scope, outer);
        result
    }
}
