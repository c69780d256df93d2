//! Traps: one callback before, and one after, every node that has a tag.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Binding, Event, Exited, Listener, Reaction};
use crate::{Engine, GuestError, Tags};

/// When a trap fires. An engine has at most one trap of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    /// Before a node runs.
    Before,
    /// After it has run, however it ended, if it began after the trap was set.
    After,
}

/// A trap of this kind is set already.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {0:?} trap is set already")]
pub struct TrapInUse(Trap);

#[derive(Default)]
pub(super) struct Traps([RefCell<Option<Binding>>; 2]);

impl Engine {
    /// Calls `callback` at every present and future node that has one of `tags`. Its error becomes
    /// the program's.
    pub fn set_trap(
        &self,
        trap: Trap,
        tags: Tags,
        callback: impl Fn(Event<'_>) -> Result<(), GuestError> + 'static,
    ) -> Result<(), TrapInUse> {
        let slot = &self.instrumentation.traps.0[trap as usize];
        if slot.borrow().is_some() {
            return Err(TrapInUse(trap));
        }
        let listener = Rc::new(TrapListener { trap, callback });
        slot.replace(Some(self.bind(move |engine, probe| {
            probe.tags().intersects(tags).then(|| probe.attach_listener(engine, listener.clone()))
        })));
        Ok(())
    }

    /// Undoes [`Engine::set_trap`], if that trap is set.
    pub fn clear_trap(&self, trap: Trap) {
        if let Some(binding) = self.instrumentation.traps.0[trap as usize].take() {
            binding.dispose(self);
        }
    }
}

struct TrapListener<F> {
    trap: Trap,
    callback: F,
}

impl<F: Fn(Event<'_>) -> Result<(), GuestError>> Listener for TrapListener<F> {
    fn entered(&self, event: Event<'_>) -> Reaction {
        match self.trap {
            Trap::Before => (self.callback)(event).map(|()| None),
            Trap::After => Ok(None),
        }
    }

    fn exited(&self, event: Event<'_>, _: Exited<'_>) -> Reaction {
        (self.callback)(event).map(|()| None)
    }

    fn hears_exits(&self) -> bool {
        self.trap == Trap::After
    }
}
