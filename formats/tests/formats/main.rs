//! Tests of the crate through its public interface.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

mod addresses;
mod containers;
mod damage;
mod folders;
mod generate;
mod listener;
mod logs;
mod names;
mod round_trip;
mod support;
mod wire;
mod xml;
