//! Calls, from the interpreter's side: count, compile when hot, and run what there is.

use std::cell::Cell;
use std::rc::Rc;

use seaglass_heap::{Exhausted, Value};

use super::{Afresh, Called, Ending, Frame, Mode, Outcome, Runner};
use crate::evaluate::MOST_INLINED_FRAMES;
use crate::function::CallTarget;
use crate::native::Link;
use crate::{CallSite, Child, Engine, GuestError, Span};

/// How many guest calls can be active, in whatever way they run.
pub(crate) const MOST_CALLS: usize = 200_000;
/// From this depth on, calls are interpreted, so that compiled code need not test the depth at each
/// inlined frame. That leaves room for the frames of two activations.
pub(crate) const MOST_COMPILED_CALLS: usize = MOST_CALLS - 2 * MOST_INLINED_FRAMES;

impl Engine {
    /// Calls a guest function.
    pub fn call(&self, function: Value, arguments: &[Value]) -> Result<Value, GuestError> {
        let target = self.functions.get(function).and_then(|function| function.target());
        let target = target.ok_or_else(|| self.language().not_callable(self, function))?;
        self.call_target(&target, arguments.iter().copied())
    }

    #[inline]
    pub(crate) fn call_target(
        &self,
        target: &Rc<CallTarget>,
        arguments: impl Iterator<Item = Value>,
    ) -> Outcome {
        self.safepoint()?;
        let depth = self.call_depth();
        if depth >= MOST_CALLS {
            return Err(Exhausted::Stack.into());
        }
        let signature = target.signature();
        let slots = self.heap().slots(signature.variables.len())?;
        let parameters = &slots[..signature.parameters];
        for (slot, argument) in
            parameters.iter().zip(arguments.chain(std::iter::repeat(Value::NULL)))
        {
            slot.set(argument);
        }
        if depth < MOST_COMPILED_CALLS && self.is_compiled_after_call(target) {
            return self.run_compiled(&target.code, parameters);
        }
        self.in_function(target, &slots, |frame| {
            Runner::new(self, frame, Afresh).run_to_end(&target.root)
        })
    }

    /// Runs `work` in a new frame on top of the stack.
    #[inline]
    pub(super) fn in_frame<T>(
        &self,
        target: &Rc<CallTarget>,
        slots: &[Cell<Value>],
        work: impl FnOnce(&Frame<'_>) -> T,
    ) -> T {
        let start =
            target.signature().section.as_ref().map_or(Span::default(), |section| section.span);
        let frame = Frame {
            link: Link::interpreted(self),
            target,
            slots,
            place: Cell::new(start),
            carried: Cell::new(Value::NULL),
            error: Cell::new(None),
        };
        self.with_top_frame(&frame, || work(&frame))
    }

    /// Like `in_frame`, for a call of the program's, which an error's stack should show.
    #[inline]
    pub(super) fn in_function(
        &self,
        target: &Rc<CallTarget>,
        slots: &[Cell<Value>],
        work: impl FnOnce(&Frame<'_>) -> Outcome,
    ) -> Outcome {
        self.in_frame(target, slots, work).map_err(|mut error| {
            error.leave_function(&target.signature().name);
            error
        })
    }

    /// Runs a tool's expression on these variables of `target`.
    pub(crate) fn run_expression(
        &self,
        target: &Rc<CallTarget>,
        slots: &[Cell<Value>],
        expression: &Child,
    ) -> Outcome {
        self.in_frame(target, slots, |frame| {
            Runner::new(self, frame, Afresh).run_to_end(expression)
        })
    }
}

impl<M: Mode> Runner<'_, M> {
    #[inline]
    pub(super) fn call_guest(
        &mut self,
        site: &CallSite,
        callee: Value,
        arguments: &[Child],
    ) -> Ending {
        let (engine, caller) = (self.engine, self.frame.target);
        let values =
            engine.heap().slots(arguments.len()).map_err(|full| self.throw(full.into()))?;
        for (slot, argument) in values.iter().zip(arguments) {
            slot.set(self.run_child(argument)?);
        }
        self.frame.place.set(site.span);
        let outcome = self.mode.finish_call(engine, Called::Guest).unwrap_or_else(|| {
            let target = match site.direct_call(engine, caller, callee) {
                Some(direct) => Some(direct.target(engine, caller)),
                None => engine.functions.get(callee).and_then(|function| function.target()),
            };
            let target = target.ok_or_else(|| engine.language().not_callable(engine, callee))?;
            engine.call_target(&target, values.iter().map(Cell::get))
        });
        // A deep recursion can allocate all the way back, and meets no safepoint there.
        let outcome =
            outcome.and_then(|result| Ok(engine.heap().make_room_for(0).map(|()| result)?));
        outcome.and_then(|result| engine.after_call(result)).map_err(|error| self.throw(error))
    }
}
