//! `seaglass completions` and `seaglass manual`: what a shell and `man` need, made from the
//! same definitions that parse the command line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Print a completion script for a shell
    #[command(after_help = "Example:
  seaglass completions bash > ~/.local/share/bash-completion/completions/seaglass")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, or write one for each command
    #[command(after_help = "Examples:
  seaglass manual | man -l -
  seaglass manual --out ~/.local/share/man/man1")]
    Manual {
        /// The folder to write seaglass.1, seaglass-run.1 and the others in
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub(crate) fn execute(command: Command, mut definition: clap::Command) -> anyhow::Result<ExitCode> {
    let mut text = Vec::new();
    match command {
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut definition, "seaglass", &mut text)
        }
        Command::Manual { out: None } => clap_mangen::Man::new(definition).render(&mut text)?,
        Command::Manual { out: Some(folder) } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(definition, &folder))
            .with_context(|| format!("cannot write in {}", folder.display()))?,
    }
    io::stdout().write_all(&text)?;
    Ok(ExitCode::SUCCESS)
}
