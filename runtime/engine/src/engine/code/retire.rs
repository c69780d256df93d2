//! The end of machine code.
//!
//! Code that has guessed wrong is *retired*: no new call enters it, but its activations may
//! finish. Code whose assumption has broken is retired too, and its activations are stopped.
//! Retired code is freed once it has none.
//!
//! Nothing deoptimises without end. Code may leave for the interpreter only so often before it is
//! retired, and its `CodeSlot` then waits longer and longer before it asks for more.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use seaglass_compiler::{Optimization, Reason, Site};

use super::{CodeCache, Compiled};
use crate::Definition;
use crate::assumption::Assumption;
use crate::engine::{Activation, CallStack};

/// How often code may leave for a cause that no profile learns from, such as a tool that supplies
/// a node's value or recovers from its error.
const MOST_HANDOVERS: u32 = 100;

/// Why code is retired.
#[derive(Clone, Copy)]
pub(super) enum Cause<'a> {
    WrongGuess(Reason),
    /// Something that it relied on has changed.
    Change(&'a str),
}

impl CodeCache {
    pub(super) fn retire(&self, code: &Compiled, cause: Cause<'_>) {
        if !code.retired.replace(true) {
            let reason = match cause {
                Cause::WrongGuess(reason) => format!("{reason:?}"),
                Cause::Change(what) => what.to_owned(),
            };
            self.retired.borrow_mut().push(code.report.number);
            code.slot.invalidate(matches!(cause, Cause::WrongGuess(_)));
            self.journal.statistics.borrow_mut().count_invalidation(&reason);
            self.journal.trace_invalidation(&code.report, &reason);
        }
    }

    /// Only called from the interpreter, so every activation is waiting in a call, or is being
    /// finished by a deoptimisation that holds its code.
    pub(crate) fn free_retired_code(&self, stack: &CallStack) {
        self.retire_late_code(stack);
        let mut retired = self.retired.borrow_mut();
        if retired.is_empty() {
            return;
        }
        let number_of =
            |call| if let Activation::Compiled(number, _) = call { Some(number) } else { None };
        let active: FxHashSet<u32> = stack.activations().filter_map(number_of).collect();
        let mut installed = self.installed.borrow_mut();
        let is_unused = |number: &mut u32| {
            !active.contains(number) && Rc::strong_count(&installed[number]) == 1
        };
        let unused: Vec<u32> = retired.extract_if(.., is_unused).collect();
        for number in &unused {
            installed.remove(number);
        }
        self.journal.statistics.borrow_mut().freed += unused.len();
    }

    /// Announces that what an assumption stands for has changed.
    pub(crate) fn invalidate(&self, assumption: &Assumption, stack: &CallStack) {
        let outdated = self.remaining(&assumption.renew());
        if outdated.is_empty() {
            return;
        }
        for code in outdated.iter().filter(|code| !code.retired.get()) {
            let frames = self.places(stack).map(|(target, span)| {
                (Arc::clone(&target.name), target.signature().section_at(span))
            });
            self.journal.trace_assumption(&assumption.name, &code.report, frames);
            self.retire(code, Cause::Change(&assumption.name));
        }
        stack.deoptimize(|number| !self.by_number(number).dependencies.hold());
    }

    /// Lets go of the code of a function that has been redefined.
    pub(crate) fn discard_code_of(&self, old: &Rc<Definition>) {
        old.is_replaced.set(true);
        // Whatever has some of a function in it relies on that function's instruments.
        for code in self.remaining(&old.same_instruments.dependents()) {
            if Rc::ptr_eq(&code.definition, old) {
                self.retire(&code, Cause::Change(&old.signature().name));
            }
        }
    }

    /// No call can start in a definition that has been replaced, so its code goes with its last frame.
    fn retire_late_code(&self, stack: &CallStack) {
        let mut late = self.late.borrow_mut();
        if late.is_empty() {
            return;
        }
        let running: FxHashSet<*const Definition> =
            self.places(stack).map(|(target, _)| Rc::as_ptr(&target.definition)).collect();
        let is_over = |code: &mut Rc<Compiled>| {
            code.retired.get() || !running.contains(&Rc::as_ptr(&code.definition))
        };
        for code in late.extract_if(.., is_over) {
            self.retire(&code, Cause::Change(&code.definition.signature().name));
        }
    }

    pub(crate) fn note_deoptimization(&self, code: &Compiled, site: &Site) {
        self.journal.statistics.borrow_mut().count_leaving(site.reason);
        match site.reason {
            Some(reason) if reason.invalidates() => {
                self.journal.trace_deoptimization(&code.report, site, reason);
                let failed = match reason {
                    Reason::LoopLimit => Some(Optimization::LoopLimits),
                    Reason::LoopInvariant => Some(Optimization::LoopInvariants),
                    _ => None,
                };
                code.slot.failed_phases.borrow_mut().extend(failed);
                self.retire(code, Cause::WrongGuess(reason));
            }
            // These are how the code is meant to end, or are asked for from outside.
            Some(Reason::LoopExit | Reason::Interrupt | Reason::Forced) => {}
            _ => {
                code.handovers.update(|count| count.saturating_add(1));
                if code.handovers.get() == MOST_HANDOVERS {
                    self.retire(code, Cause::Change("It keeps leaving for the interpreter"));
                }
            }
        }
    }

    /// A frame of `definition` in this code has had to be rebuilt for a builtin or a tool.
    pub(crate) fn note_rebuilt_frame(&self, code: &Compiled, definition: &Definition) {
        definition.frames_rebuilt.update(|count| count.saturating_add(1));
        if definition.exposes_frames() {
            self.retire(code, Cause::Change("Its variables are used from outside"));
        }
    }
}
