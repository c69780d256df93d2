//! Hands a report to the writer of a format.

use std::io::{self, Write};

use super::{Format, Report, Style, json, lcov, text};

impl Report {
    /// Writes it.
    pub fn write(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        match style.format {
            Format::Histogram => text::write_histogram(self.sources(), style, out),
            Format::Detailed => text::write_detailed(self.sources(), style, out),
            Format::Json => json::write(self.sources(), style, out),
            Format::Lcov => lcov::write(self.sources(), style, out),
        }
    }
}
