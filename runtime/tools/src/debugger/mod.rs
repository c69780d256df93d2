//! A debugger that costs a program nothing until it has a reason to stop.
//!
//! [`Debugger`] is the core. It runs on the program's thread, and calls its [`Frontend`] there.
//! It attaches instruments only to the nodes where it may have to halt, and reads frames only
//! once it has halted, so compiled code keeps its variables in registers.
//!
//! [`Server`] is a frontend for clients of the Chrome DevTools and Debug Adapter protocols.

pub mod adapter;
mod breakpoint;
mod breakpoint_table;
mod cdp;
mod client;
mod code;
mod dap;
mod halting;
mod server;
mod stack;
mod watch;
mod wire;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use seaglass_engine::{Definition, Engine, GuestError, Section, Source};

pub use self::breakpoint::{
    Breakpoint, BreakpointId, HitCondition, InvalidHitCondition, Location, LogMessage,
};
pub use self::code::Position;

pub use self::halting::{Reason, Resume};
pub use self::server::{
    Address, Dialect, InvalidAddress, Server, Session, Start, exposure_warning,
};
pub use self::stack::{Scope, StackFrame};

/// Whoever steers a [`Debugger`].
pub trait Frontend {
    /// The program has halted, and stays so until this returns.
    fn halted(&self, debugger: &Debugger<'_>, reason: Reason) -> Resume;

    /// Something happened that does not halt the program.
    fn noticed(&self, _debugger: &Debugger<'_>, _notice: Notice) {}

    /// The engine was interrupted while the program ran. An error becomes the program's.
    fn interrupted(&self, _debugger: &Debugger<'_>) -> Result<(), GuestError> {
        Ok(())
    }
}

/// What a [`Frontend`] hears of in passing.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The first function of a source has been defined.
    Loaded(Arc<Source>),
    /// A breakpoint has found its place in code that was loaded after it was set.
    Resolved(BreakpointId, Section),
    /// A log point has been passed.
    Logged(String),
    /// Something has gone wrong, such as a condition that failed and so counted as true.
    Warning(String),
}

/// A handle on an engine's debugger.
pub struct Debugger<'engine> {
    engine: &'engine Engine,
    state: Rc<State>,
}

struct State {
    frontend: Rc<dyn Frontend>,
    code: RefCell<code::LoadedCode>,
    breakpoints: RefCell<breakpoint_table::Table>,
    watches: RefCell<watch::Watches>,
    goal: RefCell<halting::Goal>,
    is_muted: Cell<bool>,
    /// While the program is halted, or guest code runs for the debugger, nothing halts.
    is_busy: Cell<bool>,
    /// What was let pass while it was busy.
    met_breakpoint: Cell<bool>,
    missed_interrupt: Cell<bool>,
    /// When the evaluation that is under way is given up.
    deadline: Cell<Option<Instant>>,
}

impl<'engine> Debugger<'engine> {
    /// Gives an engine its one debugger, which stays for as long as the engine does.
    pub fn install(engine: &'engine Engine, frontend: Rc<dyn Frontend>) -> Self {
        let state = Rc::new(State {
            frontend,
            code: RefCell::default(),
            breakpoints: RefCell::default(),
            watches: RefCell::default(),
            goal: RefCell::default(),
            is_muted: Cell::new(false),
            is_busy: Cell::new(false),
            met_breakpoint: Cell::new(false),
            missed_interrupt: Cell::new(false),
            deadline: Cell::new(None),
        });
        let on_definition = Rc::clone(&state);
        let on_interrupt = Rc::clone(&state);
        engine.on_definition(move |engine, definition| on_definition.on(engine).load(definition));
        engine.on_interrupt(move |engine| on_interrupt.on(engine).take_interrupt());

        let debugger = Self { engine, state };
        let mut definitions = engine.definitions();
        definitions.sort_by_key(|each| each.signature().section.as_ref().map(|whole| whole.span));
        definitions.iter().for_each(|definition| debugger.load(definition));
        debugger
    }

    /// The engine that it debugs.
    pub fn engine(&self) -> &'engine Engine {
        self.engine
    }

    /// While muted, breakpoints and the program's own requests to halt are passed at no cost.
    pub fn set_muted(&self, is_muted: bool) {
        self.state.is_muted.set(is_muted);
        self.update_watches();
    }

    /// Drops every breakpoint and every other reason to halt, and mutes the debugger.
    pub fn stand_down(&self) {
        self.state.breakpoints.borrow_mut().clear();
        self.set_halting_on_errors(false);
        self.drop_goal();
        self.set_muted(true);
    }

    fn load(&self, definition: &Rc<Definition>) {
        let new_source = self.state.code.borrow_mut().add(definition);
        let resolved = self.state.breakpoints.borrow_mut().resolve_in(definition);
        self.update_watches_in(definition);
        if let Some(source) = new_source {
            self.tell(Notice::Loaded(source));
        }
        for (id, place) in resolved {
            self.tell(Notice::Resolved(id, place));
        }
    }

    fn tell(&self, notice: Notice) {
        self.state.frontend.noticed(self, notice);
    }

    fn take_interrupt(&self) -> Result<(), GuestError> {
        if !self.state.is_busy.get() {
            return self.state.frontend.interrupted(self);
        }
        self.state.missed_interrupt.set(true);
        self.check_deadline()
    }

    /// Runs `work` with no halts. An interrupt that comes meanwhile is put off until after it.
    fn while_busy<T>(&self, work: impl FnOnce() -> T) -> T {
        let was_busy = self.state.is_busy.replace(true);
        let result = work();
        self.state.is_busy.set(was_busy);
        if !was_busy && self.state.missed_interrupt.take() {
            self.engine.interrupter().interrupt();
        }
        result
    }
}

impl State {
    fn on<'engine>(self: &Rc<Self>, engine: &'engine Engine) -> Debugger<'engine> {
        Debugger { engine, state: Rc::clone(self) }
    }
}
