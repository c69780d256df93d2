//! Deciding that code is hot, and the part of a compilation that runs on the program's thread.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use seaglass_compiler::{Bailout, Graph, Op, Optimization};
use seaglass_heap::Kinds;

use super::background::{Job, catch_faults};
use super::report::{Ast, Compilation, Details, StateInfo};
use super::slot::State;
use super::{CodeSlot, Request, Unit};
use crate::evaluate::{self, Evaluation, Speculation};
use crate::function::CallTarget;
use crate::interpret::MOST_COMPILED_CALLS;
use crate::{Engine, Loop, SlowPath, native, tree};

/// A loop's own code ends by handing back to the interpreter, which takes longer than a few rounds.
/// So whenever the loop is entered, this share of the threshold is interpreted first.
const SHORT_LOOP_DIVISOR: u32 = 250;
/// About what a compilation takes however small, and what each node adds: first in the graph, and
/// then in machine code and its tables.
const CODE_BYTES: usize = 8 << 10;
const NODE_BYTES: usize = 400;

impl Engine {
    /// Counts a call, and says whether there is code to run.
    #[inline]
    pub(crate) fn is_compiled_after_call(&self, target: &Rc<CallTarget>, unit: Unit<'_>) -> bool {
        let threshold =
            if self.options.compile_immediately { 1 } else { self.options.compilation_threshold };
        self.warm_up(target, unit, threshold)
    }

    /// Counts a round of a loop, which warms its function too, and says whether there is code to run.
    /// `earlier` is how many rounds there have been since the loop was entered.
    #[inline]
    pub(crate) fn is_compiled_after_round(
        &self,
        target: &Rc<CallTarget>,
        rounds: &Loop,
        earlier: u64,
    ) -> bool {
        target.code.heat.update(|heat| heat + 1);
        let threshold = self.options.osr_threshold;
        if earlier < u64::from(threshold / SHORT_LOOP_DIVISOR)
            || self.call_depth() >= MOST_COMPILED_CALLS
        {
            rounds.code.heat.update(|heat| heat + 1);
            return false;
        }
        self.warm_up(target, Unit::Loop(rounds), threshold)
    }

    #[inline]
    fn warm_up(&self, target: &Rc<CallTarget>, unit: Unit<'_>, threshold: u32) -> bool {
        let slot = unit.slot(target);
        match slot.state.get() {
            State::Installed => return true,
            State::NeverCompiled => return false,
            State::Compiling => {}
            State::Interpreted => {
                slot.heat.update(|heat| heat + 1);
                if !slot.is_hot(threshold)
                    || !slot.is_hot_after(threshold, target.definition.compiled_before)
                {
                    return false;
                }
                self.sampling.while_compiling(|| self.compile(target, unit, slot));
            }
        }
        self.install_finished(slot);
        slot.state.get() == State::Installed
    }

    /// Installs what the compiler's thread has finished, and waits for `awaited` if so configured.
    fn install_finished(&self, awaited: &CodeSlot) {
        let in_foreground =
            self.options.compile_immediately || !self.options.background_compilation;
        let thread = &self.compilations.thread;
        let next = || match in_foreground && awaited.state.get() == State::Compiling {
            true => self.sampling.while_compiling(|| thread.next_finished(true)),
            false => thread.next_finished(false),
        };
        while let Some(finished) = next() {
            self.install(finished);
        }
    }

    #[cold]
    fn compile(&self, target: &Rc<CallTarget>, unit: Unit<'_>, slot: &Rc<CodeSlot>) {
        // A builtin is a call to the runtime or is inlined, so code of its own would gain nothing.
        let is_wanted = !target.signature().is_builtin() && self.options.may_compile(&target.name);
        if !is_wanted || unit.as_loop().is_some() && !self.options.osr {
            return slot.give_up();
        }
        let speculation = if slot.has_guessed_too_often() {
            Speculation::None
        } else if self.options.compile_immediately {
            Speculation::WhereProfiled
        } else {
            Speculation::Full
        };
        let has_room = self.has_room_for_code();
        if !has_room && !self.compilations.requested.borrow().is_empty() {
            return slot.heat.set(0);
        }
        target.definition.is_compiled.set(true);
        let number = self.compilations.numbers.next();
        let mut report = Compilation::new(number, target, unit, self.language());
        self.trace_queued(&report);
        let start = Instant::now();
        let is_observed = self.compilations.thread.has_listener();
        let evaluation = if has_room {
            catch_faults(|| evaluate::evaluate(self, target, unit, speculation, is_observed))
        } else {
            Err(Bailout::new("Compiled code has taken all the memory that HeapLimit allows it"))
        };
        report.evaluation_time = start.elapsed();
        let evaluation = match evaluation {
            Ok(evaluation) => evaluation,
            Err(bailout) => {
                self.compilations.statistics.borrow_mut().failed += 1;
                self.trace_failure(&report, &bailout);
                return slot.give_up();
            }
        };
        let linkage = native::linkage(self, number);
        if is_observed {
            report.details = self.details(&evaluation);
            report.details.slow_paths.push((Arc::clone(&linkage.reserve_field), SlowPath::Growth));
        }
        let Evaluation {
            graph, before_inlining, dependencies, positions, calls, evaluated, ..
        } = evaluation;
        (report.positions, report.calls) = (positions, calls);
        self.trace_inlining(&report);

        let mut settings = self.options.compiler();
        settings.interruptible = !self.interrupt_handlers.borrow().is_empty();
        settings
            .disabled
            .extend(slot.has_passed_loop_limit.get().then_some(Optimization::LoopLimits));
        settings.allow_escapes = dependencies.has_instruments()
            || evaluated.iter().any(|target| target.definition.exposes_frames());
        settings.call_depth_limit = Some(MOST_COMPILED_CALLS as u32);
        settings.exit_word = Some(self.native.exit_word());
        let charge = self.compilations.budget.charge(CODE_BYTES + graph.nodes_made() * NODE_BYTES);
        let report = Arc::new(report);
        let job = Job { report: Arc::clone(&report), graph, before_inlining, settings, linkage };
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
        self.compilations.requested.borrow_mut().insert(number, request);
        if let Err(refused) = self.compilations.thread.submit(job) {
            self.install(*refused);
        }
    }

    fn has_room_for_code(&self) -> bool {
        let has_room = || self.compilations.budget.check_room(0).is_ok();
        if !has_room() {
            while let Some(finished) = self.compilations.thread.next_finished(false) {
                self.install(finished);
            }
            self.free_retired_code();
        }
        has_room()
    }

    /// What only this thread can find out, and only a listener wants.
    fn details(&self, evaluation: &Evaluation) -> Details {
        let in_source =
            evaluation.evaluated.iter().filter(|target| target.signature().section.is_some());
        let asts = in_source.map(|target| Ast {
            name: Arc::clone(&target.name),
            nodes: tree::snapshot(&target.root),
        });
        let states = evaluation.dependencies.points.iter().map(|point| StateInfo {
            function: Arc::clone(&point.target.definition.signature),
            variables: point.in_memory.as_ref().map_or_else(
                || (0..point.target.signature().variables.len()).collect(),
                |memory| memory.held.clone(),
            ),
            section: point.target.signature().section_at(point.place),
        });
        let graphs = evaluation.before_inlining.iter().chain([&evaluation.graph]);
        let constants = graphs.flat_map(|graph: &Graph| {
            graph.live_nodes().into_iter().filter_map(|node| match graph[node].op {
                Op::Constant(value) if value.is(Kinds::PRESENT) => {
                    let view = self.language().view(self, value).map(|view| view.text);
                    Some((value, view.unwrap_or_else(|| self.language().display(self, value))))
                }
                _ => None,
            })
        });
        Details {
            asts: asts.collect(),
            states: states.collect(),
            constants: constants.collect(),
            slow_paths: evaluation.slow_paths.clone(),
        }
    }
}
