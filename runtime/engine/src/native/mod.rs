//! The border with compiled code: calling it, being called by it, and reading its frames.
//! All of the engine's `unsafe` is in this module.
//!
//! Active calls form one chain of [`Link`]s through the native stack. An interpreter frame starts
//! with one, and so does the record of a compiled activation.
//!
//! To stop a compiled activation that is waiting in a call, its link is *marked*, along with all
//! compiled ones above it. Whatever returns to a marked activation returns [`Value::UNWIND`]
//! and leaves the real outcome with the engine. Errors travel the same way, so compiled code
//! needs just one comparison after a call.

#![expect(unsafe_code, reason = "compiled code is called, and calls back, with raw pointers")]

mod callees;
mod code_map;
mod deoptimize;
mod entry_table;
mod frames;
mod linkage;
mod platform;
mod walk;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{Ordering, compiler_fence};

use rustc_hash::FxHashMap;
use seaglass_compiler::{ARGUMENT_REGISTERS, Entry};
use seaglass_heap::{Root, Value, stack_pointer};

pub(crate) use self::callees::{
    Notice, cached_callee, dispatcher, finisher, guest_callee, instrument_callee,
    interpreter_entry, runtime_callee, specialized, vector_callee,
};
pub(crate) use self::entry_table::EntryTables;
pub use self::frames::{FrameRef, Frames};
pub(crate) use self::linkage::linkage;
pub(crate) use self::walk::Walker;
use crate::code::{CodeSlot, Compiled};
use crate::interpret::{Frame, Outcome, SavedFrame};
use crate::{Engine, GuestError};

/// A record's first word holds the compilation's number above this many bits of site index.
const SITE_BITS: u32 = 32;
const MARKED: u64 = 1 << 63;

thread_local! {
    /// The engine whose compiled code runs on this thread.
    static CURRENT: Cell<*const Engine> = const { Cell::new(ptr::null()) };
}

/// The start of an active call. In compiled code, more of the record's values follow it.
#[repr(C)]
pub(crate) struct Link {
    /// 0 in an interpreter frame.
    header: Cell<u64>,
    caller: *const Link,
    /// How many guest calls are active, this one and those inlined into it included. Compiled code
    /// has it as its record's first value, and only sets it for a call that may look.
    depth: MaybeUninit<usize>,
}

/// How many of a record's values are part of its link.
pub(crate) const LINK_VALUES: u32 = 1;

/// Ends the chain. It is no null pointer, so that its callee can read a depth of 0 without a test.
fn bottom() -> *const Link {
    static ZEROS: [usize; size_of::<Link>() / size_of::<usize>()] = [0; _];
    ZEROS.as_ptr().cast()
}

/// An outcome on its way past compiled code.
type Held = Result<Root, GuestError>;

/// The chain of active calls, and what is on its way past compiled code.
pub(crate) struct CallStack {
    /// The innermost call. While compiled code runs it is out of date, until that code calls
    /// something that may look.
    top: Cell<*const Link>,
    /// The record of the compiled code that called Rust last. Only a sampler reads it.
    exit: Cell<*const Link>,
    /// Every compiled frame lies below this address.
    stack_base: Cell<usize>,
    /// What an `UNWIND` stands for.
    held: Cell<Option<Held>>,
    /// Frames that were rebuilt for a tool or a builtin, by the address of their marked record.
    rebuilt: RefCell<FxHashMap<*const Link, VecDeque<SavedFrame>>>,
    /// The frames that a compiled loop has left for its interpreter.
    from_loop: Cell<VecDeque<SavedFrame>>,
    /// The state of the generator that picks which guards are forced to fail.
    chance: Cell<u64>,
}

impl Default for CallStack {
    fn default() -> Self {
        Self {
            top: Cell::new(bottom()),
            exit: Cell::new(ptr::null()),
            stack_base: Cell::new(0),
            held: Cell::new(None),
            rebuilt: RefCell::default(),
            from_loop: Cell::default(),
            chance: Cell::new(0),
        }
    }
}

impl CallStack {
    /// For [`Settings::exit_word`](seaglass_compiler::Settings::exit_word).
    pub(crate) fn exit_word(&self) -> usize {
        self.exit.as_ptr().expose_provenance()
    }
}

impl Link {
    #[inline]
    pub(crate) fn interpreted(stack: &CallStack) -> Self {
        let depth = MaybeUninit::new(stack.call_depth() + 1);
        Self { header: Cell::new(0), caller: stack.top.get(), depth }
    }

    /// The compilation's number and the site's index, if this is a record.
    fn site(&self) -> Option<(u32, usize)> {
        Self::site_in(self.header.get())
    }

    fn site_in(header: u64) -> Option<(u32, usize)> {
        let header = header & !MARKED;
        (header != 0).then_some(((header >> SITE_BITS) as u32, header as u32 as usize))
    }
}

/// The link behind a pointer that came from the chain or from compiled code.
fn link<'stack>(pointer: *const Link) -> Option<&'stack Link> {
    // SAFETY: such a pointer is the bottom, or points into an active call below the running code.
    (pointer != bottom()).then(|| unsafe { &*pointer })
}

/// One link of the chain.
pub(crate) enum Activation<'stack> {
    Interpreted(&'stack Frame<'stack>),
    /// The compilation's number, and the index of the site that it waits at.
    Compiled(u32, usize),
}

fn activation<'stack>(pointer: *const Link) -> Option<Activation<'stack>> {
    Some(match link(pointer)?.site() {
        Some((number, site)) => Activation::Compiled(number, site),
        // SAFETY: a link that is no record is the first field of an active interpreter frame.
        None => Activation::Interpreted(unsafe { &*pointer.cast::<Frame<'stack>>() }),
    })
}

impl CallStack {
    #[inline]
    fn with_top<T>(&self, top: *const Link, work: impl FnOnce() -> T) -> T {
        /// Also after a panic, which a tool may catch before it looks at the stack again.
        struct Restore<'engine>(&'engine Cell<*const Link>, *const Link);
        impl Drop for Restore<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.set(self.1);
                compiler_fence(Ordering::SeqCst);
            }
        }
        // A sampler's signal may come at any moment, and the top's frame must then be whole.
        compiler_fence(Ordering::Release);
        let _outer = Restore(&self.top, self.top.replace(top));
        work()
    }

    #[inline]
    pub(crate) fn with_top_frame<T>(&self, frame: &Frame<'_>, work: impl FnOnce() -> T) -> T {
        self.with_top(ptr::from_ref(frame).cast(), work)
    }

    /// How many guest calls are active.
    #[inline]
    pub(crate) fn call_depth(&self) -> usize {
        // SAFETY: the top is the bottom, an interpreter frame, or a record in a call that may look.
        unsafe { (*self.top.get()).depth.assume_init() }
    }

    /// The active calls, innermost first.
    fn links(&self) -> impl Iterator<Item = *const Link> + use<> {
        let known = |pointer: *const Link| Some(pointer).filter(|&pointer| pointer != bottom());
        std::iter::successors(known(self.top.get()), move |&pointer| known(link(pointer)?.caller))
    }

    fn mark_down_to(&self, deepest: *const Link) {
        let above = self.links().take_while(|&pointer| pointer != deepest);
        for record in above.chain([deepest]).filter_map(link).filter(|link| link.site().is_some()) {
            record.header.update(|header| header | MARKED);
        }
    }

    #[inline]
    fn enter(
        &self,
        code: &CodeSlot,
        caller: *const Link,
        arguments: &[Cell<Value>],
        read: impl Fn(&Cell<Value>) -> Value,
    ) -> Value {
        let mut registers = [0; ARGUMENT_REGISTERS];
        if arguments.len() > ARGUMENT_REGISTERS {
            registers[0] = arguments.as_ptr().expose_provenance() as u64;
        } else {
            for (register, argument) in registers.iter_mut().zip(arguments) {
                *register = read(argument).bits();
            }
        }
        let exit = self.exit.get();
        // SAFETY: the slot holds installed code, which has this signature and takes exactly these
        // arguments. It is not freed while it has an activation. A value is a transparent word.
        let result = unsafe {
            let [a, b, c, d] = std::mem::transmute::<
                [u64; ARGUMENT_REGISTERS],
                [Value; ARGUMENT_REGISTERS],
            >(registers);
            let entry = std::mem::transmute::<*const (), Entry>(ptr::with_exposed_provenance(
                code.entry.get(),
            ));
            entry(caller.cast(), 0, a, b, c, d)
        };
        self.exit.set(exit);
        result
    }

    /// Calls a function's installed code.
    #[inline]
    pub(crate) fn run_compiled(&self, code: &CodeSlot, parameters: &[Cell<Value>]) -> Outcome {
        // The slots let go of what is in registers, which may be the head of an endless stream.
        match self.enter(code, self.top.get(), parameters, |slot| slot.replace(Value::NULL)) {
            Value::UNWIND => {
                self.held.take().expect("an UNWIND stands for something").map(|root| root.get())
            }
            value => Ok(value),
        }
    }

    /// Runs a loop's installed code in place of `frame`, until it hands back.
    pub(crate) fn run_compiled_loop(
        &self,
        code: &CodeSlot,
        frame: &Frame<'_>,
    ) -> (VecDeque<SavedFrame>, Option<Held>) {
        self.enter(code, frame.link.caller, frame.slots, Cell::get);
        (self.from_loop.take(), self.held.take())
    }

    /// The active calls, innermost first. None may be kept past the end of its call.
    pub(crate) fn activations(&self) -> impl Iterator<Item = Activation<'_>> {
        self.links().filter_map(activation)
    }

    /// Makes the activations of the compilations that are `outdated` go on in the interpreter.
    pub(crate) fn deoptimize(&self, outdated: impl Fn(u32) -> bool) {
        let is_outdated = |&record: &*const Link| matches!(activation(record), Some(Activation::Compiled(number, _)) if outdated(number));
        if let Some(deepest) = self.links().filter(is_outdated).last() {
            self.mark_down_to(deepest);
        }
    }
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

/// What to return to `caller` for this outcome.
#[inline]
fn deliver(engine: &Engine, caller: *const Link, outcome: Outcome) -> Value {
    match outcome {
        Ok(value) if link(caller).is_none_or(|caller| caller.header.get() & MARKED == 0) => value,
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
