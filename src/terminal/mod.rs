//! What every command needs to talk to a terminal or a pipe.
//!
//! Results go to stdout through [`Output`]; progress, warnings and errors go to stderr. Text from
//! a dump is escaped on its way to either, so it can never steer the terminal.

mod bytecode;
mod file;
mod meter;
mod open;
mod output;
mod table;

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

pub(crate) use bytecode::bytecode_json;
pub(crate) use file::{ensure_not_input, write_file};
pub(crate) use meter::Meter;
pub(crate) use open::{Selection, for_each_selection, open_graph, open_run, open_sources};
pub(crate) use output::Output;
pub(crate) use seaglass_analysis::numbers::counted;
pub(crate) use seaglass_formats::escaped;
pub(crate) use table::{Cell, Table};

/// The few styles that all commands share.
pub(crate) mod style {
    use anstyle::{AnsiColor, Style};

    pub(crate) const PLAIN: Style = Style::new();
    /// A file, a graph or a section.
    pub(crate) const HEADING: Style = Style::new().bold();
    /// Column titles and other things of lesser interest.
    pub(crate) const FAINT: Style = Style::new().dimmed();
    /// What can be put in an address: a graph's position or a node's id.
    pub(crate) const ID: Style = AnsiColor::Cyan.on_default();
    /// An expression within its line.
    pub(crate) const MARKED: Style = Style::new().bold().underline();
    pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
    pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
}

/// The exit status of any command but `run` that fails.
const FAILURE: u8 = 2;

/// An error with lines to show under it, such as a query and a mark at the fault.
#[derive(Debug)]
pub(crate) struct Illustrated {
    pub(crate) message: String,
    pub(crate) lines: Vec<String>,
}

impl Display for Illustrated {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Illustrated {}

/// Prints why a command failed, and gives the exit status for it. A reader that has closed the
/// pipe, as `head` does, has all that it wanted: that is no failure.
pub(crate) fn report_failure(error: &anyhow::Error) -> ExitCode {
    if error.chain().filter_map(|cause| cause.downcast_ref()).any(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    report("error", style::ERROR, format_args!("{error:#}"));
    for line in error.downcast_ref::<Illustrated>().map_or(&[][..], |error| &error.lines) {
        _ = writeln!(io::stderr(), "  {}", escaped(line));
    }
    ExitCode::from(FAILURE)
}

pub(crate) fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Prints a warning.
pub(crate) fn warn(message: impl Display) {
    report("warning", style::WARNING, message);
}

/// Says why there is no result, where nothing has gone wrong.
pub(crate) fn note(message: impl Display) {
    report("note", style::HEADING, message);
}

fn report(label: &str, style: anstyle::Style, message: impl Display) {
    // With stderr closed, there is nowhere left to complain.
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", escaped(&message.to_string()));
}
