use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn execute(command: Command) -> anyhow::Result<ExitCode> {
    match command {}
}
