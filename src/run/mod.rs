//! `seaglass run`: interprets and compiles a SimpleLanguage program.

mod coverage;
mod debug;
mod engine_options;
mod failure;
mod output_file;
mod program;
mod sampler;
mod tools;
mod watch;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, ensure};
use seaglass_dump::Dumper;
use seaglass_engine::{Engine, Setup, Source};
use seaglass_formats::DumpFolder;
use seaglass_sl::SimpleLanguage;

use self::debug::{DebugOptions, Debugging};
use self::engine_options::EngineOptions;
use self::tools::{ToolOptions, Tools};
use crate::terminal::{escaped, warn};

/// Run a SimpleLanguage program, and compile what gets hot
#[derive(clap::Args)]
#[command(after_help = "Examples:
  seaglass run samples/sieve.sl
  seaglass run --dump-graphs --view samples/sieve.sl
  seaglass run --engine.TraceCompilation --engine.CompileOnly=primesNext samples/sieve.sl
  echo 'function main() { return 6 * 7; }' | seaglass run")]
pub(crate) struct Arguments {
    /// The program; standard input if absent or `-`
    program: Option<PathBuf>,
    /// Write each phase of each compilation into graal_dumps/<timestamp>/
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
    let wants_window = arguments.wants_window();
    let wants_dumps = arguments.dump_graphs || arguments.dump_path.is_some() || wants_window;
    let tools = arguments.tools.prepare(arguments.program.as_deref())?;
    if arguments.watch {
        ensure!(tools.is_empty() && !wants_dumps, "--watch does not go with dumps or other tools");
        return watch::run(arguments.program.as_deref(), &arguments.engine.options);
    }
    let source = program::read(arguments.program.as_deref())?;
    let debugging = arguments.debug.bind()?;
    let folder = wants_dumps.then(|| open_dump_folder(arguments.dump_path.as_deref())).flatten();

    let mut setup = Setup::new(arguments.engine.options);
    if let Some(file) = &arguments.log_file {
        let file = output_file::checked(file, arguments.program.as_deref().as_slice())?;
        setup.log =
            Box::new(File::create(&file).with_context(|| output_file::cannot_write(&file))?);
    }
    if let Some(folder) = folder.clone() {
        let path = folder.path().to_owned();
        let on_failure = move |error| {
            warn(format_args!(
                "no more graphs are dumped: cannot write in {}: {error}",
                path.display()
            ))
        };
        setup.listener = Some(Box::new(Dumper::new(folder, on_failure).only(arguments.dump_only)));
    }
    let run = || run_program(setup, &source, &tools, &debugging);
    match folder {
        #[cfg(feature = "gui")]
        Some(folder) if wants_window => beside_window(folder.path(), run),
        _ => run(),
    }
}

/// A folder that cannot be made is no reason not to run the program.
fn open_dump_folder(chosen: Option<&Path>) -> Option<DumpFolder> {
    let folder = chosen.map_or_else(|| DumpFolder::timestamped("."), DumpFolder::at);
    let wanted = chosen.unwrap_or(Path::new("graal_dumps")).display();
    let folder = folder
        .inspect_err(|error| {
            warn(format_args!("no graphs are dumped: cannot make {wanted}: {error}"))
        })
        .ok()?;
    let absolute = std::path::absolute(folder.path()).unwrap_or_else(|_| folder.path().to_owned());
    eprintln!("Dumping graphs in {}", escaped(&absolute.to_string_lossy()));
    Some(folder)
}

fn run_program(
    setup: Setup,
    source: &Arc<Source>,
    tools: &Tools,
    debugging: &Debugging,
) -> anyhow::Result<ExitCode> {
    let is_dumping = setup.listener.is_some();
    let language = || SimpleLanguage::new(BufReader::new(io::stdin()), debugging.output());
    let run = |engine: &Engine| {
        let outcome = seaglass_sl::load(engine, source)
            .and_then(|()| debugging.around(engine, || seaglass_sl::run_main(engine)));
        if is_dumping && outcome.is_ok() && engine.compilations_started() == 0 {
            warn(
                "nothing got hot enough to be compiled, so there are no graphs; try --engine.CompileImmediately",
            );
        }
        outcome.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
    };
    Engine::run(setup, language, |engine| tools.around(engine, || run(engine)))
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
