//! Instrumentation: how tools watch and steer a program, in any guest language.
//!
//! Every node has a [`Probe`], which all split copies of its function share. A tool attaches an
//! instrument to a probe, and gets an [`Attached`] handle with which to dispose of it. Both may
//! happen at any time, and both invalidate the code that was compiled from that function. A probe
//! with nothing attached leaves no trace in compiled code.
//!
//! | Instrument | Attached with | Gets |
//! |---|---|---|
//! | counter | [`Probe::attach_counter`] | an increment, inline |
//! | simple | [`Probe::attach_simple`] | the events |
//! | standard | [`Probe::attach_listener`] | also the frame, and a say in the node's value |
//! | advanced | [`Probe::attach_advanced`] | the value of a guest expression, compiled inline |
//!
//! [`Engine::bind`] keeps instruments on all code, including what is defined later.
//! [`Engine::set_trap`] and [`Engine::install_tool`] build on that.
//!
//! Disposing takes the handle, so it cannot happen twice:
//!
//! ```compile_fail,E0382
//! # use seaglass_engine::{Engine, instrument::Attached};
//! fn twice(engine: &Engine, instrument: Attached) {
//!     instrument.dispose(engine);
//!     instrument.dispose(engine);
//! }
//! ```

mod attachment;
mod binding;
mod kinds;
mod probe;
mod tool;
mod trap;

use std::cell::RefCell;
use std::rc::Rc;

use seaglass_heap::Value;

pub(crate) use self::attachment::{Action, Attachment, Attachments};
pub use self::attachment::{Attached, Event, Exited, ExpressionListener, Listener, Reaction};
pub use self::binding::{Binding, Subscription};
pub use self::kinds::{AdvancedListener, SimpleListener};
pub(crate) use self::probe::Accessed;
pub use self::probe::Probe;
pub use self::tool::{Installed, Tool};
pub use self::trap::{Trap, TrapInUse};
use crate::{Engine, GuestError};

type ReturnTrap = dyn Fn(&Engine, Value) -> Result<(), GuestError>;

#[derive(Default)]
pub(crate) struct Instrumentation {
    announcements: binding::Announcements,
    traps: trap::Traps,
    return_trap: RefCell<Option<Rc<ReturnTrap>>>,
}

impl Engine {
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
