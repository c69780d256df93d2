//! Errors that carry a value, which lives in an engine's heap.

use crate::{Engine, GuestError, Value};

impl GuestError {
    /// An error that carries a value of the program's, for a handler.
    pub fn thrown(engine: &Engine, payload: Value, message: impl Into<String>) -> Self {
        Self::new(message).carrying(engine.heap().shared_root(payload))
    }

    /// The value that it carries, if it was thrown with one in this engine.
    pub fn payload(&self, engine: &Engine) -> Option<Value> {
        self.carried()?.get(engine.heap())
    }
}
