//! The life of machine code: when it is made, how it is installed, and when it goes.

mod background;
mod numbers;
mod perf_map;
pub mod report;
mod request;
mod retire;
mod slot;
mod statistics;
mod trace;
mod unit;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_compiler::{Code, PointId};

use self::background::{CompilerThread, Finished};
use self::numbers::Numbers;
use self::perf_map::PerfMap;
use self::report::{Compilation, CompilationListener};
use self::retire::Cause;
pub(crate) use self::slot::CodeSlot;
use self::statistics::Statistics;
pub(crate) use self::unit::Unit;
use crate::evaluate::Dependencies;
use crate::interpret::ResumePoint;
use crate::sampler::Times;
use crate::{Budget, Charge, Definition, Engine};

/// However small the heap, compiled code may take this much.
const LEAST_CODE_BUDGET: usize = 64 << 20;

/// A compilation, whether or not its machine code is there yet.
struct Request {
    report: Arc<Compilation>,
    slot: Rc<CodeSlot>,
    definition: Rc<Definition>,
    dependencies: Dependencies,
    is_loop: bool,
    charge: Charge,
}

/// Machine code that has been installed.
pub(crate) struct Compiled {
    pub(crate) machine_code: Code,
    pub(crate) dependencies: Dependencies,
    pub(crate) is_loop: bool,
    pub(crate) report: Arc<Compilation>,
    slot: Rc<CodeSlot>,
    pub(crate) definition: Rc<Definition>,
    retired: Cell<bool>,
    /// How often it has left for the interpreter though it had guessed nothing wrong.
    handovers: Cell<u32>,
    _charge: Charge,
}

impl Compiled {
    pub(crate) fn point(&self, point: PointId) -> &Rc<ResumePoint> {
        &self.dependencies.points[point.0 as usize]
    }
}

fn assumptions_hold(dependencies: &Dependencies) -> bool {
    dependencies.assumptions.iter().all(|reliance| reliance.holds())
}

pub(crate) struct Compilations {
    thread: CompilerThread,
    numbers: Numbers,
    /// For graphs that wait and for machine code. It is apart from the program's, so that whether
    /// a program meets a limit does not depend on what is compiled.
    budget: Budget,
    /// Both by their number.
    requested: RefCell<BTreeMap<u32, Request>>,
    installed: RefCell<BTreeMap<u32, Rc<Compiled>>>,
    /// The numbers of the installed code that is waiting to be freed.
    retired: RefCell<Vec<u32>>,
    /// The code that came after its function was redefined, for the calls that were under way.
    late: RefCell<Vec<Rc<Compiled>>>,
    statistics: RefCell<Statistics>,
    perf_map: PerfMap,
}

impl Compilations {
    pub(crate) fn new(listener: Option<Box<dyn CompilationListener>>, heap_limit: usize) -> Self {
        Self {
            numbers: Numbers::new(listener.as_deref()),
            thread: CompilerThread::new(listener),
            budget: Budget::new(heap_limit.max(LEAST_CODE_BUDGET)),
            requested: RefCell::default(),
            installed: RefCell::default(),
            retired: RefCell::default(),
            late: RefCell::default(),
            statistics: RefCell::default(),
            perf_map: PerfMap::default(),
        }
    }

    pub(crate) fn by_number(&self, number: u32) -> Rc<Compiled> {
        Rc::clone(&self.installed.borrow()[&number])
    }

    pub(crate) fn installed_code(&self) -> Vec<Rc<Compiled>> {
        self.installed.borrow().values().cloned().collect()
    }
}

impl Engine {
    /// How many compilations have begun, whatever came of them.
    pub fn compilations_started(&self) -> u32 {
        self.compilations.numbers.count()
    }

    #[cold]
    fn install(&self, finished: Finished) {
        let Some(request) = self.compilations.requested.borrow_mut().remove(&finished.number)
        else {
            return;
        };
        let Request { report, slot, definition, dependencies, is_loop, charge } = request;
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
            handovers: Cell::new(0),
            _charge: charge,
        });
        self.sampling.note_code(&code);
        if self.options.perf_map
            && let Err(error) = self.compilations.perf_map.add(&code)
        {
            self.log(&format!("PerfMap: {error}"));
        }
        if assumptions_hold(&code.dependencies) {
            for reliance in &code.dependencies.assumptions {
                reliance.add_dependent(&code);
            }
        } else {
            self.retire(&code, Cause::Change("An assumption broke during compilation"));
        }
        if code.definition.is_replaced.get() {
            self.compilations.late.borrow_mut().push(Rc::clone(&code));
        }
        self.compilations.installed.borrow_mut().insert(finished.number, code);
        self.free_retired_code();
    }

    /// Lets the compiler's thread finish what someone is waiting to see, and reports the totals.
    pub(crate) fn finish_compilations(&self, times: Option<Times>) {
        let times = times.map(|times| times.finish(self));
        let is_watched = self.options.traces_compilations() || times.is_some();
        for finished in self.compilations.thread.shut_down(is_watched) {
            self.install(finished);
        }
        if let Some(times) = times {
            self.log(&self.compilations.statistics.borrow().report(self, &times));
        }
    }
}
