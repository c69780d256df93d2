//! The languages that `run` knows, and how it chooses one.

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;

use seaglass_engine::{Declared, Definition, Engine, GuestError, Setup, Source};
use seaglass_enso::Enso;
use seaglass_sl::SimpleLanguage;

/// Makes the stream that the program prints to, on the program's thread.
pub(crate) type Output<'a> = &'a (dyn Fn() -> Box<dyn Write> + Sync);
pub(crate) type Work<'a> = &'a mut (dyn FnMut(&Engine) -> ExitCode + Send);

/// All that running a program takes of its language.
pub(crate) trait FrontEnd: Sync {
    /// Makes an engine for the language, and passes it to `work`.
    fn host(&self, setup: Setup, output: Output<'_>, work: Work<'_>) -> io::Result<ExitCode>;

    /// Defines the program's functions, and runs nothing.
    fn load(&self, engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError>;

    /// The function that a loaded program starts in.
    fn entry(&self, engine: &Engine) -> Option<Rc<Definition>>;

    fn run_main(&self, engine: &Engine) -> Result<(), GuestError>;

    /// Finds the first error that would keep a program from loading.
    fn check(&self, source: &Arc<Source>) -> Result<(), GuestError>;

    fn outline(&self, source: &Source) -> Vec<Declared>;
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Language {
    /// SimpleLanguage
    Sl,
    /// The core of Enso
    Enso,
}

impl Language {
    /// By the file's ending. Any other file is SimpleLanguage, as is standard input.
    pub(super) fn of(program: Option<&Path>) -> Self {
        let ending = program.and_then(Path::extension);
        if ending.is_some_and(|ending| ending.eq_ignore_ascii_case("enso")) {
            Self::Enso
        } else {
            Self::Sl
        }
    }

    /// By its name, which is also the ending of its files.
    pub(crate) fn named(name: &str) -> Option<Self> {
        clap::ValueEnum::from_str(name, true).ok()
    }

    pub(crate) fn front_end(self) -> &'static dyn FrontEnd {
        match self {
            Self::Sl => &SlFrontEnd,
            Self::Enso => &EnsoFrontEnd,
        }
    }
}

struct SlFrontEnd;

impl FrontEnd for SlFrontEnd {
    fn host(&self, setup: Setup, output: Output<'_>, work: Work<'_>) -> io::Result<ExitCode> {
        Engine::run(setup, || SimpleLanguage::new(BufReader::new(io::stdin()), output()), work)
    }

    fn load(&self, engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError> {
        seaglass_sl::load(engine, source)
    }

    fn entry(&self, engine: &Engine) -> Option<Rc<Definition>> {
        engine.definition(engine.function("main"))
    }

    fn run_main(&self, engine: &Engine) -> Result<(), GuestError> {
        seaglass_sl::run_main(engine)
    }

    fn check(&self, source: &Arc<Source>) -> Result<(), GuestError> {
        seaglass_sl::check(source)
    }

    fn outline(&self, source: &Source) -> Vec<Declared> {
        seaglass_sl::outline(source)
    }
}

struct EnsoFrontEnd;

impl FrontEnd for EnsoFrontEnd {
    fn host(&self, setup: Setup, output: Output<'_>, work: Work<'_>) -> io::Result<ExitCode> {
        Engine::run(setup, || Enso::new(output()), work)
    }

    fn load(&self, engine: &Engine, source: &Arc<Source>) -> Result<(), GuestError> {
        seaglass_enso::load(engine, source)
    }

    fn entry(&self, engine: &Engine) -> Option<Rc<Definition>> {
        seaglass_enso::main_definition(engine)
    }

    fn run_main(&self, engine: &Engine) -> Result<(), GuestError> {
        seaglass_enso::run_main(engine)
    }

    fn check(&self, source: &Arc<Source>) -> Result<(), GuestError> {
        seaglass_enso::check(source)
    }

    fn outline(&self, source: &Source) -> Vec<Declared> {
        seaglass_enso::outline(source)
    }
}
