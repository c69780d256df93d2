//! Whom the engine tells when something happens. Every kind of hook is one list.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use seaglass_heap::Value;

use crate::assumption::Assumption;
use crate::pruning::push_pruning;
use crate::{Definition, Engine, GuestError};

pub(crate) type DefinitionListener = dyn Fn(&Engine, &Rc<Definition>);
type InterruptHandler = dyn Fn(&Engine) -> Result<(), GuestError>;
type ErrorTrap = dyn Fn(&Engine, GuestError) -> GuestError;
type ReturnTrap = dyn Fn(&Engine, Value) -> Result<(), GuestError>;
type Disposer = dyn FnOnce(&Engine);

/// Callbacks, which may add and remove others while they run.
pub(crate) struct Hook<F: ?Sized>(RefCell<Vec<Rc<F>>>);

impl<F: ?Sized> Default for Hook<F> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<F: ?Sized> Hook<F> {
    pub(crate) fn add(&self, callback: Rc<F>) {
        self.0.borrow_mut().push(callback);
    }

    /// Makes this the only callback.
    pub(crate) fn set(&self, callback: Option<Rc<F>>) {
        self.0.replace(callback.into_iter().collect());
    }

    pub(crate) fn remove(&self, callback: &Weak<F>) {
        self.0.borrow_mut().retain(|known| !Rc::downgrade(known).ptr_eq(callback));
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// The present callbacks, but for those that have been removed by the time of their turn.
    pub(crate) fn each(&self) -> impl Iterator<Item = Rc<F>> + use<F> {
        let present: Vec<Weak<F>> = self.0.borrow().iter().map(Rc::downgrade).collect();
        present.into_iter().filter_map(|callback| callback.upgrade())
    }
}

pub(crate) struct Hooks {
    pub(crate) definition_listeners: Hook<DefinitionListener>,
    pub(crate) interrupt_handlers: Hook<InterruptHandler>,
    pub(crate) same_interrupt_handlers: Rc<Assumption>,
    pub(crate) error_trap: Hook<ErrorTrap>,
    pub(crate) return_trap: Hook<ReturnTrap>,
    /// What takes off the instruments of each kind of [`Trap`](crate::instrument::Trap).
    pub(crate) tag_traps: [RefCell<Option<Box<Disposer>>>; 2],
    /// All code that can still run, for listeners that come later.
    announced: RefCell<Vec<Weak<Definition>>>,
}

impl Hooks {
    pub(crate) fn new() -> Self {
        Self {
            definition_listeners: Hook::default(),
            interrupt_handlers: Hook::default(),
            same_interrupt_handlers: Assumption::new("interrupt handlers".to_owned()),
            error_trap: Hook::default(),
            return_trap: Hook::default(),
            tag_traps: Default::default(),
            announced: RefCell::default(),
        }
    }

    /// Unlike [`Engine::definitions`], this has replaced code that a call is still running.
    pub(crate) fn live_definitions(&self) -> Vec<Rc<Definition>> {
        self.announced.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    pub(crate) fn announce(&self, engine: &Engine, definition: &Rc<Definition>) {
        let is_alive = |known: &Weak<Definition>| known.strong_count() > 0;
        push_pruning(&mut self.announced.borrow_mut(), Rc::downgrade(definition), is_alive);
        self.definition_listeners.each().for_each(|listener| listener(engine, definition));
    }

    /// The error trap, if it has yet to hear of this error.
    pub(crate) fn trap_for(&self, error: &GuestError) -> Option<Rc<ErrorTrap>> {
        self.error_trap.each().next().filter(|_| error.is_news())
    }

    #[inline]
    pub(crate) fn after_call(&self, engine: &Engine, result: Value) -> Result<Value, GuestError> {
        if self.return_trap.is_empty() {
            return Ok(result);
        }
        self.return_trap.each().try_for_each(|trap| trap(engine, result)).map(|()| result)
    }
}
