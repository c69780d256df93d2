//! Runs Enso programs in every mode of the engine, and under its tools.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod conformance;
mod debugger;
mod differential;
mod errors;
mod generator;
mod grammar;
mod harness;
mod limits;
mod value_cache;
