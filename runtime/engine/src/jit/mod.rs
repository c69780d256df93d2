//! The part of a compilation that runs on the program's thread.

mod background;
mod details;
mod numbers;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use seaglass_compiler::Bailout;

use self::background::{CompilerThread, Job, catch_faults};
use self::details::{blank_report, details};
use self::numbers::Numbers;
use crate::code_slot::{CodeSlot, State};
use crate::engine::{CallTarget, Compiled, Compiler, MOST_COMPILED_CALLS, Request, Unit};
use crate::evaluate::{self, Evaluation, Speculation};
use crate::journal::Finished;
use crate::report::CompilationListener;
use crate::{Budget, Engine, SlowPath, native};

/// However small the heap, compiled code may take this much.
const LEAST_CODE_BUDGET: usize = 64 << 20;
/// About what a compilation takes however small, and what each node adds: first in the graph, and
/// then in machine code and its tables.
const CODE_BYTES: usize = 8 << 10;
const NODE_BYTES: usize = 400;

pub(crate) struct Jit {
    thread: CompilerThread,
    numbers: Numbers,
    /// For graphs that wait and for machine code. It is apart from the program's, so that whether
    /// a program meets a limit does not depend on what is compiled.
    budget: Budget,
    has_said_no_room: Cell<bool>,
    /// By their number.
    requested: RefCell<BTreeMap<u32, Request>>,
}

impl Compiler for Jit {
    fn compile(&self, engine: &Engine, target: &Rc<CallTarget>, unit: Unit<'_>) {
        engine.sampling.while_compiling(|| self.begin(engine, target, unit));
        self.install_finished(engine, unit.slot(target));
    }

    fn poll(&self, engine: &Engine, awaited: &CodeSlot) {
        if self.thread.may_have_finished() {
            self.install_finished(engine, awaited);
        }
    }

    fn compilations_started(&self) -> u32 {
        self.numbers.count()
    }

    fn shut_down(&self, engine: &Engine) {
        let is_watched =
            engine.options.traces_compilations() || engine.options.compilation_statistics;
        self.thread
            .shut_down(is_watched)
            .into_iter()
            .for_each(|finished| self.install(engine, finished));
    }
}

impl Jit {
    pub(crate) fn new(listener: Option<Box<dyn CompilationListener>>, heap_limit: usize) -> Self {
        Self {
            numbers: Numbers::new(listener.as_deref()),
            thread: CompilerThread::new(listener),
            budget: Budget::new(heap_limit.max(LEAST_CODE_BUDGET)),
            has_said_no_room: Cell::new(false),
            requested: RefCell::default(),
        }
    }

    /// Installs what the compiler's thread has finished, and waits for `awaited` if so configured.
    fn install_finished(&self, engine: &Engine, awaited: &CodeSlot) {
        let in_foreground =
            engine.options.compile_immediately || !engine.options.background_compilation;
        let thread = &self.thread;
        let next = || match in_foreground && awaited.state.get() == State::Compiling {
            true => engine.sampling.while_compiling(|| thread.next_finished(true)),
            false => thread.next_finished(false),
        };
        while let Some(finished) = next() {
            self.install(engine, finished);
        }
    }

    #[cold]
    fn begin(&self, engine: &Engine, target: &Rc<CallTarget>, unit: Unit<'_>) {
        let slot = unit.slot(target);
        // A builtin is a call to the runtime or is inlined, so code of its own would gain nothing.
        let is_wanted =
            !target.signature().is_builtin() && engine.options.may_compile(&target.name);
        if !is_wanted || unit.as_loop().is_some() && !engine.options.osr {
            return slot.give_up();
        }
        let speculation = if slot.has_guessed_too_often() {
            Speculation::None
        } else if engine.options.compile_immediately {
            Speculation::WhereProfiled
        } else {
            Speculation::Full
        };
        let has_room = self.has_room_for_code(engine);
        if !has_room && !self.requested.borrow().is_empty() {
            return slot.heat.set(0);
        }
        // One line says why the program is slow. One for each function would bury its output.
        if !has_room && self.has_said_no_room.replace(true) && !engine.options.traces_compilations()
        {
            engine.journal.statistics.borrow_mut().failed += 1;
            return slot.give_up();
        }
        target.definition.is_compiled.set(true);
        let number = self.numbers.next();
        let mut report = blank_report(number, target, unit, engine.language());
        engine.journal.trace_queued(&report);
        let start = Instant::now();
        let is_observed = self.thread.has_listener();
        let evaluation = if has_room {
            catch_faults(|| evaluate::evaluate(engine, target, unit, speculation, is_observed))
        } else {
            Err(Bailout::new("Compiled code has taken all the memory that HeapLimit allows it"))
        };
        report.evaluation_time = start.elapsed();
        let evaluation = match evaluation {
            Ok(evaluation) => evaluation,
            Err(bailout) => {
                engine.journal.statistics.borrow_mut().failed += 1;
                engine.journal.trace_failure(&report, &bailout);
                return slot.give_up();
            }
        };
        let linkage = native::linkage(engine, number);
        if is_observed {
            report.details = details(engine, &evaluation);
            report.details.slow_paths.push((Arc::clone(&linkage.reserve_field), SlowPath::Growth));
        }
        let Evaluation {
            graph, before_inlining, dependencies, positions, calls, evaluated, ..
        } = evaluation;
        (report.positions, report.calls) = (positions, calls);
        engine.journal.trace_inlining(&report);

        let mut settings = engine.options.compiler();
        settings.interruptible = !engine.hooks.interrupt_handlers.is_empty();
        settings.disabled.extend(slot.failed_phases.borrow().iter());
        settings.allow_escapes = dependencies.has_instruments()
            || evaluated.iter().any(|target| target.definition.exposes_frames());
        settings.call_depth_limit = Some(MOST_COMPILED_CALLS as u32);
        settings.exit_word = Some(engine.stack.exit_word());
        let charge = self.budget.charge(CODE_BYTES + graph.nodes_made() * NODE_BYTES);
        let report = Arc::new(report);
        let job = Job {
            report: Arc::clone(&report),
            graph,
            before_inlining,
            settings,
            linkage,
            demand: Arc::clone(slot.demand()),
        };
        let slot = Rc::clone(slot);
        let definition = Rc::clone(&target.definition);
        slot.state.set(State::Compiling);
        let request = Request {
            report,
            slot,
            definition,
            dependencies,
            is_loop: unit.as_loop().is_some(),
            charge,
        };
        self.requested.borrow_mut().insert(number, request);
        if let Err(refused) = self.thread.submit(job) {
            self.install(engine, *refused);
        }
    }

    fn has_room_for_code(&self, engine: &Engine) -> bool {
        let has_room = || self.budget.check_room(0).is_ok();
        if !has_room() {
            while let Some(finished) = self.thread.next_finished(false) {
                self.install(engine, finished);
            }
            engine.code.free_retired_code(&engine.stack);
        }
        has_room()
    }

    #[cold]
    fn install(&self, engine: &Engine, finished: Finished) {
        let Some(request) = self.requested.borrow_mut().remove(&finished.number) else { return };
        engine.journal.statistics.borrow_mut().count_finished(&request.report, &finished);
        engine.journal.trace_finished(&request.report, &finished);
        let Ok(machine_code) = finished.code else { return request.slot.give_up() };
        let code = Compiled::new(request, machine_code);
        engine.sampling.note_code(|| code.mapped());
        engine.code.install(code, &engine.stack);
    }
}
