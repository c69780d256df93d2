//! Runs a program under a scripted frontend, and records what the debugger reports.

use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use seaglass_engine::{Engine, GuestError, Options, Setup, Source};
use seaglass_sl::SimpleLanguage;
use seaglass_tools::debugger::{
    Breakpoint, Debugger, Frontend, Location, Notice, Position, Reason, Resume,
};

pub(crate) const SQUARES: &str = "\
function square(n) {
  return n * n;
}

function main() {
  total = 0;
  i = 0;
  while (i < 3) {
    // Add one more.
    sq = square(i);
    total = total + sq;
    i = i + 1;
  }
  println(total);
}";

/// Text that one thread writes and another reads.
#[derive(Clone, Default)]
pub(crate) struct Shared(Arc<Mutex<String>>);

impl Shared {
    pub(crate) fn text(&self) -> String {
        self.0.lock().unwrap().clone()
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().push_str(str::from_utf8(bytes).unwrap());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Compilation is early, traced into `log`, and the same in every run.
pub(crate) fn setup(log: &Shared) -> Setup {
    let mut options = Options::default();
    for (name, value) in [
        ("BackgroundCompilation", "false"),
        ("CompilationThreshold", "20"),
        ("OSRCompilationThreshold", "50"),
        ("TraceCompilation", "true"),
        ("VerifyGraphs", "true"),
    ] {
        options.set(name, value).unwrap();
    }
    let mut setup = Setup::new(options);
    setup.log = Box::new(log.clone());
    setup
}

#[derive(Debug)]
pub(crate) struct Run {
    /// Such as `Step main:7` for a halt, and `Logged …` for a notice.
    pub(crate) events: Vec<String>,
    pub(crate) output: String,
    pub(crate) trace: String,
    pub(crate) outcome: Result<(), GuestError>,
}

struct Script<OnHalt> {
    on_halt: OnHalt,
    halts: Cell<usize>,
    events: Shared,
}

impl<OnHalt: Fn(&Debugger<'_>, usize) -> Resume> Frontend for Script<OnHalt> {
    fn halted(&self, debugger: &Debugger<'_>, reason: Reason) -> Resume {
        let reason = match reason {
            Reason::Breakpoints(ids) if ids.len() == 1 => "Breakpoint".to_owned(),
            Reason::Breakpoints(ids) => format!("{} breakpoints", ids.len()),
            other => format!("{other:?}"),
        };
        let frame = &debugger.stack(1)[0];
        writeln!(self.events.clone(), "{reason} {}:{}", frame.name, frame.place.line()).unwrap();
        (self.on_halt)(debugger, self.halts.replace(self.halts.get() + 1))
    }

    fn noticed(&self, _: &Debugger<'_>, notice: Notice) {
        let event = match notice {
            Notice::Resolved(_, place) => format!("Resolved {place}"),
            Notice::Logged(text) => format!("Logged {text}"),
            Notice::Warning(text) => format!("Warning {}", text.replace('\n', " ")),
            _ => return,
        };
        writeln!(self.events.clone(), "{event}").unwrap();
    }
}

/// `prepare` runs once the program is loaded. `on_halt` also gets how many halts came before.
pub(crate) fn debug(
    program: &str,
    prepare: impl FnOnce(&Debugger<'_>) + Send,
    on_halt: impl Fn(&Debugger<'_>, usize) -> Resume + Send + 'static,
) -> Run {
    let [output, trace, events]: [Shared; 3] = Default::default();
    let language = || SimpleLanguage::new(io::empty(), output.clone());
    let outcome = Engine::run(setup(&trace), language, |engine| {
        seaglass_sl::load(engine, &Source::new("test.sl", None, program)).unwrap();
        let script = Script { on_halt, halts: Cell::new(0), events: events.clone() };
        prepare(&Debugger::install(engine, Rc::new(script)));
        seaglass_sl::run_main(engine)
    });
    Run {
        events: events.text().lines().map(str::to_owned).collect(),
        output: output.text(),
        trace: trace.text(),
        outcome: outcome.unwrap(),
    }
}

pub(crate) fn go_on(_: &Debugger<'_>, _: usize) -> Resume {
    Resume::Continue
}

pub(crate) fn line(line: usize) -> Location {
    Location::line(|source| source.name() == "test.sl", Position { line, column: 1 })
}

pub(crate) fn break_at(debugger: &Debugger<'_>, at: usize, adjust: impl FnOnce(&mut Breakpoint)) {
    let mut breakpoint = Breakpoint::at(line(at));
    adjust(&mut breakpoint);
    debugger.add_breakpoint(breakpoint);
}

pub(crate) fn break_when(debugger: &Debugger<'_>, at: usize, condition: &str) {
    break_at(debugger, at, |breakpoint| breakpoint.condition = Some(condition.to_owned()));
}

/// What an expression comes to in a frame, or its error.
pub(crate) fn evaluated(debugger: &Debugger<'_>, depth: usize, expression: &str) -> String {
    let engine = debugger.engine();
    let outcome = debugger.evaluate(Some(depth), expression);
    outcome.map_or_else(|error| error.to_string(), |value| engine.language().display(engine, value))
}
