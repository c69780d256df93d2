//! Traps: one callback before, and one after, every node that has a tag.

use super::{Event, Exited, Listener, Reaction};
use crate::GuestError;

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
pub struct TrapInUse(pub(crate) Trap);

pub(crate) struct TrapListener<F> {
    pub(crate) trap: Trap,
    pub(crate) callback: F,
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
