//! Tools that work on any guest language, through the engine's instrumentation alone.

pub mod debugger;
