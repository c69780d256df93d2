//! Shows why a program failed: the message, the source line, and the guest stack.

use std::fmt::Write;
use std::process::ExitCode;

use seaglass_engine::{GuestError, Section, StackEntry};
use unicode_width::UnicodeWidthStr;

use crate::terminal::escaped;

/// How many different stack entries are shown.
const MOST_ENTRIES: usize = 30;
/// How many characters of a long line are shown on each side of where the error starts.
const CONTEXT: usize = 100;

/// Prints the error, unless it is a request to exit, and gives the status to end with.
pub(super) fn report(error: &GuestError) -> ExitCode {
    if let Some(status) = error.exit_status() {
        return ExitCode::from(status as u8);
    }
    eprint!("{}", describe(error));
    ExitCode::FAILURE
}

fn describe(error: &GuestError) -> String {
    let mut text: String =
        error.to_string().split('\n').map(|line| format!("{}\n", escaped(line))).collect();
    let mut in_program = error.stack().iter().filter(|entry| !entry.is_internal);
    text.extend(in_program.find_map(|entry| entry.section.as_ref()).map(excerpt));

    let entries: Vec<String> =
        error.stack().iter().filter(|entry| !entry.function.is_empty()).map(entry_text).collect();
    let mut runs = entries.chunk_by(String::eq);
    for run in runs.by_ref().take(MOST_ENTRIES) {
        let repeats = if run.len() > 1 { format!(", {} times", run.len()) } else { String::new() };
        let _ = writeln!(text, "  at {}{repeats}", escaped(&run[0]));
    }
    match runs.flatten().count() + error.omitted_entries() {
        0 => text,
        more => format!("{text}  ... and {more} more\n"),
    }
}

fn entry_text(entry: &StackEntry) -> String {
    match &entry.section {
        Some(section) => format!("{} ({section}:{})", entry.function, section.column()),
        None => format!("{} (builtin)", entry.function),
    }
}

/// The first line of a section, with the section underlined.
fn excerpt(section: &Section) -> String {
    let line: Vec<char> =
        section.source.line_text(section.line()).unwrap_or_default().chars().collect();
    let start = (section.column() - 1).min(line.len());
    let last = line.len().min(start + CONTEXT);
    let end = (start + section.text().chars().count()).min(last);
    let shown = |characters: &[char]| {
        escaped(&characters.iter().collect::<String>().replace('\t', "    ")).into_owned()
    };
    let [before, marked, after] = [start.saturating_sub(CONTEXT)..start, start..end, end..last]
        .map(|part| shown(&line[part]));
    let number = section.line().to_string();
    let margin = " ".repeat(number.len());
    let indent = " ".repeat(before.width());
    let carets = "^".repeat(marked.width().max(1));
    format!("  {number} | {before}{marked}{after}\n  {margin} | {indent}{carets}\n")
}
