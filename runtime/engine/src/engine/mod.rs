//! All the state of one running program, in parts with one job each.
//!
//! A language's and a tool's code is passed the [`Engine`], and the engine holds that code. So the
//! types here lead back to it, and that is why they are in one module. What needs no engine lies
//! below this module, and what runs a program lies above it.

mod code;
mod compiler;
mod hooks;
mod language;
mod program;
mod tail_calls;

use std::any::Any;
use std::io::Write;
use std::rc::{Rc, Weak};

use seaglass_compiler::ARGUMENT_REGISTERS;
use seaglass_heap::{Heap, Value};

use self::code::CodeCache;
pub(crate) use self::code::{Compiled, Dependencies, Request, Unit};
pub(crate) use self::compiler::Compiler;
pub(crate) use self::hooks::DefinitionListener;
use self::hooks::Hooks;
pub use self::language::Language;
use self::program::Functions;
use self::program::splitting::Splitter;
pub(crate) use self::program::{
    Accessed, Action, Activation, AnyNode, Attachment, Attachments, CallStack, CallTarget, Called,
    Frame, Held, InMemory, LINK_VALUES, Link, MOST_CALLS, MOST_COMPILED_CALLS, MOST_INLINED_FRAMES,
    ResumePoint, SavedFrame, Step, bottom, outside_inner_loops, snapshot, splitting,
};
pub use self::program::{
    Attached, CallSite, Child, Definition, Description, Event, Exited, ExpressionListener,
    Listener, Loop, Probe, Reaction,
};
use self::tail_calls::TailCalls;
use crate::assumption::Assumption;
use crate::entry_table::EntryTables;
use crate::interrupt::Safepoints;
use crate::journal::Journal;
use crate::sampler::Sampling;
use crate::{Budget, Options};

/// A running program: its heap, its functions and their compiled code.
pub struct Engine {
    /// First, so that samplers stop before anything else is dropped.
    pub(crate) sampling: Sampling,
    pub(crate) options: Options,
    pub(crate) functions: Functions,
    pub(crate) entries: EntryTables,
    pub(crate) tail_calls: TailCalls,
    pub(crate) compiler: Box<dyn Compiler>,
    pub(crate) splitter: Splitter,
    pub(crate) code: CodeCache,
    pub(crate) hooks: Hooks,
    pub(crate) stack: CallStack,
    pub(crate) safepoints: Safepoints,
    pub(crate) journal: Rc<Journal>,
    language: Box<dyn Language>,
    budget: Budget,
    heap: Heap,
    this: Weak<Self>,
}

impl Engine {
    /// For a program that may take `stack_bytes` of this thread's stack, from here on.
    pub(crate) fn new(
        options: Options,
        log: Box<dyn Write + Send>,
        language: Box<dyn Language>,
        compiler: Box<dyn Compiler>,
        entries: EntryTables,
        stack_bytes: usize,
    ) -> Rc<Self> {
        let safepoints = Safepoints::new(stack_bytes);
        let on_exhausted = safepoints.interrupter();
        let journal = Rc::new(Journal::new(options.clone(), log));
        Rc::new_cyclic(|this| Self {
            heap: Heap::new(options.heap(), move || on_exhausted.interrupt()),
            budget: Budget::new(options.heap().limit),
            sampling: Sampling::default(),
            functions: Functions::default(),
            entries,
            tail_calls: TailCalls::new(),
            compiler,
            splitter: Splitter::default(),
            code: CodeCache::new(Rc::clone(&journal), options.perf_map),
            hooks: Hooks::new(),
            stack: CallStack::default(),
            safepoints,
            journal,
            language,
            options,
            this: Weak::clone(this),
        })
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
        self.compiler.compilations_started()
    }

    /// The engine, for a holder that cannot borrow it.
    pub(crate) fn shared(&self) -> Rc<Self> {
        self.this.upgrade().expect("an engine is not used while it is dropped")
    }

    /// The rows lead to the target that the function has, which lives until they are next updated.
    pub(crate) fn update_entries(&self, function: Value) {
        let target = self.functions.target(function);
        let target = target.filter(|target| target.signature().parameters <= ARGUMENT_REGISTERS);
        self.entries.update(function, |kind| {
            let target = target.as_ref()?;
            let entry = Unit::called(target, kind).slot(target).entry.as_ptr();
            Some([entry.expose_provenance(), Rc::as_ptr(target).expose_provenance()])
        });
    }

    /// Announces that what an assumption stands for has changed.
    pub(crate) fn invalidate(&self, assumption: &Assumption) {
        self.code.invalidate(assumption, &self.stack);
    }
}
