//! Standard output: buffered for a pipe, prompt and coloured for a terminal.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use serde::Serialize;

use super::{escaped, steers_terminal};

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
        value
            .serialize(&mut serde_json::Serializer::with_formatter(&mut self.stdout, InertJson))?;
        self.end_line()
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// JSON must escape only ASCII's first 32 characters. This escapes all that a terminal acts on.
struct InertJson;

impl serde_json::ser::Formatter for InertJson {
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        if !fragment.contains(steers_terminal) {
            return writer.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| {
            if steers_terminal(character) {
                write!(writer, "\\u{:04x}", u32::from(character))
            } else {
                write!(writer, "{character}")
            }
        })
    }
}
