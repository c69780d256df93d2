//! The operations that SL does not use, tried on a language that is little more than they are.
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod forms;
mod graphs;
mod harness;
mod language;
mod meaning;
mod random;
