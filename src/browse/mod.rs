//! The commands that show or copy what is in a dump.

mod bundle;
mod export;
mod list;
mod notes;
mod show;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    List(list::Arguments),
    Show(show::Arguments),
    Export(export::Arguments),
    Notes(notes::Arguments),
}

pub(crate) fn execute(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::List(arguments) => list::execute(&arguments),
        Command::Show(arguments) => show::execute(&arguments),
        Command::Export(arguments) => export::execute(&arguments),
        Command::Notes(arguments) => notes::execute(&arguments),
    }?;
    Ok(ExitCode::SUCCESS)
}
