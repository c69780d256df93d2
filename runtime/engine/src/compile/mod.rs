//! The life of machine code: when it is made, how it is installed, and when it goes.
//!
//! Code that has guessed wrong is *retired*: no new call enters it, but its activations may
//! finish. Code whose assumption has broken is retired too, and its activations are stopped.
//! Retired code is freed once it has none.

mod background;
pub mod report;
mod request;
mod slot;
mod statistics;
mod trace;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use seaglass_compiler::{Code, PointId, Reason, Site};

use self::background::{CompilerThread, Finished};
use self::report::{Compilation, CompilationListener};
pub(crate) use self::slot::CodeSlot;
use self::statistics::Statistics;
use crate::assumption::Assumption;
use crate::evaluate::Dependencies;
use crate::interpret::ResumePoint;
use crate::{Definition, Engine};

/// A number has to fit in a record's header, with room for this run's.
const MOST_EARLIER: u32 = 1 << 30;

/// A compilation, whether or not its machine code is there yet.
struct Request {
    report: Arc<Compilation>,
    slot: Rc<CodeSlot>,
    definition: Rc<Definition>,
    dependencies: Dependencies,
    is_loop: bool,
}

/// Machine code that has been installed.
pub(crate) struct Compiled {
    pub(crate) machine_code: Code,
    pub(crate) dependencies: Dependencies,
    pub(crate) is_loop: bool,
    report: Arc<Compilation>,
    slot: Rc<CodeSlot>,
    definition: Rc<Definition>,
    retired: Cell<bool>,
}

impl Compiled {
    pub(crate) fn point(&self, point: PointId) -> &Rc<ResumePoint> {
        &self.dependencies.points[point.0 as usize]
    }
}

/// Why code is retired.
#[derive(Clone, Copy)]
enum Cause<'a> {
    WrongGuess(Reason),
    /// Something that it relied on has changed.
    Change(&'a str),
}

fn assumptions_hold(dependencies: &Dependencies) -> bool {
    dependencies.assumptions.iter().all(|reliance| reliance.holds())
}

pub(crate) struct Compilations {
    thread: CompilerThread,
    /// Of the compilations before this run.
    last_number: u32,
    started: Cell<u32>,
    /// Both by their number.
    requested: RefCell<BTreeMap<u32, Request>>,
    installed: RefCell<BTreeMap<u32, Rc<Compiled>>>,
    /// The numbers of the installed code that is waiting to be freed.
    retired: RefCell<Vec<u32>>,
    statistics: RefCell<Statistics>,
}

impl Compilations {
    pub(crate) fn new(listener: Option<Box<dyn CompilationListener>>) -> Self {
        Self {
            last_number: listener.as_ref().map_or(0, |it| it.last_number()).min(MOST_EARLIER),
            thread: CompilerThread::new(listener),
            started: Cell::new(0),
            requested: RefCell::default(),
            installed: RefCell::default(),
            retired: RefCell::default(),
            statistics: RefCell::default(),
        }
    }

    pub(crate) fn by_number(&self, number: u32) -> Rc<Compiled> {
        Rc::clone(&self.installed.borrow()[&number])
    }
}

impl Engine {
    /// How many compilations have begun, whatever came of them.
    pub fn compilations_started(&self) -> u32 {
        self.compilations.started.get()
    }

    #[cold]
    fn install(&self, finished: Finished) {
        let Some(request) = self.compilations.requested.borrow_mut().remove(&finished.number)
        else {
            return;
        };
        let Request { report, slot, definition, dependencies, is_loop } = request;
        self.compilations.statistics.borrow_mut().count_finished(&report, &finished);
        self.trace_finished(&report, &finished);
        let Ok(machine_code) = finished.code else { return slot.give_up() };
        slot.install(machine_code.address());
        let retired = Cell::new(false);
        let code = Rc::new(Compiled {
            machine_code,
            dependencies,
            is_loop,
            report,
            slot,
            definition,
            retired,
        });
        if assumptions_hold(&code.dependencies) {
            for reliance in &code.dependencies.assumptions {
                reliance.add_dependent(&code);
            }
        } else {
            self.retire(&code, Cause::Change("An assumption broke during compilation"));
        }
        self.compilations.installed.borrow_mut().insert(finished.number, code);
        self.free_retired_code();
    }

    fn retire(&self, code: &Compiled, cause: Cause<'_>) {
        if !code.retired.replace(true) {
            let reason = match cause {
                Cause::WrongGuess(reason) => format!("{reason:?}"),
                Cause::Change(what) => what.to_owned(),
            };
            self.compilations.retired.borrow_mut().push(code.report.number);
            code.slot.invalidate(matches!(cause, Cause::WrongGuess(_)));
            self.compilations.statistics.borrow_mut().count_invalidation(&reason);
            self.trace_invalidation(&code.report, &reason);
        }
    }

    /// Only called from the interpreter, so every activation is waiting in a call, or is being
    /// finished by a deoptimisation that holds its code.
    fn free_retired_code(&self) {
        let mut retired = self.compilations.retired.borrow_mut();
        if retired.is_empty() {
            return;
        }
        let active: FxHashSet<u32> = self.active_compilations().collect();
        let mut installed = self.compilations.installed.borrow_mut();
        let is_unused = |number: &mut u32| {
            !active.contains(number) && Rc::strong_count(&installed[number]) == 1
        };
        let unused: Vec<u32> = retired.extract_if(.., is_unused).collect();
        for number in &unused {
            installed.remove(number);
        }
        self.compilations.statistics.borrow_mut().freed += unused.len();
    }

    /// Announces that what an assumption stands for has changed.
    pub(crate) fn invalidate(&self, assumption: &Assumption) {
        let outdated = assumption.renew();
        if outdated.is_empty() {
            return;
        }
        for code in outdated.iter().filter(|code| !code.retired.get()) {
            self.trace_assumption(assumption, &code.report);
            self.retire(code, Cause::Change(&assumption.name));
        }
        self.deoptimize_frames(|code| !assumptions_hold(&code.dependencies));
    }

    /// Lets go of the code of a function that has been redefined.
    pub(crate) fn discard_code_of(&self, old: &Rc<Definition>) {
        // Whatever has some of a function in it relies on that function's instruments.
        for code in old.same_instruments.dependents() {
            if Rc::ptr_eq(&code.definition, old) {
                self.retire(&code, Cause::Change(&old.signature().name));
            }
        }
    }

    pub(crate) fn note_deoptimization(&self, code: &Compiled, site: &Site) {
        self.compilations.statistics.borrow_mut().deoptimizations += 1;
        if let Some(reason) = site.reason.filter(|reason| reason.invalidates()) {
            self.trace_deoptimization(&code.report, site, reason);
            code.slot.has_passed_loop_limit.update(|passed| passed || reason == Reason::LoopLimit);
            self.retire(code, Cause::WrongGuess(reason));
        }
    }

    /// Lets the compiler's thread finish what someone is waiting to see, and reports the totals.
    pub(crate) fn finish_compilations(&self) {
        let is_watched = self.options.trace_compilation || self.options.compilation_statistics;
        for finished in self.compilations.thread.shut_down(is_watched) {
            self.install(finished);
        }
        if self.options.compilation_statistics {
            self.log(&self.compilations.statistics.borrow().report(self));
        }
    }
}
