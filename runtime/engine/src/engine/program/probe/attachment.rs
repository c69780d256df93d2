//! Instruments, and their lives on a probe.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use seaglass_heap::Value;

use super::Probe;
use crate::error::Outcome;
use crate::{BranchProfile, Child, Engine, GuestError, Tags};

/// The instruments of one probe, newest first.
pub(crate) type Attachments = Rc<[Rc<Attachment>]>;

/// What a listener makes of an event: nothing, a value that the node is to have instead of its own,
/// or an error of the program at that node. A value on entry means that the node does not run.
pub type Reaction = Result<Option<Value>, GuestError>;

/// Where an event happens. The node's frame is the first of [`Engine::with_frames`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The engine.
    pub engine: &'a Engine,
    /// The node's probe.
    pub probe: &'a Rc<Probe>,
}

/// How a node ended.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Exited<'a> {
    /// With this value.
    Value(Value),
    /// Normally, but it is a statement that has no value.
    Void,
    /// By an exit, such as `return` or `break`.
    Left,
    /// With an error.
    Failed(&'a GuestError),
    /// It never ran, because an instrument supplied its value.
    Skipped,
}

impl Exited<'_> {
    pub(crate) fn normally(probe: &Probe, value: Value) -> Self {
        let has_value =
            probe.tags().intersects(Tags::ROOT | Tags::EXPRESSION | Tags::READ | Tags::WRITE);
        if has_value { Self::Value(value) } else { Self::Void }
    }
}

/// A standard instrument. It hears of a node's start, and then of its end, exactly once each.
pub trait Listener {
    /// Before the node runs.
    fn entered(&self, _event: Event<'_>) -> Reaction {
        Ok(None)
    }

    /// After it has run, however it ended.
    fn exited(&self, _event: Event<'_>, _how: Exited<'_>) -> Reaction {
        Ok(None)
    }

    /// Whether [`Listener::exited`] matters. Saying no spares compiled code a call. It is asked once.
    fn hears_exits(&self) -> bool {
        true
    }
}

/// Hears what a guest expression came to. The expression's failure never reaches the program.
pub trait ExpressionListener {
    /// Before the node runs.
    fn evaluated(&self, event: Event<'_>, result: Result<Value, GuestError>) -> Reaction;
}

pub(crate) enum Action {
    Count(Rc<Cell<u64>>),
    Listen {
        listener: Rc<dyn Listener>,
        hears_exits: bool,
    },
    Evaluate {
        expression: Child,
        /// A result that the listener does not want to hear of.
        ignored: Option<Value>,
        noticed: BranchProfile,
        listener: Rc<dyn ExpressionListener>,
    },
}

pub(crate) struct Attachment {
    probe: Weak<Probe>,
    action: Action,
    disposed: Cell<bool>,
}

/// An instrument on a probe. Dropping this leaves the instrument attached.
pub struct Attached(Rc<Attachment>);

impl Probe {
    /// Adds one to `counter` whenever the node is entered. Compiled code does that inline.
    pub fn attach_counter(self: &Rc<Self>, engine: &Engine, counter: Rc<Cell<u64>>) -> Attached {
        self.attach(engine, Action::Count(counter))
    }

    /// Tells `listener` whenever the node is entered and left.
    pub fn attach_listener(
        self: &Rc<Self>,
        engine: &Engine,
        listener: Rc<dyn Listener>,
    ) -> Attached {
        self.attach(engine, Action::Listen { hears_exits: listener.hears_exits(), listener })
    }

    /// Runs an expression from [`Language::parse_expression`](crate::Language::parse_expression) in
    /// the node's frame whenever the node is entered, compiled inline with the program.
    /// `listener` hears every result but `ignored`, which must be a value that needs no cell.
    pub fn attach_expression(
        self: &Rc<Self>,
        engine: &Engine,
        expression: Child,
        ignored: Option<Value>,
        listener: Rc<dyn ExpressionListener>,
    ) -> Attached {
        self.attach(
            engine,
            Action::Evaluate { expression, ignored, noticed: BranchProfile::default(), listener },
        )
    }

    fn attach(self: &Rc<Self>, engine: &Engine, action: Action) -> Attached {
        let attachment =
            Rc::new(Attachment { probe: Rc::downgrade(self), action, disposed: Cell::new(false) });
        let older = self.attachments().unwrap_or_default();
        self.set_attachments(engine, [&attachment].into_iter().chain(&*older).cloned().collect());
        Attached(attachment)
    }
}

impl Attached {
    /// Its probe, unless that code is gone.
    pub fn probe(&self) -> Option<Rc<Probe>> {
        self.0.probe.upgrade()
    }

    /// Takes the instrument off. It hears nothing more, not even the end of a node that is running.
    pub fn dispose(self, engine: &Engine) {
        self.0.disposed.set(true);
        if let Some(probe) = self.probe() {
            let all = probe.attachments().unwrap_or_default();
            probe.set_attachments(
                engine,
                all.iter().filter(|each| !each.is_disposed()).cloned().collect(),
            );
        }
    }
}

impl Attachment {
    pub(crate) fn action(&self) -> &Action {
        &self.action
    }

    pub(crate) fn is_disposed(&self) -> bool {
        self.disposed.get()
    }

    pub(crate) fn hears_exits(&self) -> bool {
        matches!(self.action, Action::Listen { hears_exits: true, .. })
    }

    /// Delivers an event. No reaction comes back as `ABSENT`, which is one word for compiled code.
    fn deliver(&self, engine: &Engine, send: impl FnOnce(Event<'_>) -> Reaction) -> Outcome {
        let Some(probe) = self.probe.upgrade().filter(|_| !self.is_disposed()) else {
            return Ok(Value::ABSENT);
        };
        Ok(send(Event { engine, probe: &probe })?.unwrap_or(Value::ABSENT))
    }

    pub(crate) fn entered(&self, engine: &Engine) -> Outcome {
        self.deliver(engine, |event| match &self.action {
            Action::Listen { listener, .. } => listener.entered(event),
            Action::Count(counter) => {
                counter.update(|count| count.wrapping_add(1));
                Ok(None)
            }
            Action::Evaluate { .. } => Ok(None),
        })
    }

    pub(crate) fn evaluated(&self, engine: &Engine, result: Outcome) -> Outcome {
        let Action::Evaluate { listener, .. } = &self.action else { return Ok(Value::ABSENT) };
        self.deliver(engine, |event| listener.evaluated(event, result))
    }

    pub(crate) fn exited(&self, engine: &Engine, how: Exited<'_>) -> Outcome {
        let Action::Listen { listener, .. } = &self.action else { return Ok(Value::ABSENT) };
        self.deliver(engine, |event| listener.exited(event, how))
    }

    /// `value` is `ABSENT` if the node left by an exit.
    pub(crate) fn exited_in_compiled_code(&self, engine: &Engine, value: Value) -> Outcome {
        let probe = self.probe.upgrade().filter(|_| value != Value::ABSENT);
        self.exited(engine, probe.map_or(Exited::Left, |probe| Exited::normally(&probe, value)))
    }
}
