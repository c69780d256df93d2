//! The engine: all the state of one running program, in parts with one job each.
//!
//! ```text
//! interface   Engine: this folder
//! running     interpret, evaluate, jit, splitter    and the calls back from compiled code
//! keeping     functions, entries, tail_calls, hooks, code, sampling
//! ground      heap, budget, stack, safepoints, journal
//! ```
//!
//! A part that keeps something is passed the parts below it that it needs. It only gets the engine
//! to hand that on to a language or a tool. What runs the program gets the whole engine.

mod functions;
mod tools;

use std::any::Any;
use std::io::{self, Write};
use std::rc::Rc;

use seaglass_heap::Heap;

use crate::assumption::Assumption;
use crate::code::CodeCache;
use crate::function::Functions;
use crate::hooks::Hooks;
use crate::interpret::MOST_CALLS;
use crate::interrupt::Safepoints;
use crate::jit::Jit;
use crate::journal::Journal;
use crate::native::{self, CallStack, EntryTables};
use crate::report::CompilationListener;
use crate::sampler::{Sampling, Times};
use crate::splitting::Splitter;
use crate::tail_calls::TailCalls;
use crate::{Budget, Language, Options};

/// What an interpreted call may take of the native stack on average, if the count of calls is to be
/// what overflows. Without optimisation, Rust's frames are several times as large.
const BYTES_PER_CALL: usize = if cfg!(debug_assertions) { 12 << 10 } else { 3 << 10 };
const GUEST_STACK_BYTES: usize = MOST_CALLS * BYTES_PER_CALL;
/// What lies beyond that, for all that runs between two safepoints: the deepest expression, the
/// parser, partial evaluation and tools. Pages that are never touched cost nothing.
const STACK_RESERVE_BYTES: usize = 192 << 20;

/// What an engine is started with.
#[non_exhaustive]
pub struct Setup {
    /// The `--engine.*` options.
    pub options: Options,
    /// Hears of every compilation, on the compiler's thread. None by default.
    pub listener: Option<Box<dyn CompilationListener>>,
    /// Where traces go. Standard error by default.
    pub log: Box<dyn Write + Send>,
}

impl Setup {
    /// With these options, and the defaults for the rest.
    pub fn new(options: Options) -> Self {
        Self { options, listener: None, log: Box::new(io::stderr()) }
    }
}

/// A running program: its heap, its functions and their compiled code.
pub struct Engine {
    /// First, so that samplers stop before anything else is dropped.
    pub(crate) sampling: Sampling,
    pub(crate) options: Options,
    pub(crate) functions: Functions,
    pub(crate) entries: EntryTables,
    pub(crate) tail_calls: TailCalls,
    pub(crate) jit: Jit,
    pub(crate) splitter: Splitter,
    pub(crate) code: CodeCache,
    pub(crate) hooks: Hooks,
    pub(crate) stack: CallStack,
    pub(crate) safepoints: Safepoints,
    pub(crate) journal: Rc<Journal>,
    language: Box<dyn Language>,
    budget: Budget,
    heap: Heap,
}

impl Engine {
    /// Makes an engine for the language and passes it to `work`.
    ///
    /// Both happen on a new thread, whose stack has a known size. It is an error if the system
    /// refuses that thread.
    pub fn run<L: Language, T: Send>(
        setup: Setup,
        language: impl FnOnce() -> L + Send,
        work: impl FnOnce(&Engine) -> T + Send,
    ) -> io::Result<T> {
        let thread = std::thread::Builder::new().name("guest".to_owned());
        let thread = thread.stack_size(GUEST_STACK_BYTES + STACK_RESERVE_BYTES);
        std::thread::scope(|scope| {
            let guest = thread.spawn_scoped(scope, || {
                let engine = Self::new(setup, Box::new(language()));
                let times = engine.options.compilation_statistics.then(|| Times::start(&engine));
                let result = engine.heap.enter(|| native::as_current(&engine, || work(&engine)));
                engine.finish(times);
                result
            })?;
            Ok(guest.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn new(setup: Setup, language: Box<dyn Language>) -> Self {
        let safepoints = Safepoints::new(GUEST_STACK_BYTES);
        let on_exhausted = safepoints.interrupter();
        let journal = Rc::new(Journal::new(setup.options.clone(), setup.log));
        Self {
            heap: Heap::new(setup.options.heap(), move || on_exhausted.interrupt()),
            budget: Budget::new(setup.options.heap().limit),
            sampling: Sampling::default(),
            functions: Functions::default(),
            entries: EntryTables::default(),
            tail_calls: TailCalls::new(),
            jit: Jit::new(setup.listener, setup.options.heap().limit),
            splitter: Splitter::default(),
            code: CodeCache::new(Rc::clone(&journal), setup.options.perf_map),
            hooks: Hooks::new(),
            stack: CallStack::default(),
            safepoints,
            journal,
            language,
            options: setup.options,
        }
    }

    fn finish(&self, times: Option<Times>) {
        let times = times.map(|times| times.finish(self));
        self.jit.shut_down(self);
        if let Some(times) = times {
            self.journal
                .log(&self.journal.statistics.borrow().report(self.heap.collections(), &times));
        }
    }

    /// The program's heap.
    #[inline]
    pub fn heap(&self) -> &Heap {
        &self.heap
    }

    /// The memory outside the heap that the program has a hand in. It may be as large as the heap.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The guest language.
    pub fn language(&self) -> &dyn Language {
        &*self.language
    }

    /// The guest language as its own type. Panics if it has another.
    pub fn language_as<L: Language>(&self) -> &L {
        let language: &dyn Any = &*self.language;
        language.downcast_ref().expect("a language's nodes only run in its own engine")
    }

    /// How many compilations have begun, whatever came of them.
    pub fn compilations_started(&self) -> u32 {
        self.jit.compilations_started()
    }

    /// Announces that what an assumption stands for has changed.
    pub(crate) fn invalidate(&self, assumption: &Assumption) {
        self.code.invalidate(assumption, &self.stack);
    }
}
