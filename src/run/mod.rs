//! `seaglass run`: interprets and compiles a program in SimpleLanguage or Enso.

mod coverage;
mod debug;
mod dumps;
mod engine_options;
mod failure;
mod front_end;
mod lifeline;
mod output_file;
mod program;
mod sampler;
mod tools;
mod watch;

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use seaglass_dump::CodeFiles;
use seaglass_engine::{Engine, Setup, Source};

use self::debug::{DebugOptions, Debugging};
use self::dumps::Dumps;
use self::engine_options::EngineOptions;
pub(crate) use self::front_end::{FrontEnd, Language};
pub(crate) use self::lifeline::Lifeline;
use self::tools::{ToolOptions, Tools};
use self::watch::Watch;
use crate::terminal::warn;

/// Run a SimpleLanguage or Enso program, and compile what gets hot
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seaglass run samples/sieve.sl
  seaglass run --dump-graphs --view samples/sieve.sl
  seaglass --dump-graphs --run samples/sieve.enso
  seaglass run --engine.TraceCompilation --engine.CompileOnly=primesNext samples/sieve.sl
  echo 'function main() { return 6 * 7; }' | seaglass run")]
pub(crate) struct Arguments {
    /// The program; standard input if absent or `-`
    program: Option<PathBuf>,
    /// The program, as Enso's launcher takes it. With this, the word `run` can be left out
    #[arg(
        long = "run",
        value_name = "PROGRAM",
        conflicts_with = "program",
        hide_short_help = true
    )]
    run_file: Option<PathBuf>,
    /// The program's language [default: enso for a .enso file, else sl]
    #[arg(long = "language", id = "guest-language", value_name = "LANGUAGE", ignore_case = true)]
    language: Option<Language>,
    /// Write each phase of each compilation, and its machine code, into graal_dumps/<timestamp>/
    #[arg(long)]
    dump_graphs: bool,
    /// Write the dumps straight into this folder instead
    #[arg(long, value_name = "DIR")]
    dump_path: Option<PathBuf>,
    /// Dump only functions whose name contains this; may be repeated. The rest are still compiled
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    dump_only: Vec<String>,
    /// Write the engine's traces to this file rather than to standard error
    #[arg(
        long = "log.file",
        value_name = "FILE",
        hide_short_help = true,
        conflicts_with = "watch"
    )]
    log_file: Option<PathBuf>,
    /// Dump, and open the window on the dumps while the program runs
    #[cfg(feature = "gui")]
    #[arg(long)]
    view: bool,
    /// Run again at each save, and reuse the values that the edit left valid
    #[arg(long, conflicts_with_all = ["devtools", "adapter"])]
    watch: bool,
    #[command(flatten)]
    tools: ToolOptions,
    #[command(flatten)]
    debug: DebugOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Arguments {
    fn wants_window(&self) -> bool {
        cfg_select! {
            feature = "gui" => self.view,
            _ => false,
        }
    }
}

pub(crate) fn execute(arguments: Arguments) -> anyhow::Result<ExitCode> {
    Ok(launch(arguments).unwrap_or_else(|error| {
        crate::terminal::report_failure(&error);
        ExitCode::FAILURE
    }))
}

fn launch(arguments: Arguments) -> anyhow::Result<ExitCode> {
    lifeline::follow().context("cannot start a thread")?;
    let wants_window = arguments.wants_window();
    let wants_dumps = arguments.dump_graphs || arguments.dump_path.is_some() || wants_window;
    let program = arguments.program.as_deref().or(arguments.run_file.as_deref());
    let code_files = CodeFiles::default();
    let tools = arguments.tools.prepare(program, code_files.clone())?;
    let front_end = arguments.language.unwrap_or(Language::of(program)).front_end();
    if arguments.watch {
        ensure!(tools.is_empty(), "--watch does not go with other tools");
        ensure!(program.is_some_and(|path| path != Path::new("-")), "--watch needs a program file");
    }
    let stamp = program.and_then(watch::stamp);
    let source = program::read(program)?;
    let debugging = arguments.debug.bind()?;
    let dumps = wants_dumps
        .then(|| Dumps::open(arguments.dump_path.as_deref(), arguments.dump_only, code_files))
        .flatten();

    let mut setup = Setup::new(arguments.engine.options);
    if let Some(file) = &arguments.log_file {
        let file = output_file::checked(file, program.as_slice())?;
        setup.log =
            Box::new(File::create(&file).with_context(|| output_file::cannot_write(&file))?);
    }
    let run = || match program.filter(|_| arguments.watch) {
        Some(path) => Watch { path, front_end, options: setup.options, dumps: dumps.as_ref() }
            .run(source, stamp),
        None => {
            dumps.iter().for_each(|dumps| dumps.listen_to(&mut setup));
            run_program(front_end, setup, &source, &tools, &debugging)
        }
    };
    match &dumps {
        #[cfg(feature = "gui")]
        Some(dumps) if wants_window => beside_window(dumps.path(), run),
        _ => run(),
    }
}

/// Enso's launcher is given its program by `--run`, with no command. This is the same line with one.
pub(crate) fn spelt_as_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let has_no_command =
        words.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"-"));
    let is_flag =
        |word: &OsString| word == "--run" || word.as_encoded_bytes().starts_with(b"--run=");
    if has_no_command && words.iter().any(is_flag) {
        words.insert(1, "run".into());
    }
    words
}

fn run_program(
    front_end: &dyn FrontEnd,
    setup: Setup,
    source: &Arc<Source>,
    tools: &Tools,
    debugging: &Debugging,
) -> anyhow::Result<ExitCode> {
    let is_dumping = setup.listener.is_some();
    let run = |engine: &Engine| {
        let outcome = front_end
            .load(engine, source)
            .and_then(|()| debugging.around(engine, || front_end.run_main(engine)));
        if is_dumping && outcome.is_ok() && engine.compilations_started() == 0 {
            warn(
                "nothing got hot enough to be compiled, so there are no graphs; try --engine.CompileImmediately",
            );
        }
        outcome.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
    };
    front_end
        .host(setup, &|| debugging.output(), &mut |engine| tools.around(engine, || run(engine)))
        .context("cannot start the program's thread")
}

/// The window needs the main thread. The command ends when both it and the program have.
#[cfg(feature = "gui")]
fn beside_window(
    folder: &Path,
    run: impl FnOnce() -> anyhow::Result<ExitCode> + Send,
) -> anyhow::Result<ExitCode> {
    std::thread::scope(|scope| {
        let program = scope.spawn(run);
        crate::view::open_folder(folder).unwrap_or_else(|error| warn(format_args!("{error:#}")));
        program.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
