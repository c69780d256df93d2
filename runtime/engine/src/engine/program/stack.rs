//! The guest stack.
//!
//! Active calls form one chain of [`Link`]s through the native stack. An interpreter frame starts
//! with one, and so does the record of a compiled activation.
//!
//! To stop a compiled activation that is waiting in a call, its link is *marked*, along with all
//! compiled ones above it. Whatever returns to a marked activation returns [`Value::UNWIND`]
//! and leaves the real outcome with the engine. Errors travel the same way, so compiled code
//! needs just one comparison after a call.

#![expect(unsafe_code, reason = "the chain runs through the frames of compiled code")]

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{Ordering, compiler_fence};

use rustc_hash::FxHashMap;
use seaglass_compiler::{ARGUMENT_REGISTERS, Entry};
use seaglass_heap::{Root, Value};

use super::{CallTarget, SavedFrame};
use crate::code_slot::CodeSlot;
use crate::error::Outcome;
use crate::{Engine, GuestError, Span};

/// How many guest calls can be active, in whatever way they run.
pub(crate) const MOST_CALLS: usize = 200_000;
/// The most frames that one compiled activation has.
pub(crate) const MOST_INLINED_FRAMES: usize = 26;

/// From this depth on, calls are interpreted, so that compiled code need not test the depth at each
/// inlined frame. That leaves room for the frames of two activations.
pub(crate) const MOST_COMPILED_CALLS: usize = MOST_CALLS - 2 * MOST_INLINED_FRAMES;

/// A record's first word holds the compilation's number above this many bits of site index.
const SITE_BITS: u32 = 32;
const MARKED: u64 = 1 << 63;

/// The start of an active call. In compiled code, more of the record's values follow it.
#[repr(C)]
pub(crate) struct Link {
    /// 0 in an interpreter frame.
    header: Cell<u64>,
    pub(crate) caller: *const Link,
    /// How many guest calls are active, this one and those inlined into it included. Compiled code
    /// has it as its record's first value, and only sets it for a call that may look.
    depth: MaybeUninit<usize>,
}

/// How many of a record's values are part of its link.
pub(crate) const LINK_VALUES: u32 = 1;

/// Ends the chain. It is no null pointer, so that its callee can read a depth of 0 without a test.
pub(crate) fn bottom() -> *const Link {
    static ZEROS: [usize; size_of::<Link>() / size_of::<usize>()] = [0; _];
    ZEROS.as_ptr().cast()
}

/// One active call in the interpreter.
#[repr(C)]
pub(crate) struct Frame<'a> {
    /// First, so that a walk of the stack gets from the link to the frame.
    pub(crate) link: Link,
    pub(crate) engine: &'a Engine,
    pub(crate) target: &'a Rc<CallTarget>,
    pub(crate) slots: &'a [Cell<Value>],
    /// The last call or probed node that it was at.
    pub(crate) place: Cell<Span>,
    /// What the exit or the error that is unwinding carries.
    pub(crate) carried: Cell<Value>,
    pub(crate) error: Cell<Option<GuestError>>,
}

/// An outcome on its way past compiled code.
pub(crate) type Held = Result<Root, GuestError>;

/// The chain of active calls, and what is on its way past compiled code.
pub(crate) struct CallStack {
    /// The innermost call. While compiled code runs it is out of date, until that code calls
    /// something that may look.
    top: Cell<*const Link>,
    /// The record of the compiled code that called Rust last. Only a sampler reads it.
    pub(crate) exit: Cell<*const Link>,
    /// Every compiled frame lies below this address.
    pub(crate) stack_base: Cell<usize>,
    /// What an `UNWIND` stands for.
    pub(crate) held: Cell<Option<Held>>,
    /// Frames that were rebuilt for a tool or a builtin, by the address of their marked record.
    pub(crate) rebuilt: RefCell<FxHashMap<*const Link, VecDeque<SavedFrame>>>,
    /// The frames that a compiled loop has left for its interpreter.
    pub(crate) from_loop: Cell<VecDeque<SavedFrame>>,
    /// The state of the generator that picks which guards are forced to fail.
    pub(crate) chance: Cell<u64>,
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

impl Link {
    #[inline]
    pub(crate) fn interpreted(stack: &CallStack) -> Self {
        let depth = MaybeUninit::new(stack.call_depth() + 1);
        Self { header: Cell::new(0), caller: stack.top.get(), depth }
    }

    /// The compilation's number and the site's index, if this is a record.
    pub(crate) fn site(&self) -> Option<(u32, usize)> {
        Self::site_in(self.header.get())
    }

    pub(crate) fn site_in(header: u64) -> Option<(u32, usize)> {
        let header = header & !MARKED;
        (header != 0).then_some(((header >> SITE_BITS) as u32, header as u32 as usize))
    }

    /// What the records of the compilation with this number have in their headers.
    pub(crate) fn record_tag(number: u32) -> u64 {
        u64::from(number) << SITE_BITS
    }

    #[inline]
    pub(crate) fn is_marked(&self) -> bool {
        self.header.get() & MARKED != 0
    }

    /// There is none at the bottom.
    ///
    /// # Safety
    /// Any other pointer must be to the link of a call that stays active for `'stack`.
    #[inline]
    pub(crate) unsafe fn at<'stack>(pointer: *const Self) -> Option<&'stack Self> {
        // SAFETY: the caller has vouched for it.
        (pointer != bottom()).then(|| unsafe { &*pointer })
    }
}

/// One link of the chain.
pub(crate) enum Activation<'stack> {
    Interpreted(&'stack Frame<'stack>),
    /// The compilation's number, and the index of the site that it waits at.
    Compiled(u32, usize),
}

impl Activation<'_> {
    /// # Safety
    /// As for [`Link::at`].
    pub(crate) unsafe fn at(pointer: *const Link) -> Option<Self> {
        // SAFETY: a link that is no record is the first field of an active interpreter frame.
        unsafe {
            Some(match Link::at(pointer)?.site() {
                Some((number, site)) => Self::Compiled(number, site),
                None => Self::Interpreted(&*pointer.cast()),
            })
        }
    }
}

impl CallStack {
    /// For [`Settings::exit_word`](seaglass_compiler::Settings::exit_word).
    pub(crate) fn exit_word(&self) -> usize {
        self.exit.as_ptr().expose_provenance()
    }

    pub(crate) fn top(&self) -> *const Link {
        self.top.get()
    }

    /// # Safety
    /// `top` must be the bottom or an active call's link, with its depth set.
    #[inline]
    pub(crate) unsafe fn with_top<T>(&self, top: *const Link, work: impl FnOnce() -> T) -> T {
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
        // SAFETY: a frame starts with its link, and outlives the work.
        unsafe { self.with_top(ptr::from_ref(frame).cast(), work) }
    }

    /// How many guest calls are active.
    #[inline]
    pub(crate) fn call_depth(&self) -> usize {
        // SAFETY: the top is the bottom, an interpreter frame, or a record in a call that may look.
        unsafe { (*self.top.get()).depth.assume_init() }
    }

    /// The active calls, innermost first. Each comes with a pointer that reaches all of its frame.
    fn links(&self) -> impl Iterator<Item = (*const Link, &Link)> {
        // SAFETY: the top is the bottom or an active call, and so is each one's caller.
        let at = |pointer| Some((pointer, unsafe { Link::at(pointer) }?));
        std::iter::successors(at(self.top.get()), move |(_, link)| at(link.caller))
    }

    pub(crate) fn mark_down_to(&self, deepest: *const Link) {
        for (pointer, link) in self.links() {
            if link.site().is_some() {
                link.header.update(|header| header | MARKED);
            }
            if pointer == deepest {
                break;
            }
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
        // SAFETY: the links are those of active calls.
        self.links().filter_map(|(pointer, _)| unsafe { Activation::at(pointer) })
    }

    /// Makes the activations of the compilations that are `outdated` go on in the interpreter.
    pub(crate) fn deoptimize(&self, outdated: impl Fn(u32) -> bool) {
        let is_outdated = |link: &Link| link.site().is_some_and(|(number, _)| outdated(number));
        if let Some((deepest, _)) = self.links().filter(|(_, link)| is_outdated(link)).last() {
            self.mark_down_to(deepest);
        }
    }
}
