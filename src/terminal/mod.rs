//! What every command needs to talk to a terminal or a pipe.
//!
//! Results go to stdout through [`Output`]; progress, warnings and errors go to stderr. Text from
//! a dump is escaped on its way to either, so it can never steer the terminal.

mod file;
mod meter;
mod open;
mod output;
mod table;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

pub(crate) use file::write_file;
pub(crate) use meter::Meter;
pub(crate) use open::{Selection, for_each_selection, open_graph};
pub(crate) use output::Output;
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
    pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
    pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
}

/// The exit status of any command but `run` that fails.
const FAILURE: u8 = 2;

/// Prints why a command failed, and gives the exit status for it. A reader that has closed the
/// pipe, as `head` does, has all that it wanted: that is no failure.
pub(crate) fn report_failure(error: &anyhow::Error) -> ExitCode {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if io_errors.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    report("error", style::ERROR, format_args!("{error:#}"));
    ExitCode::from(FAILURE)
}

/// Prints a warning.
pub(crate) fn warn(message: impl Display) {
    report("warning", style::WARNING, escaped(&message.to_string()));
}

/// A message may have several lines, such as a query and a mark under it.
fn report(label: &str, style: anstyle::Style, message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(escaped).collect();
    // With stderr closed, there is nowhere left to complain.
    _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}

/// The text on one line, with what a terminal would act on spelled out: `\n`, `\u{1b}`.
pub(crate) fn escaped(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminal(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// Control characters, line separators, and the marks that reorder the text around them.
fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `1 node`, `2 nodes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
