//! The border with compiled code: being called by it, and reading its frames.
//! [`CallStack`](crate::engine::CallStack) says how those hang together.

#![expect(unsafe_code, reason = "compiled code calls back with raw pointers")]

mod callees;
mod deoptimize;
mod frames;
mod linkage;
mod platform;
mod quick;
mod walk;

use std::cell::Cell;
use std::ptr;
use std::rc::Rc;

use seaglass_heap::{Value, stack_pointer};

pub(crate) use self::callees::{
    Notice, cached_callee, dispatcher, finisher, guest_callee, instrument_callee, runtime_callee,
    runtime_entries, vector_callee,
};
pub use self::frames::{FrameRef, Frames};
pub(crate) use self::linkage::linkage;
pub(crate) use self::walk::start_sampler;
use crate::Engine;
use crate::engine::{Compiled, Link};
use crate::error::Outcome;

thread_local! {
    /// The engine whose compiled code runs on this thread.
    static CURRENT: Cell<*const Engine> = const { Cell::new(ptr::null()) };
}

/// Runs `work` with this as the engine that compiled code calls back to.
pub(crate) fn as_current<T>(engine: &Engine, work: impl FnOnce() -> T) -> T {
    engine.stack.stack_base.set(stack_pointer());
    let outer = CURRENT.replace(engine);
    let result = work();
    CURRENT.set(outer);
    result
}

#[inline]
fn current<'call>() -> &'call Engine {
    // SAFETY: only compiled code asks, and that only runs inside `as_current`.
    unsafe { &*CURRENT.get() }
}

/// The link behind a pointer that came from the chain or from compiled code.
#[inline]
fn link<'stack>(pointer: *const Link) -> Option<&'stack Link> {
    // SAFETY: such a pointer is the bottom, or points into an active call below the running code.
    unsafe { Link::at(pointer) }
}

/// Runs `work` for `caller`, which is such a pointer too, and gives what to return to that.
#[inline]
fn run_for(engine: &Engine, caller: *const Link, work: impl FnOnce() -> Outcome) -> Value {
    // SAFETY: it waits in a call that may look, and so has its depth.
    match unsafe { engine.stack.with_top(caller, work) } {
        Ok(value) if link(caller).is_none_or(|caller| !caller.is_marked()) => value,
        outcome => hold(engine, outcome),
    }
}

#[cold]
fn hold(engine: &Engine, outcome: Outcome) -> Value {
    engine.stack.held.set(Some(outcome.map(|value| engine.heap().root(value))));
    Value::UNWIND
}

fn code_of(engine: &Engine, record: *const Link) -> Option<(Rc<Compiled>, usize)> {
    let (number, site) = link(record)?.site()?;
    Some((engine.code.by_number(number), site))
}
