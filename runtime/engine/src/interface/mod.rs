//! What programs, languages and tools ask of an [`Engine`]. This file starts one, from all its parts.

mod functions;
mod thrown;
mod times;
mod tools;
mod tree_builder;

use std::io::{self, Write};
use std::rc::Rc;

use self::times::Times;
pub use self::tree_builder::TreeBuilder;
use crate::engine::MOST_CALLS;
use crate::entry_table::EntryTables;
use crate::jit::Jit;
use crate::report::CompilationListener;
use crate::{Engine, Language, Options, native};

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
                let engine = Self::start(setup, Box::new(language()));
                let times = engine.options.compilation_statistics.then(|| Times::start(&engine));
                let result = engine.heap().enter(|| native::as_current(&engine, || work(&engine)));
                engine.finish(times);
                result
            })?;
            Ok(guest.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn start(setup: Setup, language: Box<dyn Language>) -> Rc<Self> {
        let Setup { options, listener, log } = setup;
        let jit = Box::new(Jit::new(listener, options.heap().limit));
        let entries = EntryTables::new(native::runtime_entries);
        Self::new(options, log, language, jit, entries, GUEST_STACK_BYTES)
    }

    fn finish(&self, times: Option<Times>) {
        let times = times.map(|times| times.finish(self));
        self.compiler.shut_down(self);
        if let Some(times) = times {
            self.journal
                .log(&self.journal.statistics.borrow().report(self.heap().collections(), &times));
        }
    }
}
