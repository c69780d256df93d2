//! The least that it takes to run SimpleLanguage from Rust.
//!
//!     cargo run --release -p seaglass-sl --example embed -- samples/sieve.sl TraceCompilation=true

use std::error::Error;

use seaglass_engine::{Engine, Options, Setup, Source};
use seaglass_sl::SimpleLanguage;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: embed PROGRAM [OPTION=VALUE]...")?;
    let source = Source::new(&path, Some(path.clone().into()), std::fs::read_to_string(&path)?);

    let mut options = Options::default();
    for option in arguments {
        let (name, value) = option.split_once('=').ok_or("an option is NAME=VALUE")?;
        options.set(name, value)?;
    }
    let run = |engine: &Engine| seaglass_sl::run(engine, &source);
    Ok(Engine::run(Setup::new(options), SimpleLanguage::on_standard_streams, run)??)
}
