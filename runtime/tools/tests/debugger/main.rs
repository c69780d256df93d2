//! Tests of the debugger on SimpleLanguage: its core, and its servers on loopback.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

mod adapter;
mod breakpoints;
mod compiled;
mod dev_tools;
mod harness;
mod inspecting;
mod served;
mod stepping;
