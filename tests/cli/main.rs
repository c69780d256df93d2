//! Tests of the commands, run through the binary.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

mod ask;
mod browse;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "runtime")]
mod debug;
#[cfg(all(feature = "gui", feature = "runtime"))]
mod release;
mod render;
#[cfg(feature = "runtime")]
mod run;
mod samples;
#[cfg(feature = "runtime")]
mod savings;
mod shell;
#[cfg(feature = "runtime")]
mod tools;
