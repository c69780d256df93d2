//! What `Panic.catch` is made of: the value of an action, or a `Thrown` atom if it panics.
//!
//! Compiled code has no handler. A panic deoptimises it, and the interpreter catches that here.

use seaglass_engine::{Child, Description, Engine, Flow, GuestError, Machine, Node, Value};

use crate::world::World;

pub(crate) struct CatchPanic {
    pub(crate) action: Child,
}

impl Node for CatchPanic {
    fn execute<M: Machine>(&self, m: &mut M) -> Flow<M> {
        m.catch_error(|m| m.execute(&self.action), [], as_thrown, |_, thrown| Ok(thrown))
    }

    fn describe<'node>(&'node self, description: &mut Description<'node>) {
        description.child("action", &self.action);
    }
}

/// What has no payload is the end of a resource or a tool's doing, and is not the program's to catch.
fn as_thrown(engine: &Engine, error: GuestError, []: [Value; 0]) -> Result<Value, GuestError> {
    let Some(payload) = error.payload(engine) else { return Err(error) };
    let origin = engine.heap().new_host(error);
    Ok(World::of(engine).library_atom(engine, "Thrown", &[payload, origin]))
}
