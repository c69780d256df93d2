//! Runs a program in an engine of its own, and keeps all that it did.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use seaglass_engine::{Engine, GuestError, Options, Setup, Source};
use seaglass_enso::Enso;

pub(crate) const INTERPRETED: &str = "Compilation=false";
pub(crate) const AT_ONCE: &str = "CompileImmediately";
/// Compiles with thin profiles, so that many guesses are wrong.
pub(crate) const EAGER: &str = "CompilationThreshold=3 OSRCompilationThreshold=7";

/// What a user can see of a run.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Behaviour {
    pub(crate) output: String,
    pub(crate) error: Option<String>,
    /// The program's own functions and lines that the error passed.
    pub(crate) stack: Vec<String>,
    pub(crate) status: i32,
}

pub(crate) struct Run {
    pub(crate) behaviour: Behaviour,
    /// The engine's traces.
    pub(crate) log: String,
}

/// Text that one thread writes and another reads.
#[derive(Clone, Default)]
pub(crate) struct Shared(Arc<Mutex<Vec<u8>>>);

impl Shared {
    pub(crate) fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn source(text: &str) -> Arc<Source> {
    Source::new("test.enso", None, text)
}

/// `options` are `Name` or `Name=value`, with spaces between. Graphs are always verified, and
/// compiled in the foreground unless they say otherwise.
pub(crate) fn run(text: &str, options: &str) -> Run {
    run_with(text, options, seaglass_enso::run_main)
}

/// `work` gets the engine once the program is loaded.
pub(crate) fn run_with(
    text: &str,
    options: &str,
    work: impl FnOnce(&Engine) -> Result<(), GuestError> + Send,
) -> Run {
    let mut setup = Setup::new(Options::default());
    for option in ["VerifyGraphs", "BackgroundCompilation=false"]
        .into_iter()
        .chain(options.split_whitespace())
    {
        let (name, value) = option.split_once('=').unwrap_or((option, "true"));
        setup.options.set(name, value).unwrap();
    }
    let [output, log]: [Shared; 2] = Default::default();
    setup.log = Box::new(log.clone());
    let load_and_work =
        |engine: &Engine| seaglass_enso::load(engine, &source(text)).and_then(|()| work(engine));
    let error = Engine::run(setup, || Enso::new(output.clone()), load_and_work).unwrap().err();

    let failure = error.as_ref().filter(|error| error.exit_status().is_none());
    let entries =
        failure.into_iter().flat_map(GuestError::stack).filter(|entry| !entry.is_internal);
    let behaviour = Behaviour {
        output: output.text(),
        error: failure.map(ToString::to_string),
        stack: entries
            .filter_map(|entry| {
                Some(format!("{}:{}", entry.function, entry.section.as_ref()?.line()))
            })
            .collect(),
        status: error.as_ref().map_or(0, |error| error.exit_status().unwrap_or(1)),
    };
    Run { behaviour, log: log.text() }
}

impl Run {
    /// The lines of the log that hold these words.
    pub(crate) fn traces(&self, words: &str) -> Vec<&str> {
        self.log.lines().filter(|line| line.contains(words)).collect()
    }
}
