//! Where a function or a loop keeps its machine code, and how hot it is.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use rustc_hash::FxHashSet;
use seaglass_compiler::Optimization;

/// Each wrong guess adds to a profile, so they do end. After this many, the compiler stops guessing.
const MOST_WRONG_GUESSES: u32 = 32;
/// After this many other invalidations the wait for the next compilation doubles each time, so
/// that their number grows only with the logarithm of the running time.
const PATIENT_AFTER: u32 = 6;
/// The wait doubles too for a function that keeps getting new code, but only this often, since any
/// of its definitions may be the one that runs for long.
const MOST_INHERITED_DOUBLINGS: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Interpreted,
    Compiling,
    Installed,
    /// It failed, or is not to be compiled.
    NeverCompiled,
}

pub(crate) struct CodeSlot {
    /// Compiled callers jump to this address: the code, or the interpreter's entry.
    pub(crate) entry: Cell<usize>,
    interpreter_entry: usize,
    pub(crate) state: Cell<State>,
    /// Calls and loop rounds in the interpreter since the last invalidation.
    pub(crate) heat: Cell<u64>,
    /// The same while it waits for its code. The compiler's thread reads this.
    demand: OnceCell<Arc<AtomicU32>>,
    /// The phases whose guesses have failed. No profile records those.
    pub(crate) failed_phases: RefCell<FxHashSet<Optimization>>,
    wrong_guesses: Cell<u32>,
    invalidations: Cell<u32>,
}

impl CodeSlot {
    /// A loop is only entered while it has code.
    pub(crate) fn for_loop() -> Rc<Self> {
        Self::for_function(0)
    }

    pub(crate) fn for_function(interpreter_entry: usize) -> Rc<Self> {
        let entry = Cell::new(interpreter_entry);
        let state = Cell::new(State::Interpreted);
        Rc::new(Self {
            entry,
            interpreter_entry,
            state,
            heat: Cell::new(0),
            demand: OnceCell::new(),
            failed_phases: RefCell::default(),
            wrong_guesses: Cell::new(0),
            invalidations: Cell::new(0),
        })
    }

    #[inline]
    pub(crate) fn is_hot(&self, threshold: u32) -> bool {
        let doublings = self.invalidations.get().saturating_sub(PATIENT_AFTER).min(u32::BITS);
        self.heat.get() >= u64::from(threshold.max(1)) << doublings
    }

    /// Whether it is hot even for a function whose earlier definitions were compiled this often.
    pub(crate) fn is_hot_after(&self, threshold: u32, compiled_before: u32) -> bool {
        let doublings = compiled_before.saturating_sub(PATIENT_AFTER).min(MOST_INHERITED_DOUBLINGS);
        self.heat.get() >= u64::from(threshold) << doublings
    }

    pub(crate) fn demand(&self) -> &Arc<AtomicU32> {
        self.demand.get_or_init(Arc::default)
    }

    pub(crate) fn has_guessed_too_often(&self) -> bool {
        self.wrong_guesses.get() == MOST_WRONG_GUESSES
    }

    pub(crate) fn install(&self, entry: usize) {
        self.entry.set(entry);
        self.state.set(State::Installed);
    }

    pub(crate) fn give_up(&self) {
        self.state.set(State::NeverCompiled);
    }

    pub(crate) fn invalidate(&self, guessed_wrong: bool) {
        self.entry.set(self.interpreter_entry);
        self.state.set(State::Interpreted);
        self.heat.set(0);
        let is_progress = guessed_wrong && !self.has_guessed_too_often();
        let counter = if is_progress { &self.wrong_guesses } else { &self.invalidations };
        counter.update(|count| count.saturating_add(1));
    }
}
