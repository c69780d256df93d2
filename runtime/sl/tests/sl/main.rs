//! Runs SL programs in every mode of the engine.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod arithmetic;
mod beliefs;
mod boundaries;
mod calls;
mod collections;
mod conformance;
mod decisions;
mod differential;
mod engine;
mod generator;
mod harness;
mod limits;
mod loops;
mod machines;
mod phases;
mod traps;
