//! Runs a program in an engine of its own.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use seaglass_compiler::Snapshot;
use seaglass_engine::report::{Compilation, CompilationListener, PhaseListener};
use seaglass_engine::{Engine, Options, Setup};

use crate::language::{self, Bare};

pub(crate) const INTERPRETED: &str = "Compilation=false";
pub(crate) const COMPILED: [&str; 6] = [
    "CompileImmediately OSRCompilationThreshold=20",
    "CompilationThreshold=4 OSRCompilationThreshold=7 VerifyBeliefs",
    "CompilationThreshold=30 OSRCompilationThreshold=7 ForceGuardFailures=20",
    "CompilationThreshold=10 Inlining=false",
    "CompilationThreshold=20 InliningBudget=60 HeldVariables=2",
    "CompilationThreshold=8 CollectAlways",
];

#[derive(Clone, Default)]
struct Text(Arc<Mutex<String>>);

impl Write for Text {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().push_str(str::from_utf8(bytes).unwrap());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps the last graph of one function before lowering.
struct LastGraph(&'static str, Text);

impl CompilationListener for LastGraph {
    fn started<'a>(&'a mut self, compilation: &'a Compilation) -> Box<dyn PhaseListener + 'a> {
        Box::new(Some(self.1.clone()).filter(|_| compilation.name() == self.0).unwrap_or_default())
    }
}

impl PhaseListener for Text {
    fn graph(&mut self, snapshot: Snapshot<'_>) {
        if snapshot.title == "Before lowering" {
            *self.0.lock().unwrap() = snapshot.graph.to_string();
        }
    }
}

/// What the program printed, and then its result, or its error with the stack.
pub(crate) fn run(program: &str, options: &str) -> String {
    run_with(program, options, None)
}

pub(crate) fn graph_of(function: &'static str, program: &str) -> String {
    let graph = Text::default();
    let compiled =
        run_with(program, "CompilationThreshold=200", Some(LastGraph(function, graph.clone())));
    assert_eq!(compiled, run(program, INTERPRETED));
    let graph = graph.0.lock().unwrap().clone();
    assert!(!graph.is_empty(), "{function} was not compiled");
    graph
}

fn run_with(program: &str, options: &str, listener: Option<LastGraph>) -> String {
    let (mut setup, log) = (Setup::new(Options::default()), Text::default());
    for option in
        ["VerifyGraphs", "BackgroundCompilation=false"].into_iter().chain(options.split(' '))
    {
        let (name, value) = option.split_once('=').unwrap_or((option, "true"));
        setup.options.set(name, value).unwrap();
    }
    setup.log = Box::new(log.clone());
    setup.listener = listener.map(|listener| Box::new(listener) as _);
    let work = |engine: &Engine| {
        let end = match language::run(engine, program) {
            Ok(value) => engine.language().display(engine, value),
            Err(error) => {
                let places =
                    error.stack().iter().take(8).map(|entry| format!(" {}", entry.function));
                format!("{error} in{}", places.collect::<String>())
            }
        };
        engine.language_as::<Bare>().output.take() + &end
    };
    let output = Engine::run(setup, Bare::default, work).unwrap();
    // Only a failed compilation or a wrong belief is logged unasked.
    assert_eq!(*log.0.lock().unwrap(), "", "with {options}:\n{program}");
    output
}
