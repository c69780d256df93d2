//! Tests of the instrumentation and of the tools, on SimpleLanguage programs.

#![allow(clippy::unwrap_used, reason = "a panic fails the test")]

mod events;
mod graphs;
mod harness;
mod insight;
mod instruments;
mod profiler;
mod value_cache;
mod value_cache_edits;
