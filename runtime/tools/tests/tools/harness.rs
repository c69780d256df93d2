//! Runs programs in an engine of their own, and collects what they and their tools say.

use std::io::{self, Write};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use seaglass_engine::instrument::Probe;
use seaglass_engine::{Engine, Options, Setup, Source, Tags};
use seaglass_sl::SimpleLanguage;

pub(crate) const INTERPRETED: &str = "Compilation=false";
pub(crate) const EAGER: &str = "BackgroundCompilation=false CompilationThreshold=3 OSRCompilationThreshold=3 VerifyGraphs=true";
pub(crate) const IMMEDIATE: &str = "CompileImmediately=true VerifyGraphs=true";
pub(crate) const FAILING_GUARDS: &str = "BackgroundCompilation=false CompilationThreshold=2 \
    OSRCompilationThreshold=2 ForceGuardFailures=7 VerifyGraphs=true CollectAlways=true";
pub(crate) const COMPILED: [&str; 3] = [EAGER, IMMEDIATE, FAILING_GUARDS];

/// Text that the program, its tools and the test all write to.
#[derive(Clone, Default)]
pub(crate) struct Transcript(Arc<Mutex<Vec<u8>>>);

impl Transcript {
    pub(crate) fn say(&self, line: impl std::fmt::Display) {
        writeln!(self.clone(), "{line}").unwrap();
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `options` are `Name=value`, with spaces between them.
pub(crate) fn setup(options: &str) -> Setup {
    let mut parsed = Options::default();
    for (name, value) in options.split_whitespace().map(|each| each.split_once('=').unwrap()) {
        parsed.set(name, value).unwrap();
    }
    Setup::new(parsed)
}

/// Gives `work` an engine that prints to the transcript, and returns the transcript.
pub(crate) fn in_engine(setup: Setup, work: impl FnOnce(&Engine, &Transcript) + Send) -> String {
    let transcript = Transcript::default();
    let language = || SimpleLanguage::new(io::empty(), transcript.clone());
    Engine::run(setup, language, |engine| work(engine, &transcript)).unwrap();
    transcript.text()
}

pub(crate) fn load(engine: &Engine, program: &str) {
    let source = Source::new("test.sl", Some("/programs/test.sl".into()), program);
    seaglass_sl::load(engine, &source).unwrap();
}

pub(crate) fn run_main(engine: &Engine, transcript: &Transcript) {
    if let Err(error) = seaglass_sl::run_main(engine) {
        transcript.say(format_args!("error: {error}"));
    }
}

/// Loads the program, lets `prepare` attach things, and runs it. No compilation may fail.
pub(crate) fn run_with(
    options: &str,
    program: &str,
    prepare: impl FnOnce(&Engine, &Transcript) + Send,
) -> String {
    let mut setup = setup(&format!("{options} TraceCompilation=true"));
    let log = Transcript::default();
    setup.log = Box::new(log.clone());
    let transcript = in_engine(setup, |engine, transcript| {
        load(engine, program);
        prepare(engine, transcript);
        run_main(engine, transcript);
    });
    let log = log.text();
    assert!(!log.contains("opt failed"), "{log}");
    assert_eq!(log.contains("opt done"), options != INTERPRETED, "with {options}: {log}");
    transcript
}

pub(crate) fn text_of(probe: &Probe) -> &str {
    probe.section().map_or(&probe.function().name, |section| section.text().lines().next().unwrap())
}

/// The outermost probe with this tag and this text.
pub(crate) fn probe(engine: &Engine, tag: Tags, text: &str) -> Rc<Probe> {
    engine.probes(tag).into_iter().rfind(|probe| text_of(probe) == text).unwrap()
}

/// Names the first line that differs, since transcripts are long.
#[track_caller]
pub(crate) fn assert_same(found: &str, expected: &str, context: &str) {
    let lines = found.lines().zip(expected.lines()).enumerate();
    for (number, (found, expected)) in lines {
        assert_eq!(found, expected, "line {number}, with {context}");
    }
    assert_eq!(found.lines().count(), expected.lines().count(), "with {context}");
}
