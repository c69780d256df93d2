//! Tests of the commands that read dumps, run through the binary.

mod ask;
mod browse;
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "runtime")]
mod debug;
mod render;
#[cfg(feature = "runtime")]
mod run;
mod shell;
#[cfg(feature = "runtime")]
mod tools;
