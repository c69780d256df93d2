//! What the calls in a graph call. Each has the signature [`Entry`], and each comes with the
//! function that describes it to the compiler, and so chooses what its `data` word means.

use std::ptr;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::{ARGUMENT_REGISTERS, Callee, CalleeAddress, Effects, Entry};
use seaglass_heap::{Kinds, Shape, Value};

use super::{current, hold, run_for};
use crate::engine::{Attachment, CallTarget, Link, Unit};
use crate::entry_table::RuntimeEntries;
use crate::error::Outcome;
use crate::profile::ShapeRows;
use crate::{CallKind, Engine, RuntimeFunction, ShapeCache, interpret};

fn address_of(entry: Entry) -> usize {
    (entry as *const ()).expose_provenance()
}

pub(super) fn runtime(
    name: &str,
    entry: Entry,
    data: usize,
    effects: Effects,
    result: Option<Kinds>,
) -> Callee {
    Callee {
        name: name.into(),
        address: CalleeAddress::Runtime(address_of(entry)),
        data,
        effects,
        result,
    }
}

/// Runs something that may look at the stack or run guest code, for the activation `record`.
#[inline]
fn reenter(record: *const u64, work: impl FnOnce(&Engine) -> Outcome) -> Value {
    let engine = current();
    let record = record.cast::<Link>();
    engine.stack.exit.set(record);
    run_for(engine, record, || work(engine))
}

/// The arguments that compiled code has put in an array, whose address is in a value's register.
///
/// # Safety
/// The callee must have been described as taking `count` arguments in memory.
unsafe fn in_memory<'call>(address: Value, count: usize) -> &'call [Value] {
    // SAFETY: the array is in the caller's frame, and stays as it is during the call.
    unsafe {
        std::slice::from_raw_parts(ptr::with_exposed_provenance(address.bits() as usize), count)
    }
}

pub(crate) fn guest_callee(target: &Rc<CallTarget>, kind: CallKind) -> Callee {
    let code = Unit::called(target, kind).slot(target);
    Callee {
        name: Arc::clone(&target.name),
        address: CalleeAddress::Guest(code.entry.as_ptr().expose_provenance()),
        data: Rc::as_ptr(target).expose_provenance(),
        effects: Effects::Reenters,
        result: Some(Kinds::PRESENT),
    }
}

pub(crate) fn runtime_entries(kind: CallKind) -> RuntimeEntries {
    let interpreter = if kind == CallKind::Last {
        interpreter_entry::<true>()
    } else {
        interpreter_entry::<false>()
    };
    RuntimeEntries { interpreter, general: general_entry(kind) }
}

fn interpreter_entry<const IS_LAST: bool>() -> usize {
    unsafe extern "C" fn entry<const IS_LAST: bool>(
        record: *const u64,
        target: usize,
        a: Value,
        b: Value,
        c: Value,
        d: Value,
    ) -> Value {
        let target = ptr::with_exposed_provenance::<CallTarget>(target);
        // SAFETY: `guest_callee` took this from an `Rc` that the calling code keeps alive.
        let target = unsafe {
            Rc::increment_strong_count(target);
            Rc::from_raw(target)
        };
        let arguments: &[Value] = match target.signature().parameters {
            ..=ARGUMENT_REGISTERS => &[a, b, c, d],
            // SAFETY: a direct call passes exactly the callee's parameters.
            count => unsafe { in_memory(a, count) },
        };
        reenter(record, |engine| {
            interpret::call_target(engine, &target, kind_of(IS_LAST), arguments.iter().copied())
        })
    }
    address_of(entry::<IS_LAST>)
}

const fn kind_of(is_last: bool) -> CallKind {
    if is_last { CallKind::Last } else { CallKind::Inner }
}

fn general_entry(kind: CallKind) -> usize {
    unsafe extern "C" fn entry<const IS_LAST: bool>(
        record: *const u64,
        index: usize,
        a: Value,
        b: Value,
        c: Value,
        d: Value,
    ) -> Value {
        reenter(record, |engine| {
            interpret::call_function(
                engine,
                Value::function(index as u32),
                kind_of(IS_LAST),
                &[a, b, c, d],
            )
        })
    }

    static ENTRIES: [Entry; 2] = [entry::<false>, entry::<true>];
    ptr::from_ref(&ENTRIES[usize::from(kind == CallKind::Last)]).expose_provenance()
}

/// Calls the first of its `count` arguments with the rest.
pub(crate) fn dispatcher(count: usize, kind: CallKind) -> Callee {
    unsafe extern "C" fn entry<const IS_LAST: bool>(
        record: *const u64,
        count: usize,
        array: Value,
        _: Value,
        _: Value,
        _: Value,
    ) -> Value {
        // SAFETY: a dispatcher gets its arguments in memory, and `count` is theirs.
        let arguments = unsafe { in_memory(array, count) };
        let (callee, arguments) = (arguments[0], &arguments[1..]);
        reenter(record, |engine| {
            interpret::call_function(engine, callee, kind_of(IS_LAST), arguments)
        })
    }

    let entry = if kind == CallKind::Last { entry::<true> } else { entry::<false> };
    let address = CalleeAddress::Dispatcher(address_of(entry));
    Callee {
        address,
        ..runtime("<indirect>", entry, count, Effects::Reenters, Some(Kinds::PRESENT))
    }
}

/// Makes the pending call that it is passed, and any that comes of that.
pub(crate) fn finisher() -> Callee {
    unsafe extern "C" fn entry(
        record: *const u64,
        _: usize,
        call: Value,
        _: Value,
        _: Value,
        _: Value,
    ) -> Value {
        reenter(record, |engine| interpret::finish_tail_calls(engine, call))
    }
    runtime("finishTailCalls", entry, 0, Effects::Reenters, Some(Kinds::PRESENT))
}

/// Makes a vector of the length that it is passed.
pub(crate) fn vector_callee(shape: &Rc<Shape>) -> Callee {
    unsafe extern "C" fn entry(
        _: *const u64,
        shape: usize,
        length: Value,
        _: Value,
        _: Value,
        _: Value,
    ) -> Value {
        // SAFETY: `vector_callee` took this from an `Rc` that the calling code keeps alive.
        let shape = unsafe { &*ptr::with_exposed_provenance::<Shape>(shape) };
        let engine = current();
        let vector = engine.heap().new_vector(shape, length.untagged() as usize);
        vector.map_or_else(|full| hold(engine, Err(full.into())), |vector| vector.value())
    }
    let data = Rc::as_ptr(shape).expose_provenance();
    runtime("newVector", entry, data, Effects::Pure, Some(Kinds::OBJECT))
}

/// `direct` is an entry of the function's own, to use instead of the one that all share.
pub(crate) fn runtime_callee<const N: usize>(
    function: &'static RuntimeFunction<N>,
    direct: Option<Entry>,
) -> Callee {
    unsafe extern "C" fn entry<const N: usize, const REENTERS: bool>(
        record: *const u64,
        function: usize,
        a: Value,
        b: Value,
        c: Value,
        d: Value,
    ) -> Value {
        // SAFETY: this is the address of the static that `runtime_callee` was given.
        let function = unsafe { &*ptr::with_exposed_provenance::<RuntimeFunction<N>>(function) };
        let run = |engine: &Engine| {
            (function.run)(engine, std::array::from_fn(|index| [a, b, c, d][index]))
        };
        if REENTERS {
            return reenter(record, run);
        }
        let engine = current();
        run(engine).unwrap_or_else(|error| hold(engine, Err(error)))
    }
    let data = function.address();
    let entry =
        if function.effects == Effects::Reenters { entry::<N, true> } else { entry::<N, false> };
    runtime(function.name, direct.unwrap_or(entry), data, function.effects, Some(function.result))
}

/// Like [`runtime_callee`], for a function whose results go into a cache.
pub(crate) fn cached_callee<const N: usize>(
    function: &'static RuntimeFunction<N>,
    cache: &ShapeCache,
) -> Callee {
    unsafe extern "C" fn entry<const N: usize>(
        _: *const u64,
        rows: usize,
        a: Value,
        b: Value,
        c: Value,
        d: Value,
    ) -> Value {
        // SAFETY: the rows are in an `Rc` that the calling code keeps alive, and have
        // the address of the static that `cached_callee` was given.
        let (rows, function) = unsafe {
            let rows = &*ptr::with_exposed_provenance::<ShapeRows>(rows);
            (rows, &*ptr::with_exposed_provenance::<RuntimeFunction<N>>(rows.function))
        };
        let engine = current();
        let run = || (function.run)(engine, std::array::from_fn(|index| [a, b, c, d][index]));
        rows.get_or_try(a, run).unwrap_or_else(|error| hold(engine, Err(error)))
    }

    assert!(function.effects == Effects::Pure, "only a pure function can go uncalled");
    let rows = Rc::as_ptr(cache.rows_for(function.address())).expose_provenance();
    runtime(function.name, entry::<N>, rows, Effects::Pure, Some(function.result))
}

/// Which event an instrument is told of.
#[derive(Clone, Copy)]
pub(crate) enum Notice {
    Entered,
    Evaluated,
    Exited,
}

pub(crate) fn instrument_callee(attachment: &Rc<Attachment>, notice: Notice) -> Callee {
    unsafe extern "C" fn entry<const NOTICE: u8>(
        record: *const u64,
        attachment: usize,
        value: Value,
        _: Value,
        _: Value,
        _: Value,
    ) -> Value {
        // SAFETY: `instrument_callee` took this from an `Rc` that the calling code keeps alive.
        let attachment = unsafe { &*ptr::with_exposed_provenance::<Attachment>(attachment) };
        let reaction = reenter(record, |engine| match NOTICE {
            ENTERED => attachment.entered(engine),
            EVALUATED => attachment.evaluated(engine, Ok(value)),
            _ => attachment.exited_in_compiled_code(engine, value),
        });
        // Only the interpreter can give a node another value.
        if reaction.is(Kinds::ABSENT) { reaction } else { hold(current(), Ok(reaction)) }
    }
    const ENTERED: u8 = Notice::Entered as u8;
    const EVALUATED: u8 = Notice::Evaluated as u8;
    let (name, entry): (&str, Entry) = match notice {
        Notice::Entered => ("Instrument.entered", entry::<ENTERED>),
        Notice::Evaluated => ("Instrument.evaluated", entry::<EVALUATED>),
        Notice::Exited => ("Instrument.exited", entry::<{ Notice::Exited as u8 }>),
    };
    runtime(
        name,
        entry,
        Rc::as_ptr(attachment).expose_provenance(),
        Effects::Reenters,
        Some(Kinds::ABSENT),
    )
}
