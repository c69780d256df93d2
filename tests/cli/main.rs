//! Tests of the commands, run through the binary.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

mod ask;
mod browse;
mod bundle;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "runtime")]
mod debug;
#[cfg(feature = "runtime")]
mod enso;
#[cfg(unix)]
mod record;
#[cfg(all(feature = "gui", feature = "runtime"))]
mod release;
mod render;
#[cfg(feature = "runtime")]
mod run;
#[cfg(feature = "runtime")]
mod sampler;
mod samples;
#[cfg(feature = "runtime")]
mod savings;
mod shell;
#[cfg(feature = "runtime")]
mod tools;
