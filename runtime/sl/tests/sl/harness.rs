//! Runs a program in an engine of its own, and keeps all that it did.

use std::io::{self, Cursor, Write};
use std::sync::{Arc, Mutex};

use seaglass_compiler::Snapshot;
use seaglass_engine::report::{Compilation, CompilationListener, PhaseListener};
use seaglass_engine::{Engine, Options, Setup, Source};
use seaglass_sl::SimpleLanguage;

pub(crate) const INTERPRETED: &str = "Compilation=false";
pub(crate) const AT_ONCE: &str = "CompileImmediately OSRCompilationThreshold=20";
/// Compiles with thin profiles, so that many guesses are wrong.
pub(crate) const EAGER: &str = "CompilationThreshold=4 OSRCompilationThreshold=7";

/// What a user can see of a run.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Behaviour {
    pub(crate) output: String,
    pub(crate) error: Option<String>,
    /// The functions and lines that the error passed.
    pub(crate) stack: Vec<String>,
    pub(crate) status: i32,
}

pub(crate) struct Run {
    pub(crate) behaviour: Behaviour,
    /// The engine's traces.
    pub(crate) log: String,
    /// The function, the title and the text of each graph, if they were asked for.
    pub(crate) graphs: Vec<[String; 3]>,
}

#[derive(Clone, Default)]
struct Shared<T>(Arc<Mutex<Vec<T>>>);

impl<T> Shared<T> {
    fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl Write for Shared<u8> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl CompilationListener for Shared<[String; 3]> {
    fn started<'a>(&'a mut self, compilation: &'a Compilation) -> Box<dyn PhaseListener + 'a> {
        Box::new(Recorder(self, compilation.name()))
    }
}

struct Recorder<'a>(&'a Shared<[String; 3]>, &'a str);

impl PhaseListener for Recorder<'_> {
    fn graph(&mut self, snapshot: Snapshot<'_>) {
        self.0.0.lock().unwrap().push([
            self.1.to_owned(),
            snapshot.title.to_owned(),
            snapshot.graph.to_string(),
        ]);
    }
}

pub(crate) struct Program<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
    pub(crate) input: &'a str,
    pub(crate) keeps_graphs: bool,
    /// Runs in the new engine before the program is loaded.
    pub(crate) prepare: fn(&Engine),
}

impl<'a> Program<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { name: "test.sl", text, input: "", keeps_graphs: false, prepare: |_| () }
    }

    /// `options` are `Name` or `Name=value`, with spaces between. Graphs are always verified, and
    /// compiled in the foreground unless they say otherwise.
    pub(crate) fn run(&self, options: &str) -> Run {
        let mut setup = Setup::new(Options::default());
        for option in
            "VerifyGraphs BackgroundCompilation=false".split(' ').chain(options.split_whitespace())
        {
            let (name, value) = option.split_once('=').unwrap_or((option, "true"));
            setup.options.set(name, value).unwrap();
        }
        let output = Shared::<u8>::default();
        let log = Shared::<u8>::default();
        let graphs = Shared::default();
        setup.log = Box::new(log.clone());
        if self.keeps_graphs {
            setup.listener = Some(Box::new(graphs.clone()));
        }
        let source = Source::new(self.name, None, self.text);
        let language = || SimpleLanguage::new(Cursor::new(self.input.to_owned()), output.clone());
        let work = |engine: &Engine| {
            (self.prepare)(engine);
            seaglass_sl::run(engine, &source)
        };
        let error = Engine::run(setup, language, work).unwrap().err();

        let failure = error.as_ref().filter(|error| error.exit_status().is_none());
        let entries = failure.into_iter().flat_map(|error| error.stack());
        let behaviour = Behaviour {
            output: without_addresses(&String::from_utf8(output.take()).unwrap()),
            error: failure.map(|error| without_addresses(&error.to_string())),
            stack: entries
                .map(|entry| {
                    format!(
                        "{} {:?}",
                        entry.function,
                        entry.section.as_ref().map(|at| (at.line(), at.column()))
                    )
                })
                .collect(),
            status: error.map_or(0, |error| error.exit_status().unwrap_or(1)),
        };
        Run { behaviour, log: String::from_utf8(log.take()).unwrap(), graphs: graphs.take() }
    }
}

/// An object's address differs from run to run.
fn without_addresses(text: &str) -> String {
    let mut pieces = text.split("SLObject@");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    [first].into_iter().chain(rest).collect::<Vec<_>>().join("SLObject")
}

impl Run {
    /// A figure from `CompilationStatistics`.
    pub(crate) fn statistic(&self, name: &str) -> usize {
        let row = self.traces(&[&format!("  {name} ")])[0];
        row.rsplit_once(": ").unwrap().1.parse().unwrap()
    }

    /// The lines of the log that hold all of these words.
    pub(crate) fn traces(&self, words: &[&str]) -> Vec<&str> {
        self.log.lines().filter(|line| words.iter().all(|word| line.contains(word))).collect()
    }
}
