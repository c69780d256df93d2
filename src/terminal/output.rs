//! Standard output: buffered for a pipe, prompt and coloured for a terminal.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use seaglass_formats::{escaped, json};
use serde::Serialize;

const BUFFER_BYTES: usize = 64 << 10;

/// Where a command's results go. End with [`flush`](Self::flush), so that a failure is seen.
pub(crate) struct Output {
    stdout: BufWriter<Stdout>,
    is_terminal: bool,
    has_colour: bool,
}

impl Output {
    pub(crate) fn new() -> Self {
        let stdout = io::stdout();
        Self {
            is_terminal: stdout.is_terminal(),
            has_colour: AutoStream::auto(io::stdout()).current_choice() != ColorChoice::Never,
            stdout: BufWriter::with_capacity(BUFFER_BYTES, stdout),
        }
    }

    /// Adds text to the current line, escaped.
    pub(crate) fn text(&mut self, style: Style, text: impl AsRef<str>) -> io::Result<()> {
        let style = if self.has_colour { style } else { Style::new() };
        write!(self.stdout, "{style}{}{style:#}", escaped(text.as_ref()))
    }

    pub(crate) fn end_line(&mut self) -> io::Result<()> {
        self.stdout.write_all(b"\n")?;
        if self.is_terminal { self.flush() } else { Ok(()) }
    }

    /// A whole line in one style, escaped.
    pub(crate) fn line(&mut self, style: Style, text: impl AsRef<str>) -> io::Result<()> {
        self.text(style, text)?;
        self.end_line()
    }

    /// One value on a line of its own.
    pub(crate) fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        json::write(&mut self.stdout, value)?;
        self.end_line()
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}
