//! What every command needs to talk to a terminal or a pipe.

use std::process::ExitCode;

/// Prints why a command failed, and gives the exit status for it.
pub(crate) fn report_failure(error: &anyhow::Error) -> ExitCode {
    eprintln!("error: {error:#}");
    ExitCode::from(2)
}
