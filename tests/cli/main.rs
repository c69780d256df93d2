//! Tests of the commands that read dumps, run through the binary.

mod ask;
mod browse;
#[path = "../common/mod.rs"]
mod common;
mod render;
#[cfg(feature = "runtime")]
mod run;
mod shell;
