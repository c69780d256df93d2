//! What Seaglass says about dumps that a real GraalVM has just written. `.ci/graalvm` makes them,
//! and runs this.
//!
//! The truth is what `programs/` plants, and the engine's own traces.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

#[path = "../common/mod.rs"]
mod common;
mod failures;
mod machine_code;
mod planted;
mod recorded;
mod recording;
mod report;
mod traces;
