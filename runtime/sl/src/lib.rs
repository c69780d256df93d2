//! SimpleLanguage 24.2 on the Seaglass engine.
//!
//! ```
//! use seaglass_engine::{Engine, Options, Setup, Source};
//! use seaglass_sl::SimpleLanguage;
//!
//! let program = Source::new("answer.sl", None, "function main() { println(6 * 7); }");
//! let setup = Setup::new(Options::default());
//! Engine::run(setup, SimpleLanguage::on_standard_streams, |engine| seaglass_sl::run(engine, &program))??;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtins;
mod code;
mod errors;
mod language;
mod nodes;
mod numbers;
mod program;
mod properties;
mod state;
mod syntax;
mod translate;
mod values;

pub use program::{load, run, run_main};
use seaglass_engine::InterpreterSources;
pub use state::SimpleLanguage;
pub use syntax::outline::{check, outline};

static SOURCES: InterpreterSources = InterpreterSources::new(
    file!(),
    "runtime/sl/src",
    &include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
