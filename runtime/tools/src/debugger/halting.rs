//! Halting, and going on: to the next breakpoint, by a step, or to a place.
//!
//! A step watches as little as it can. Stepping over watches one function and stepping out none,
//! so the calls that they pass run compiled. The engine's return trap tells when a frame is left.

use std::rc::Rc;

use seaglass_engine::instrument::Probe;
use seaglass_engine::{Definition, Engine, GuestError, Tags, Value};

use super::breakpoint_table::Places;
use super::{BreakpointId, Debugger, Location};

/// What a shell reports for a program that was interrupted.
const TERMINATED_STATUS: i32 = 130;

/// Why the program has halted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It is about to run its first statement.
    Entry,
    /// [`Debugger::pause`] was called.
    Pause,
    /// A step, or a run to a place, has reached a statement.
    Step,
    /// A step has left its function, which returned this. The value lives as long as the halt.
    Returned(Value),
    /// These breakpoints were hit.
    Breakpoints(Vec<BreakpointId>),
    /// The program asked for it, as SimpleLanguage does with `debugger;`.
    Requested,
    /// It has failed with this message.
    Error(String),
}

/// How the program goes on. Any halt on the way ends a step.
#[derive(Clone)]
#[non_exhaustive]
pub enum Resume {
    /// Until something halts it.
    Continue,
    /// To the next statement anywhere, or to just after the call of this function.
    StepIn,
    /// To the next statement of this call, or to just after it.
    StepOver,
    /// To just after the call of this function.
    StepOut,
    /// To this location.
    RunTo(Location),
    /// Not at all: it exits with status 130.
    Terminate,
}

/// Where the program is to halt next, apart from breakpoints.
#[derive(Default)]
pub(super) enum Goal {
    #[default]
    Nowhere,
    AnyStatement(Reason),
    /// A statement of this function, with at most so many frames on the stack.
    StatementOf(Rc<Definition>, usize),
    Place(Places),
}

impl Goal {
    pub(super) fn may_be_at(&self, probe: &Rc<Probe>) -> bool {
        let is_statement = probe.tags().contains(Tags::STATEMENT);
        match self {
            Self::Nowhere => false,
            Self::AnyStatement(_) => is_statement && !probe.function().is_internal(),
            Self::StatementOf(function, _) => {
                is_statement && std::ptr::eq(probe.function(), function.signature())
            }
            Self::Place(places) => places.include(probe),
        }
    }

    fn reached_at(&self, engine: &Engine, probe: &Rc<Probe>) -> Option<Reason> {
        match self {
            _ if !self.may_be_at(probe) => None,
            Self::AnyStatement(reason) => Some(reason.clone()),
            Self::StatementOf(_, height) if has_frames(engine, height + 1) => None,
            _ => Some(Reason::Step),
        }
    }
}

/// Unlike counting them, this takes no longer when a call that is stepped over recurses deeply.
fn has_frames(engine: &Engine, count: usize) -> bool {
    engine.with_frames(|frames| frames.take(count).count() == count)
}

fn is_in_library(engine: &Engine) -> bool {
    engine.with_frames(|mut frames| {
        frames.next().is_some_and(|top| top.definition().signature().is_in_library())
    })
}

pub(super) fn termination() -> GuestError {
    GuestError::exit(TERMINATED_STATUS)
}

impl Debugger<'_> {
    /// Halts the running program at its next statement. From another thread, interrupt the engine
    /// and call this in [`Frontend::interrupted`](super::Frontend::interrupted).
    pub fn pause(&self) {
        self.aim_for(Goal::AnyStatement(Reason::Pause));
    }

    /// Halts a program that has not started yet at its first statement.
    pub fn halt_on_entry(&self) {
        self.aim_for(Goal::AnyStatement(Reason::Entry));
    }

    /// Whether a failure halts the program where it arises. It costs working code nothing.
    pub fn set_halting_on_errors(&self, is_wanted: bool) {
        if !is_wanted {
            return self.engine.clear_error_trap();
        }
        let state = Rc::clone(&self.state);
        self.engine.set_error_trap(move |engine, error| {
            state.on(engine).halt(Reason::Error(error.to_string())).err().unwrap_or(error)
        });
    }

    pub(super) fn is_asked_to_halt_at(&self, probe: &Probe) -> bool {
        probe.tags().contains(Tags::HALT) && !self.state.is_muted.get()
    }

    /// The program is about to run a watched node. `evaluated` is the result of the node's only
    /// condition, if that is what watches it.
    pub(super) fn arrive(
        &self,
        probe: &Rc<Probe>,
        mut evaluated: Option<Result<Value, GuestError>>,
    ) -> Result<(), GuestError> {
        let armed = self.armed_at(probe);
        if self.state.is_busy.get() {
            self.state.met_breakpoint.update(|met| met || !armed.is_empty());
            return Ok(());
        }
        let mut halting = Vec::new();
        for (id, condition) in armed {
            let is_hit = condition.is_none_or(|text| {
                self.holds(&text, evaluated.take().unwrap_or_else(|| self.try_condition(id, &text)))
            });
            if is_hit && self.hit(id) {
                halting.push(id);
            }
        }
        let reason = (!halting.is_empty())
            .then_some(Reason::Breakpoints(halting))
            .or_else(|| self.state.goal.borrow().reached_at(self.engine, probe))
            .or_else(|| self.is_asked_to_halt_at(probe).then_some(Reason::Requested));
        reason.map_or(Ok(()), |reason| self.halt(reason))
    }

    fn halt(&self, reason: Reason) -> Result<(), GuestError> {
        if self.state.is_busy.get() {
            return Ok(());
        }
        self.drop_goal();
        let resume = self.while_busy(|| self.state.frontend.halted(self, reason));
        self.aim_for(match resume {
            Resume::Continue => Goal::Nowhere,
            Resume::StepIn => {
                self.halt_on_return();
                Goal::AnyStatement(Reason::Step)
            }
            Resume::StepOver => {
                let height = self.halt_on_return();
                let function = self.with_frame(0, |frame| Ok(Rc::clone(frame.definition())))?;
                Goal::StatementOf(function, height)
            }
            Resume::StepOut => {
                self.halt_on_return();
                Goal::Nowhere
            }
            Resume::RunTo(location) => Goal::Place(self.find(&location)),
            Resume::Terminate => {
                self.stand_down();
                return Err(termination());
            }
        });
        Ok(())
    }

    /// Has the program halt once the innermost frame is gone, and says how many there are now.
    fn halt_on_return(&self) -> usize {
        let state = Rc::clone(&self.state);
        let height = self.engine.with_frames(|all| all.count());
        self.engine.set_return_trap(move |engine, result| {
            if has_frames(engine, height) || is_in_library(engine) {
                Ok(())
            } else {
                state.on(engine).halt(Reason::Returned(result))
            }
        });
        height
    }

    fn aim_for(&self, goal: Goal) {
        self.state.goal.replace(goal);
        self.update_watches();
    }

    /// Leaves the instruments as they are, since the next step may well want the same.
    pub(super) fn drop_goal(&self) {
        self.state.goal.take();
        self.engine.clear_return_trap();
    }
}
