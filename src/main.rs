//! The `seaglass` binary: parses arguments, calls a crate, prints.

mod ask;
mod browse;
#[cfg(feature = "runtime")]
mod dap;
mod lsp;
mod page;
mod platform;
mod record;
mod render;
#[cfg(feature = "runtime")]
mod run;
mod samples;
mod shell;
mod terminal;
#[cfg(feature = "gui")]
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Decoding graphs is a quarter allocation, and this allocator takes most of that away.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Shows what a JIT made of your program.
#[derive(Parser)]
#[command(
    name = "seaglass",
    version,
    after_help = "Examples:
  seaglass samples
  seaglass run --dump-graphs --view samples/sieve.sl
  seaglass --dump-graphs --run samples/sieve.enso
  seaglass view graal_dumps
  seaglass report graal_dumps"
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Record(record::Arguments),
    #[cfg(feature = "runtime")]
    Run(Box<run::Arguments>),
    #[cfg(feature = "gui")]
    View(view::Arguments),
    #[command(flatten)]
    Browse(browse::Command),
    #[command(flatten)]
    Ask(ask::Command),
    Render(Box<render::Arguments>),
    Lsp(lsp::Arguments),
    #[cfg(feature = "runtime")]
    Dap(dap::Arguments),
    Samples(samples::Arguments),
    #[command(flatten)]
    Shell(shell::Command),
}

fn main() -> ExitCode {
    platform::survive_file_size_limit();
    let words: Vec<_> = std::env::args_os().collect();
    #[cfg(feature = "runtime")]
    let words = run::spelt_as_command(words);
    let outcome = match CommandLine::parse_from(words).command {
        Command::Record(arguments) => record::execute(&arguments),
        #[cfg(feature = "runtime")]
        Command::Run(arguments) => run::execute(*arguments),
        #[cfg(feature = "gui")]
        Command::View(arguments) => view::execute(arguments),
        Command::Browse(command) => browse::execute(command),
        Command::Ask(command) => ask::execute(command),
        Command::Render(arguments) => render::execute(*arguments),
        Command::Lsp(arguments) => lsp::execute(arguments),
        #[cfg(feature = "runtime")]
        Command::Dap(arguments) => dap::execute(arguments),
        Command::Samples(arguments) => samples::execute(&arguments),
        Command::Shell(command) => shell::execute(command, CommandLine::command()),
    };
    outcome.unwrap_or_else(|error| terminal::report_failure(&error))
}
