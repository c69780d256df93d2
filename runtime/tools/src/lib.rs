//! Tools that work on any guest language, through the engine's instrumentation alone.
//!
//! ```
//! use seaglass_engine::{Engine, Options, Setup, Source, Tags};
//! use seaglass_sl::SimpleLanguage;
//! use seaglass_tools::node_counter::NodeCounter;
//!
//! let program = Source::new("two.sl", None, "function main() { new(); new(); }");
//! let setup = Setup::new(Options::default());
//! let counts = Engine::run(setup, SimpleLanguage::on_standard_streams, |engine| {
//!     let counter = engine.install_tool(NodeCounter::new(Some(Tags::CALL)));
//!     seaglass_sl::run(engine, &program).map(|()| counter.dispose(engine).counts())
//! })??;
//! assert_eq!(counts[0].1, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtin_source;
pub mod coverage;
pub mod debugger;
mod inert_json;
pub mod insight;
pub mod node_counter;
pub mod profiler;
pub mod value_cache;
mod values;
