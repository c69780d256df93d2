//! The core of Enso on the Seaglass engine.
//!
//! ```
//! use seaglass_engine::{Engine, Options, Setup, Source};
//! use seaglass_enso::Enso;
//!
//! let program = Source::new("answer.enso", None, "main = IO.println (1.up_to 4 . fold 7 (*))");
//! let setup = Setup::new(Options::default());
//! Engine::run(setup, Enso::on_standard_streams, |engine| seaglass_enso::run(engine, &program))??;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each module uses only those before it: `syntax`, `library`, `program`, `resolve`, `world`,
//! `builtins`, `nodes`, `translate`, and then `language` and `run`.

mod builtins;
mod language;
mod library;
mod nodes;
mod program;
mod resolve;
mod run;
mod syntax;
mod translate;
mod world;

pub use run::{check, load, main_definition, run, run_main};
use seaglass_engine::InterpreterSources;
pub use syntax::outline::outline;
pub use world::Enso;

static SOURCES: InterpreterSources = InterpreterSources::new(
    file!(),
    "runtime/enso/src",
    &include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);
