//! The engine: all the state of one running program.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use seaglass_heap::{Heap, stack_pointer};

use crate::assumption::Assumption;
use crate::compile::Compilations;
use crate::error::ErrorTrap;
use crate::function::Functions;
use crate::instrument::Instrumentation;
use crate::interpret::MOST_CALLS;
use crate::interrupt::{InterruptHandler, Interrupter};
use crate::native::NativeState;
use crate::report::CompilationListener;
use crate::sampler::{Sampling, Times};
use crate::tail_calls::TailCalls;
use crate::{Budget, Language, Options, printable};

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
    pub(crate) tail_calls: TailCalls,
    pub(crate) compilations: Compilations,
    pub(crate) instrumentation: Instrumentation,
    pub(crate) native: NativeState,
    pub(crate) stack_limit: usize,
    pub(crate) interrupter: Interrupter,
    pub(crate) interrupt_handlers: RefCell<Vec<Rc<InterruptHandler>>>,
    pub(crate) same_interrupt_handlers: Rc<Assumption>,
    pub(crate) error_trap: RefCell<Option<Rc<ErrorTrap>>>,
    /// How many nodes splitting has copied.
    pub(crate) split_nodes: Cell<usize>,
    language: Box<dyn Language>,
    log: RefCell<Box<dyn Write + Send>>,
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
                let result = engine.heap.enter(|| engine.as_current(|| work(&engine)));
                engine.finish_compilations(times);
                result
            })?;
            Ok(guest.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn new(setup: Setup, language: Box<dyn Language>) -> Self {
        let stack_limit = stack_pointer() - GUEST_STACK_BYTES;
        let interrupter = Interrupter { limit: Arc::new(stack_limit.into()) };
        let on_exhausted = interrupter.clone();
        Self {
            heap: Heap::new(setup.options.heap(), move || on_exhausted.interrupt()),
            budget: Budget::new(setup.options.heap().limit),
            sampling: Sampling::default(),
            functions: Functions::default(),
            tail_calls: TailCalls::default(),
            compilations: Compilations::new(setup.listener, setup.options.heap().limit),
            instrumentation: Instrumentation::default(),
            native: NativeState::default(),
            stack_limit,
            interrupter,
            interrupt_handlers: RefCell::default(),
            same_interrupt_handlers: Assumption::new("interrupt handlers".to_owned()),
            error_trap: RefCell::default(),
            split_nodes: Cell::new(0),
            language,
            log: RefCell::new(setup.log),
            options: setup.options,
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

    /// Writes lines of a trace. Names in them come from the program, so control characters are
    /// escaped. A trace that cannot be written is not worth stopping the program for.
    pub(crate) fn log(&self, text: &str) {
        let lines = text.lines().map(|line| format!("[engine] {}\n", printable(line)));
        let _ = self.log.borrow_mut().write_all(lines.collect::<String>().as_bytes());
    }
}
