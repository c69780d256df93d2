//! Instrumentation: how tools watch and steer a program, in any guest language.
//!
//! Every node has a [`Probe`], which all split copies of its function share. A tool attaches an
//! instrument to a probe, and gets an [`Attached`] handle with which to dispose of it. Both may
//! happen at any time, and both invalidate the code that was compiled from that function. A probe
//! with nothing attached leaves no trace in compiled code.

mod attachment;
mod probe;

use std::cell::RefCell;
use std::rc::Rc;

use seaglass_heap::Value;

pub(crate) use self::attachment::{Action, Attachment, Attachments};
pub use self::attachment::{Attached, Event, Exited, ExpressionListener, Listener, Reaction};
pub use self::probe::Probe;
use crate::{Definition, Engine, GuestError};

type DefinitionListener = dyn Fn(&Engine, &Rc<Definition>);
type ReturnTrap = dyn Fn(&Engine, Value) -> Result<(), GuestError>;

#[derive(Default)]
pub(crate) struct Instrumentation {
    definition_listeners: RefCell<Vec<Rc<DefinitionListener>>>,
    return_trap: RefCell<Option<Rc<ReturnTrap>>>,
}

impl Engine {
    /// Calls `listener` for each function that is defined from now on, before it can run.
    pub fn on_definition(&self, listener: impl Fn(&Engine, &Rc<Definition>) + 'static) {
        self.instrumentation.definition_listeners.borrow_mut().push(Rc::new(listener));
    }

    pub(crate) fn announce(&self, definition: &Rc<Definition>) {
        let listeners = self.instrumentation.definition_listeners.borrow().clone();
        listeners.iter().for_each(|listener| listener(self, definition));
    }

    /// Calls `trap` with the result whenever a call returns to a frame that is active now, and to
    /// other interpreted frames. This reaches calls that were under way before any instrument was
    /// attached, as stepping out needs.
    pub fn set_return_trap(
        &self,
        trap: impl Fn(&Engine, Value) -> Result<(), GuestError> + 'static,
    ) {
        self.instrumentation.return_trap.replace(Some(Rc::new(trap)));
        self.deoptimize_frames(|_| true);
    }

    /// Undoes [`Engine::set_return_trap`].
    pub fn clear_return_trap(&self) {
        self.instrumentation.return_trap.take();
    }

    #[inline]
    pub(crate) fn after_call(&self, result: Value) -> Result<Value, GuestError> {
        let trap = self.instrumentation.return_trap.borrow().clone();
        trap.map_or(Ok(()), |trap| trap(self, result)).map(|()| result)
    }
}
