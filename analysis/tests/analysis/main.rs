//! Tests of the library. What a command prints is tested with the binary, in `tests/cli`.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

mod advice;
mod bytecode;
mod c2;
mod calls;
mod compilations;
mod constructed;
mod diff;
mod endings;
mod findings;
mod listing;
mod loops;
mod malformed;
mod notebook;
mod report;
mod runs;
mod search;
mod stacks;
mod support;
