//! The error that is unwinding through a frame.

use crate::engine::Frame;
use crate::unwinding::Unwinding;
use crate::{Child, GuestError};

impl Frame<'_> {
    #[cold]
    pub(super) fn locate_error(&self, child: &Child) {
        let mut error = self.take_error();
        let trap = self.engine.hooks.trap_for(&error);
        error.pass_node(child.probe.section());
        if let (Some(trap), Some(section)) = (trap, child.probe.section()) {
            self.place.set(section.span);
            error = trap(self.engine, error);
        }
        self.throw(error);
    }

    #[cold]
    pub(super) fn throw(&self, error: GuestError) -> Unwinding {
        self.error.set(Some(error));
        Unwinding::ERROR
    }

    pub(super) fn take_error(&self) -> GuestError {
        self.error
            .take()
            .unwrap_or_else(|| GuestError::new("An exit was not caught in its function"))
    }
}
