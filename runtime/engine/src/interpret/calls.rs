//! Calls, from the interpreter's side: count, compile when hot, and run what there is.

use std::cell::Cell;
use std::rc::Rc;

use seaglass_heap::{Exhausted, Slots, Value};

use super::warm_up::is_compiled_after_call;
use super::{Afresh, Mode, Past, Runner};
use crate::engine::{CallTarget, Called, Frame, Link, MOST_CALLS, MOST_COMPILED_CALLS, Unit};
use crate::error::Outcome;
use crate::tail_calls::{self, CALLEE, FIRST_ARGUMENT};
use crate::unwinding::{Ending, Unwinding};
use crate::{CallKind, CallSite, Child, Engine, GuestError, Span};

#[inline]
pub(super) fn safepoint(engine: &Engine) -> Result<(), GuestError> {
    #[cold]
    fn stop(engine: &Engine) -> Result<(), GuestError> {
        engine.safepoints.acknowledge()?;
        engine.heap().check_limit()?;
        engine.hooks.interrupt_handlers.each().try_for_each(|handler| handler(engine))
    }
    if engine.safepoints.must_stop() { stop(engine) } else { Ok(()) }
}

#[inline]
fn target_of(engine: &Engine, function: Value) -> Result<Rc<CallTarget>, GuestError> {
    let target = engine.functions.target(function);
    target.ok_or_else(|| engine.language().not_callable(engine, function))
}

/// Calls a function. After a last call the result may be a pending call.
#[inline]
pub(crate) fn call_function(
    engine: &Engine,
    function: Value,
    kind: CallKind,
    arguments: &[Value],
) -> Outcome {
    let result =
        call_target(engine, &target_of(engine, function)?, kind, arguments.iter().copied())?;
    if kind == CallKind::Last { Ok(result) } else { finish_tail_calls(engine, result) }
}

/// The value that a function's result comes to.
#[inline]
pub(crate) fn finish_tail_calls(engine: &Engine, mut result: Value) -> Outcome {
    while let Some(call) = tail_calls::pending(result) {
        let callee = call.get(CALLEE);
        let target =
            engine.tail_calls.target(callee).map_or_else(|| target_of(engine, callee), Ok)?;
        // A call is made once, and must not keep its arguments alive for as long as it runs.
        let arguments = (FIRST_ARGUMENT..call.length()).map(move |slot| {
            let argument = call.get(slot);
            call.set(slot, Value::NULL);
            argument
        });
        result = call_target(engine, &target, CallKind::Inner, arguments)?;
    }
    Ok(result)
}

/// The result may be a pending call.
#[inline]
pub(crate) fn call_target(
    engine: &Engine,
    target: &Rc<CallTarget>,
    kind: CallKind,
    arguments: impl Iterator<Item = Value>,
) -> Outcome {
    call_on_row(engine, target, kind, row_of(engine, arguments)?)
}

#[inline]
fn row_of(engine: &Engine, values: impl Iterator<Item = Value>) -> Result<Slots<'_>, Exhausted> {
    let mut row = engine.heap().slots(0)?;
    for value in values {
        row.resize(row.len() + 1, value)?;
    }
    Ok(row)
}

/// The row of arguments becomes the callee's variables.
fn call_on_row(
    engine: &Engine,
    target: &Rc<CallTarget>,
    kind: CallKind,
    mut slots: Slots<'_>,
) -> Outcome {
    safepoint(engine)?;
    let depth = engine.stack.call_depth();
    if depth >= MOST_CALLS {
        return Err(Exhausted::Stack.into());
    }
    let signature = target.signature();
    if slots.len() != signature.parameters {
        slots.resize(signature.parameters, Value::NULL)?;
    }
    let unit = Unit::called(target, kind);
    if depth < MOST_COMPILED_CALLS && is_compiled_after_call(engine, target, unit) {
        return engine.stack.run_compiled(unit.slot(target), &slots);
    }
    slots.resize(signature.variables.len(), Value::ABSENT)?;
    in_function(engine, target, &slots, |frame| Runner::new(frame, Afresh).run_root(&target.root))
}

/// Runs `work` in a new frame on top of the stack.
#[inline]
pub(super) fn in_frame<T>(
    engine: &Engine,
    target: &Rc<CallTarget>,
    slots: &[Cell<Value>],
    work: impl FnOnce(&Frame<'_>) -> T,
) -> T {
    let start = target.signature().section.as_ref().map_or(Span::default(), |section| section.span);
    let frame = Frame {
        link: Link::interpreted(&engine.stack),
        engine,
        target,
        slots,
        place: Cell::new(start),
        carried: Cell::new(Value::NULL),
        error: Cell::new(None),
    };
    engine.stack.with_top_frame(&frame, || work(&frame))
}

/// Like `in_frame`, for a call of the program's, which an error's stack should show.
#[inline]
pub(super) fn in_function(
    engine: &Engine,
    target: &Rc<CallTarget>,
    slots: &[Cell<Value>],
    work: impl FnOnce(&Frame<'_>) -> Outcome,
) -> Outcome {
    in_frame(engine, target, slots, work).map_err(|mut error| {
        error.leave_function(target.signature());
        error
    })
}

/// Runs a tool's expression on these variables of `target`.
pub(crate) fn run_expression(
    engine: &Engine,
    target: &Rc<CallTarget>,
    slots: &[Cell<Value>],
    expression: &Child,
) -> Outcome {
    in_frame(engine, target, slots, |frame| Runner::new(frame, Afresh).run_to_end(expression))
}

impl<M: Mode> Runner<'_, M> {
    #[inline]
    pub(super) fn call_guest(
        &mut self,
        site: &CallSite,
        callee: Value,
        arguments: &[Child],
    ) -> Ending {
        let values = self
            .frame
            .engine
            .heap()
            .slots(arguments.len())
            .map_err(|full| self.frame.throw(full.into()))?;
        for (slot, argument) in values.iter().zip(arguments) {
            slot.set(self.run_child(argument)?);
        }
        self.call_with_row(site, callee, values)
    }

    #[inline]
    pub(super) fn call_with_values(
        &mut self,
        site: &CallSite,
        callee: Value,
        arguments: impl Iterator<Item = Value>,
    ) -> Ending {
        let row =
            row_of(self.frame.engine, arguments).map_err(|full| self.frame.throw(full.into()))?;
        self.call_with_row(site, callee, row)
    }

    #[inline]
    fn call_with_row(&mut self, site: &CallSite, callee: Value, arguments: Slots<'_>) -> Ending {
        let engine = self.frame.engine;
        if let Past::Finished(result) = self.mode.past() {
            return if tail_calls::pending(result).is_some() {
                self.hand_down(result)
            } else {
                Ok(result)
            };
        }
        self.frame.place.set(site.span);
        let outcome = self.mode.finish_call(engine, Called::Guest);
        let outcome = outcome.unwrap_or_else(|| self.begin_call(site, callee, arguments));
        let outcome = match outcome {
            Ok(result) if tail_calls::pending(result).is_some() => match site.kind {
                CallKind::Inner => finish_tail_calls(engine, result),
                CallKind::Last | CallKind::Tail => return self.hand_down(result),
            },
            outcome => outcome,
        };
        // A deep recursion can allocate all the way back, and meets no safepoint there.
        let outcome =
            outcome.and_then(|result| Ok(engine.heap().make_room_for(0).map(|()| result)?));
        outcome
            .and_then(|result| engine.hooks.after_call(engine, result))
            .map_err(|error| self.frame.throw(error))
    }

    #[inline]
    fn begin_call(&self, site: &CallSite, callee: Value, arguments: Slots<'_>) -> Outcome {
        let (engine, caller) = (self.frame.engine, self.frame.target);
        let target = match site.direct_call(engine, caller, callee) {
            Some(direct) => direct.target(engine, caller),
            None => target_of(engine, callee)?,
        };
        if site.kind != CallKind::Tail {
            return call_on_row(engine, &target, site.kind, arguments);
        }
        let shape = engine.tail_calls.shape(engine.heap(), target.signature().parameters)?;
        let members = [engine.tail_calls.number_of(&target)]
            .into_iter()
            .chain(arguments.iter().map(Cell::get));
        Ok(engine.heap().new_record(&shape, members).value())
    }

    /// Ends the function with a pending call.
    fn hand_down(&self, call: Value) -> Ending {
        let (engine, definition) = (self.frame.engine, &self.frame.target.definition);
        if !definition.leaves_tail_calls.replace(true) {
            engine.update_entries(definition.function);
            engine.invalidate(&definition.same_target);
            if !engine.tail_calls.are_made.replace(true) {
                engine.invalidate(&engine.tail_calls.none_yet);
            }
        }
        self.frame.carried.set(call);
        Err(Unwinding::TAIL_CALL)
    }
}
